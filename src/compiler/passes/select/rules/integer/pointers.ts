// Arithmetic on addresses.
import { knownBits } from '../../../../analysis/known-bits.ts';
import type { Instruction } from '../../../../mir/instruction.ts';
import { def, use } from '../../../../mir/operands.ts';
import type { RegisterOperand } from '../../../../mir/operands.ts';
import type { Register, RegisterClass } from '../../../../mir/registers.ts';
import { onBank, sized } from '../../../../rewrite/guards.ts';
import { bankOf, registerClass } from '../../../../target/register-classes.ts';
import { dwordsOf, sideBySide } from '../../builder.ts';
import type { SelectBuilder } from '../../builder.ts';
import { SREG_32, VGPR_32, VREG_64 } from '../../classes.ts';
import { rule } from '../../context.ts';
import type { SelectContext, SelectGuard, SelectRule } from '../../context.ts';
import { compute } from '../../sequences.ts';
import { plainClass } from '../data/tuples.ts';
import { carryless } from './operations.ts';

const NOT_A_VECTOR: SelectGuard = {
  holds: (root) => !root.type(0).isVector,
  whyNot: (root) => `${root.register(0)} is a vector.`,
};

function unusedCarry(build: SelectBuilder): RegisterOperand {
  return def(build.register(build.target.laneMaskClass), { isDead: true });
}

function halvesOfSources(build: SelectBuilder, root: Instruction, half: RegisterClass): Register[][] {
  return [0, 1].map((dword) => root.sources.map((source) => build.copy(half, dwordsOf(source, dword))));
}

function addScalarPair(build: SelectBuilder, root: Instruction): void {
  const [lows, highs] = halvesOfSources(build, root, SREG_32);
  const low = build.unconstrained('S_ADD_U32', [SREG_32], lows, { dead: [] }).register(0);
  const high = build.unconstrained('S_ADDC_U32', [SREG_32], highs).register(0);
  build.regSequence(root.register(0), sideBySide([low, high]));
  build.constrain(root.register(0), registerClass('sreg_64_xexec'));
}

function addVectorPair(build: SelectBuilder, root: Instruction): void {
  const [lows, highs] = halvesOfSources(build, root, VGPR_32);
  const { laneMaskClass } = build.target;
  const [low, carry] = build.unconstrained('V_ADD_CO_U32_e64', [VGPR_32, laneMaskClass], [...lows, 0]).results;
  const high = build.machine(
    'V_ADDC_U32_e64',
    [VGPR_32, unusedCarry(build)],
    [...highs, use(carry, { isKill: true }), 0],
  );
  build.regSequence(root.register(0), sideBySide([low, high.register(0)]));
  build.constrain(root.register(0), VREG_64);
}

/** For each dword, whether the mask is known to keep all of it. */
function keptDwords(root: Instruction, { target }: SelectContext): boolean[] {
  const { ones } = knownBits(root.register(2), target);
  return [0n, 32n].map((offset) => BigInt.asIntN(32, ones >> offset) === -1n);
}

function maskByDwords(
  build: SelectBuilder,
  kept: readonly boolean[],
  { target }: SelectContext,
  root: Instruction,
): void {
  const [result, [pointer, mask]] = [root.register(0), root.sources];
  const [and, half] = bankOf(result) === 'vgpr' ? ['V_AND_B32_e64', VGPR_32] : ['S_AND_B32', SREG_32];
  for (const register of [result, pointer, mask]) build.constrain(register, plainClass(register, target));
  if (result.bits === 32) {
    build.unconstrained(and, [result], [pointer, mask]);
    return;
  }
  const dwords = kept.map((_, dword) => build.copy(half, dwordsOf(pointer, dword)));
  const masked = dwords.map((part, dword) =>
    kept[dword] ? part : build.value(and, half, part, build.copy(half, dwordsOf(mask, dword))),
  );
  build.regSequence(result, sideBySide(masked));
}

const SAME_BANK: SelectGuard = {
  holds: (root) => bankOf(root.register(0)) === bankOf(root.register(1)),
  whyNot: (root) => `${root.register(0)} and ${root.register(1)} are on different banks.`,
};
const CHANGES_BOTH: SelectGuard<boolean[]> = {
  holds: (_root, _context, kept) => !kept.includes(true),
  whyNot: (root) => `${root.register(2)} keeps one half of the pointer as it is.`,
};

