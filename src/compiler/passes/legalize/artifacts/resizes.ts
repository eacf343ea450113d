// Extensions and truncations that cancel against what feeds them.
import { lowMask } from '../../../analysis/bit-facts.ts';
import { knownBits, signBitCount } from '../../../analysis/known-bits.ts';
import type { Instruction } from '../../../mir/instruction.ts';
import type { GenericOpcode } from '../../../mir/names.ts';
import type { Register } from '../../../mir/registers.ts';
import { ANY_SCALAR, hasType } from '../../../mir/type-tests.ts';
import type { CseBuilder, Extension } from '../../../rewrite/cse-builder.ts';
import { guard, typed } from '../../../rewrite/guards.ts';
import { Matcher } from '../../../rewrite/matcher.ts';
import type { Found } from '../../../rewrite/matcher.ts';
import { anyOf, behindCopies, immediateAs, named, rest, tree } from '../../../rewrite/patterns.ts';
import type { Pattern } from '../../../rewrite/patterns.ts';
import type { Guard } from '../../../rewrite/rule.ts';
import { combine, combineBySearch, forward, makesLegal, makesSupported, TRUNCATED, UNDEFINED } from './combine.ts';
import type { CombineContext } from './combine.ts';
import { earlierHolder, materialize } from './origins.ts';

const EXTENSIONS: readonly GenericOpcode[] = ['G_ANYEXT', 'G_ZEXT', 'G_SEXT'];

function resizeOf(
  outer: GenericOpcode,
  inner: readonly GenericOpcode[],
): Pattern<{ inner: Instruction; input: Register }> {
  return tree(outer, named('inner', behindCopies(tree(inner, 'input'))));
}

const constantGuards = [
  makesSupported((root) => ['G_CONSTANT', root.type(0).element]),
  makesSupported((root) =>
    root.type(0).isVector ? ['G_BUILD_VECTOR', root.type(0), root.type(0).element] : ['G_CONSTANT', root.type(0)],
  ),
];

/** What `inner` reads, brought to the root's result type. */
function inputAsResult(build: CseBuilder, inner: Instruction, root: Instruction): Register {
  const extension: Extension = inner.opcode === 'G_SEXT' ? 'G_SEXT' : 'G_ANYEXT';
  return inner.type(1) === root.type(0) ? inner.register(1) : build.resize(extension, root.type(0), inner.register(1));
}

const anyExtendBack = combine({
  name: 'anyext-of-trunc',
  pattern: tree('G_ANYEXT', TRUNCATED),
  guards: [
    guard<Found<{ wide: Register }>>(
      ({ wide, result }) => wide.type === result.type,
      ({ wide, result }) => `${wide} is ${wide.type}, so it cannot stand for the ${result.type} itself.`,
    ),
  ],
  emit: (_build, { wide, result }, context) => forward(context, result, wide),
  why: ({ wide }) => `Any high bits will do, so those that ${wide} had before it was truncated can stay.`,
});

const anyExtendOfTruncate = combine({
  name: 'anyext-of-trunc.resize',
  pattern: tree('G_ANYEXT', TRUNCATED),
  emit: (build, { wide, result }, { renewed }) => renewed.push(build.resize('G_ANYEXT', result, wide)),
  why: ({ wide, result }) => `Any high bits will do, so ${wide} can go straight to ${result.type}.`,
});

const zeroExtendByMask = combine({
  name: 'zext-by-mask',
  pattern: resizeOf('G_ZEXT', ['G_TRUNC', 'G_SEXT']),
  guards: [makesSupported((root) => ['G_AND', root.type(0)]), ...constantGuards],
  emit(build, { inner }, context, root) {
    const wide = inputAsResult(build, inner, root);
    const mask = lowMask(root.type(1).element.bits);
    const isClear = (knownBits(wide, context.target).zeros | mask) === lowMask(root.type(0).element.bits);
    if (isClear) forward(context, root.register(0), wide);
    else build.value('G_AND', root.register(0), wide, build.constant(root.type(0), mask));
  },
  why: ({ inner }, _context, root) =>
    `Rather than go through ${root.type(1)}, clear the bits of ${inner.register(1)} from bit ${root.type(1).element.bits} up with a mask, unless they are known to be clear already.`,
});

const signExtendInRegister = combine({
  name: 'sext-of-trunc',
  pattern: resizeOf('G_SEXT', ['G_TRUNC']),
  guards: [makesSupported((root) => ['G_SEXT_INREG', root.type(0)])],
  emit(build, { inner }, context, root) {
    const wide = inputAsResult(build, inner, root);
    const { bits } = root.type(1).element;
    const isExtended = signBitCount(wide, context.target) > root.type(0).element.bits - bits;
    if (isExtended) forward(context, root.register(0), wide);
    else build.value('G_SEXT_INREG', root.register(0), wide, bits);
  },
  why: ({ input }, _context, root) =>
    `Rather than go through ${root.type(1)}, copy bit ${root.type(1).element.bits - 1} of ${input} into the bits above it, unless they are known to equal it already.`,
});

const whyOnce = ({ inner, root }: Found<{ inner: Instruction }>): string =>
  `One ${inner.opcode} takes ${inner.register(1)} straight to ${root.type(0)}.`;

const zeroExtendTwice = combine({
  name: 'zext-of-zext',
  pattern: resizeOf('G_ZEXT', ['G_ZEXT']),
  keepsRoot: true,
  emit(build, { inner }, { renewed }, root) {
    build.setOperand(root, 1, inner.register(1));
    renewed.push(root.register(0));
  },
  why: whyOnce,
});

