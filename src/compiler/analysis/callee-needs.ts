// llc charges a function for the registers and the stack of all that it calls.
import type { MachineFunction } from '../mir/function.ts';
import { calleeNameOf, isCall } from './calls.ts';
import type { RegisterCounts } from './pressure.ts';

/** The most that any chain of calls from a function needs. */
export interface CalleeNeeds extends RegisterCounts {
  readonly usesVcc: boolean;
  readonly usesFlatScratch: boolean;
  readonly scratchBytes: number;
  /** False if llc counts something that is left out here. */
  readonly isComplete: boolean;
  /** A sentence for each kind of call whose needs are not known. */
  readonly assumptions: readonly string[];
}

export const NO_NEEDS: CalleeNeeds = {
  sgpr: 0,
  vgpr: 0,
  agpr: 0,
  usesVcc: false,
  usesFlatScratch: false,
  scratchBytes: 0,
  isComplete: true,
  assumptions: [],
};

export const uncounted = (what: string): CalleeNeeds => ({
  ...NO_NEEDS,
  isComplete: false,
  assumptions: [`The registers and the stack of ${what} are not counted, so llc's figures may be higher.`],
});

export function together(a: CalleeNeeds, b: CalleeNeeds): CalleeNeeds {
  return {
    sgpr: Math.max(a.sgpr, b.sgpr),
    vgpr: Math.max(a.vgpr, b.vgpr),
    agpr: Math.max(a.agpr, b.agpr),
    usesVcc: a.usesVcc || b.usesVcc,
    usesFlatScratch: a.usesFlatScratch || b.usesFlatScratch,
    scratchBytes: Math.max(a.scratchBytes, b.scratchBytes),
    isComplete: a.isComplete && b.isComplete,
    assumptions: [...new Set([...a.assumptions, ...b.assumptions])],
  };
}

export interface CallGraph {
  /** What a function needs by itself, with its final code where that is known. No name stands for a pointer. */
  callee(name: string | undefined): { readonly own: CalleeNeeds; readonly fn?: MachineFunction };
  /** What a call back into the chain adds. */
  readonly recursion: CalleeNeeds;
}

const DEEPEST_CALLS = 500;

export function needsBelow(root: MachineFunction, rootName: string, graph: CallGraph): CalleeNeeds {
  const known = new Map<string | undefined, CalleeNeeds>([[rootName, graph.recursion]]);

  function below(caller: MachineFunction, depth: number): CalleeNeeds {
    const names = caller.instructions.filter(isCall).map(calleeNameOf);
    return names.reduce((all, name) => {
      if (!known.has(name)) known.set(name, graph.recursion).set(name, needsOf(name, depth + 1));
      return together(all, known.get(name)!);
    }, NO_NEEDS);
  }

  function needsOf(name: string | undefined, depth: number): CalleeNeeds {
    if (depth > DEEPEST_CALLS) return uncounted(`calls more than ${DEEPEST_CALLS} deep`);
    const { own, fn } = graph.callee(name);
    const deeper = fn ? below(fn, depth) : NO_NEEDS;
    return { ...together(own, deeper), scratchBytes: own.scratchBytes + deeper.scratchBytes };
  }

  return below(root, 0);
}
