// The hardware reads only the low bits of a shift amount. Vector shifts take the amount first ("reversed").
import type { MachineOpcode } from '../../../../mir/names.ts';
import type { Bank, Register } from '../../../../mir/registers.ts';
import { ofSize } from '../../../../mir/type-tests.ts';
import { S16, S32, S64, V2S16 } from '../../../../mir/types.ts';
import type { LowLevelType } from '../../../../mir/types.ts';
import { before, capturesOn, since } from '../../../../rewrite/guards.ts';
import type { Found } from '../../../../rewrite/matcher.ts';
import { allOf, anyOf, ofType, registerThat, tree } from '../../../../rewrite/patterns.ts';
import type { Pattern } from '../../../../rewrite/patterns.ts';
import { subRegisterAt } from '../../../../target/sub-registers.ts';
import { TEMPORARY } from '../../builder.ts';
import type { SelectBuilder } from '../../builder.ts';
import { SREG_64 } from '../../classes.ts';
import { patternRule } from '../../context.ts';
import type { SelectFields, SelectGuard, SelectRule } from '../../context.ts';
import { compute, copyPart, lowHalf, SCALAR_LOW, scalarPair, step } from '../../sequences.ts';
import { alignBitOpcode, halfOpcode } from '../../spellings.ts';
import { HALF_REGISTERS, HAS_16_BIT, WHOLE_REGISTERS } from '../../guards.ts';
import { computeHalf, computePacked, withoutSign } from './sources.ts';
import { directConstant, fused, isRedundantMask, maskedAmount, sole } from './vocabulary.ts';
import type { ThreeSources, TwoSources } from './vocabulary.ts';

const LEFT_SHIFT = { name: 'left', generic: 'G_SHL', stem: 'LSHL_B', reversed: 'LSHLREV_B' } as const;

export const SHIFTS = [
  LEFT_SHIFT,
  { name: 'right', generic: 'G_LSHR', stem: 'LSHR_B', reversed: 'LSHRREV_B' },
  { name: 'signed-right', generic: 'G_ASHR', stem: 'ASHR_I', reversed: 'ASHRREV_I' },
] as const;

type Shift = (typeof SHIFTS)[number];

/** With a redundant mask, which is captured as `masked`, or without. */
export function shiftAmount<Name extends string>(
  name: Name,
  shiftedBits: number,
): Pattern<Record<Name, Register> & { masked?: Register }> {
  return anyOf(allOf('masked', maskedAmount(name, shiftedBits)), ofType(name, ofSize(Math.min(shiftedBits, 32))));
}

interface Unit extends SelectFields {
  readonly name: string;
  readonly on: readonly [Bank, LowLevelType];
  /** Left out, it is `shiftAmount`. */
  readonly amount?: Pattern<{ b: Register }>;
  readonly guards?: readonly SelectGuard<TwoSources>[];
  readonly how: string;
  emit(build: SelectBuilder, found: Found<TwoSources>): void;
}

function shiftRule(shift: Shift, { name, killed, on, amount, guards, how, emit }: Unit): SelectRule {
  const { bits } = on[1];
  const amountPattern: Pattern<{ b: Register; masked?: Register }> = amount ?? shiftAmount('b', bits);
  return patternRule({
    id: `select.shift.${shift.name}-${name}`,
    killed,
    pattern: tree(shift.generic, 'a', amountPattern),
    on,
    guards,
    emit,
    why: ({ result, masked }) =>
      `${result} ${how}${masked ? `; it reads only the low ${Math.log2(bits)} bits of the amount, so the mask ${masked} is left out` : ''}.`,
  });
}

function scalarUnit(name: string, type: LowLevelType, opcode: MachineOpcode): Unit {
  return {
    name,
    killed: 'handed on',
    on: ['sgpr', type],
    guards: [capturesOn('sgpr', 'a', 'b')],
    how: 'is uniform, so one scalar shift serves the whole wave',
    emit: (build, { result, a, b }) => compute(build, opcode, result, [a, b]),
  };
}

const PAIR = { on: ['vgpr', S64], how: 'is a pair of VGPRs, which one 64-bit shift handles' } as const;

function unitsFor({ stem, reversed }: Shift): Unit[] {
  const vector = `V_${reversed}32_e64` as const;
  return [
    scalarUnit('scalar', S32, `S_${stem}32`),
    scalarUnit('scalar-64', S64, `S_${stem}64`),
    {
      name: 'vector',
      killed: 'handed on',
      on: ['vgpr', S32],
      how: 'is on the vgpr bank, so a vector shift, which takes the amount first, runs in each lane',
      emit: (build, { result, a, b }) => compute(build, vector, result, [b, a]),
    },
    {
      ...PAIR,
      name: 'vector-64',
      guards: [since(8, 'the 64-bit shifts that take the amount first')],
      emit: (build, { result, a, b }) => compute(build, `V_${reversed}64_e64`, result, [withoutSign(build, b), a]),
    },
    {
      ...PAIR,
      name: 'vector-64-value-first',
      guards: [before(8, 'the 64-bit shifts that take the value first')],
      emit: (build, { result, a, b }) => compute(build, `V_${stem}64_e64`, result, [withoutSign(build, a), b]),
    },
    {
      name: 'half',
      on: ['vgpr', S16],
      guards: [HAS_16_BIT],
      how: 'has 16 bits, so it takes the 16-bit vector shift',
      emit: (build, { result, a, b }) =>
        computeHalf(build, halfOpcode(`V_${reversed}16`, build.target), result, [b, a]),
    },
    {
      name: 'packed',
      killed: 'left alone',
      on: ['vgpr', V2S16],
      amount: ofType('b', ofSize(32)),
      how: 'has two elements in one VGPR, which one packed shift handles',
      emit: (build, { result, a, b }) => computePacked(build, `V_PK_${reversed}16`, result, [b, a]),
    },
  ];
}

