// Adds that take in the instruction before them. The order is LLVM's: larger shapes first.
import { copiedConstantOf } from '../../../../analysis/constant-offset.ts';
import type { OpcodeName } from '../../../../mir/names.ts';
import type { Register } from '../../../../mir/registers.ts';
import { ofSize } from '../../../../mir/type-tests.ts';
import { S16, S32, S64, V2S16 } from '../../../../mir/types.ts';
import { capturesOn, since, withFeature } from '../../../../rewrite/guards.ts';
import { constant, either, ofType, once, predicate, registerThat, tree } from '../../../../rewrite/patterns.ts';
import type { Pattern } from '../../../../rewrite/patterns.ts';
import type { Subtarget } from '../../../../target/subtarget.ts';
import { TEMPORARY } from '../../builder.ts';
import { patternRule } from '../../context.ts';
import type { SelectGuard, SelectRule } from '../../context.ts';
import { compute, scalarPair, step, undefinedValue, vectorDword, vectorPair } from '../../sequences.ts';
import { halfOpcode, wideMadOpcode } from '../../spellings.ts';
import { HAS_16_BIT } from '../../guards.ts';
import { halfArithmetic, vectorSubtract } from './operations.ts';
import { computePacked } from './sources.ts';
import {
  FITS_CONSTANT_BUS,
  fused,
  LEFT,
  maskedAmount,
  NEGATED_INLINE,
  RIGHT,
  SIDES,
  sole,
  soleShiftBy,
  THREE_OPERAND,
} from './vocabulary.ts';
import type { Side, ThreeSources } from './vocabulary.ts';

const WIDE_MAD = since(9, 'a 64-bit multiply-add that is worth using here');
const product = tree('G_MUL', 'a', 'b');
const bitCount = tree('G_CTPOP', ofType('a', ofSize(32)));
const negativeAddend = tree('G_ADD', 'a', NEGATED_INLINE);

function halfMadOpcode(target: Subtarget): OpcodeName {
  return target.generation < 10 ? 'V_MAD_U16_e64' : halfOpcode('V_MAD_U16_gfx9', target);
}

const whyNegated = ({ addend }: { addend: bigint }): string =>
  `${addend} would need a literal and ${-addend} is an inline constant, so the add becomes a subtraction.`;
const whyMad = ({ a, b, c }: ThreeSources): string => `One multiply-add computes ${a} * ${b} + ${c}.`;
const whyBitCount = ({ a, c }: Record<'a' | 'c', Register>): string =>
  `The instruction that counts the bits of ${a} adds ${c} for free.`;

const halfFolds = [
  patternRule({
    id: 'select.add.half-bit-count',
    pattern: either('G_ADD', tree('G_TRUNC', bitCount), 'c'),
    on: ['vgpr', S16],
    emit: (build, { result, a, c }) => compute(build, 'V_BCNT_U32_B32_e64', result, [a, c]),
    why: whyBitCount,
  }),
  patternRule({
    id: 'select.add.half-negated',
    killed: 'handed on',
    pattern: negativeAddend,
    on: ['vgpr', S16],
    guards: [HAS_16_BIT],
    emit: (build, { result, a, addend }, { target }) =>
      compute(build, halfArithmetic('V_SUB_U16', target), result, [a, -addend]),
    why: whyNegated,
  }),
  patternRule({
    id: 'select.add.half-mad',
    pattern: either('G_ADD', product, 'c'),
    on: ['vgpr', S16],
    guards: [HAS_16_BIT],
    emit: (build, { result, a, b, c }, { target }) => compute(build, halfMadOpcode(target), result, [a, b, c]),
    why: whyMad,
  }),
  patternRule({
    id: 'select.add.packed-mad',
    pattern: either('G_ADD', 'c', product),
    on: ['vgpr', V2S16],
    emit: (build, { result, a, b, c }) => computePacked(build, 'V_PK_MAD_U16', result, [a, b, c]),
    why: whyMad,
  }),
];

function absoluteDifference(name: string, pattern: Pattern<ThreeSources>): SelectRule {
  return patternRule({
    id: `select.add.${name}`,
    pattern,
    on: ['vgpr', S32],
    emit: (build, { result, a, b, c }) => compute(build, 'V_SAD_U32_e64', result, [a, b, c]),
    why: ({ a, b, c }) => `This adds the distance between ${a} and ${b} to ${c}, which is what V_SAD_U32 does.`,
  });
}

