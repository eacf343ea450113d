// Adds that take in the instruction before them. The order is LLVM's: larger shapes first.
import { directConstantOf, producer } from '../../../../mir/look.ts';
import type { Register } from '../../../../mir/registers.ts';
import { S16, S32, S64, V2S16 } from '../../../../mir/types.ts';
import { sized } from '../../../../rewrite/guards.ts';
import { bankOf } from '../../../../target/register-classes.ts';
import type { Subtarget } from '../../../../target/subtarget.ts';
import { TEMPORARY } from '../../builder.ts';
import type { SelectGuard, SelectRule } from '../../context.ts';
import { shapeRule, HAS_16_BIT, since, slotsOn, withFeature } from '../../shape-rule.ts';
import { compute, halfOpcode, scalarPair, step, undefinedValue, vectorDword, vectorPair } from '../../sequences.ts';
import { either, ofBits, once, tree, valueOf } from '../../shapes.ts';
import type { Found, Shape, Tree } from '../../shapes.ts';
import { carryless, halfArithmetic } from './operations.ts';
import { computePacked } from './sources.ts';
import { FITS_CONSTANT_BUS, fused, maskedAmount, NEGATED_INLINE, SIDES, THREE_OPERAND } from './vocabulary.ts';
import type { Side } from './vocabulary.ts';

const WIDE_MAD = since(9, 'a 64-bit multiply-add that is worth using here');
const shiftBy = (amount: Shape): Tree => once(tree('G_SHL', 'a', amount));
const product = tree('G_MUL', 'a', 'b');
const product24 = (sign: string): Tree => tree(`llvm.amdgcn.mul.${sign}24`, 'a', 'b');
const bitCount = tree('G_CTPOP', ofBits('a', 32));

/** gfx11 must not let the result overlap a source, and has its own opcode to say so. */
export function wideMadOpcode(stem: string, target: Subtarget): string {
  return `${stem}${target.has('mad-intra-fwd-bug') ? '_gfx11' : ''}_e64`;
}

function halfMadOpcode(target: Subtarget): string {
  return target.generation < 10 ? 'V_MAD_U16_e64' : halfOpcode('V_MAD_U16_gfx9', target);
}

const whyNegated = ({ b }: Found): string =>
  `${valueOf(b)} would need a literal and ${-valueOf(b)} is an inline constant, so the add becomes a subtraction.`;
const whyMad = ({ a, b, c }: Found): string => `One multiply-add computes ${a} * ${b} + ${c}.`;
const whyBitCount = ({ a, c }: Found): string => `The instruction that counts the bits of ${a} adds ${c} for free.`;

const halfFolds = [
  shapeRule({
    id: 'select.add.half-bit-count',
    shape: either('G_ADD', tree('G_TRUNC', bitCount), 'c'),
    on: ['vgpr', S16],
    emit: (build, { result, a, c }) => compute(build, 'V_BCNT_U32_B32_e64', result, [a, c]),
    why: whyBitCount,
  }),
  shapeRule({
    id: 'select.add.half-negated',
    killed: 'handed on',
    shape: tree('G_ADD', 'a', NEGATED_INLINE),
    on: ['vgpr', S16],
    guards: [HAS_16_BIT],
    emit: (build, { result, a, b }, target) =>
      compute(build, halfArithmetic('V_SUB_U16', target), result, [a, -valueOf(b)]),
    why: whyNegated,
  }),
  shapeRule({
    id: 'select.add.half-mad',
    shape: either('G_ADD', product, 'c'),
    on: ['vgpr', S16],
    guards: [HAS_16_BIT],
    emit: (build, { result, a, b, c }, target) => compute(build, halfMadOpcode(target), result, [a, b, c]),
    why: whyMad,
  }),
  shapeRule({
    id: 'select.add.packed-mad',
    shape: either('G_ADD', 'c', product),
    on: ['vgpr', V2S16],
    emit: (build, { result, a, b, c }) => computePacked(build, 'V_PK_MAD_U16', result, [a, b, c]),
    why: whyMad,
  }),
];