const resizeTwice = combine({
  name: 'resize-twice',
  pattern: anyOf(
    resizeOf('G_ANYEXT', EXTENSIONS),
    resizeOf('G_SEXT', ['G_ZEXT', 'G_SEXT']),
    resizeOf('G_TRUNC', ['G_TRUNC']),
  ),
  emit: (build, { inner, input, result }, { renewed }) => renewed.push(build.value(inner.opcode, result, input)),
  why: whyOnce,
});

const resizeConstant = combine({
  name: 'resize-constant',
  pattern: tree([...EXTENSIONS, 'G_TRUNC'], behindCopies(tree('G_CONSTANT', immediateAs('value')))),
  guards: [makesLegal((root) => ['G_CONSTANT', root.type(0)])],
  emit(build, { value }, { renewed }, root) {
    const extended = root.opcode === 'G_ZEXT' ? BigInt.asUintN(root.type(1).bits, value) : value;
    renewed.push(build.constant(root.register(0), extended));
  },
  why: ({ value }, _context, root) => `The constant ${value} can be made as ${root.type(0)} in the first place.`,
});

const anyExtendUndefined = combine({
  name: 'anyext-of-undefined',
  pattern: tree('G_ANYEXT', UNDEFINED),
  guards: [makesLegal((root) => ['G_IMPLICIT_DEF', root.type(0)])],
  emit: (build, _match, context, root) => forward(context, root.register(0), build.undefined(root.type(0))),
  why: (_match, _context, root) => `${root.register(1)} is undefined and so are the new bits, so the whole result is.`,
});

const extendUndefined = combine({
  name: 'extend-undefined',
  pattern: tree(['G_ZEXT', 'G_SEXT'], UNDEFINED),
  guards: constantGuards,
  emit: (build, _match, context, root) => forward(context, root.register(0), build.constant(root.type(0), 0)),
  why: (_match, _context, root) => `${root.register(1)} is undefined, so it may be taken as 0, which extends to 0.`,
});

interface CutMerge {
  readonly result: Register;
  readonly parts: readonly Register[];
}

const TRUNCATED_MERGE = tree('G_TRUNC', behindCopies(tree('G_MERGE_VALUES', rest('parts'))));
const truncatedMerge = new Matcher(TRUNCATED_MERGE);

const keptParts = ({ result, parts }: CutMerge): Register[] => parts.slice(0, Math.ceil(result.bits / parts[0].bits));

/** `count` is how many parts the result is as wide as. `amount` completes "s32 is not …". */
function keeps(
  amount: string,
  test: (count: number) => boolean,
  opcode: GenericOpcode,
): Guard<CutMerge, CombineContext>[] {
  return [
    typed(0, ANY_SCALAR),
    guard(
      ({ parts }) => hasType(parts[0], [ANY_SCALAR]),
      ({ parts }) => `${parts[0]} is not a scalar.`,
    ),
    guard(
      ({ result, parts }) => test(result.bits / parts[0].bits),
      ({ result, parts }) => `The parts are ${parts[0].type}, and ${result.type} is not ${amount}.`,
    ),
    makesSupported((root, { parts }) => [opcode, root.type(0), parts[0].type!]),
  ];
}

const whyKept = (cut: CutMerge): string =>
  `The bits that are kept all come from ${keptParts(cut).join(', ')}, so the rest need not be merged.`;

const truncateMerge = [
  combine({
    name: 'trunc-of-merge.first-part',
    pattern: TRUNCATED_MERGE,
    guards: keeps('exactly one of them', (count) => count === 1, 'G_TRUNC'),
    emit: (_build, { result, parts }, context) => forward(context, result, parts[0]),
    why: whyKept,
  }),
  combine({
    name: 'trunc-of-merge.within-part',
    pattern: TRUNCATED_MERGE,
    guards: keeps('narrower than one', (count) => count < 1, 'G_TRUNC'),
    emit: (build, { result, parts }, { renewed }) => renewed.push(build.value('G_TRUNC', result, parts[0])),
    why: whyKept,
  }),
  combine({
    name: 'trunc-of-merge.several-parts',
    pattern: TRUNCATED_MERGE,
    guards: keeps('several whole ones', (count) => count > 1 && Number.isInteger(count), 'G_MERGE_VALUES'),
    emit: (build, cut, { renewed }) => renewed.push(build.merge(cut.result, keptParts(cut))),
    why: whyKept,
  }),
];

const truncateToEarlier = combineBySearch({
  name: 'trunc-to-earlier-value',
  opcodes: ['G_TRUNC'],
  shape: 'low bits that another register already holds',
  match: (root, context) =>
    truncatedMerge.find(root, context.target) ? undefined : earlierHolder(root.register(0), context),
  mismatch: (root, { target }) =>
    truncatedMerge.find(root, target)
      ? `${root.register(1)} is a merge, which is left to the rules for merges`
      : `those of ${root.register(1)} cannot be traced to a register of ${root.type(0)}`,
  emit: (build, origin, context, root) => forward(context, root.register(0), materialize(build, origin)),
  why: (_origin, _context, root) =>
    `The low bits of ${root.register(1)} came from a value that is ${root.type(0)} already.`,
});

export const resizeCombines = [
  anyExtendBack,
  anyExtendOfTruncate,
  zeroExtendByMask,
  signExtendInRegister,
  zeroExtendTwice,
  resizeTwice,
  resizeConstant,
  anyExtendUndefined,
  extendUndefined,
  ...truncateMerge,
  truncateToEarlier,
];
