// Counting, finding and reordering bits and bytes.
import type { GenericOpcode, MachineOpcode } from '../../../../mir/names.ts';
import type { Register } from '../../../../mir/registers.ts';
import { ofSize } from '../../../../mir/type-tests.ts';
import { S16, S32, S64, V2S16 } from '../../../../mir/types.ts';
import type { Destination } from '../../../../rewrite/builder.ts';
import { since } from '../../../../rewrite/guards.ts';
import { anyOf, ofType, tree } from '../../../../rewrite/patterns.ts';
import type { Subtarget } from '../../../../target/subtarget.ts';
import { TEMPORARY } from '../../builder.ts';
import type { SelectBuilder } from '../../builder.ts';
import { SREG_32 } from '../../classes.ts';
import { patternRule } from '../../context.ts';
import type { SelectGuard, SelectRule } from '../../context.ts';
import { byDwords, compute, lowHalf, scalarPair, step, vectorDword } from '../../sequences.ts';
import { wordOpcode } from '../../spellings.ts';
import type { WordStem } from '../../spellings.ts';
import { HALF_REGISTERS } from '../../guards.ts';
import { KEEPS_SIGN, LOSES_SIGN, withoutSign } from './sources.ts';
import type { SourceReading } from './sources.ts';

interface Scan {
  readonly name: string;
  readonly generics: readonly GenericOpcode[];
  readonly scalar: WordStem;
  readonly vector: MachineOpcode;
  readonly vectorSource: SourceReading;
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
    vector: 'V_BCNT_U32_B32_e64',
    vectorSource: KEEPS_SIGN,
    does: 'counts the set bits of',
  },
  {
    name: 'lowest',
    generics: ['G_CTTZ_ZERO_UNDEF', 'G_AMDGPU_FFBL_B32'],
    scalar: 'S_FF1_I32',
    vector: 'V_FFBL_B32_e64',
    vectorSource: LOSES_SIGN,
    does: 'finds the lowest set bit of',
  },
  {
    name: 'highest',
    scalarKilled: 'handed on',
    vectorKilled: 'left alone',
    generics: ['G_CTLZ_ZERO_UNDEF', 'G_AMDGPU_FFBH_U32'],
    scalar: 'S_FLBIT_I32',
    vector: 'V_FFBH_U32_e64',
    vectorSource: LOSES_SIGN,
    does: 'counts the zeros above the highest set bit of',
  },
];

const scanRules = SCANS.flatMap(
  ({ name, generics, scalar, vector, vectorSource, does, scalarKilled, vectorKilled }) => [
    patternRule({
      id: `select.bits.scalar-${name}`,
      killed: scalarKilled,
      pattern: tree(generics, ofType('a', ofSize(32, 64))),
      on: ['sgpr', S32],
      emit: (build, { result, a }) => compute(build, wordOpcode(scalar, a.bits), result, [a]),
      why: ({ a }) => `One scalar instruction ${does} ${a} for the whole wave.`,
    }),
    patternRule({
      id: `select.bits.vector-${name}`,
      killed: vectorKilled,
      pattern: tree(generics, ofType('a', ofSize(32))),
      on: ['vgpr', S32],
      emit: (build, { result, a }) => compute(build, vector, result, [vectorSource.read(build, a)]),
      why: ({ a }) => `One vector instruction ${does} ${a} in each lane${vectorSource.clause(a)}.`,
    }),
  ],
);

const HAS_PERMUTE = since(8, 'the byte permute V_PERM_B32');

/** V_PERM_B32's selectors: the source byte for each byte of the result, with 0x0c for zero. */
const SWAPS = { dword: 0x00010203, half: 0x0c0c0001, halves: 0x02030001 };

/** `source` emits what reads the value, each time that it is needed. */
function permute(build: SelectBuilder, result: Destination, selector: number, source: () => Register): Register {
  const selected = step(build, 'S_MOV_B32', selector);
  return compute(build, 'V_PERM_B32_e64', result, [0, source(), selected]);
}

function swapHalfRegister(build: SelectBuilder, result: Destination, half: Register): Register {
  return permute(build, result, SWAPS.half, () => build.copy(TEMPORARY, half));
}

interface DwordSwap {
  readonly name: string;
  readonly guards: readonly SelectGuard[];
  emit(build: SelectBuilder, result: Destination, source: () => Register): Register;
  why(source: Register, target: Subtarget): string;
}

