// Whose registers a pane's figures count.
import type { Pane } from '../../worker/scene.ts';
import { plural } from '../plural.ts';

export interface Owner {
  readonly label: string;
  readonly explanation: string;
}

const ESTIMATE: Owner = {
  label: 'MIRscope’s estimate',
  explanation:
    'MIRscope’s estimate, from the registers that are live or named in this code. Folding, scheduling and allocation can change them a lot, and llc does those in its own way.',
};
const ALLOCATOR: Owner = {
  label: 'MIRscope’s allocation, not llc’s',
  explanation:
    'These are the figures of MIRscope’s own allocator. With Optimize on, the code is folded and scheduled first, and they come near llc’s, which has passes of its own.',
};
const INPUT: Owner = {
  label: 'the input’s registers',
  explanation: 'Counted from the physical registers that the input names.',
};
const LOGGED: Owner = {
  label: 'the compiler’s registers',
  explanation: 'Counted from the physical registers in the compiler’s own output.',
};
const LOGGED_ESTIMATE: Owner = {
  label: 'live in the compiler’s code',
  explanation: 'Counted from the compiler’s own output. Until it has allocated registers, the waves are an estimate.',
};

export function ownerOf(pane: Pane): Owner {
  const [estimate, given] = pane.stage.author === 'llc itself' ? [LOGGED_ESTIMATE, LOGGED] : [ESTIMATE, INPUT];
  const source = !pane.listing.allocated ? estimate : pane.stage.hasOurRegisters ? ALLOCATOR : given;
  const { callees, waves } = pane.listing;
  if (callees?.isComplete) {
    const needs = `The functions that it calls count too: they are charged ${plural(callees.vgpr, 'VGPR')}, ${plural(callees.sgpr, 'SGPR')} and ${plural(callees.scratchBytes, 'byte')} of stack.`;
    return {
      label: `${source.label}, with ${callees.assumptions.length > 0 ? 'a guess at its ' : ''}callees`,
      explanation: `${source.explanation} ${needs}`,
    };
  }
  if (!waves?.makesCalls) return source;
  return {
    label: `${source.label}, without callees`,
    explanation: `${source.explanation} The registers of the functions that it calls are not modelled, and may cost waves.`,
  };
}