const shortLeftShift = shiftRule(LEFT_SHIFT, {
  ...PAIR,
  name: 'vector-64-pseudo',
  guards: [since(12, 'V_LSHLREV_B64_pseudo')],
  emit: (build, { result, a, b }) => compute(build, 'V_LSHLREV_B64_pseudo_e64', result, [b, a]),
});

const sum = sole(tree('G_ADD', 'a', 'b'));
/** An amount with a redundant mask has had its turn by then, and goes to the plain shift. */
const unmaskedAmount = registerThat(
  'c',
  'a 32-bit amount with no redundant mask',
  ({ bits, definition }, target) => bits === 32 && !(definition && isRedundantMask(definition, 32, target)),
);

const funnelBy = (amount: Pattern<{ c: Register }>) => tree('G_FSHR', 'a', 'b', amount);
const WORD_AMOUNT = ofType('c', ofSize(32));

function shiftPair(build: SelectBuilder, { result, a, b }: Found<TwoSources>, amount: Register): void {
  const shifted = step(build, 'S_LSHR_B64', scalarPair(build, TEMPORARY, b, a), amount);
  copyPart(build, result, shifted, subRegisterAt(0), [SCALAR_LOW, SREG_64]);
}

const whyPaired = ({ a, b }: TwoSources): string =>
  `The scalar unit has no funnel shift, so ${b} and ${a} are paired and shifted as 64 bits`;
const whyFunnel = ({ a, b, c }: ThreeSources): string =>
  `V_ALIGNBIT is a funnel shift: it takes 32 bits of ${a}:${b}, starting at bit ${c}.`;
const VECTOR_FUNNEL = { pattern: funnelBy(ofType('c', S32)), on: ['vgpr', S32], why: whyFunnel } as const;

const funnelRules = [
  patternRule({
    id: 'select.funnel-shift.scalar-constant',
    pattern: funnelBy(
      allOf(
        WORD_AMOUNT,
        directConstant(undefined, 'a constant below 32', (value) => value < 32n),
      ),
    ),
    on: ['sgpr', S32],
    emit: (build, found) => shiftPair(build, found, found.c),
    why: (found) => `${whyPaired(found)}.`,
  }),
  patternRule({
    id: 'select.funnel-shift.scalar',
    pattern: funnelBy(WORD_AMOUNT),
    on: ['sgpr', S32],
    emit: (build, found) => shiftPair(build, found, step(build, 'S_AND_B32', found.c, 31)),
    why: (found) => `${whyPaired(found)}, by the low 5 bits of ${found.c}.`,
  }),
  patternRule({
    id: 'select.funnel-shift.half-amount',
    pattern: funnelBy(ofType('c', ofSize(16))),
    on: ['vgpr', S32],
    guards: [since(11, 'a funnel shift with a 16-bit amount'), WHOLE_REGISTERS],
    emit: (build, { result, a, b, c }, { target }) => computeHalf(build, alignBitOpcode(target), result, [a, b, c]),
    why: whyFunnel,
  }),
  patternRule({
    ...VECTOR_FUNNEL,
    id: 'select.funnel-shift.vector-true16',
    guards: [HALF_REGISTERS],
    emit: (build, { result, a, b, c }, { target }) =>
      compute(build, alignBitOpcode(target), result, [a, b, lowHalf(build, c)]),
  }),
  patternRule({
    ...VECTOR_FUNNEL,
    id: 'select.funnel-shift.vector',
    guards: [since(9, 'the funnel shift with half selects')],
    emit: (build, { result, a, b, c }, { target }) => compute(build, alignBitOpcode(target), result, [a, b, c]),
  }),
  patternRule({
    ...VECTOR_FUNNEL,
    id: 'select.funnel-shift.vector-no-selects',
    emit: (build, { result, a, b, c }) => compute(build, 'V_ALIGNBIT_B32_e64', result, [withoutSign(build, a), b, c]),
  }),
];

export const shiftRules: readonly SelectRule[] = [
  fused('shift.sum-masked', tree('G_SHL', sum, maskedAmount('c', 32)), 'V_ADD_LSHL_U32', '(a + b) << c'),
  fused('shift.sum', tree('G_SHL', sum, unmaskedAmount), 'V_ADD_LSHL_U32', '(a + b) << c'),
  shortLeftShift,
  ...SHIFTS.flatMap((shift) => unitsFor(shift).map((unit) => shiftRule(shift, unit))),
  ...funnelRules,
];
