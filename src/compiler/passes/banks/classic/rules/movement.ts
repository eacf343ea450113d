// Constants, copies and regrouping: instructions that compute nothing, so their banks follow their inputs.
import type { Instruction } from '../../../../mir/instruction.ts';
import { integer } from '../../../../mir/operands.ts';
import type { Bank } from '../../../../mir/registers.ts';
import { S1, V2S16 } from '../../../../mir/types.ts';
import type { Builder } from '../../../../rewrite/builder.ts';
import { typed } from '../../../../rewrite/guards.ts';
import type { Guard, Rule } from '../../../../rewrite/rule.ts';
import { bankOf } from '../../../../target/register-classes.ts';
import { allOn, bankAt, bankRule, commonBank, registersOf } from '../bank-rule.ts';
import { isGreedy } from '../greedy.ts';
import { widenResult } from '../widening.ts';

/** A boolean that enters or leaves in a physical register is taken for a lane mask. */
function copyBank(root: Instruction): Bank {
  const [result, source] = [root.register(0), root.register(1)];
  const isMaskIn = !source.isVirtual && !bankOf(result) && result.type === S1;
  const isMaskOut = !result.isVirtual && source.type === S1;
  return isMaskIn || isMaskOut ? 'vcc' : (bankOf(result) ?? bankAt(root, 1));
}

const isImpossibleCopy: Guard = {
  holds: (root) => copyBank(root) === 'sgpr' && (bankOf(root.register(1)) ?? 'sgpr') !== 'sgpr',
  whyNot: () => 'The copy does not take a per-lane value to an SGPR.',
};

const isScalarBooleanCopy: Guard = {
  holds: (root) => copyBank(root) === 'sgpr' && root.register(0).bits === 1,
  whyNot: () => 'The copy is not of a scalar boolean.',
};

const savesCopy: Guard = {
  holds: (root, context) => isGreedy(context) && ['vgpr', 'vcc'].includes(bankOf(root.register(0)) ?? ''),
  whyNot: (root, context) =>
    isGreedy(context)
      ? `${root.register(0)} is not yet in VGPRs or a lane mask.`
      : 'Only -regbankselect-greedy looks for a cheaper mapping.',
};

function widenBoolean(build: Builder, root: Instruction): void {
  if (root.opcode === 'G_CONSTANT') build.setOperand(root, 1, integer(32, root.immediate(1) & 1n));
  widenResult(build, root, 0, bankAt(root, 0));
}

export const movementRules: Rule[] = [
  {
    id: 'banks.copy.vector-to-scalar',
    opcodes: ['COPY'],
    guards: [isImpossibleCopy],
    reject: (_match, _context, root) =>
      `${root.register(1)} has a value for each lane, and no copy can put those into the one SGPR ${root.register(0)}.`,
  },
  {
    id: 'banks.copy.scalar-boolean',
    opcodes: ['COPY'],
    guards: [isScalarBooleanCopy],
    reject: (_match, _context, root) =>
      `${root.register(1)} is an s1 in an SGPR, which LLVM allows only between a truncation and an extension.`,
  },
  bankRule({
    id: 'copy',
    opcodes: ['COPY', 'G_FREEZE'],
    needs: (root) => [copyBank(root), root.opcode === 'COPY' ? 'any' : copyBank(root)],
    why(root) {
      const [result, source] = [root.register(0), root.register(1)];
      if (bankOf(result)) return `${result} is on ${bankOf(result)} already.`;
      if (copyBank(root) === bankOf(source))
        return `${result} takes the bank of ${source}, which is ${bankOf(source)}.`;
      return `${result} is a boolean that arrives in ${source}, so it is taken for a lane mask.`;
    },
  }),
  {
    id: 'banks.assertion',
    opcodes: ['G_ASSERT_ZEXT', 'G_ASSERT_SEXT', 'G_ASSERT_ALIGN'],
    emit: (build, _match, _context, root) => build.setBank(root.virtual(0), bankAt(root, 1)),
    why: (_match, _context, root) =>
      `This only states a fact about ${root.register(1)}, so it keeps that value's bank.`,
  },
  bankRule({
    id: 'constant.in-place',
    opcodes: ['G_CONSTANT', 'G_FCONSTANT', 'G_IMPLICIT_DEF', 'G_GLOBAL_VALUE', 'G_FRAME_INDEX'],
    guards: [savesCopy],
    needs: (root) => [bankAt(root, 0)],
    adjust(build, root) {
      if (root.type(0) === S1 && bankAt(root, 0) === 'vgpr') widenBoolean(build, root);
    },
    why: (root) =>
      `${root.register(0)} is on ${bankAt(root, 0)} already, and the greedy mode makes it there to save a copy.`,
  }),
  bankRule({
    id: 'constant.boolean',
    opcodes: ['G_CONSTANT', 'G_IMPLICIT_DEF'],
    guards: [typed(0, S1)],
    needs: ['sgpr'],
    adjust: widenBoolean,
    why: (root) => `${root.register(0)} is the same in every lane, and a scalar boolean is held as 32 bits in an SGPR.`,
  }),
  bankRule({
    id: 'constant',
    opcodes: [
      'G_CONSTANT',
      'G_FCONSTANT',
      'G_IMPLICIT_DEF',
      'G_GLOBAL_VALUE',
      'G_FRAME_INDEX',
      'G_BLOCK_ADDR',
      'G_READCYCLECOUNTER',
      'G_READSTEADYCOUNTER',
    ],
    needs: ['sgpr'],
    why: (root) => `${root.register(0)} is the same in every lane, so it is kept once, in SGPRs.`,
  }),
  bankRule({
    id: 'follow-source',
    opcodes: ['G_BITCAST', 'G_INTTOPTR', 'G_PTRTOINT', 'G_TRUNC', 'G_EXTRACT', 'G_FABS', 'G_FNEG'],
    needs: (root) => [bankAt(root, 1)],
    why: (root) =>
      `Either ALU can do this to the bits of ${root.register(1)}, so the result stays on ${bankAt(root, 1)}.`,
  }),
  bankRule({
    id: 'regroup.pack-halves',
    opcodes: ['G_BUILD_VECTOR', 'G_BUILD_VECTOR_TRUNC'],
    guards: [typed(0, V2S16)],
    needs: (root) => [commonBank(root.sources)],
    why: (root) => `Packing can read either kind of register, and the pair goes on ${commonBank(root.sources)}.`,
  }),
  bankRule({
    id: 'regroup',
    opcodes: [
      'G_MERGE_VALUES',
      'G_UNMERGE_VALUES',
      'G_BUILD_VECTOR',
      'G_BUILD_VECTOR_TRUNC',
      'G_CONCAT_VECTORS',
      'G_INSERT',
    ],
    needs: (root) => allOn(commonBank(registersOf(root)))(root),
    why: (root) =>
      `A tuple lies in one register file, so the whole and its parts are all on ${commonBank(registersOf(root))}.`,
  }),
  bankRule({
    id: 'regroup.sequence',
    opcodes: ['REG_SEQUENCE'],
    needs: (root) => [root.sources.every((source) => bankOf(source) === 'sgpr') ? 'sgpr' : 'vgpr'],
    why: () => 'A tuple is scalar only if each of its parts is.',
  }),
];
