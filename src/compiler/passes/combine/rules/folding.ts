// Operations on constants, and moving constants to where other rules look for them.
import { decodeFloat, encodeFloat, floatFormatOf, floatOperand } from '../../../mir/floats.ts';
import type { Instruction } from '../../../mir/instruction.ts';
import { directConstantOf } from '../../../mir/look.ts';
import type { OpcodeName } from '../../../mir/names.ts';
import type { Operand } from '../../../mir/operands.ts';
import type { Register } from '../../../mir/registers.ts';
import { scalar } from '../../../mir/types.ts';
import { NotModelled } from '../../../rewrite/failures.ts';
import { fold } from '../../../rewrite/fold.ts';
import { allOf, ANY, anyOf, once, registerThat, tagged, tree } from '../../../rewrite/patterns.ts';
import { identity, patternRule, rule } from '../context.ts';
import type { CombineRule } from '../context.ts';
import {
  copied,
  direct,
  directFloatOf,
  exactly,
  float,
  floatOf,
  floatOrSplatOf,
  unsigned,
} from '../facts/constants.ts';
import type { FloatConstant } from '../facts/constants.ts';
import { isReadOnce } from '../facts/readers.ts';

const BITWISE = ['G_AND', 'G_OR', 'G_XOR'] as const;
const EXTREMES = ['G_SMIN', 'G_SMAX', 'G_UMIN', 'G_UMAX'] as const;
const DIVISIONS = ['G_SDIV', 'G_UDIV', 'G_SREM', 'G_UREM'] as const;
const INTEGER_OPERATIONS = [
  'G_ADD',
  'G_SUB',
  'G_PTR_ADD',
  'G_SHL',
  'G_LSHR',
  'G_ASHR',
  ...BITWISE,
  ...DIVISIONS,
  ...EXTREMES,
] as const;
const FLOAT_OPERATIONS = ['G_FADD', 'G_FSUB', 'G_FMUL', 'G_FDIV'] as const;
const FLOAT_EXTREMES = ['G_FMINNUM', 'G_FMAXNUM', 'G_FMINIMUM', 'G_FMAXIMUM'] as const;

function foldedValue(root: Instruction): ReturnType<typeof fold> {
  if (!/^G_F?CONSTANT$/.test(root.register(1).definition?.opcode ?? '')) return undefined;
  return fold(root.opcode, scalar(root.type(0).bits), root.operands.slice(1));
}

export const integers = rule({
  id: 'combine.fold.integers',
  opcodes: [...INTEGER_OPERATIONS, 'G_MUL'],
  shape: 'two constants, and no division by 0',
  match: (root) => foldedValue(root) as bigint[] | undefined,
  emit: (build, [value], _context, root) => build.constant(root.register(0), value),
  why: ([value], _context, root) =>
    `Both operands are constants, so the result is ${BigInt.asIntN(root.type(0).bits, value)}.`,
});

export const floats = rule({
  id: 'combine.fold.floats',
  opcodes: FLOAT_OPERATIONS,
  shape: 'two constants',
  match: (root) => foldedValue(root) as Operand | undefined,
  emit: (build, value, _context, root) => build.value('G_FCONSTANT', root.register(0), value),
  why: () => 'Both operands are constants, so the result is worked out now.',
});

/** Rounds the sum to odd, after which rounding it again to a narrower format does no harm. */
function sumForNarrowing(product: number, addend: number): number {
  const sum = product + addend;
  const shared = sum - product;
  const error = product - (sum - shared) + (addend - shared);
  if (!Number.isFinite(sum) || error === 0) return sum;
  const pattern = encodeFloat('double', sum);
  return decodeFloat('double', pattern & 1n ? pattern : pattern + (error > 0 === sum > 0 ? 1n : -1n));
}

function numberIn({ value }: FloatConstant, root: Instruction): number {
  if (Number.isNaN(value)) throw new NotModelled(`${root.opcode} of a constant NaN`, root);
  return value;
}