export const pointerRules: readonly SelectRule[] = [
  rule({
    id: 'select.pointer-add.scalar',
    killed: 'handed on',
    inheritsNothing: true,
    opcodes: ['G_PTR_ADD', 'G_ADD', 'G_SUB'],
    guards: [NOT_A_VECTOR, onBank(0, 'sgpr'), sized(0, 32)],
    emit: (build, root) =>
      compute(build, root.opcode === 'G_SUB' ? 'S_SUB_U32' : 'S_ADD_U32', root.register(0), root.sources),
    why: (root) => `${root.register(0)} is uniform and has 32 bits, so one unsigned scalar instruction computes it.`,
  }),
  rule({
    id: 'select.pointer-add.vector',
    killed: 'handed on',
    opcodes: ['G_PTR_ADD'],
    guards: [NOT_A_VECTOR, onBank(0, 'vgpr'), sized(0, 32)],
    emit(build, root, { target }) {
      const [result, opcode] = [root.register(0), carryless('ADD', target)];
      if (target.has('add-no-carry-insts')) compute(build, opcode, result, root.sources);
      else build.machine(opcode, [result, unusedCarry(build)], [...root.sources, 0], { flags: 0 });
    },
    why: (root) => `${root.register(0)} has 32 bits, so one vector add moves the pointer in each lane.`,
  }),
  rule({
    id: 'select.pointer-add.scalar-64',
    inheritsNothing: true,
    opcodes: ['G_PTR_ADD'],
    guards: [NOT_A_VECTOR, onBank(0, 'sgpr'), sized(0, 64)],
    emit: addScalarPair,
    why: (root) =>
      `${root.register(0)} has 64 bits, so its halves are added one after the other, with the carry in $scc.`,
  }),
  rule({
    id: 'select.pointer-add.vector-64',
    inheritsNothing: true,
    opcodes: ['G_PTR_ADD'],
    guards: [NOT_A_VECTOR, onBank(0, 'vgpr'), sized(0, 64)],
    emit: addVectorPair,
    why: (root) =>
      `${root.register(0)} has 64 bits, so its halves are added one after the other, with the carries in a lane mask.`,
  }),
  rule({
    id: 'select.add.illegal-width',
    inheritsNothing: true,
    opcodes: ['G_PTR_ADD', 'G_ADD', 'G_SUB'],
    shape: 'a width other than 32 and 64 bits',
    match: (root) => ([32, 64].includes(root.type(0).bits) ? undefined : root),
    guards: [NOT_A_VECTOR, onBank(0, 'sgpr', 'vgpr')],
    emit: (build, root) => (bankOf(root.register(0)) === 'sgpr' ? addScalarPair : addVectorPair)(build, root),
    why: (root, { target }) =>
      `${target.name} has no ${root.opcode} of ${root.type(0)} on ${bankOf(root.register(0))}, and LLVM wrongly takes it for a 64-bit add: legalization and bank selection should have replaced it.`,
  }),
  rule({
    id: 'select.pointer-mask.scalar-64',
    killed: 'left alone',
    inheritsNothing: true,
    opcodes: ['G_PTRMASK'],
    match: keptDwords,
    guards: [SAME_BANK, onBank(0, 'sgpr'), sized(0, 64), CHANGES_BOTH],
    emit: (build, _kept, _context, root) => compute(build, 'S_AND_B64', root.register(0), root.sources),
    why: () => 'The mask may clear bits in both halves of the pointer, and the scalar unit has a 64-bit AND.',
  }),
  rule({
    id: 'select.pointer-mask.dwords',
    killed: 'left alone',
    inheritsNothing: true,
    opcodes: ['G_PTRMASK'],
    match: keptDwords,
    guards: [SAME_BANK, sized(0, 32, 64)],
    emit: maskByDwords,
    why: (kept, _context, root) =>
      `${root.register(1)} is masked 32 bits at a time${kept.includes(true) ? ', and a half that the mask leaves alone is only copied' : ''}.`,
  }),
];
