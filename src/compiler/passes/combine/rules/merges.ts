// Values that are joined from parts and split into parts again.
import type { Instruction } from '../../../mir/instruction.ts';
import { directConstantOf, producer, producerThroughCopies, throughCopies } from '../../../mir/look.ts';
import type { Register } from '../../../mir/registers.ts';
import type { LowLevelType } from '../../../mir/types.ts';
import type { Found } from '../../../rewrite/matcher.ts';
import { behindCopies, once, registerLeaf, rest, tree } from '../../../rewrite/patterns.ts';
import { placeOf } from '../builder.ts';
import { mayEmit, need, patternRule, rule } from '../context.ts';
import { copied, directFloatOf, isUndefined, UNDEFINED } from '../facts/constants.ts';
import { readersOf } from '../facts/readers.ts';

const UNMERGE = 'G_UNMERGE_VALUES';
const isAllScalar = need<Found<unknown>>(
  ({ root, result }) => !result.type!.isVector && !root.sources[0].type!.isVector,
  'It splits a vector.',
);

export const ofExtendedVector = patternRule({
  id: 'combine.unmerge.extended-vector',
  pattern: tree(UNMERGE, once(tree('G_ANYEXT', once(tree('G_BUILD_VECTOR', rest('elements')))))),
  guards: [
    { needs: ({ result }) => result.type!.isVector, otherwise: 'The parts are not vectors.' },
    { emits: ({ result }) => ['G_BUILD_VECTOR', result.type!, result.type!.element] },
    { emits: ({ result, elements }) => ['G_ANYEXT', result.type!.element, elements[0].type!] },
  ],
  emit(build, { root, result, elements }) {
    const { length, element } = result.type!;
    root.results.forEach((part, at) =>
      build.merge(
        part,
        elements.slice(at * length, (at + 1) * length).map((each) => build.value('G_ANYEXT', element, each)),
      ),
    );
  },
  why: () => 'The elements are known, so each part is built from its own, extended one by one.',
});

function joinedParts(register: Register): Register[] | undefined {
  for (let cast; (cast = producer(register, 'G_BITCAST'));) register = cast.register(1);
  const { definition } = throughCopies(register);
  return /^G_(MERGE_VALUES|CONCAT_VECTORS|BUILD_VECTOR)$/.test(definition?.opcode ?? '')
    ? definition!.sources
    : undefined;
}

export const ofMerge = patternRule({
  id: 'combine.unmerge.of-merge',
  pattern: tree(UNMERGE, registerLeaf('parts', 'joined from parts', joinedParts)),
  guards: [
    {
      needs: ({ result, parts }) => result.bits === parts[0].bits,
      otherwise: 'It was joined from parts of another size.',
    },
  ],
  emit(build, { root, parts }) {
    root.results.forEach((result, at) => {
      const mustMove = placeOf(result) && placeOf(result) !== placeOf(parts[at]);
      const part = mustMove
        ? build.value(
            'COPY',
            { type: parts[at].type, bank: result.bank, registerClass: result.registerClass },
            parts[at],
          )
        : parts[at];
      if (part.type === result.type) build.forward(result, part);
      else build.cast(result, part);
    });
  },
  why: ({ parts }) => `It splits what was just joined, so the parts ${parts.join(', ')} are used directly.`,
});

export const ofConstant = patternRule({
  id: 'combine.unmerge.constant',
  pattern: tree(
    UNMERGE,
    registerLeaf('value', 'a constant', (register) => directConstantOf(register) ?? directFloatOf(register)?.pattern),
  ),
  emit: (build, { root, value }) =>
    root.results.forEach((part, at) => build.constant(part, value >> BigInt(at * part.bits))),
  why: () => 'The parts of a constant are constants.',
});

export const ofUndefined = patternRule({
  id: 'combine.unmerge.undefined',
  pattern: tree(UNMERGE, tree('G_IMPLICIT_DEF')),
  emit: (build, { root }) => root.results.forEach((part) => build.undefined(part)),
  why: () => 'The parts of an undefined value are undefined.',
});

export const onlyLowPart = patternRule({
  id: 'combine.unmerge.low-part',
  pattern: tree(UNMERGE, 'whole'),
  guards: [
    isAllScalar,
    {
      needs: ({ root }) => root.results.slice(1).every((part) => readersOf(part).length === 0),
      otherwise: 'A higher part is read.',
    },
  ],
  emit: (build, { result, whole }) => build.value('G_TRUNC', result, whole),
  why: ({ whole }) => `Only the lowest part of ${whole} is read, which is a truncation.`,
});

export const ofZeroExtension = patternRule({
  id: 'combine.unmerge.zero-extension',
  pattern: tree(UNMERGE, tree('G_ZEXT', 'narrow')),
  guards: [
    isAllScalar,
    {
      needs: ({ result, narrow }) => narrow.bits <= result.bits,
      otherwise: 'The value does not fit in the lowest part.',
    },
  ],
  emit(build, { root, result, narrow }) {
    if (narrow.bits < result.bits) build.value('G_ZEXT', result, narrow);
    else build.forward(result, narrow);
    const zero = build.constant(result.type!, 0);
    for (const part of root.results.slice(1)) build.forward(part, zero);
  },
  why: ({ narrow }) => `${narrow} fits in the lowest part, so the other parts are 0.`,
});

