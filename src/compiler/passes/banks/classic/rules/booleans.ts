// A boolean is either one 32-bit value in an SGPR or a lane mask, which has a bit for each lane.
import { LOGIC } from '../../../../lowering/opcode-groups.ts';
import type { Instruction } from '../../../../mir/instruction.ts';
import type { GenericOpcode } from '../../../../mir/names.ts';
import type { Bank } from '../../../../mir/registers.ts';
import type { Builder } from '../../../../rewrite/builder.ts';
import { sized } from '../../../../rewrite/guards.ts';
import type { Guard, Rule } from '../../../../rewrite/rule.ts';
import { bankOf } from '../../../../target/register-classes.ts';
import { allOn, allScalar, bankAt, bankRule, perLaneCause, vectorOperands } from '../bank-rule.ts';
import type { Need } from '../placement.ts';
import { widenResult, widenSource } from '../widening.ts';

const COMPARES: readonly GenericOpcode[] = ['G_ICMP', 'G_FCMP'];
const CARRIES: readonly GenericOpcode[] = ['G_UADDO', 'G_USUBO', 'G_UADDE', 'G_USUBE', 'G_SADDE', 'G_SSUBE'];

function logicBank(root: Instruction): Bank {
  const banks = root.sources.map((source) => bankOf(source) ?? 'vcc');
  return bankOf(root.register(0)) ?? (['vgpr', 'vcc'] as const).find((bank) => banks.includes(bank)) ?? banks[0];
}

const combinesLaneMasks: Guard = {
  holds: (root) => logicBank(root) === 'vcc',
  whyNot: (root) => `Its operands put it on ${logicBank(root)}, not in a lane mask.`,
};

const hasScalarCompare: Guard = {
  holds(root, { target }) {
    const { bits } = root.register(2);
    if (root.opcode === 'G_FCMP') return target.has('salu-float') && (bits === 16 || bits === 32);
    const isEquality = ['eq', 'ne'].includes(root.operand(1, 'predicate').name);
    return bits === 32 || (bits === 64 && isEquality && target.generation >= 8);
  },
  whyNot: (root, { target }) => `${lackedCompare(root, target.name)}.`,
};

function lackedCompare(root: Instruction, gpu: string): string {
  return `The scalar ALU of ${gpu} has no ${root.operand(1, 'predicate').name} compare for ${root.register(2).bits}-bit ${root.opcode === 'G_FCMP' ? 'floats' : 'integers'}`;
}

const choosesAmongScalars: Guard = {
  holds: (root) => root.sources.every((source) => bankOf(source) === 'sgpr'),
  whyNot: (root) => `${root.sources.find((source) => bankOf(source) !== 'sgpr')} is not in SGPRs.`,
};

function widenCarries(build: Builder, root: Instruction): void {
  if (root.operands.length === 5) widenSource(build, root, 4, 'sgpr', 'G_ZEXT');
  widenResult(build, root, 1, 'sgpr');
}

export const booleanRules: Rule[] = [
  bankRule({
    id: 'logic.lane-mask',
    opcodes: LOGIC,
    guards: [sized(0, 1), combinesLaneMasks],
    needs: allOn('vcc'),
    why: () => 'A lane mask is involved, so one scalar operation on whole masks combines the booleans of all lanes.',
  }),
  bankRule({
    id: 'logic.boolean',
    opcodes: LOGIC,
    guards: [sized(0, 1)],
    needs: (root): Need[] => [logicBank(root)],
    adjust(build, root) {
      const bank = bankAt(root, 0);
      for (const index of [1, 2]) widenSource(build, root, index, bank, 'G_ANYEXT');
      widenResult(build, root, 0, bank);
    },
    why: (root) => `These booleans are the low bits of values on ${logicBank(root)}, so they are combined as 32 bits.`,
  }),
  bankRule({
    id: 'compare.scalar',
    opcodes: COMPARES,
    guards: [allScalar, hasScalarCompare],
    needs: allOn('sgpr'),
    adjust: (build, root) => widenResult(build, root, 0, 'sgpr'),
    why: () =>
      'Both sides are in SGPRs, so one scalar compare answers for the wave, and its answer is held as 32 bits.',
  }),
  bankRule({
    id: 'compare.vector',
    opcodes: COMPARES,
    needs: ['vcc', 'vgpr', 'vgpr'],
    why: (root, { target }) =>
      `${perLaneCause(root) ?? lackedCompare(root, target.name)}, so the vector ALU compares and gives a lane mask.`,
  }),
  bankRule({
    id: 'compare.class',
    opcodes: ['G_IS_FPCLASS'],
    needs: ['vcc', 'vgpr'],
    why: () => 'Only the vector ALU can classify a float, and it gives a lane mask.',
  }),
  bankRule({
    id: 'carry.scalar',
    opcodes: CARRIES,
    guards: [allScalar],
    needs: allOn('sgpr'),
    adjust: widenCarries,
    why: () => 'Every operand is in SGPRs, so the scalar ALU does this, with the carry held as 32 bits.',
  }),
  bankRule({
    id: 'carry.vector',
    opcodes: CARRIES,
    needs: vectorOperands,
    why: (root) => `${perLaneCause(root)}, so the vector ALU does this, with the carries in a lane mask.`,
  }),
  bankRule({
    id: 'select.scalar',
    opcodes: ['G_SELECT'],
    guards: [choosesAmongScalars],
    needs: allOn('sgpr'),
    adjust: (build, root) => widenSource(build, root, 1, 'sgpr', 'G_ZEXT'),
    why: () => 'The condition and both values are in SGPRs, so the scalar ALU chooses, on a 32-bit condition.',
  }),
  bankRule({
    id: 'select.halves',
    opcodes: ['G_SELECT'],
    guards: [sized(0, 64)],
    needs: ['halves', 'vcc', 'halves', 'halves'],
    expand(build, root, [result, , ifTrue, ifFalse]) {
      for (const half of [0, 1]) {
        build.emit('G_SELECT', [result[half]], [root.register(1), ifTrue[half], ifFalse[half]], { flags: root.flags });
      }
    },
    why: (root) => `${perLaneCause(root)}, and the vector ALU chooses only 32 bits at a time, so each half is chosen.`,
  }),
  bankRule({
    id: 'select.vector',
    opcodes: ['G_SELECT'],
    needs: ['vgpr', 'vcc', 'vgpr', 'vgpr'],
    why: (root) => `${perLaneCause(root)}, so each lane chooses by its bit of a lane mask.`,
  }),
];
