// Extensions and truncations that cancel against what feeds them.
import { lowMask } from '../../../analysis/bit-facts.ts';
import { knownBits, signBitCount } from '../../../analysis/known-bits.ts';
import type { Instruction } from '../../../mir/instruction.ts';
import { definitionOf, throughCopies } from '../../../mir/look.ts';
import type { Register } from '../../../mir/registers.ts';
import type { CseBuilder, Extension } from '../../../rewrite/cse-builder.ts';
import { combine, forward, makesLegal, makesSupported } from './combine.ts';
import { earlierHolder, materialize } from './origins.ts';

const EXTENSIONS = ['G_ANYEXT', 'G_ZEXT', 'G_SEXT'];

function feederAmong(root: Instruction, opcodes: readonly string[]): Instruction | undefined {
  const source = throughCopies(root.register(1));
  return source.definition && opcodes.includes(source.definition.opcode) ? definitionOf(source) : undefined;
}

const fedBy =
  (...opcodes: string[]) =>
  (root: Instruction): Instruction | undefined =>
    feederAmong(root, opcodes);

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

const anyExtendOfTruncate = combine({
  name: 'anyext-of-trunc',
  opcodes: ['G_ANYEXT'],
  shape: 'a truncated value',
  match: fedBy('G_TRUNC'),
  emit(build, truncate, context, root) {
    if (truncate.type(1) === root.type(0)) forward(context, root.register(0), truncate.register(1));
    else context.renewed.push(build.resize('G_ANYEXT', root.register(0), truncate.register(1)));
  },
  why: (truncate) =>
    `Any high bits will do, so those that ${truncate.register(1)} had before it was truncated can stay.`,
});

const zeroExtendByMask = combine({
  name: 'zext-by-mask',
  opcodes: ['G_ZEXT'],
  shape: 'a truncated or sign-extended value',
  match: fedBy('G_TRUNC', 'G_SEXT'),
  guards: [makesSupported((root) => ['G_AND', root.type(0)]), ...constantGuards],
  emit(build, inner, context, root) {
    const wide = inputAsResult(build, inner, root);
    const mask = lowMask(root.type(1).element.bits);
    const isClear = (knownBits(wide, context.target).zeros | mask) === lowMask(root.type(0).element.bits);
    if (isClear) forward(context, root.register(0), wide);
    else build.value('G_AND', root.register(0), wide, build.constant(root.type(0), mask));
  },
  why: (inner, _context, root) =>
    `Rather than go through ${root.type(1)}, clear the bits of ${inner.register(1)} from bit ${root.type(1).element.bits} up with a mask, unless they are known to be clear already.`,
});

const signExtendInRegister = combine({
  name: 'sext-of-trunc',
  opcodes: ['G_SEXT'],
  shape: 'a truncated value',
  match: fedBy('G_TRUNC'),
  guards: [makesSupported((root) => ['G_SEXT_INREG', root.type(0)])],
  emit(build, truncate, context, root) {
    const wide = inputAsResult(build, truncate, root);
    const { bits } = root.type(1).element;
    const isExtended = signBitCount(wide, context.target) > root.type(0).element.bits - bits;
    if (isExtended) forward(context, root.register(0), wide);
    else build.value('G_SEXT_INREG', root.register(0), wide, bits);
  },
  why: (truncate, _context, root) =>
    `Rather than go through ${root.type(1)}, copy bit ${root.type(1).element.bits - 1} of ${truncate.register(1)} into the bits above it, unless they are known to equal it already.`,
});

const whyOnce = (inner: Instruction, _context: unknown, root: Instruction): string =>
  `One ${inner.opcode} takes ${inner.register(1)} straight to ${root.type(0)}.`;

const zeroExtendTwice = combine({
  name: 'zext-of-zext',
  opcodes: ['G_ZEXT'],
  shape: 'a zero-extended value',
  match: fedBy('G_ZEXT'),
  keepsRoot: true,
  emit(build, inner, { renewed }, root) {
    build.setOperand(root, 1, inner.register(1));
    renewed.push(root.register(0));
  },
  why: whyOnce,
});

/** The inner resizes that each outer one can be folded into. */
const ABSORBED_BY: Record<string, string[]> = {
  G_ANYEXT: EXTENSIONS,
  G_SEXT: ['G_ZEXT', 'G_SEXT'],
  G_TRUNC: ['G_TRUNC'],
};

