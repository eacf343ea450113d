// Widening from 16 and 32 bits.
import type { Bank, Register } from '../../../../mir/registers.ts';
import { scalar } from '../../../../mir/types.ts';
import { registerClass } from '../../../../target/register-classes.ts';
import { TEMPORARY } from '../../builder.ts';
import type { SelectBuilder } from '../../builder.ts';
import { VGPR_32 } from '../../classes.ts';
import type { SelectGuard, SelectRule } from '../../context.ts';
import { shapeRule, HALF_REGISTERS, HAS_16_BIT } from '../../shape-rule.ts';
import type { ShapeRule } from '../../shape-rule.ts';
import { compute, joinHalves, SCALAR_HIGH, scalarPair, step, undefinedValue, vectorPair } from '../../sequences.ts';
import { ofBits, tree } from '../../shapes.ts';

const SGPR_32 = registerClass('sgpr_32');

const KINDS = {
  any: { opcode: 'G_ANYEXT', outcome: 'the new bits may be anything' },
  sign: { opcode: 'G_SEXT', outcome: 'the new bits are copies of its sign bit' },
  zero: { opcode: 'G_ZEXT', outcome: 'the new bits are zeros' },
};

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
  emit: ShapeRule['emit'],
  guards: SelectGuard[] = [],
): SelectRule {
  const { opcode, outcome } = KINDS[kind];
  const variant = guards.includes(HALF_REGISTERS) ? '-true16' : '';
  return shapeRule({
    id: `select.extend.${kind}-${bank}-${from}-${to}${variant}`,
    killed,
    shape: tree(opcode, ofBits('a', from)),
    on: [bank, scalar(to)],
    guards,
    emit,
    why: ({ a }) => `${a} grows from ${from} to ${to} bits and ${outcome}, so ${how}.`,
  });
}

const scalarOf = (build: SelectBuilder, value: number): Register => step(build, 'S_MOV_B32', value);
const vectorZero = (build: SelectBuilder): Register => step(build, 'V_MOV_B32_e32', 0);
const halfZero = (build: SelectBuilder): Register => step(build, 'V_MOV_B16_t16_e64', 0);

/** A 16-bit value in a register that a 32-bit instruction can read. */
function inDword(build: SelectBuilder, half: Register): Register {
  return build.target.usesRealTrue16 ? joinHalves(build, TEMPORARY, [half, undefinedValue(build)]) : half;
}

function signExtendHalfToPair(build: SelectBuilder, result: Register, half: Register): void {
  const extract = (source: () => Register): Register => {
    const [width, offset] = [scalarOf(build, 16), scalarOf(build, 0)];
    return step(build, 'V_BFE_I32_e64', source(), offset, width);
  };
  const signed = extract(() => half);
  const high = build.copy(VGPR_32, step(build, 'V_ASHRREV_I32_e32', scalarOf(build, 31), signed));
  vectorPair(
    build,
    result,
    extract(() => inDword(build, half)),
    high,
  );
}

const PAIRED = 'it is paired with an undefined register';
const PAIRED_WITH_ZERO = 'it is paired with a register that holds 0';
const SHIFTED = 'a shift right by 31 makes the high register';

