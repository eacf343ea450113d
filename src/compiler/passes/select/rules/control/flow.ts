// Branches, phis, calls, and the pseudos that narrow and restore the set of active lanes.
import type { Instruction } from '../../../../mir/instruction.ts';
import { definitionOf } from '../../../../mir/look.ts';
import type { Operation } from '../../../../mir/names.ts';
import type { Register, RegisterClass } from '../../../../mir/registers.ts';
import { S1, S32 } from '../../../../mir/types.ts';
import { typed } from '../../../../rewrite/guards.ts';
import { SCC } from '../../../../target/physical-registers.ts';
import type { SelectBuilder } from '../../builder.ts';
import { naturalClass, SREG_32 } from '../../classes.ts';
import { rule } from '../../context.ts';
import type { SelectGuard, SelectRule } from '../../context.ts';
import { laneMaskAt } from '../../guards.ts';
import { maskOpcode } from '../../spellings.ts';

const COMPARES: readonly Operation[] = ['G_ICMP', 'G_FCMP', 'llvm.amdgcn.class'];
const KEEPS_ZEROS: readonly Operation[] = ['COPY', 'G_AND', 'G_OR', 'G_XOR'];

/** A compare leaves 0 in the bits of inactive lanes, and logic among compares keeps it so. */
function comesFromCompares(mask: Register): boolean {
  const origins = new Set([mask]);
  for (const origin of origins) {
    const definition = definitionOf(origin);
    if (!definition) return false;
    if (KEEPS_ZEROS.includes(definition.opcode)) definition.sources.forEach((source) => origins.add(source));
    else if (!COMPARES.includes(definition.operation)) return false;
  }
  return true;
}

const FROM_COMPARES: SelectGuard = {
  holds: (root) => comesFromCompares(root.register(0)),
  whyNot: (root) => `${root.register(0)} does not come from compares alone, so inactive lanes may have their bits set.`,
};

function copyCondition(build: SelectBuilder, flag: Register, condition: Register, home: RegisterClass): void {
  if (condition.isVirtual && !condition.registerClass) build.setClass(condition, home);
  build.copy(flag, condition);
}

function branchOnMask(build: SelectBuilder, root: Instruction, mask: Register): void {
  copyCondition(build, build.target.vcc, mask, build.target.booleanClass);
  build.emit('S_CBRANCH_VCCNZ', [], [root.operands[1]]);
}

export const controlRules: readonly SelectRule[] = [
  rule({
    id: 'select.branch.always',
    opcodes: ['G_BR'],
    emit: (build, root) => build.edit(root, { opcode: 'S_BRANCH' }),
    why: () => 'A wave has one program counter, so every jump is a scalar instruction.',
  }),
  rule({
    id: 'select.branch.compare-mask',
    inheritsNothing: true,
    opcodes: ['G_BRCOND'],
    guards: [laneMaskAt(0), FROM_COMPARES],
    emit: (build, root) => branchOnMask(build, root, root.register(0)),
    why: (root) =>
      `${root.register(0)} is a lane mask from a compare, so it goes in $vcc, and the wave jumps if any bit is set.`,
  }),
  rule({
    id: 'select.branch.mask',
    killed: 'left alone',
    inheritsNothing: true,
    opcodes: ['G_BRCOND'],
    guards: [laneMaskAt(0)],
    emit(build, root, { target }) {
      const sources = [root.register(0), target.exec];
      const active = build.unconstrained(maskOpcode('S_AND', target), [target.booleanClass], sources);
      branchOnMask(build, root, active.register(0));
    },
    why: (root) =>
      `${root.register(0)} may have bits set for inactive lanes, so it is masked with $exec before the test.`,
  }),
  rule({
    id: 'select.branch.scalar',
    killed: 'left alone',
    inheritsNothing: true,
    opcodes: ['G_BRCOND'],
    guards: [typed(0, S32)],
    emit(build, root) {
      copyCondition(build, SCC, root.register(0), SREG_32);
      build.emit('S_CBRANCH_SCC1', [], [root.operands[1]]);
    },
    why: (root) => `${root.register(0)} is the same for all lanes, so it goes in $scc, which the scalar branch tests.`,
  }),
  rule({
    id: 'select.phi.boolean',
    opcodes: ['G_PHI'],
    guards: [typed(0, S1)],
    reject: (root) =>
      `${root.register(0)} is a phi of s1, which the lane-mask pass or bank selection should have replaced by now.`,
  }),
  rule({
    id: 'select.phi',
    opcodes: ['G_PHI'],
    emit(build, root, { target }) {
      for (const register of [...root.sources, root.register(0)]) {
        if (register.bank) build.constrain(register, naturalClass(register, target));
      }
      build.edit(root, { opcode: 'PHI' });
    },
    why: (root) =>
      `A phi stays a phi until registers are allocated; ${root.register(0)} and its inputs only get classes.`,
  }),
  rule({
    id: 'select.lanes.break',
    opcodes: ['llvm.amdgcn.if.break'],
    emit(build, root, { target }) {
      const registers = [0, 2, 3].map((index) => root.virtual(index));
      build.emit('SI_IF_BREAK', registers.slice(0, 1), registers.slice(1));
      for (const register of registers) build.setClass(register, target.laneMaskClass);
    },
    why: (root) => `The lanes of ${root.register(2)} join those that have already left the loop, in one lane mask.`,
  }),
  rule({
    id: 'select.lanes.rejoin',
    opcodes: ['llvm.amdgcn.end.cf'],
    emit(build, root, { target }) {
      const mask = root.virtual(1);
      build.emit('SI_END_CF', [], [mask]);
      if (!mask.registerClass) build.setClass(mask, target.laneMaskClass);
    },
    why: (root) => `The divergent region ends here, so the lanes saved in ${root.register(1)} become active again.`,
  }),
  rule({
    id: 'select.call',
    opcodes: ['G_SI_CALL'],
    emit: (build, root) => build.edit(root, { opcode: 'SI_CALL' }),
    why: () => 'The address of the callee is in SGPRs by now, so the call needs only its machine opcode.',
  }),
];