export const fused = patternRule({
  id: 'combine.fold.multiply-add',
  pattern: tree(['G_FMA', 'G_FMAD'], float('a', directFloatOf), float('b', directFloatOf), float('c', directFloatOf)),
  emit(build, { root, result, a, b, c }) {
    const [x, y, z] = [a, b, c].map((each) => numberIn(each, root));
    // The product of two floats is exact as a double.
    if (Math.fround(x) !== x || Math.fround(y) !== y)
      throw new NotModelled(`${root.opcode} of these constant doubles`, root);
    build.value(
      'G_FCONSTANT',
      result,
      floatOperand(a.format, a.format === 'double' ? x * y + z : sumForNarrowing(x * y, z)),
    );
  },
  why: () => 'All three operands are constants, so the result is worked out now, with one rounding.',
});

type UnaryFold = (source: FloatConstant, root: Instruction) => Operand;

const signBitOf = ({ register }: FloatConstant): bigint => 1n << BigInt(register.bits - 1);
const FRACTION_BITS = { half: 10n, bfloat: 7n, float: 23n, double: 52n };

/** A NaN keeps its sign and the top of its payload, and becomes quiet. */
const resized: UnaryFold = (source, root) => {
  const { bits } = root.type(0);
  const format = floatFormatOf(bits)!;
  if (!Number.isNaN(source.value)) return floatOperand(format, source.value);
  const [from, to] = [FRACTION_BITS[source.format], FRACTION_BITS[format]];
  const payload = (BigInt.asUintN(Number(from), source.pattern) << to) >> from;
  const sign = source.pattern & signBitOf(source) ? 1n << BigInt(bits - 1) : 0n;
  return { kind: 'float', format, pattern: encodeFloat(format, NaN) | payload | sign };
};

function computed(compute: (value: number) => number): UnaryFold {
  return (source, root) => {
    const value = compute(numberIn(source, root));
    if (Number.isNaN(value)) throw new NotModelled(`${root.opcode} of a negative constant`, root);
    return floatOperand(source.format, value);
  };
}

const UNARY_FOLDS: readonly (readonly [OpcodeName, UnaryFold])[] = [
  ['G_FNEG', (source) => ({ kind: 'float', format: source.format, pattern: source.pattern ^ signBitOf(source) })],
  ['G_FABS', (source) => ({ kind: 'float', format: source.format, pattern: source.pattern & ~signBitOf(source) })],
  ['G_FSQRT', computed(Math.sqrt)],
  ['G_FLOG2', computed(Math.log2)],
  ['G_FPTRUNC', resized],
  ['G_FPEXT', resized],
];

export const unaryFloats = UNARY_FOLDS.map(([opcode, compute]) =>
  patternRule({
    id: `combine.fold.${opcode.slice(2).toLowerCase()}`,
    pattern: tree(opcode, float('source', floatOf)),
    emit: (build, { root, result, source }) => build.value('G_FCONSTANT', result, compute(source, root)),
    why: () => 'The operand is a constant, so the result is worked out now.',
  }),
);

export const zeroAsFloat = patternRule({
  id: 'combine.fold.zero-as-float',
  pattern: tree(['G_SITOFP', 'G_UITOFP'], exactly(0)),
  emit: (build, { result }) => build.floatConstant(result, 0),
  why: () => 'The integer 0 converts to 0.0.',
});

export const extension = patternRule({
  id: 'combine.fold.extend',
  pattern: tree(['G_ZEXT', 'G_SEXT', 'G_ANYEXT'], allOf('source', direct('value'))),
  emit: (build, { root, result, source, value }) =>
    build.constant(result, root.opcode === 'G_SEXT' ? value : unsigned(value, source)),
  why: ({ result, source }) => `${source} is a constant, which can be written as ${result.type} at once.`,
});

export const truncation = patternRule({
  id: 'combine.fold.truncate',
  pattern: tree('G_TRUNC', copied('value')),
  guards: [{ emits: ({ result }) => ['G_CONSTANT', result.type!] }],
  emit: (build, { result, value }) => build.constant(result, value),
  why: ({ result, value }) => `The low bits of the constant ${value} can be written as ${result.type} at once.`,
});

const NAN = registerThat(undefined, 'a constant NaN', (register) => Number.isNaN(directFloatOf(register)?.value));

