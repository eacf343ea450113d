// What the first release's numbers of steps, instructions and registers stand for today, in a shader from LLVM IR.
// From Legalize on, the same passes do the same to the same code, so new numbers differ by a constant.
import { mirOf } from '../../driver/code.ts';
import type { MachineFunction } from '../../mir/function.ts';
import type { Instruction } from '../../mir/instruction.ts';
import type { Register, VirtualRegister } from '../../mir/registers.ts';
import type { Rewrite } from '../../rewrite/trace.ts';
import { reached, translates } from '../../timeline/timeline.ts';
import type { Snapshot, Timeline } from '../../timeline/timeline.ts';
import type { StageId } from '../types.ts';
import { tidiedAsAtFirst } from './tidying.ts';

export interface Numbering {
  /** The stages that were one. They are the same where the first release was told to stop after translating. */
  readonly translate: StageId;
  readonly combine: StageId;
  /** For a step of Translate. */
  step(step: number): { readonly stage: StageId; readonly step: number };
  instruction(id: number): Renumbered;
  register(number: number): Renumbered;
}

export interface Renumbered {
  readonly number: number;
  /** Today's Translate makes it, and not a later stage. */
  readonly isTranslated: boolean;
}

/** Undefined for a function that the first release cannot have translated. */
export function numberingOf(timeline: Timeline, isCombined: boolean): Numbering | undefined {
  const translate = [...reached({ snapshots: timeline.snapshots.slice(0, 3) })].find(translates);
  if (!translate || translate.stop()) return undefined;
  const combine = isCombined ? timeline.snapshots[timeline.snapshots.indexOf(translate) + 1] : translate;
  const [translated, combined] = [mirOf(translate.code())!, mirOf(combine.code())!];
  if (translated.blocks.length !== 1 || combine.stop()) return undefined;
  const tidied = isCombined ? tidiedAsAtFirst(translated, timeline.target) : { fn: translated, steps: [] };
  const pairs = pairsOf(tidied.fn, combined);
  if (!pairs) return undefined;

  const ids = new Map(pairs.map(([then, now]) => [then.id, now.id]));
  const registers = new Map(
    pairs.flatMap(([then, now]) => virtualResults(then).map(({ id }, at) => [id, virtualResults(now)[at].id] as const)),
  );
  const order = firstOrderOfRegisters(translate);
  const registerCount = order.length + tidied.fn.registers.length - translated.registers.length;
  const stepCount = translate.trace()!.steps.length;
  return {
    translate: translate.key,
    combine: combine.key,
    step: (step) =>
      step <= stepCount || tidied.steps.length === 0
        ? { stage: translate.key, step }
        : { stage: combine.key, step: stepLike(tidied.steps.slice(0, step - stepCount), ids, combine) },
    instruction(id) {
      const later = id - tidied.fn.nextInstructionId;
      const number = later >= 0 ? combined.nextInstructionId + later : (ids.get(id) ?? id);
      return { number, isTranslated: number < translated.nextInstructionId };
    },
    register(then) {
      const own = order[then] ?? translated.registers.length + then - order.length;
      const later = then - registerCount;
      const number = later >= 0 ? combined.registers.length + later : (registers.get(own) ?? own);
      return { number, isTranslated: number < translated.registers.length };
    },
  };
}

function pairsOf(first: MachineFunction, second: MachineFunction): [Instruction, Instruction][] | undefined {
  const [left, right] = [first.instructions, second.instructions];
  const isAlike = (each: Instruction, at: number): boolean =>
    each.opcode === right[at].opcode && each.results.length === right[at].results.length;
  return left.length === right.length && left.every(isAlike) ? left.map((each, at) => [each, right[at]]) : undefined;
}

function virtualResults({ results }: Instruction): VirtualRegister[] {
  return results.filter((register) => register.isVirtual);
}

/** How many of the combiner's steps end with the one that does what the last of `done` did, or the latest that has one. */
function stepLike(done: readonly Rewrite[], ids: ReadonlyMap<number, number>, combine: Snapshot): number {
  const { steps } = combine.trace()!;
  for (const { root, rule, removed } of done.toReversed()) {
    const id = ids.get(root!) ?? root!;
    const isEdit = (step: Rewrite): boolean => step.root === id && step.changed.includes(id);
    const index =
      removed.length > 0
        ? steps.findIndex((step) => step.removed.includes(id))
        : rule === 'move'
          ? steps.findLastIndex((step) => step.changed.includes(id))
          : steps.findIndex(isEdit);
    if (index >= 0) return index + 1;
  }
  return 0;
}

/** Today's numbers, in the order in which the first release made registers: mostly as it made their instructions. */
function firstOrderOfRegisters(translate: Snapshot): number[] {
  const fn = mirOf(translate.code())!;
  const byId = new Map(fn.instructions.map((instruction) => [instruction.id, instruction]));
  const steps = translate
    .trace()!
    .steps.map(({ rule, created }) => ({ rule, made: created.map((id) => byId.get(id)!) }));
  const isArgument = ({ rule }: (typeof steps)[number]): boolean => rule.startsWith('translate.argument');
  const received = steps.filter(isArgument);
  const inOrder: Register[] = [
    ...fn.registers.slice(0, received.length),
    ...received.flatMap(({ made }) => made.flatMap(virtualResults)),
    ...fn.liveIns.flatMap(({ virtual }) => virtual ?? []),
    ...steps.flatMap((step) => (isArgument(step) ? [] : registersOfStep(step.made))),
  ];
  return [...new Set(inOrder as VirtualRegister[])].map(({ id }) => id);
}

/** A call's results came before its constants, and a constant vector before its elements, as it still does. */
function registersOfStep(made: readonly Instruction[]): VirtualRegister[] {
  const end = made.findIndex((instruction) => !isConstant(instruction));
  const constants = made.slice(0, end).flatMap(virtualResults);
  const others = made.slice(end).flatMap(virtualResults);
  constants.sort((a, b) => a.id - b.id);
  const isCall = made.at(-1)!.opcode.startsWith('G_INTRINSIC');
  return isCall ? [...others, ...constants] : [...constants, ...others];
}

function isConstant({ opcode, results, sources }: Instruction): boolean {
  if (opcode === 'G_CONSTANT' || opcode === 'G_FCONSTANT' || opcode === 'G_IMPLICIT_DEF') return true;
  const joins = (opcode === 'G_BUILD_VECTOR' || opcode === 'COPY') && results[0].isVirtual;
  return joins && sources.every(({ definition }) => definition && isConstant(definition));
}
