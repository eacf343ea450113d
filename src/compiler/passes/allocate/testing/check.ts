import { cloneFunction } from '../../../mir/clone.ts';
import type { MachineFunction } from '../../../mir/function.ts';
import { Tracer } from '../../../rewrite/trace.ts';
import type { Subtarget } from '../../../target/subtarget.ts';
import { checkAllocation } from '../../../verify/allocation.ts';
import { allocate, lowerPseudos } from '../pass.ts';

export interface CheckedAllocation {
  /** With its pseudos lowered, and still in SSA form. */
  readonly lowered: MachineFunction;
  readonly allocated: MachineFunction;
  readonly faults: readonly string[];
}

/** Allocates a copy of a selected function, and puts the result to the independent checker. */
export function allocateAndCheck(selected: MachineFunction, target: Subtarget): CheckedAllocation {
  const [lowered, allocated] = [lowerPseudos, allocate.run].map((transform) => {
    const fn = cloneFunction(selected);
    transform({ fn, target, tracer: new Tracer(fn) });
    return fn;
  });
  return { lowered, allocated, faults: checkAllocation(lowered, allocated, target) };
}