/** The value of which these are all the parts, in order. */
function wholeOf(parts: readonly Register[]): Register | undefined {
  const split = producerThroughCopies(parts[0], UNMERGE);
  return split?.defCount === parts.length && split.results.every((each, at) => each === parts[at])
    ? split.sources[0]
    : undefined;
}

export const rejoined = rule<Register>({
  id: 'combine.merge.of-unmerge',
  opcodes: ['G_MERGE_VALUES'],
  shape: 'all the parts of one value, in order',
  match: (root) => wholeOf(root.sources),
  emit: (build, whole, _context, root) => build.forward(root.register(0), whole),
  why: (whole) => `It joins what was just split, so ${whole} is used directly.`,
});

export const withUndefined = patternRule({
  id: 'combine.merge.undefined-top',
  pattern: tree('G_MERGE_VALUES', 'low', UNDEFINED),
  guards: [{ emits: ({ result, low }) => ['G_ANYEXT', result.type!, low.type!] }],
  emit: (build, { result, low }) => build.value('G_ANYEXT', result, low),
  why: ({ low }) => `With an undefined high half, this is a G_ANYEXT of ${low}.`,
});

export const withZero = patternRule({
  id: 'combine.merge.zero-top',
  pattern: tree('G_MERGE_VALUES', 'low', copied('high', { noun: '0', test: (value) => value === 0n })),
  guards: [{ emits: ({ result, low }) => ['G_ZEXT', result.type!, low.type!] }],
  emit: (build, { result, low }) => build.value('G_ZEXT', result, low),
  why: ({ low }) => `The high half is 0, so this is a G_ZEXT of ${low}.`,
});

/** The vector whose truncated elements the root starts with, if the rest is undefined. */
function truncatedVector(root: Instruction): Register | undefined {
  const { sources } = root;
  const truncations = sources.map((each) => producer(each, 'G_TRUNC'));
  const count = truncations.includes(undefined) ? truncations.indexOf(undefined) : sources.length;
  if (count < 2 || !sources.slice(count).every((each) => producer(each, 'G_IMPLICIT_DEF'))) return undefined;
  const split = producer(truncations[0]!.register(1), UNMERGE);
  if (!split || !truncations.slice(0, count).every((each) => each!.register(1).definition === split)) return undefined;
  const [whole] = split.sources;
  return whole.type!.isVector && whole.type!.element === split.type(0) && sources.length % whole.type!.length === 0
    ? whole
    : undefined;
}

const paddedType = (whole: Register, root: Instruction): LowLevelType => whole.type!.withLength(root.type(0).length);

export const truncatedAsVector = rule<Register>({
  id: 'combine.vector.truncated',
  opcodes: ['G_BUILD_VECTOR'],
  shape: 'the truncated elements of one vector',
  match: truncatedVector,
  guards: [
    {
      needs: (whole, context, root) => {
        const padded = paddedType(whole, root);
        return (
          (padded === whole.type || mayEmit(context, ['G_CONCAT_VECTORS', padded, whole.type!])) &&
          mayEmit(context, ['G_TRUNC', root.type(0), padded])
        );
      },
      otherwise: 'The vector form is not legal, and the legalizer has already run.',
    },
  ],
  emit(build, whole, _context, root) {
    const padded = paddedType(whole, root);
    const gaps = padded.length / whole.type!.length - 1;
    build.value(
      'G_TRUNC',
      root.register(0),
      gaps ? build.merge(padded, [whole, ...Array<Register>(gaps).fill(build.undefined(whole.type!))]) : whole,
    );
  },
  why(whole, _context, { sources }) {
    const parts = sources.flatMap((each) => producer(each, 'G_TRUNC')?.register(1) ?? []);
    return wholeOf(parts)
      ? `Each element of ${whole} is truncated, which one G_TRUNC of the vector does.`
      : `LLVM 22 truncates ${whole} as a whole, and overlooks that these are not its elements in order. That changes the result.`;
  },
});

export const paddedVector = patternRule({
  id: 'combine.vector.padded',
  pattern: tree('G_BUILD_VECTOR', behindCopies(tree(UNMERGE, 'whole')), rest()),
  guards: [
    {
      needs: ({ root: { sources }, whole }) => {
        const half = sources.length / 2;
        return (
          whole.type!.isVector &&
          whole.type!.length === half &&
          wholeOf(sources.slice(0, half)) === whole &&
          sources.slice(half).every(isUndefined)
        );
      },
      otherwise: 'It is not the elements of one vector followed by as many undefined ones.',
    },
    { emits: ({ result, whole }) => ['G_CONCAT_VECTORS', result.type!, whole.type!] },
  ],
  emit: (build, { result, whole }) => build.merge(result, [whole, build.undefined(whole.type!)]),
  why: ({ whole }) => `This is ${whole} with an undefined half after it, so it need not be taken apart.`,
});
