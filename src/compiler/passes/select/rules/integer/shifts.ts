// The hardware reads only the low bits of a shift amount. Vector shifts take the amount first ("reversed").
import { directConstantOf } from '../../../../mir/look.ts';
import { S16, S32, S64, V2S16 } from '../../../../mir/types.ts';
import type { LowLevelType } from '../../../../mir/types.ts';
import { typed } from '../../../../rewrite/guards.ts';
import type { Bank } from '../../../../mir/registers.ts';
import { spelt } from '../../../../target/decode.ts';
import { TEMPORARY } from '../../builder.ts';
import type { SelectBuilder } from '../../builder.ts';
import { SREG_64 } from '../../classes.ts';
import type { SelectFields, SelectGuard, SelectRule } from '../../context.ts';
import { shapeRule, HAS_16_BIT, since, slotsOn, WHOLE_REGISTERS } from '../../shape-rule.ts';
import { subRegisterAt } from '../../../../target/sub-registers.ts';
import {
  alignBitOpcode,
  compute,
  copyPart,
  halfOpcode,
  lowHalf,
  SCALAR_LOW,
  scalarPair,
  step,
} from '../../sequences.ts';
import { ofBits, once, tree } from '../../shapes.ts';
import type { Found, Leaf, Tree } from '../../shapes.ts';
import { computeHalf, computePacked, withoutSign } from './sources.ts';
import { fused, isRedundantMask, maskedAmount } from './vocabulary.ts';

interface Shift {
  readonly generic: string;
  readonly stem: string;
  /** Bits or signed integers. */
  readonly letter: 'B' | 'I';
}

export const SHIFTS: readonly Shift[] = [
  { generic: 'G_SHL', stem: 'LSHL', letter: 'B' },
  { generic: 'G_LSHR', stem: 'LSHR', letter: 'B' },
  { generic: 'G_ASHR', stem: 'ASHR', letter: 'I' },
];

function shiftWide(build: SelectBuilder, { stem, letter }: Shift, { result, a, b }: Found): void {
  const { generation } = build.target;
  if (generation < 8) compute(build, `V_${stem}_${letter}64_e64`, result, [withoutSign(build, a), b]);
  else if (generation >= 12 && stem === 'LSHL') compute(build, 'V_LSHLREV_B64_pseudo_e64', result, [b, a]);
  else compute(build, `V_${stem}REV_${letter}64_e64`, result, [withoutSign(build, b), a]);
}

interface Unit extends SelectFields {
  readonly name: string;
  readonly on: readonly [Bank, LowLevelType];
  readonly guards?: readonly SelectGuard<Found>[];
  readonly how: string;
  emit(build: SelectBuilder, shift: Shift, found: Found): void;
}

const scalarUnit = (type: LowLevelType): Unit => ({
  name: type === S32 ? 'scalar' : 'scalar-64',
  killed: 'handed on',
  on: ['sgpr', type],
  guards: [slotsOn('sgpr', 'a', 'b')],
  how: 'is uniform, so one scalar shift serves the whole wave',
  emit: (build, { stem, letter }, { result, a, b }) =>
    compute(build, spelt`S_${stem}_${letter}${type.bits}`, result, [a, b]),
});

const UNITS: readonly Unit[] = [
  scalarUnit(S32),
  scalarUnit(S64),
  {
    name: 'vector',
    killed: 'handed on',
    on: ['vgpr', S32],
    how: 'is on the vgpr bank, so a vector shift, which takes the amount first, runs in each lane',
    emit: (build, { stem, letter }, { result, a, b }) =>
      compute(build, spelt`V_${stem}REV_${letter}32_e64`, result, [b, a]),
  },
  { name: 'vector-64', on: ['vgpr', S64], how: 'is a pair of VGPRs, which one 64-bit shift handles', emit: shiftWide },
  {
    name: 'half',
    on: ['vgpr', S16],
    guards: [HAS_16_BIT],
    how: 'has 16 bits, so it takes the 16-bit vector shift',
    emit: (build, { stem, letter }, { result, a, b }) =>
      computeHalf(build, halfOpcode(`V_${stem}REV_${letter}16`, build.target), result, [b, a]),
  },
  {
    name: 'packed',
    killed: 'left alone',
    on: ['vgpr', V2S16],
    how: 'has two elements in one VGPR, which one packed shift handles',
    emit: (build, { stem, letter }, { result, a, b }) =>
      computePacked(build, `V_PK_${stem}REV_${letter}16`, result, [b, a]),
  },
];