const DWORD_SWAPS: readonly DwordSwap[] = [
  {
    name: 'swap',
    guards: [HAS_PERMUTE],
    emit: (build, result, source) => permute(build, result, SWAPS.dword, source),
    why: (source) => `A byte permute puts the bytes of ${source} in the opposite order.`,
  },
  {
    name: 'swap-by-rotating',
    guards: [],
    emit(build, result, source) {
      const [byOneByte, byThreeBytes] = [8, 24].map((amount) => {
        const low = source();
        return step(build, 'V_ALIGNBIT_B32_e64', source(), low, amount);
      });
      return compute(build, 'V_BFI_B32_e64', result, [step(build, 'S_MOV_B32', 0x00ff00ff), byThreeBytes, byOneByte]);
    },
    why: (source, { name }) =>
      `${name} has no byte permute, so a bit select takes alternate bytes from two rotations of ${source}.`,
  },
];

const swap = tree('G_BSWAP', 'a');
const extendedSwap = tree('G_ZEXT', tree('G_BSWAP', ofType('a', ofSize(16))));
const reverse = tree('G_BITREVERSE', 'a');

const dwordSwapRules = DWORD_SWAPS.flatMap(({ name, guards, emit, why }) => [
  patternRule({
    id: `select.bytes.${name}`,
    killed: 'handed on',
    pattern: swap,
    on: ['vgpr', S32],
    guards,
    emit: (build, { result, a }) => emit(build, result, () => a),
    why: ({ a }, { target }) => why(a, target),
  }),
  patternRule({
    id: `select.bytes.${name}-64`,
    killed: 'handed on',
    pattern: swap,
    on: ['vgpr', S64],
    guards,
    emit: (build, { result, a }) =>
      byDwords(build, result, (dword) => emit(build, TEMPORARY, () => vectorDword(build, a, 1 - dword))),
    why: ({ a }, { target }) => why(a, target),
  }),
]);

const whyHalfSwap = ({ a }: { a: Register }): string =>
  `A byte permute swaps the two bytes of ${a} and clears the rest of the register.`;

export const bitOrderRules: readonly SelectRule[] = [
  ...scanRules,
  patternRule({
    id: 'select.bits.scalar-count-64',
    pattern: tree('G_CTPOP', ofType('a', ofSize(64))),
    on: ['sgpr', S64],
    emit(build, { result, a }) {
      const zero = step(build, 'S_MOV_B32', 0);
      scalarPair(build, result, build.copy(SREG_32, step(build, 'S_BCNT1_I32_B64', a)), zero);
    },
    why: ({ a }) => `The count of the set bits of ${a} fits one register, so the other holds 0.`,
  }),
  patternRule({
    id: 'select.bits.scalar-reverse',
    pattern: reverse,
    on: ['sgpr', S32, S64],
    emit: (build, { result, a }) => compute(build, wordOpcode('S_BREV', a.bits), result, [a]),
    why: ({ a }) => `One scalar instruction reverses all ${a.bits} bits of ${a}.`,
  }),
  patternRule({
    id: 'select.bits.vector-reverse',
    pattern: reverse,
    on: ['vgpr', S32],
    emit: (build, { result, a }) => compute(build, 'V_BFREV_B32_e64', result, [withoutSign(build, a)]),
    why: ({ a }) => `V_BFREV_B32 reverses ${a}.`,
  }),
  patternRule({
    id: 'select.bits.vector-reverse-64',
    pattern: reverse,
    on: ['vgpr', S64],
    emit: (build, { result, a }) =>
      byDwords(build, result, (dword) => step(build, 'V_BFREV_B32_e64', vectorDword(build, a, 1 - dword))),
    why: ({ a }) => `V_BFREV_B32 reverses each half of ${a}, and the halves change places.`,
  }),
  ...dwordSwapRules,
  patternRule({
    id: 'select.bytes.swap-half-true16',
    pattern: swap,
    on: ['vgpr', S16],
    guards: [HALF_REGISTERS],
    emit: (build, { result, a }) => lowHalf(build, swapHalfRegister(build, TEMPORARY, a), result),
    why: whyHalfSwap,
  }),
  patternRule({
    id: 'select.bytes.swap-half-extended-true16',
    pattern: extendedSwap,
    on: ['vgpr', S32],
    guards: [HALF_REGISTERS],
    emit: (build, { result, a }) => swapHalfRegister(build, result, a),
    why: whyHalfSwap,
  }),
  patternRule({
    id: 'select.bytes.swap-half',
    pattern: anyOf(extendedSwap, tree('G_BSWAP', ofType('a', ofSize(16)))),
    on: ['vgpr', S16, S32],
    guards: [HAS_PERMUTE],
    emit: (build, { result, a }) => permute(build, result, SWAPS.half, () => a),
    why: whyHalfSwap,
  }),
  patternRule({
    id: 'select.bytes.swap-packed',
    pattern: swap,
    on: ['vgpr', V2S16],
    guards: [HAS_PERMUTE],
    emit: (build, { result, a }) => permute(build, result, SWAPS.halves, () => a),
    why: ({ a }) => `One byte permute swaps the bytes within both elements of ${a}.`,
  }),
];