function absoluteDifference(name: string, shape: Tree): SelectRule {
  return shapeRule({
    id: `select.add.${name}`,
    shape,
    on: ['vgpr', S32],
    emit: (build, { result, a, b, c }) => compute(build, 'V_SAD_U32_e64', result, [a, b, c]),
    why: ({ a, b, c }) => `This adds the distance between ${a} and ${b} to ${c}, which is what V_SAD_U32 does.`,
  });
}

const isAbove: Tree = {
  ...tree('G_ICMP', 'a', 'b'),
  accepts: (compare) => compare.operand(1, 'predicate').name === 'ugt',
};
const distanceBySelect = once(tree('G_SELECT', isAbove, tree('G_SUB', 'a', 'b'), tree('G_SUB', 'b', 'a')));
const distanceByOrder = once(tree('G_SUB', tree('G_UMAX', 'a', 'b'), either('G_UMIN', 'a', 'b')));

function narrowProductFolds({ suffix, place }: Side): SelectRule[] {
  return [
    ...['i', 'u'].map((sign) =>
      shapeRule({
        id: `select.add.mad24${suffix}`,
        shape: place('G_ADD', product24(sign), 'c'),
        on: ['vgpr', S32],
        emit: (build, { result, a, b, c }) =>
          compute(build, `V_MAD_${sign === 'i' ? 'I32_I' : 'U32_U'}24_e64`, result, [a, b, c]),
        why: whyMad,
      }),
    ),
    absoluteDifference(`distance${suffix}`, place('G_ADD', distanceByOrder, 'c')),
  ];
}

function scalarShiftAdd({ suffix, place }: Side): SelectRule {
  return shapeRule({
    id: `select.add.scalar-shifted${suffix}`,
    shape: [1, 2, 3, 4].map((amount) => place('G_ADD', shiftBy(amount), 'c')),
    on: ['sgpr', S32],
    guards: [since(9, 'scalar shift-and-add instructions'), slotsOn('sgpr', 'a', 'c')],
    emit: (build, { result, a, c, constants }) => compute(build, `S_LSHL${constants[0]}_ADD_U32`, result, [a, c]),
    why: ({ a, c, constants }) =>
      `The scalar unit can shift ${a} left by ${constants[0]} and add ${c} in one instruction.`,
  });
}

/** There is no 32-bit multiply-add, so the 64-bit one is given an addend with an undefined top half. */
function multiplyAdd(name: string, shape: Tree, guards: SelectGuard<Found>[] = []): SelectRule {
  return shapeRule({
    id: `select.add.${name}`,
    shape,
    on: ['vgpr', S32],
    guards: [WIDE_MAD, ...guards, FITS_CONSTANT_BUS],
    emit(build, { result, a, b, c }, target) {
      const addend = (bankOf(c) === 'vgpr' ? vectorPair : scalarPair)(build, TEMPORARY, c, undefinedValue(build));
      vectorDword(build, step(build, wideMadOpcode('V_MAD_U64_U32', target), a, b, addend), 0, result);
    },
    why: ({ a, b, c }) => `The low half of a 64-bit multiply-add is ${a} * ${b} + ${c}, which saves the separate add.`,
  });
}

function threeOperandFolds({ suffix, place }: Side): SelectRule[] {
  const added = (folded: Tree): Tree => place('G_ADD', folded, 'c');
  return [
    fused(`add.add3${suffix}`, added(once(tree('G_ADD', 'a', 'b'))), 'V_ADD3_U32', 'a + b + c'),
    multiplyAdd(`mad${suffix}`, added(once(product))),
    fused(`add.shifted${suffix}`, added(shiftBy(ofBits('b', 32))), 'V_LSHL_ADD_U32', '(a << b) + c'),
    fused(`add.xor${suffix}`, added(once(tree('G_XOR', 'a', 'b'))), 'V_XAD_U32', '(a ^ b) + c'),
    shapeRule({
      id: `select.add.bit-count${suffix}`,
      shape: added(bitCount),
      on: ['vgpr', S32],
      emit: (build, { result, a, c }) => compute(build, 'V_BCNT_U32_B32_e64', result, [a, c]),
      why: whyBitCount,
    }),
  ];
}