export const commonExtendRules: readonly SelectRule[] = [
  widen(
    ['any', 'vgpr', 16, 32, 'handed on'],
    PAIRED,
    (build, { result, a }) => joinHalves(build, result, [a, undefinedValue(build)]),
    [HALF_REGISTERS],
  ),
  widen(
    ['any', 'vgpr', 16, 64],
    PAIRED_WITH_ZERO,
    (build, { result, a }) => {
      const high = vectorZero(build);
      vectorPair(build, result, build.copy(TEMPORARY, a), high);
    },
    [HAS_16_BIT],
  ),
  widen(['any', 'sgpr', 32, 64, 'handed on'], PAIRED, (build, { result, a }) =>
    scalarPair(build, result, a, undefinedValue(build)),
  ),
  widen(['any', 'vgpr', 32, 64, 'handed on'], PAIRED, (build, { result, a }) =>
    vectorPair(build, result, a, undefinedValue(build)),
  ),

  widen(['sign', 'sgpr', 16, 32], 'the scalar instruction for just that is used', (build, { result, a }) =>
    compute(build, 'S_SEXT_I32_I16', result, [a]),
  ),
  widen(['sign', 'vgpr', 16, 32], 'a signed bit-field extract takes its 16 bits', (build, { result, a }) =>
    compute(build, 'V_BFE_I32_e64', result, [inDword(build, a), 0, 16]),
  ),
  widen(['sign', 'sgpr', 16, 64], `it is extended to 32 bits, and ${SHIFTED}`, (build, { result, a }) => {
    const amount = scalarOf(build, 31);
    const high = build.copy(SGPR_32, step(build, 'S_ASHR_I32', step(build, 'S_SEXT_I32_I16', a), amount));
    scalarPair(build, result, step(build, 'S_SEXT_I32_I16', a), high);
  }),
  widen(['sign', 'vgpr', 16, 64], `it is extended to 32 bits, and ${SHIFTED}`, (build, { result, a }) =>
    signExtendHalfToPair(build, result, a),
  ),
  widen(['sign', 'sgpr', 32, 64], SHIFTED, (build, { result, a }) =>
    scalarPair(build, result, a, build.copy(SCALAR_HIGH, step(build, 'S_ASHR_I32', a, 31))),
  ),
  widen(['sign', 'vgpr', 32, 64], SHIFTED, (build, { result, a }) =>
    vectorPair(build, result, a, build.copy(VGPR_32, step(build, 'V_ASHRREV_I32_e64', 31, a))),
  ),

  widen(['zero', 'sgpr', 16, 32, 'handed on'], 'it is masked with 65535', (build, { result, a }) =>
    compute(build, 'S_AND_B32', result, [scalarOf(build, 0xffff), a]),
  ),
  widen(
    ['zero', 'vgpr', 16, 32],
    PAIRED_WITH_ZERO,
    (build, { result, a }) => joinHalves(build, result, [a, halfZero(build)]),
    [HALF_REGISTERS],
  ),
  widen(['zero', 'vgpr', 16, 32, 'handed on'], 'it is masked with 65535', (build, { result, a }) =>
    compute(build, 'V_AND_B32_e64', result, [scalarOf(build, 0xffff), a]),
  ),
  widen(['zero', 'sgpr', 16, 64], `it is masked, and ${PAIRED_WITH_ZERO}`, (build, { result, a }) => {
    const high = scalarOf(build, 0);
    scalarPair(build, result, build.copy(SGPR_32, step(build, 'S_AND_B32', a, scalarOf(build, 0xffff))), high);
  }),
  widen(
    ['zero', 'vgpr', 16, 64],
    'it is joined with a half and a whole register that hold 0',
    (build, { result, a }) => {
      const high = vectorZero(build);
      joinHalves(build, result, [a, halfZero(build), high]);
    },
    [HALF_REGISTERS],
  ),
  widen(['zero', 'vgpr', 16, 64, 'handed on'], `it is masked, and ${PAIRED_WITH_ZERO}`, (build, { result, a }) => {
    const high = scalarOf(build, 0);
    vectorPair(build, result, step(build, 'V_AND_B32_e64', scalarOf(build, 0xffff), a), high);
  }),
  widen(['zero', 'sgpr', 32, 64], PAIRED_WITH_ZERO, (build, { result, a }) =>
    scalarPair(build, result, a, scalarOf(build, 0)),
  ),
  widen(['zero', 'vgpr', 32, 64], PAIRED_WITH_ZERO, (build, { result, a }) =>
    vectorPair(build, result, a, vectorZero(build)),
  ),
];