export const extremeWithNaN = identity({
  id: 'combine.fold.extreme-with-nan',
  pattern: anyOf(
    tree(['G_FMINNUM', 'G_FMAXNUM'], NAN, 'same'),
    tree(['G_FMINNUM', 'G_FMAXNUM'], 'same', NAN),
    tree(['G_FMINIMUM', 'G_FMAXIMUM'], allOf('same', NAN), ANY),
    tree(['G_FMINIMUM', 'G_FMAXIMUM'], ANY, allOf('same', NAN)),
  ),
  mayCopy: true,
  because: ({ root }) => `${root.opcode} ${root.opcode.endsWith('NUM') ? 'ignores' : 'passes on'} a NaN`,
});

function isLiteral({ definition }: Register): boolean {
  if (definition?.opcode.startsWith('G_BUILD_VECTOR')) return definition.sources.every(isLiteral);
  return /^G_(F?CONSTANT|IMPLICIT_DEF)$/.test(definition?.opcode ?? '');
}

const isAllOrNothing = (arm: Register): boolean =>
  [0n, -1n].includes(directConstantOf(arm)!) || directFloatOf(arm)?.pattern === 0n;
const choice = once(
  tree(
    'G_SELECT',
    'condition',
    registerThat('ifTrue', 'a constant', isLiteral),
    registerThat('ifFalse', 'a constant', isLiteral),
  ),
);
const FOLDED_INTO_SELECT = [...INTEGER_OPERATIONS, ...FLOAT_OPERATIONS, ...FLOAT_EXTREMES, 'G_FREM'] as const;
const notChoice = registerThat(
  'other',
  'free of a select of its own',
  (register) => register.definition?.opcode !== 'G_SELECT' || !isReadOnce(register),
);

export const intoSelect = patternRule({
  id: 'combine.fold.into-select',
  pattern: anyOf(
    tagged({ side: 0 as number }, tree(FOLDED_INTO_SELECT, choice, 'other')),
    tagged({ side: 1 as number }, tree(FOLDED_INTO_SELECT, notChoice, choice)),
  ),
  guards: [
    {
      needs: ({ root, other, ifTrue, ifFalse }) =>
        isLiteral(other) ||
        ((root.opcode === 'G_AND' || root.opcode === 'G_OR') && [ifTrue, ifFalse].every(isAllOrNothing)),
      otherwise: 'The other operand is not a constant, so the arms would not fold.',
    },
  ],
  emit(build, { root, result, side, condition, ifTrue, ifFalse }) {
    const arms = [ifTrue, ifFalse].map((arm) =>
      build.value(root.opcode, result.type!, ...root.sources.with(side, arm)),
    );
    build.flagged(root.flags, 'G_SELECT', result, condition, ...arms);
  },
  why: ({ root }) =>
    `Both arms of the select are constants, so the ${root.opcode} is done to each arm, where it folds.`,
});

function toTheRight(
  name: string,
  opcodes: readonly OpcodeName[],
  isConstant: (register: Register) => boolean,
): CombineRule {
  return patternRule({
    id: `combine.commute.${name}`,
    pattern: tree(
      opcodes,
      registerThat('left', 'a constant', isConstant),
      registerThat('right', 'a variable', (each) => !isConstant(each)),
    ),
    emit: (build, { root, left, right }) => build.reshape(root, [right, left]),
    why: ({ left }) => `The constant ${left} moves to the right, where later rules look for it.`,
  });
}

const WITH_OVERFLOW = ['G_UADDO', 'G_SADDO', 'G_UMULO', 'G_SMULO', 'G_UADDSAT', 'G_SADDSAT'] as const;

export const integerToTheRight = toTheRight(
  'integer',
  ['G_ADD', 'G_MUL', 'G_UMULH', 'G_SMULH', ...BITWISE, ...EXTREMES, ...WITH_OVERFLOW],
  (register) => directConstantOf(register) !== undefined || register.definition?.opcode === 'G_CONSTANT_FOLD_BARRIER',
);

export const floatToTheRight = toTheRight(
  'float',
  ['G_FADD', 'G_FMUL', 'G_FMINNUM_IEEE', 'G_FMAXNUM_IEEE', ...FLOAT_EXTREMES],
  (register) => floatOrSplatOf(register) !== undefined,
);
