// Multiplications with 64-bit results.
import type { Instruction } from '../../../../mir/instruction.ts';
import { directConstantOf } from '../../../../mir/look.ts';
import type { GenericOpcode, OpcodeName } from '../../../../mir/names.ts';
import { intPredicate } from '../../../../mir/operands.ts';
import type { Register } from '../../../../mir/registers.ts';
import { S1, S32, S64 } from '../../../../mir/types.ts';
import { on } from '../../../../lowering/banked.ts';
import type { Builder } from '../../../../rewrite/builder.ts';
import { onBank, targetLacks, typed } from '../../../../rewrite/guards.ts';
import type { Guard, Rule } from '../../../../rewrite/rule.ts';
import { bankOf, registerClass } from '../../../../target/register-classes.ts';
import { allOn, allScalar, bankAt, bankRule, perLaneCause, vectorOperands } from '../bank-rule.ts';
import { readFirstLane } from '../first-lane.ts';
import type { Halves } from '../placement.ts';

const MULTIPLY_ADDS: readonly GenericOpcode[] = ['G_AMDGPU_MAD_U64_U32', 'G_AMDGPU_MAD_I64_I32'];
const EXTENDED_MULTIPLIES: readonly GenericOpcode[] = ['G_AMDGPU_S_MUL_U64_U32', 'G_AMDGPU_S_MUL_I64_I32'];

const isSigned = (root: Instruction): boolean => root.opcode.endsWith('I32');

const isPerLane: Guard = {
  holds: (root) => perLaneCause(root) !== undefined,
  whyNot: () => 'Every operand is in SGPRs.',
};

/** LLVM takes a VGPR that has a class for a scalar here, and emits code that makes no sense. */
function hasNoVectorClass(index: number): Guard {
  return {
    holds: (root) => !root.register(index).registerClass || bankAt(root, index) === 'sgpr',
    whyNot: (root) => `${root.register(index)} has a vector register class rather than a bank.`,
  };
}

function multiplyHalves(build: Builder, root: Instruction, [[low, high]]: Halves): void {
  const vector = on(build, 'vgpr');
  const [a, b] = [1, 2].map((index) => on(build, bankAt(root, index)).unmerge(root.register(index), S32));
  const carried = vector.value('G_UMULH', S32, a[0], b[0]);
  const partial = vector.value('G_ADD', S32, carried, vector.value('G_MUL', S32, a[0], b[1]));
  vector.value('G_ADD', high, partial, vector.value('G_MUL', S32, a[1], b[0]));
  vector.value('G_MUL', low, a[0], b[0]);
}

/** The high half stays in a VGPR only if it had to be computed there and is to be added to there. */
function scalarProduct(build: Builder, root: Instruction, staysVector: boolean): Register[] {
  const [scalar, vector] = [on(build, 'sgpr'), on(build, 'vgpr')];
  const factors = [root.register(2), root.register(3)];
  const multiplyHigh = isSigned(root) ? 'G_SMULH' : 'G_UMULH';
  const low = scalar.value('G_MUL', S32, ...factors);
  if (build.target.has('gfx9-insts')) return [low, scalar.value(multiplyHigh, S32, ...factors)];
  const high = vector.value(multiplyHigh, S32, ...factors.map((factor) => vector.value('COPY', S32, factor)));
  return [low, staysVector ? high : readFirstLane(build, high)];
}