const resizeTwice = combine({
  name: 'resize-twice',
  opcodes: Object.keys(ABSORBED_BY),
  shape: 'a value that was resized in the same direction',
  match: (root) => feederAmong(root, ABSORBED_BY[root.opcode]),
  emit: (build, inner, { renewed }, root) =>
    renewed.push(build.value(inner.opcode, root.register(0), inner.register(1))),
  why: whyOnce,
});

const resizeConstant = combine({
  name: 'resize-constant',
  opcodes: [...EXTENSIONS, 'G_TRUNC'],
  shape: 'a constant',
  match: (root) => fedBy('G_CONSTANT')(root)?.immediate(1),
  guards: [makesLegal((root) => ['G_CONSTANT', root.type(0)])],
  emit(build, value, { renewed }, root) {
    const extended = root.opcode === 'G_ZEXT' ? BigInt.asUintN(root.type(1).bits, value) : value;
    renewed.push(build.constant(root.register(0), extended));
  },
  why: (value, _context, root) => `The constant ${value} can be made as ${root.type(0)} in the first place.`,
});

const anyExtendUndefined = combine({
  name: 'anyext-of-undefined',
  opcodes: ['G_ANYEXT'],
  shape: 'an undefined value',
  match: fedBy('G_IMPLICIT_DEF'),
  guards: [makesLegal((root) => ['G_IMPLICIT_DEF', root.type(0)])],
  emit: (build, _match, context, root) => forward(context, root.register(0), build.undefined(root.type(0))),
  why: (_match, _context, root) => `${root.register(1)} is undefined and so are the new bits, so the whole result is.`,
});

const extendUndefined = combine({
  name: 'extend-undefined',
  opcodes: ['G_ZEXT', 'G_SEXT'],
  shape: 'an undefined value',
  match: fedBy('G_IMPLICIT_DEF'),
  guards: constantGuards,
  emit: (build, _match, context, root) => forward(context, root.register(0), build.constant(root.type(0), 0)),
  why: (_match, _context, root) => `${root.register(1)} is undefined, so it may be taken as 0, which extends to 0.`,
});

const truncateMerge = combine({
  name: 'trunc-of-merge',
  opcodes: ['G_TRUNC'],
  shape: 'a merge of scalars, cut within its first part or between two parts',
  match(root) {
    const parts = fedBy('G_MERGE_VALUES')(root)?.sources;
    if (!parts?.[0].type?.isScalar || !root.type(0).isScalar) return undefined;
    const count = root.type(0).bits / parts[0].bits;
    return count < 1 || Number.isInteger(count) ? parts.slice(0, Math.ceil(count)) : undefined;
  },
  guards: [
    makesSupported((root, parts: Register[]) => [
      parts.length > 1 ? 'G_MERGE_VALUES' : 'G_TRUNC',
      root.type(0),
      parts[0].type!,
    ]),
  ],
  emit(build, parts, context, root) {
    const result = root.register(0);
    if (result.type === parts[0].type) forward(context, result, parts[0]);
    else context.renewed.push(parts.length > 1 ? build.merge(result, parts) : build.value('G_TRUNC', result, parts[0]));
  },
  why: (parts) => `The bits that are kept all come from ${parts.join(', ')}, so the rest need not be merged.`,
});

const truncateToEarlier = combine({
  name: 'trunc-to-earlier-value',
  opcodes: ['G_TRUNC'],
  shape: 'low bits that another register already holds',
  match: (root, context) => (fedBy('G_MERGE_VALUES')(root) ? undefined : earlierHolder(root.register(0), context)),
  emit: (build, origin, context, root) => forward(context, root.register(0), materialize(build, origin)),
  why: (_origin, _context, root) =>
    `The low bits of ${root.register(1)} came from a value that is ${root.type(0)} already.`,
});

export const resizeCombines = [
  anyExtendOfTruncate,
  zeroExtendByMask,
  signExtendInRegister,
  zeroExtendTwice,
  resizeTwice,
  resizeConstant,
  anyExtendUndefined,
  extendUndefined,
  truncateMerge,
  truncateToEarlier,
];