/** With the redundant mask on the amount, and without. */
export function shiftShapes(generic: string, bits: number): Tree[] {
  return [tree(generic, 'a', maskedAmount('b', bits)), tree(generic, 'a', ofBits('b', Math.min(bits, 32)))];
}

function shiftRule({ name, killed, on, guards, how, emit }: Unit): SelectRule {
  const { bits } = on[1];
  return shapeRule({
    id: `select.shift.${name}`,
    killed,
    shape: SHIFTS.flatMap(({ generic }) => shiftShapes(generic, bits).slice(on[1].isVector ? 1 : 0)),
    on,
    guards,
    emit: (build, found) =>
      emit(
        build,
        SHIFTS.find(({ generic }) => generic === found.root.opcode)!,
        found,
      ),
    why: ({ result, folded }) =>
      `${result} ${how}${folded.length ? `; it reads only the low ${Math.log2(bits)} bits of the amount, so the mask ${folded[0]} is left out` : ''}.`,
  });
}

const sum = once(tree('G_ADD', 'a', 'b'));
/** An amount with a redundant mask has had its turn by then, and goes to the plain shift. */
const unmaskedAmount: Leaf = {
  text: 'c',
  slot: 'c',
  accepts: ({ bits, definition }, target) => bits === 32 && !(definition && isRedundantMask(definition, 32, target)),
};

const whyFunnel = ({ a, b, c }: Found): string =>
  `V_ALIGNBIT is a funnel shift: it takes 32 bits of ${a}:${b}, starting at bit ${c}.`;

const funnelRules = [
  shapeRule({
    id: 'select.funnel-shift.scalar',
    shape: tree('G_FSHR', 'a', 'b', ofBits('c', 32)),
    on: ['sgpr', S32],
    emit(build, { result, a, b, c }) {
      const isInRange = (directConstantOf(c) ?? 32n) < 32n;
      const amount = isInRange ? c : step(build, 'S_AND_B32', c, 31);
      const shifted = step(build, 'S_LSHR_B64', scalarPair(build, TEMPORARY, b, a), amount);
      copyPart(build, result, shifted, subRegisterAt(0), [SCALAR_LOW, SREG_64]);
    },
    why: ({ a, b }) => `The scalar unit has no funnel shift, so ${b} and ${a} are paired and shifted as 64 bits.`,
  }),
  shapeRule({
    id: 'select.funnel-shift.half-amount',
    shape: tree('G_FSHR', 'a', 'b', ofBits('c', 16)),
    on: ['vgpr', S32],
    guards: [since(11, 'a funnel shift with a 16-bit amount'), WHOLE_REGISTERS],
    emit: (build, { result, a, b, c }, target) => computeHalf(build, alignBitOpcode(target), result, [a, b, c]),
    why: whyFunnel,
  }),
  shapeRule({
    id: 'select.funnel-shift.vector',
    shape: tree('G_FSHR', 'a', 'b', 'c'),
    on: ['vgpr', S32],
    guards: [typed(3, S32)],
    emit(build, { result, a, b, c }, target) {
      const high = target.generation < 9 ? withoutSign(build, a) : a;
      compute(build, alignBitOpcode(target), result, [high, b, target.usesRealTrue16 ? lowHalf(build, c) : c]);
    },
    why: whyFunnel,
  }),
];

export const shiftRules: readonly SelectRule[] = [
  fused('shift.sum-masked', tree('G_SHL', sum, maskedAmount('c', 32)), 'V_ADD_LSHL_U32', '(a + b) << c'),
  fused('shift.sum', tree('G_SHL', sum, unmaskedAmount), 'V_ADD_LSHL_U32', '(a + b) << c'),
  ...UNITS.map(shiftRule),
  ...funnelRules,
];