const negatedConstants = (['sgpr', 'vgpr'] as const).map((bank) =>
  shapeRule({
    id: `select.add.${bank === 'sgpr' ? 'scalar' : 'vector'}-negated`,
    killed: bank === 'sgpr' ? 'handed on' : undefined,
    shape: tree('G_ADD', 'a', NEGATED_INLINE),
    on: [bank, S32],
    emit: (build, { result, a, b }, target) =>
      compute(build, bank === 'sgpr' ? 'S_SUB_I32' : carryless('SUB', target), result, [a, -valueOf(b)]),
    why: whyNegated,
  }),
);

function isSmallShift(amount: Register): boolean {
  const value = directConstantOf(producer(amount, 'COPY')?.register(1) ?? amount);
  return value !== undefined && value >= 0n && value <= 4n;
}

const wideFolds = ['G_ADD', 'G_PTR_ADD'].flatMap((operation) => {
  const name = operation === 'G_ADD' ? 'add' : 'pointer-add';
  const on = operation === 'G_ADD' ? (['vgpr', S64] as const) : (['vgpr'] as const);
  return [
    shapeRule({
      id: `select.${name}.mad24-64`,
      shape: either(operation, product24('u'), 'c'),
      on,
      guards: [sized(0, 64), WIDE_MAD],
      emit: (build, { result, a, b, c }, target) =>
        compute(build, wideMadOpcode('V_MAD_U64_U32', target), result, [a, b, c]),
      why: whyMad,
    }),
    shapeRule({
      id: `select.${name}.shifted-64`,
      shape: either(operation, shiftBy({ text: '0 to 4', slot: 'b', accepts: isSmallShift }), 'c'),
      on,
      guards: [sized(0, 64), withFeature('lshl-add-u64-inst', 'a 64-bit shift-and-add'), FITS_CONSTANT_BUS],
      emit: (build, { result, a, b, c }) => compute(build, 'V_LSHL_ADD_U64_e64', result, [a, b, c]),
      why: ({ a, b, c }) => `The shift is by at most 4, so one instruction computes (${a} << ${b}) + ${c} in 64 bits.`,
    }),
  ];
});

export const addFoldRules: readonly SelectRule[] = [
  ...halfFolds,
  absoluteDifference('distance-by-select', either('G_ADD', distanceBySelect, 'c')),
  fused('add.shifted-masked', either('G_ADD', shiftBy(maskedAmount('b', 32)), 'c'), 'V_LSHL_ADD_U32', '(a << b) + c'),
  ...SIDES.flatMap(narrowProductFolds),
  ...SIDES.map(scalarShiftAdd),
  multiplyAdd('mad-onto-vector', tree('G_ADD', 'c', once(product)), [slotsOn('vgpr', 'c')]),
  ...SIDES.flatMap(threeOperandFolds),
  ...negatedConstants,
  ...wideFolds,
  shapeRule({
    id: 'select.pointer-add.add3',
    killed: 'handed on',
    shape: tree('G_PTR_ADD', once(tree('G_PTR_ADD', 'a', 'b')), 'c'),
    on: ['vgpr'],
    guards: [sized(0, 32), THREE_OPERAND, FITS_CONSTANT_BUS],
    emit: (build, { result, a, b, c }) => compute(build, 'V_ADD3_U32_e64', result, [a, b, c]),
    why: ({ a, b, c }) => `The pointer has 32 bits, so one V_ADD3_U32 computes ${a} + ${b} + ${c}.`,
  }),
];
