// Generated programs under budgets that make them spill, and all that is asked of the result.
import fc from 'fast-check';
import { allocationBudgetOf } from '../../../analysis/budget.ts';
import { allocatedRegisters, REGISTER_FILES } from '../../../analysis/pressure.ts';
import { spillsOf } from '../../../analysis/spills.ts';
import type { Spill } from '../../../analysis/spills.ts';
import { mirOf } from '../../../driver/code.ts';
import { readSource } from '../../../driver/source.ts';
import { cloneFunction } from '../../../mir/clone.ts';
import type { MachineFunction } from '../../../mir/function.ts';
import { Tracer } from '../../../rewrite/trace.ts';
import { describeVerdict, Trials } from '../../../run/check.ts';
import { createSubtarget } from '../../../target/subtarget.ts';
import type { Subtarget } from '../../../target/subtarget.ts';
import { verifyFunction } from '../../../verify/verify.ts';
import { expandPseudos } from '../../expand/pass.ts';
import { allocateAndCheck } from './check.ts';
import { crowdedProgram } from './programs.ts';

export interface TightCase {
  readonly cpu: string;
  readonly vgprBudget: number | undefined;
  readonly text: string;
}

export const TIGHT_GPUS = ['gfx906', 'gfx908', 'gfx90a', 'gfx1100'];

/** The budgets reach down to the least in which every such program can be made to fit. */
export function tightCases(cpu: string, count: number, seed: number, maxLength: number): TightCase[] {
  const choices = fc.array(fc.nat(1000), { minLength: 40, maxLength, size: 'max' });
  const drawn = fc.tuple(choices, fc.integer({ min: 9, max: 18 }), fc.integer({ min: 14, max: 20 }));
  return fc.sample(fc.noBias(drawn), { seed, numRuns: count }).map(([choices, vgprs, sgprs], index) => {
    // A budget that an attribute sets lets spills go to AGPRs, where the GPU has them.
    const isChosen = index % 3 !== 2;
    const attributes = `"amdgpu-num-sgpr"="${sgprs}"${isChosen ? '' : ` "amdgpu-num-vgpr"="${vgprs}"`}`;
    const text = crowdedProgram(choices, createSubtarget({ cpu }), attributes, `program${index}`);
    return { cpu, vgprBudget: isChosen ? vgprs : undefined, text };
  });
}

export function differenceBetween(before: MachineFunction, after: MachineFunction, target: Subtarget): string[] {
  const trials = Trials.choose(before, target, { count: 2, waves: 1 });
  const verdict = trials.judge(trials.repeat(after), { overwritten: true, leftInRegisters: false });
  return verdict.kind === 'same' ? [] : [`${verdict.kind}: ${describeVerdict(verdict)}`];
}

export interface Judgement {
  readonly faults: readonly string[];
  readonly spills: readonly Spill[];
  /** The function after Allocate and after Expand, and its definition in LLVM IR. */
  readonly results: readonly MachineFunction[];
  readonly module: string;
}

export function judgeTightCase({ cpu, vgprBudget, text }: TightCase): Judgement {
  const { functions, diagnostics, module } = readSource(text, { cpu, vgprBudget, unknown: [] });
  if (diagnostics.length > 0) throw new Error(`The generator is at fault: ${diagnostics[0].message}`);
  const [{ code, target }] = functions;
  const selected = mirOf(code)!;
  const { allocated, faults } = allocateAndCheck(selected, target);
  const fn = cloneFunction(allocated);
  expandPseudos.run({ fn, target, tracer: new Tracer(fn) });
  const [used, budget] = [allocatedRegisters(fn), allocationBudgetOf(selected, target)];
  return {
    faults: [
      ...faults,
      ...REGISTER_FILES.filter((file) => used[file] > budget[file].registers).map((file) => `Too many ${file}s.`),
      ...verifyFunction(fn, target).map(({ message }) => message),
      ...differenceBetween(selected, fn, target),
    ],
    spills: spillsOf(fn),
    results: [allocated, fn],
    module: module!,
  };
}
