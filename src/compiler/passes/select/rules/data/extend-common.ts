// Widening from 16 and 32 bits.
import type { Bank, Register } from '../../../../mir/registers.ts';
import { scalar } from '../../../../mir/types.ts';
import { sized } from '../../../../rewrite/guards.ts';
import { registerClass } from '../../../../target/register-classes.ts';
import { TEMPORARY } from '../../builder.ts';
import type { SelectBuilder } from '../../builder.ts';
import { VGPR_32 } from '../../classes.ts';
import { rule } from '../../context.ts';
import type { SelectGuard, SelectRule } from '../../context.ts';
import { HALF_REGISTERS, HAS_16_BIT } from '../../guards.ts';
import { compute, joinHalves, SCALAR_HIGH, scalarPair, step, undefinedValue, vectorPair } from '../../sequences.ts';

const SGPR_32 = registerClass('sgpr_32');

const KINDS = {
  any: { opcode: 'G_ANYEXT', outcome: 'the new bits may be anything' },
  sign: { opcode: 'G_SEXT', outcome: 'the new bits are copies of its sign bit' },
  zero: { opcode: 'G_ZEXT', outcome: 'the new bits are zeros' },
} as const;

type Widening = readonly [
  kind: keyof typeof KINDS,
  bank: Bank,
  from: number,
  to: number,
  killed?: SelectRule['killed'],
];

function widen(
  [kind, bank, from, to, killed]: Widening,
  how: string,
  emit: (build: SelectBuilder, result: Register, source: Register) => void,
  guards: SelectGuard[] = [],
): SelectRule {
  const { opcode, outcome } = KINDS[kind];
  const variant = guards.includes(HALF_REGISTERS) ? '-true16' : '';
  return rule({
    id: `select.extend.${kind}-${bank}-${from}-${to}${variant}`,
    killed,
    opcodes: [opcode],
    on: [bank, scalar(to)],
    guards: [sized(1, from), ...guards],
    emit: (build, root) => emit(build, root.register(0), root.register(1)),
    why: (root) => `${root.register(1)} grows from ${from} to ${to} bits and ${outcome}, so ${how}.`,
  });
}

const scalarOf = (build: SelectBuilder, value: number): Register => step(build, 'S_MOV_B32', value);
const vectorZero = (build: SelectBuilder): Register => step(build, 'V_MOV_B32_e32', 0);
const halfZero = (build: SelectBuilder): Register => step(build, 'V_MOV_B16_t16_e64', 0);

/** A 16-bit register as part of one that a 32-bit instruction can read. */
function inDword(build: SelectBuilder, half: Register): Register {
  return joinHalves(build, TEMPORARY, [half, undefinedValue(build)]);
}

/** `lowSource` emits what the extract for the low register reads. */
function signExtendHalfToPair(build: SelectBuilder, result: Register, half: Register, lowSource: () => Register): void {
  const extract = (source: () => Register): Register => {
    const [width, offset] = [scalarOf(build, 16), scalarOf(build, 0)];
    return step(build, 'V_BFE_I32_e64', source(), offset, width);
  };
  const signed = extract(() => half);
  const high = build.copy(VGPR_32, step(build, 'V_ASHRREV_I32_e32', scalarOf(build, 31), signed));
  vectorPair(build, result, extract(lowSource), high);
}

const PAIRED = 'it is paired with an undefined register';
const PAIRED_WITH_ZERO = 'it is paired with a register that holds 0';
const SHIFTED = 'a shift right by 31 makes the high register';
const TWO_STEPS = `it is extended to 32 bits, and ${SHIFTED}`;
const EXTRACTED = 'a signed bit-field extract takes its 16 bits';

