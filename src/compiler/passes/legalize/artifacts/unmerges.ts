// Unmerges that cancel against what feeds them.
import type { Instruction } from '../../../mir/instruction.ts';
import { definitionOf, producerThroughCopies, throughCopies } from '../../../mir/look.ts';
import type { Register } from '../../../mir/registers.ts';
import type { LowLevelType } from '../../../mir/types.ts';
import type { Guard } from '../../../rewrite/rule.ts';
import { chunks } from '../actions/elements.ts';
import { eraseWithInputs } from '../dead-code.ts';
import { combine, forward, makesSupported } from './combine.ts';
import type { CombineContext } from './combine.ts';
import { MERGES } from './merges.ts';
import { earlierHolder, materialize, resultIndex, sourceOf } from './origins.ts';
import type { Origin } from './origins.ts';

const opcodes = ['G_UNMERGE_VALUES'];
const RESIZES = ['G_TRUNC', 'G_ANYEXT', 'G_ZEXT', 'G_SEXT'];

const isRead = (register: Register): boolean => !register.isVirtual || register.useCount > 0;

/** The unmerge stays if some of its results are still read. */
export const forwardKnownParts = combine({
  name: 'unmerge-known-parts',
  opcodes,
  shape: 'a part that another register already holds',
  match(root, context) {
    const known: { result: Register; origin: Origin }[] = [];
    for (const result of root.results) {
      const origin = isRead(result) && earlierHolder(result, context);
      if (origin) known.push({ result, origin });
    }
    return known.length > 0 ? known : undefined;
  },
  keepsRoot: true,
  emit(build, known, context, root) {
    for (const { result, origin } of known) {
      forward(context, result, materialize(build, origin));
      build.setOperand(root, resultIndex(root, result), isRead(result) ? build.register(result.type!) : result);
    }
    if (!root.results.some(isRead)) eraseWithInputs(build, root);
  },
  why: ([{ result }, ...others], _context, root) =>
    `${result}${others.length > 0 ? ' and other parts' : ''} can be had straight from what ${sourceOf(root)} was made of.`,
});

const outerUnmergeWouldNotLast: Guard<Instruction, CombineContext> = {
  holds(root, { verdictOn }, outer) {
    const whole = sourceOf(outer).type!;
    const { action, index } = verdictOn('G_UNMERGE_VALUES', outer.type(0), whole);
    if (action === 'legal')
      return outer.type(0).isVector && verdictOn('G_UNMERGE_VALUES', root.type(0), whole).action === 'legal';
    return (
      action === 'lower' || action === 'unsupported' || ((action === 'split' || action === 'narrow') && index !== 1)
    );
  },
  whyNot: (_root, _context, outer) => `The legalizer would cut ${sourceOf(outer)} into ${outer.type(0)} again.`,
};

const unmergeTwice = combine({
  name: 'unmerge-twice',
  opcodes,
  shape: 'a part of another unmerge',
  match: (root) => producerThroughCopies(sourceOf(root), 'G_UNMERGE_VALUES'),
  guards: [outerUnmergeWouldNotLast],
  emit(build, outer, context, root) {
    const { results } = root;
    const first = resultIndex(outer, throughCopies(sourceOf(root))) * results.length;
    const parts = build.unmerge(root.type(0), sourceOf(outer));
    results.forEach((result, at) => forward(context, result, parts[first + at]));
  },
  why: (outer, _context, root) => `One unmerge cuts ${sourceOf(outer)} straight into ${root.type(0)}.`,
});

/** The parts of a merge that feeds an unmerge, and the extension or truncation between the two, if any. */
interface Merged {
  readonly parts: Register[];
  readonly resize: string | undefined;
}

function mergeBehind(root: Instruction): Merged | undefined {
  const source = sourceOf(root);
  const feeder = definitionOf(throughCopies(source));
  const resize = RESIZES.find((opcode) => opcode === feeder?.opcode);
  const merge = resize ? definitionOf(throughCopies(feeder!.register(1))) : feeder;
  if (!merge || !MERGES.includes(merge.opcode)) return undefined;
  if (resize && !resizesByPart(merge.opcode, resize, source.type!, root.type(0))) return undefined;
  return { parts: merge.sources, resize };
}

function resizesByPart(merge: string, resize: string, whole: LowLevelType, part: LowLevelType): boolean {
  if (merge !== 'G_CONCAT_VECTORS') return whole.isVector && part === whole.element;
  return part.isVector && resize !== 'G_TRUNC';
}