const isAbove = tree('G_ICMP', predicate(undefined, 'ugt'), 'a', 'b');
const distanceBySelect = once(tree('G_SELECT', isAbove, tree('G_SUB', 'a', 'b'), tree('G_SUB', 'b', 'a')));
const distanceByOrder = once(tree('G_SUB', tree('G_UMAX', 'a', 'b'), either('G_UMIN', 'a', 'b')));

const NARROW_PRODUCTS = [
  ['signed', 'llvm.amdgcn.mul.i24', 'V_MAD_I32_I24_e64'],
  ['unsigned', 'llvm.amdgcn.mul.u24', 'V_MAD_U32_U24_e64'],
] as const;

function narrowProductFolds({ suffix, place }: Side): SelectRule[] {
  return [
    ...NARROW_PRODUCTS.map(([sign, multiply, opcode]) =>
      patternRule({
        id: `select.add.mad24-${sign}${suffix}`,
        pattern: place('G_ADD', tree(multiply, 'a', 'b')),
        on: ['vgpr', S32],
        emit: (build, { result, a, b, c }) => compute(build, opcode, result, [a, b, c]),
        why: whyMad,
      }),
    ),
    absoluteDifference(`distance${suffix}`, place('G_ADD', distanceByOrder)),
  ];
}

/** The amount is a part of the name. */
const SHIFT_ADDS = ['S_LSHL1_ADD_U32', 'S_LSHL2_ADD_U32', 'S_LSHL3_ADD_U32', 'S_LSHL4_ADD_U32'] as const;
const SHORT_AMOUNT = constant('amount', {
  noun: 'a constant from 1 to 4',
  test: (value) => value >= 1n && value <= 4n,
});

function scalarShiftAdd({ suffix, place }: Side): SelectRule {
  return patternRule({
    id: `select.add.scalar-shifted${suffix}`,
    pattern: place('G_ADD', soleShiftBy(SHORT_AMOUNT)),
    on: ['sgpr', S32],
    guards: [since(9, 'scalar shift-and-add instructions'), capturesOn('sgpr', 'a', 'c')],
    emit: (build, { result, a, c, amount }) => compute(build, SHIFT_ADDS[Number(amount) - 1], result, [a, c]),
    why: ({ a, c, amount }) => `The scalar unit can shift ${a} left by ${amount} and add ${c} in one instruction.`,
  });
}

interface Addend {
  readonly name: string;
  readonly guards: readonly SelectGuard<ThreeSources>[];
  readonly pair: typeof vectorPair;
}

const VECTOR_ADDEND: Addend = { name: 'vector', guards: [capturesOn('vgpr', 'c')], pair: vectorPair };
const SCALAR_ADDEND: Addend = { name: 'scalar', guards: [], pair: scalarPair };

/** There is no 32-bit multiply-add, so the 64-bit one is given an addend with an undefined top half. */
function multiplyAdd({ suffix, place }: Side, { name, guards, pair }: Addend): SelectRule {
  return patternRule({
    id: `select.add.mad-onto-${name}${suffix}`,
    pattern: place('G_ADD', once(product)),
    on: ['vgpr', S32],
    guards: [WIDE_MAD, ...guards, FITS_CONSTANT_BUS],
    emit(build, { result, a, b, c }, { target }) {
      const addend = pair(build, TEMPORARY, c, undefinedValue(build));
      vectorDword(build, step(build, wideMadOpcode('V_MAD_U64_U32', target), a, b, addend), 0, result);
    },
    why: ({ a, b, c }) => `The low half of a 64-bit multiply-add is ${a} * ${b} + ${c}, which saves the separate add.`,
  });
}