export const commonExtendRules: readonly SelectRule[] = [
  widen(
    ['any', 'vgpr', 16, 32, 'handed on'],
    PAIRED,
    (build, result, source) => joinHalves(build, result, [source, undefinedValue(build)]),
    [HALF_REGISTERS],
  ),
  widen(
    ['any', 'vgpr', 16, 64],
    PAIRED_WITH_ZERO,
    (build, result, source) => {
      const high = vectorZero(build);
      vectorPair(build, result, build.copy(TEMPORARY, source), high);
    },
    [HAS_16_BIT],
  ),
  widen(['any', 'sgpr', 32, 64, 'handed on'], PAIRED, (build, result, source) =>
    scalarPair(build, result, source, undefinedValue(build)),
  ),
  widen(['any', 'vgpr', 32, 64, 'handed on'], PAIRED, (build, result, source) =>
    vectorPair(build, result, source, undefinedValue(build)),
  ),

  widen(['sign', 'sgpr', 16, 32], 'the scalar instruction for just that is used', (build, result, source) =>
    compute(build, 'S_SEXT_I32_I16', result, [source]),
  ),
  widen(
    ['sign', 'vgpr', 16, 32],
    EXTRACTED,
    (build, result, source) => compute(build, 'V_BFE_I32_e64', result, [inDword(build, source), 0, 16]),
    [HALF_REGISTERS],
  ),
  widen(['sign', 'vgpr', 16, 32], EXTRACTED, (build, result, source) =>
    compute(build, 'V_BFE_I32_e64', result, [source, 0, 16]),
  ),
  widen(['sign', 'sgpr', 16, 64], TWO_STEPS, (build, result, source) => {
    const amount = scalarOf(build, 31);
    const high = build.copy(SGPR_32, step(build, 'S_ASHR_I32', step(build, 'S_SEXT_I32_I16', source), amount));
    scalarPair(build, result, step(build, 'S_SEXT_I32_I16', source), high);
  }),
  widen(
    ['sign', 'vgpr', 16, 64],
    TWO_STEPS,
    (build, result, source) => signExtendHalfToPair(build, result, source, () => inDword(build, source)),
    [HALF_REGISTERS],
  ),
  widen(['sign', 'vgpr', 16, 64], TWO_STEPS, (build, result, source) =>
    signExtendHalfToPair(build, result, source, () => source),
  ),
  widen(['sign', 'sgpr', 32, 64], SHIFTED, (build, result, source) =>
    scalarPair(build, result, source, build.copy(SCALAR_HIGH, step(build, 'S_ASHR_I32', source, 31))),
  ),
  widen(['sign', 'vgpr', 32, 64], SHIFTED, (build, result, source) =>
    vectorPair(build, result, source, build.copy(VGPR_32, step(build, 'V_ASHRREV_I32_e64', 31, source))),
  ),

  widen(['zero', 'sgpr', 16, 32, 'handed on'], 'it is masked with 65535', (build, result, source) =>
    compute(build, 'S_AND_B32', result, [scalarOf(build, 0xffff), source]),
  ),
  widen(
    ['zero', 'vgpr', 16, 32],
    PAIRED_WITH_ZERO,
    (build, result, source) => joinHalves(build, result, [source, halfZero(build)]),
    [HALF_REGISTERS],
  ),
  widen(['zero', 'vgpr', 16, 32, 'handed on'], 'it is masked with 65535', (build, result, source) =>
    compute(build, 'V_AND_B32_e64', result, [scalarOf(build, 0xffff), source]),
  ),
  widen(['zero', 'sgpr', 16, 64], `it is masked, and ${PAIRED_WITH_ZERO}`, (build, result, source) => {
    const high = scalarOf(build, 0);
    scalarPair(build, result, build.copy(SGPR_32, step(build, 'S_AND_B32', source, scalarOf(build, 0xffff))), high);
  }),
  widen(
    ['zero', 'vgpr', 16, 64],
    'it is joined with a half and a whole register that hold 0',
    (build, result, source) => {
      const high = vectorZero(build);
      joinHalves(build, result, [source, halfZero(build), high]);
    },
    [HALF_REGISTERS],
  ),
  widen(['zero', 'vgpr', 16, 64, 'handed on'], `it is masked, and ${PAIRED_WITH_ZERO}`, (build, result, source) => {
    const high = scalarOf(build, 0);
    vectorPair(build, result, step(build, 'V_AND_B32_e64', scalarOf(build, 0xffff), source), high);
  }),
  widen(['zero', 'sgpr', 32, 64], PAIRED_WITH_ZERO, (build, result, source) =>
    scalarPair(build, result, source, scalarOf(build, 0)),
  ),
  widen(['zero', 'vgpr', 32, 64], PAIRED_WITH_ZERO, (build, result, source) =>
    vectorPair(build, result, source, vectorZero(build)),
  ),
];
