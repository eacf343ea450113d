// Unmerges that cancel against what feeds them.
import { eraseWithInputs } from '../../../lowering/dead-code.ts';
import type { Instruction } from '../../../mir/instruction.ts';
import { throughCopies } from '../../../mir/look.ts';
import type { GenericOpcode } from '../../../mir/names.ts';
import type { Register } from '../../../mir/registers.ts';
import { ANY_SCALAR, hasType } from '../../../mir/type-tests.ts';
import type { LowLevelType } from '../../../mir/types.ts';
import { guard } from '../../../rewrite/guards.ts';
import { Matcher } from '../../../rewrite/matcher.ts';
import type { Found } from '../../../rewrite/matcher.ts';
import { ANY, anyOf, behindCopies, named, tree } from '../../../rewrite/patterns.ts';
import type { Guard } from '../../../rewrite/rule.ts';
import { chunks } from '../actions/elements.ts';
import { combine, combineBySearch, forward, makesSupported, TRUNCATED } from './combine.ts';
import type { CombineContext } from './combine.ts';
import { MERGED_PARTS } from './merges.ts';
import { earlierHolder, materialize, resultIndex, sourceOf } from './origins.ts';
import type { Origin } from './origins.ts';

const RESIZES: readonly GenericOpcode[] = ['G_TRUNC', 'G_ANYEXT', 'G_ZEXT', 'G_SEXT'];

const isRead = (register: Register): boolean => !register.isVirtual || register.useCount > 0;

