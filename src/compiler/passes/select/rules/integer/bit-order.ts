// Counting, finding and reordering bits and bytes.
import type { Register } from '../../../../mir/registers.ts';
import { S16, S32, S64, V2S16 } from '../../../../mir/types.ts';
import { sized } from '../../../../rewrite/guards.ts';
import type { Destination } from '../../../../rewrite/builder.ts';
import { TEMPORARY } from '../../builder.ts';
import type { SelectBuilder } from '../../builder.ts';
import { SREG_32 } from '../../classes.ts';
import type { SelectRule } from '../../context.ts';
import { shapeRule, since } from '../../shape-rule.ts';
import { byDwords, compute, lowHalf, scalarPair, step, vectorDword } from '../../sequences.ts';
import { ofBits, tree } from '../../shapes.ts';
import { lostSignClause, withoutSign } from './sources.ts';

interface Scan {
  readonly name: string;
  readonly generics: readonly string[];
  readonly scalar: string;
  readonly vector: string;
  readonly does: string;
  readonly scalarKilled?: SelectRule['killed'];
  readonly vectorKilled?: SelectRule['killed'];
}

const SCANS: readonly Scan[] = [
  {
    name: 'count',
    scalarKilled: 'handed on',
    vectorKilled: 'handed on',
    generics: ['G_CTPOP'],
    scalar: 'S_BCNT1_I32',
    vector: 'V_BCNT_U32_B32',
    does: 'counts the set bits of',
  },
  {
    name: 'lowest',
    generics: ['G_CTTZ_ZERO_UNDEF', 'G_AMDGPU_FFBL_B32'],
    scalar: 'S_FF1_I32',
    vector: 'V_FFBL_B32',
    does: 'finds the lowest set bit of',
  },
  {
    name: 'highest',
    scalarKilled: 'handed on',
    vectorKilled: 'left alone',
    generics: ['G_CTLZ_ZERO_UNDEF', 'G_AMDGPU_FFBH_U32'],
    scalar: 'S_FLBIT_I32',
    vector: 'V_FFBH_U32',
    does: 'counts the zeros above the highest set bit of',
  },
];

const scanRules = SCANS.flatMap(({ name, generics, scalar, vector, does, scalarKilled, vectorKilled }) => {
  const shape = generics.map((generic) => tree(generic, 'a'));
  return [
    shapeRule({
      id: `select.bits.scalar-${name}`,
      killed: scalarKilled,
      shape,
      on: ['sgpr', S32],
      guards: [sized(1, 32, 64)],
      emit: (build, { result, a }) => compute(build, `${scalar}_B${a.bits}`, result, [a]),
      why: ({ a }) => `One scalar instruction ${does} ${a} for the whole wave.`,
    }),
    shapeRule({
      id: `select.bits.vector-${name}`,
      killed: vectorKilled,
      shape,
      on: ['vgpr', S32],
      guards: [sized(1, 32)],
      emit: (build, { result, a }) =>
        compute(build, `${vector}_e64`, result, [name === 'count' ? a : withoutSign(build, a)]),
      why: ({ a }) => `One vector instruction ${does} ${a} in each lane${name === 'count' ? '' : lostSignClause(a)}.`,
    }),
  ];
});

const HAS_PERMUTE = since(8, 'the byte permute V_PERM_B32');

/** V_PERM_B32's selectors: the source byte for each byte of the result, with 0x0c for zero. */
const SWAPS = { dword: 0x00010203, half: 0x0c0c0001, halves: 0x02030001 };

function permute(build: SelectBuilder, result: Destination, selector: number, source: () => Register): Register {
  const selected = step(build, 'S_MOV_B32', selector);
  return compute(build, 'V_PERM_B32_e64', result, [0, source(), selected]);
}

function swapHalf(build: SelectBuilder, result: Destination, half: Register): Register {
  return permute(build, result, SWAPS.half, () => (build.target.usesRealTrue16 ? build.copy(TEMPORARY, half) : half));
}

function swapDword(build: SelectBuilder, result: Destination, source: () => Register): Register {
  if (build.target.generation >= 8) return permute(build, result, SWAPS.dword, source);
  const [byOneByte, byThreeBytes] = [8, 24].map((amount) => {
    const low = source();
    return step(build, 'V_ALIGNBIT_B32_e64', source(), low, amount);
  });
  return compute(build, 'V_BFI_B32_e64', result, [step(build, 'S_MOV_B32', 0x00ff00ff), byThreeBytes, byOneByte]);
}

const swap = tree('G_BSWAP', 'a');
const reverse = tree('G_BITREVERSE', 'a');

export const bitOrderRules: readonly SelectRule[] = [
  ...scanRules,
  shapeRule({
    id: 'select.bits.scalar-count-64',
    shape: tree('G_CTPOP', ofBits('a', 64)),
    on: ['sgpr', S64],
    emit(build, { result, a }) {
      const zero = step(build, 'S_MOV_B32', 0);
      scalarPair(build, result, build.copy(SREG_32, step(build, 'S_BCNT1_I32_B64', a)), zero);
    },
    why: ({ a }) => `The count of the set bits of ${a} fits one register, so the other holds 0.`,
  }),
  shapeRule({
    id: 'select.bits.scalar-reverse',
    shape: reverse,
    on: ['sgpr', S32, S64],
    emit: (build, { result, a }) => compute(build, `S_BREV_B${a.bits}`, result, [a]),
    why: ({ a }) => `One scalar instruction reverses all ${a.bits} bits of ${a}.`,
  }),
  shapeRule({
    id: 'select.bits.vector-reverse',
    shape: reverse,
    on: ['vgpr', S32, S64],
    emit(build, { result, a }) {
      if (a.bits === 32) compute(build, 'V_BFREV_B32_e64', result, [withoutSign(build, a)]);
      else byDwords(build, result, (dword) => step(build, 'V_BFREV_B32_e64', vectorDword(build, a, 1 - dword)));
    },
    why: ({ a }) => `V_BFREV_B32 reverses ${a.bits === 32 ? a : `each half of ${a}, and the halves change places`}.`,
  }),
  shapeRule({
    id: 'select.bytes.swap',
    killed: 'handed on',
    shape: swap,
    on: ['vgpr', S32, S64],
    emit(build, { result, a }) {
      if (a.bits === 32) swapDword(build, result, () => a);
      else byDwords(build, result, (dword) => swapDword(build, TEMPORARY, () => vectorDword(build, a, 1 - dword)));
    },
    why: ({ a }, { generation, name }) =>
      generation >= 8
        ? `A byte permute puts the bytes of ${a} in the opposite order.`
        : `${name} has no byte permute, so a bit select takes alternate bytes from two rotations of ${a}.`,
  }),
  shapeRule({
    id: 'select.bytes.swap-half',
    shape: [swap, tree('G_ZEXT', tree('G_BSWAP', ofBits('a', 16)))],
    on: ['vgpr', S16, S32],
    guards: [HAS_PERMUTE],
    emit(build, { result, a }, target) {
      if (target.usesRealTrue16 && result.bits === 16) lowHalf(build, swapHalf(build, TEMPORARY, a), result);
      else swapHalf(build, result, a);
    },
    why: ({ a }) => `A byte permute swaps the two bytes of ${a} and clears the rest of the register.`,
  }),
  shapeRule({
    id: 'select.bytes.swap-packed',
    shape: swap,
    on: ['vgpr', V2S16],
    guards: [HAS_PERMUTE],
    emit: (build, { result, a }) => permute(build, result, SWAPS.halves, () => a),
    why: ({ a }) => `One byte permute swaps the bytes within both elements of ${a}.`,
  }),
];