/** The second result is bit 64 of the exact sum, so for signed values both signs go into it. */
function multiplyThenAdd(build: Builder, root: Instruction): void {
  const addend = root.register(4);
  const isVector = bankOf(addend) === 'vgpr';
  const [here, carries] = isVector ? [on(build, 'vgpr'), on(build, 'vcc')] : [on(build, 'sgpr'), on(build, 'sgpr')];
  const carryType = isVector ? S1 : S32;
  let halves = scalarProduct(build, root, isVector);
  let carry: Register | undefined;
  let zero: Register | undefined;
  if (isSigned(root)) {
    const isHighVector = bankOf(halves[1]) === 'vgpr';
    zero = on(build, isHighVector ? 'vgpr' : 'sgpr').constant(0);
    const [signs, signType] = isHighVector ? [carries, S1] : [on(build, 'sgpr'), S32];
    carry = signs.value('G_ICMP', signType, intPredicate('slt'), halves[1], zero);
    if (signType !== carryType) carry = carries.value('G_TRUNC', S1, carry);
  }
  if (isVector || directConstantOf(addend) !== 0n) {
    const flip = (bit: Register): Register => (carry ? carries.value('G_XOR', carryType, carry, bit) : bit);
    const add = (opcode: OpcodeName, ...sources: Register[]): Register[] =>
      build.emit(opcode, [here.register(S32), carries.register(carryType)], sources).results;
    if (isVector) halves = halves.map((half) => here.value('COPY', S32, half));
    const [addendLow, addendHigh] = here.unmerge(addend, S32);
    if (zero) carry = flip(carries.value('G_ICMP', carryType, intPredicate('slt'), addendHigh, zero));
    const [low, lowCarry] = add('G_UADDO', halves[0], addendLow);
    const [high, highCarry] = add('G_UADDE', halves[1], addendHigh, lowCarry);
    halves = [low, high];
    carry = flip(highCarry);
  }
  carry ??= carries.constant(0);
  here.merge(root.register(0), halves);
  here.resize('G_ANYEXT', root.register(1), carry);
}

function multiplyLowHalves(build: Builder, root: Instruction): void {
  const [word, pair] = [registerClass('vgpr_32'), registerClass('vreg_64')];
  const factors = root.sources.map((source) => build.value('G_TRUNC', { type: S32, registerClass: word }, source));
  const zero = build.constant({ type: S64, registerClass: pair }, 0);
  const opcode = isSigned(root) ? 'G_AMDGPU_MAD_I64_I32' : 'G_AMDGPU_MAD_U64_U32';
  build.emit(opcode, [root.register(0), pair], [...factors, zero]);
}

export const multiplyRules: Rule[] = [
  bankRule({
    id: 'multiply.halves',
    opcodes: ['G_MUL'],
    guards: [typed(0, S64), isPerLane],
    needs: ['halves'],
    expand: multiplyHalves,
    why: (root) => `${perLaneCause(root)}, so the vector ALU builds the product from products of 32-bit halves.`,
  }),
  bankRule({
    id: 'multiply.extended-scalar',
    opcodes: EXTENDED_MULTIPLIES,
    guards: [allScalar],
    needs: allOn('sgpr'),
    adjust(build, root) {
      build.edit(root, { opcode: 'S_MUL_U64' });
      for (const index of [0, 1, 2]) build.setClass(root.virtual(index), registerClass('sgpr_64'));
    },
    why: () => 'Both factors are in SGPRs, so the 64-bit scalar multiply serves.',
  }),
  bankRule({
    id: 'multiply.extended-vector',
    opcodes: EXTENDED_MULTIPLIES,
    needs: vectorOperands,
    expand: multiplyLowHalves,
    why: (root) => `${perLaneCause(root)}, and both factors fit in 32 bits, so one vector multiply-add serves.`,
  }),
  bankRule({
    id: 'multiply-add.scalar',
    opcodes: MULTIPLY_ADDS,
    guards: [allScalar],
    needs: allOn('sgpr'),
    expand: multiplyThenAdd,
    why: () => 'Every operand is in SGPRs, but the scalar ALU has no multiply-add, so it multiplies and then adds.',
  }),
  bankRule({
    id: 'multiply-add.scalar-product',
    opcodes: MULTIPLY_ADDS,
    guards: [
      onBank(2, 'sgpr'),
      onBank(3, 'sgpr'),
      hasNoVectorClass(4),
      targetLacks('full-rate 64-bit arithmetic', (target) => target.has('full-rate-64-ops')),
    ],
    needs: ['vgpr', 'vcc', 'sgpr', 'sgpr', 'vgpr'],
    expand: multiplyThenAdd,
    why: () => 'Both factors are in SGPRs, so the product is made once and only the addition is done in each lane.',
  }),
  bankRule({
    id: 'multiply-add.vector',
    opcodes: MULTIPLY_ADDS,
    guards: [hasNoVectorClass(2), hasNoVectorClass(4)],
    needs: vectorOperands,
    why: (root) => `${perLaneCause(root)}, so the vector ALU does the whole multiply-add.`,
  }),
];