function mergeWhere(test: (parts: number, results: number, merged: Merged) => boolean) {
  return (root: Instruction): Merged | undefined => {
    const merged = mergeBehind(root);
    return merged && test(merged.parts.length, root.defCount, merged) ? merged : undefined;
  };
}

const unmergeFiner = combine({
  name: 'unmerge-finer',
  opcodes,
  shape: 'a merge of larger parts',
  match: mergeWhere((parts, results) => parts < results && results % parts === 0),
  emit(build, { parts, resize }, { renewed }, root) {
    const whole = sourceOf(root).type!;
    chunks(root.results, root.defCount / parts.length).forEach((results, at) => {
      const resized =
        resize && build.value(resize, build.register(whole.withLength(whole.length / parts.length)), parts[at]);
      build.emit('G_UNMERGE_VALUES', results, [resized || parts[at]]);
      renewed.push(...results);
    });
  },
  why: ({ parts }) => `Each of ${parts.join(', ')} can be cut up by itself, without merging them first.`,
});

const unmergeCoarser = combine({
  name: 'unmerge-coarser',
  opcodes,
  shape: 'a merge of smaller parts',
  match: mergeWhere((parts, results, { resize }) => parts > results && parts % results === 0 && !resize),
  emit(build, { parts }, { renewed }, root) {
    chunks(parts, parts.length / root.defCount).forEach((group, at) =>
      renewed.push(build.merge(root.register(at), group)),
    );
  },
  why: (_merged, _context, root) => `Each ${root.type(0)} can be merged directly from its share of the parts.`,
});

const unmergeSame = combine({
  name: 'unmerge-of-merge',
  opcodes,
  shape: 'a merge of as many parts',
  match: mergeWhere((parts, results) => parts === results),
  emit(build, { parts, resize }, context, root) {
    root.results.forEach((result, at) => {
      if (!resize && result.type === parts[at].type) forward(context, result, parts[at]);
      else if (isRead(result)) {
        context.renewed.push(resize ? build.value(resize, result, parts[at]) : build.cast(result, parts[at]));
      }
    });
  },
  why: ({ parts }) => `The unmerge undoes the merge, so its results come straight from ${parts.join(', ')}.`,
});

function truncatedValue(root: Instruction): Register | undefined {
  return mergeBehind(root) ? undefined : producerThroughCopies(sourceOf(root), 'G_TRUNC')?.register(1);
}

const widePiece = (root: Instruction, wide: Register): LowLevelType => wide.type!.withLength(root.type(0).length);

const unmergeTruncatedVector = combine({
  name: 'unmerge-of-vector-trunc',
  opcodes,
  shape: 'a truncated vector, cut between elements',
  match(root) {
    const { isVector, element } = sourceOf(root).type!;
    return isVector && element === root.type(0).element ? truncatedValue(root) : undefined;
  },
  guards: [makesSupported((root, wide: Register) => ['G_UNMERGE_VALUES', widePiece(root, wide), wide.type!])],
  emit(build, wide, { renewed }, root) {
    const pieces = build.unmerge(widePiece(root, wide), wide);
    root.results.forEach((result, at) => renewed.push(build.value('G_TRUNC', result, pieces[at])));
  },
  why: (wide) => `Cutting ${wide} up first and truncating each piece avoids the narrow vector.`,
});

const unmergeTruncatedScalar = combine({
  name: 'unmerge-of-trunc',
  opcodes,
  shape: 'a truncated scalar that was a whole number of parts',
  match(root) {
    const wide = truncatedValue(root);
    return wide?.type?.isScalar && !root.type(0).isVector && wide.bits % root.type(0).bits === 0 ? wide : undefined;
  },
  guards: [makesSupported((root, wide: Register) => ['G_UNMERGE_VALUES', root.type(0), wide.type!])],
  emit(build, wide, { renewed }, root) {
    const spare = Array(wide.bits / root.type(0).bits - root.defCount).fill(root.type(0));
    renewed.push(...build.emit('G_UNMERGE_VALUES', [...root.results, ...spare], [wide]).results);
  },
  why: (wide) => `Cutting up all of ${wide} and ignoring the high parts makes the truncation needless.`,
});

export const unmergeCombines = [
  unmergeTwice,
  unmergeFiner,
  unmergeCoarser,
  unmergeSame,
  unmergeTruncatedVector,
  unmergeTruncatedScalar,
];