/** The unmerge stays if some of its results are still read. */
export const forwardKnownParts = combineBySearch({
  name: 'unmerge-known-parts',
  opcodes: ['G_UNMERGE_VALUES'],
  shape: 'a part that another register already holds',
  match(root, context) {
    const known: { result: Register; origin: Origin }[] = [];
    for (const result of root.results) {
      const origin = isRead(result) && earlierHolder(result, context);
      if (origin) known.push({ result, origin });
    }
    return known.length > 0 ? known : undefined;
  },
  mismatch: (root) => `no part of ${sourceOf(root)} that is read can be traced to one`,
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

const outerUnmergeWouldNotLast: Guard<{ outer: Instruction }, CombineContext> = {
  holds(root, { verdictOn }, { outer }) {
    const whole = sourceOf(outer).type!;
    const { action, index } = verdictOn('G_UNMERGE_VALUES', outer.type(0), whole);
    if (action === 'legal')
      return outer.type(0).isVector && verdictOn('G_UNMERGE_VALUES', root.type(0), whole).action === 'legal';
    return (
      action === 'lower' || action === 'unsupported' || ((action === 'split' || action === 'narrow') && index !== 1)
    );
  },
  whyNot: (_root, _context, { outer }) => `The legalizer would cut ${sourceOf(outer)} into ${outer.type(0)} again.`,
};

const unmergeTwice = combine({
  name: 'unmerge-twice',
  pattern: tree('G_UNMERGE_VALUES', named('outer', behindCopies(tree('G_UNMERGE_VALUES', ANY)))),
  guards: [outerUnmergeWouldNotLast],
  emit(build, { outer }, context, root) {
    const { results } = root;
    const first = resultIndex(outer, throughCopies(sourceOf(root))) * results.length;
    const parts = build.unmerge(root.type(0), sourceOf(outer));
    results.forEach((result, at) => forward(context, result, parts[first + at]));
  },
  why: ({ outer }, _context, root) => `One unmerge cuts ${sourceOf(outer)} straight into ${root.type(0)}.`,
});

/** The parts of a merge that feeds an unmerge, and the extension or truncation between the two, if any. */
type Merged = Found<{ merge: Instruction; parts: Register[]; resize?: Instruction }>;

const MERGE = named('merge', MERGED_PARTS);
const UNMERGED_MERGE = tree('G_UNMERGE_VALUES', anyOf(MERGE, named('resize', behindCopies(tree(RESIZES, MERGE)))));
const unmergedMerge = new Matcher(UNMERGED_MERGE);

function isResizedByPart({ root, merge, resize }: Merged): boolean {
  if (!resize) return true;
  const [whole, part] = [sourceOf(root).type!, root.type(0)];
  if (merge.opcode !== 'G_CONCAT_VECTORS') return whole.isVector && part === whole.element;
  return part.isVector && resize.opcode !== 'G_TRUNC';
}

const resizesByPart = guard(
  isResizedByPart,
  ({ resize }) => `The ${resize!.opcode} between the merge and the unmerge cannot be done part by part.`,
);

const isDirect = guard<Merged>(
  ({ resize }) => !resize,
  ({ resize }) => `A ${resize!.opcode} stands between the merge and the unmerge.`,
);

function counts(need: string, test: (parts: number, results: number) => boolean): Guard<Merged> {
  return guard(
    ({ parts, root }) => test(parts.length, root.defCount),
    ({ parts, root }) =>
      `The merge has ${parts.length} parts and the unmerge ${root.defCount} results; this form needs ${need}.`,
  );
}

const unmergeFiner = combine({
  name: 'unmerge-finer',
  pattern: UNMERGED_MERGE,
  guards: [
    resizesByPart,
    counts('several results from each part', (parts, results) => parts < results && results % parts === 0),
  ],
  emit(build, { parts, resize }, { renewed }, root) {
    const whole = sourceOf(root).type!;
    chunks(root.results, root.defCount / parts.length).forEach((results, at) => {
      const resized =
        resize && build.value(resize.opcode, build.register(whole.withLength(whole.length / parts.length)), parts[at]);
      build.emit('G_UNMERGE_VALUES', results, [resized || parts[at]]);
      renewed.push(...results);
    });
  },
  why: ({ parts }) => `Each of ${parts.join(', ')} can be cut up by itself, without merging them first.`,
});

const unmergeCoarser = combine({
  name: 'unmerge-coarser',
  pattern: UNMERGED_MERGE,
  guards: [
    isDirect,
    counts('several parts in each result', (parts, results) => parts > results && parts % results === 0),
  ],
  emit(build, { parts }, { renewed }, root) {
    chunks(parts, parts.length / root.defCount).forEach((group, at) =>
      renewed.push(build.merge(root.register(at), group)),
    );
  },
  why: (_merged, _context, root) => `Each ${root.type(0)} can be merged directly from its share of the parts.`,
});

const unmergeSame = combine({
  name: 'unmerge-of-merge',
  pattern: UNMERGED_MERGE,
  guards: [resizesByPart, counts('as many of each', (parts, results) => parts === results)],
  emit(build, { parts, resize }, context, root) {
    root.results.forEach((result, at) => {
      if (!resize && result.type === parts[at].type) forward(context, result, parts[at]);
      else if (isRead(result)) {
        context.renewed.push(resize ? build.value(resize.opcode, result, parts[at]) : build.cast(result, parts[at]));
      }
    });
  },
  why: ({ parts }) => `The unmerge undoes the merge, so its results come straight from ${parts.join(', ')}.`,
});

type Truncated = Found<{ wide: Register }>;

const UNMERGED_TRUNCATION = tree('G_UNMERGE_VALUES', TRUNCATED);

const truncatesNoMerge: Guard = {
  holds(root, { target }) {
    const merged = unmergedMerge.find(root, target);
    return !merged || !isResizedByPart(merged);
  },
  whyNot: () => 'What was truncated is a merge, which is left to the rules for merges.',
};

const widePiece = (root: Instruction, wide: Register): LowLevelType => wide.type!.withLength(root.type(0).length);

const unmergeTruncatedVector = combine({
  name: 'unmerge-of-vector-trunc',
  pattern: UNMERGED_TRUNCATION,
  guards: [
    truncatesNoMerge,
    guard<Truncated>(
      ({ root }) => sourceOf(root).type!.isVector && sourceOf(root).type!.element === root.type(0).element,
      ({ root }) => `${sourceOf(root)} is not a vector that is cut between its elements.`,
    ),
    makesSupported<Truncated>((root, { wide }) => ['G_UNMERGE_VALUES', widePiece(root, wide), wide.type!]),
  ],
  emit(build, { wide }, { renewed }, root) {
    const pieces = build.unmerge(widePiece(root, wide), wide);
    root.results.forEach((result, at) => renewed.push(build.value('G_TRUNC', result, pieces[at])));
  },
  why: ({ wide }) => `Cutting ${wide} up first and truncating each piece avoids the narrow vector.`,
});

const unmergeTruncatedScalar = combine({
  name: 'unmerge-of-trunc',
  pattern: UNMERGED_TRUNCATION,
  guards: [
    truncatesNoMerge,
    guard<Truncated>(
      ({ root, wide }) => hasType(wide, [ANY_SCALAR]) && !root.type(0).isVector && wide.bits % root.type(0).bits === 0,
      ({ root, wide }) => `${wide} is not a scalar made of a whole number of ${root.type(0)}.`,
    ),
    makesSupported<Truncated>((root, { wide }) => ['G_UNMERGE_VALUES', root.type(0), wide.type!]),
  ],
  emit(build, { wide }, { renewed }, root) {
    const spare = Array(wide.bits / root.type(0).bits - root.defCount).fill(root.type(0));
    renewed.push(...build.emit('G_UNMERGE_VALUES', [...root.results, ...spare], [wide]).results);
  },
  why: ({ wide }) => `Cutting up all of ${wide} and ignoring the high parts makes the truncation needless.`,
});

export const unmergeCombines = [
  unmergeTwice,
  unmergeFiner,
  unmergeCoarser,
  unmergeSame,
  unmergeTruncatedVector,
  unmergeTruncatedScalar,
];