function threeOperandFolds(side: Side, addends: readonly Addend[]): SelectRule[] {
  const { suffix, place } = side;
  const shifted = soleShiftBy(ofType('b', ofSize(32)));
  return [
    fused(`add.add3${suffix}`, place('G_ADD', sole(tree('G_ADD', 'a', 'b'))), 'V_ADD3_U32', 'a + b + c'),
    ...addends.map((addend) => multiplyAdd(side, addend)),
    fused(`add.shifted${suffix}`, place('G_ADD', shifted), 'V_LSHL_ADD_U32', '(a << b) + c'),
    fused(`add.xor${suffix}`, place('G_ADD', sole(tree('G_XOR', 'a', 'b'))), 'V_XAD_U32', '(a ^ b) + c'),
    patternRule({
      id: `select.add.bit-count${suffix}`,
      pattern: place('G_ADD', bitCount),
      on: ['vgpr', S32],
      emit: (build, { result, a, c }) => compute(build, 'V_BCNT_U32_B32_e64', result, [a, c]),
      why: whyBitCount,
    }),
  ];
}

const negatedConstants = [
  patternRule({
    id: 'select.add.scalar-negated',
    killed: 'handed on',
    pattern: negativeAddend,
    on: ['sgpr', S32],
    emit: (build, { result, a, addend }) => compute(build, 'S_SUB_I32', result, [a, -addend]),
    why: whyNegated,
  }),
  patternRule({
    id: 'select.add.vector-negated',
    pattern: negativeAddend,
    on: ['vgpr', S32],
    emit: (build, { result, a, addend }, { target }) => compute(build, vectorSubtract(target), result, [a, -addend]),
    why: whyNegated,
  }),
];

const SMALL_SHIFT = registerThat('b', 'a constant from 0 to 4', (amount) => {
  const value = copiedConstantOf(amount);
  return value !== undefined && value >= 0n && value <= 4n;
});

const WIDE_ADDS = [
  ['add', 'G_ADD', S64],
  ['pointer-add', 'G_PTR_ADD', ofSize(64)],
] as const;

const wideFolds = WIDE_ADDS.flatMap(([name, operation, type]) => [
  patternRule({
    id: `select.${name}.mad24-64`,
    pattern: either(operation, tree('llvm.amdgcn.mul.u24', 'a', 'b'), 'c'),
    on: ['vgpr', type],
    guards: [WIDE_MAD],
    emit: (build, { result, a, b, c }, { target }) =>
      compute(build, wideMadOpcode('V_MAD_U64_U32', target), result, [a, b, c]),
    why: whyMad,
  }),
  patternRule({
    id: `select.${name}.shifted-64`,
    pattern: either(operation, soleShiftBy(SMALL_SHIFT), 'c'),
    on: ['vgpr', type],
    guards: [withFeature('lshl-add-u64-inst', 'a 64-bit shift-and-add'), FITS_CONSTANT_BUS],
    emit: (build, { result, a, b, c }) => compute(build, 'V_LSHL_ADD_U64_e64', result, [a, b, c]),
    why: ({ a, b, c }) => `The shift is by at most 4, so one instruction computes (${a} << ${b}) + ${c} in 64 bits.`,
  }),
]);

export const addFoldRules: readonly SelectRule[] = [
  ...halfFolds,
  absoluteDifference('distance-by-select', either('G_ADD', distanceBySelect, 'c')),
  fused(
    'add.shifted-masked',
    either('G_ADD', soleShiftBy(maskedAmount('b', 32)), 'c'),
    'V_LSHL_ADD_U32',
    '(a << b) + c',
  ),
  ...SIDES.flatMap(narrowProductFolds),
  ...SIDES.map(scalarShiftAdd),
  multiplyAdd(RIGHT, VECTOR_ADDEND),
  ...threeOperandFolds(LEFT, [VECTOR_ADDEND, SCALAR_ADDEND]),
  ...threeOperandFolds(RIGHT, [SCALAR_ADDEND]),
  ...negatedConstants,
  ...wideFolds,
  patternRule({
    id: 'select.pointer-add.add3',
    killed: 'handed on',
    pattern: tree('G_PTR_ADD', once(tree('G_PTR_ADD', 'a', 'b')), 'c'),
    on: ['vgpr', ofSize(32)],
    guards: [THREE_OPERAND, FITS_CONSTANT_BUS],
    emit: (build, { result, a, b, c }) => compute(build, 'V_ADD3_U32_e64', result, [a, b, c]),
    why: ({ a, b, c }) => `The pointer has 32 bits, so one V_ADD3_U32 computes ${a} + ${b} + ${c}.`,
  }),
];
