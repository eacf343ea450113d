// Pseudos that need new registers, so they must go before allocation.
import type { Instruction } from '../../../mir/instruction.ts';
import type { OpcodeName } from '../../../mir/names.ts';
import { def } from '../../../mir/operands.ts';
import type { Register } from '../../../mir/registers.ts';
import type { Builder, Source } from '../../../rewrite/builder.ts';
import { guard } from '../../../rewrite/guards.ts';
import type { Rule } from '../../../rewrite/rule.ts';
import { isInlineConstant } from '../../../target/inline-constants.ts';
import { M0, SCC } from '../../../target/physical-registers.ts';
import { bankOf, registerClass } from '../../../target/register-classes.ts';
import { subRegisterAt } from '../../../target/sub-registers.ts';
import { join, partOf, rule, sourceAt } from '../pieces.ts';

const VGPR = registerClass('vgpr_32');
const SGPR = registerClass('sreg_32');

/** One dword of a 64-bit operand. `bank` is where a value must be if the instruction is to have no other limit. */
function dwordOf(build: Builder, root: Instruction, index: number, dword: number, bank: 'sgpr' | 'vgpr'): Source {
  if (root.operands[index].kind !== 'register') {
    const value = BigInt.asIntN(32, root.immediate(index) >> BigInt(32 * dword));
    if (isInlineConstant(value, 32, build.target)) return value;
    return bank === 'vgpr' ? build.value('V_MOV_B32_e32', VGPR, value) : build.value('S_MOV_B32', SGPR, value);
  }
  const part = partOf(sourceAt(root, index), subRegisterAt(dword));
  return bank === 'sgpr' || bankOf(part.register) === 'vgpr' ? part : build.value('COPY', VGPR, part);
}

function sourcesOf(build: Builder, root: Instruction, dword: number, bank: 'sgpr' | 'vgpr'): Source[] {
  return [1, 2].map((index) => dwordOf(build, root, index, dword, bank));
}

const whySplit = (root: Instruction): string =>
  `The hardware works on 32 bits, so ${root.register(0)} is made from its low dwords and then, with the carry, its high ones.`;

/** The pseudo, and the opcodes for its low and high dwords. */
type WideSum = readonly [pseudo: OpcodeName, low: OpcodeName, high: OpcodeName];

function scalarSum(id: string, [pseudo, lowOpcode, highOpcode]: WideSum): Rule {
  return rule({
    id,
    opcodes: [pseudo],
    emit: (build, root) => {
      const [lows, highs] = [0, 1].map((dword) => sourcesOf(build, root, dword, 'sgpr'));
      const low = build.value(lowOpcode, SGPR, ...lows);
      join(build, root, [low, build.emit(highOpcode, [SGPR], highs, { dead: [SCC] }).register(0)]);
    },
    why: whySplit,
  });
}

function vectorSum(id: string, [pseudo, lowOpcode, highOpcode]: WideSum): Rule {
  return rule({
    id,
    opcodes: [pseudo],
    emit: (build, root, { target: { laneMaskClass } }) => {
      const [low, carry] = build.emit(
        lowOpcode,
        [VGPR, laneMaskClass],
        [...sourcesOf(build, root, 0, 'vgpr'), 0],
      ).results;
      const unusedCarry = def(build.register(laneMaskClass), { isDead: true });
      const high = build.emit(highOpcode, [VGPR, unusedCarry], [...sourcesOf(build, root, 1, 'vgpr'), carry, 0]);
      join(build, root, [low, high.register(0)]);
    },
    why: whySplit,
  });
}

export const pseudoRules: readonly Rule[] = [
  scalarSum('allocate.wide-add.scalar', ['S_ADD_U64_PSEUDO', 'S_ADD_U32', 'S_ADDC_U32']),
  scalarSum('allocate.wide-subtract.scalar', ['S_SUB_U64_PSEUDO', 'S_SUB_U32', 'S_SUBB_U32']),
  vectorSum('allocate.wide-add.vector', ['V_ADD_U64_PSEUDO', 'V_ADD_CO_U32_e64', 'V_ADDC_U32_e64']),
  vectorSum('allocate.wide-subtract.vector', ['V_SUB_U64_PSEUDO', 'V_SUB_CO_U32_e64', 'V_SUBB_U32_e64']),
  rule({
    id: 'allocate.wide-select',
    opcodes: ['V_CNDMASK_B64_PSEUDO'],
    emit: (build, root) => {
      const select = (dword: number): Register => {
        const [ifFalse, ifTrue] = sourcesOf(build, root, dword, 'vgpr');
        return build.value('V_CNDMASK_B32_e64', VGPR, 0, ifFalse, 0, ifTrue, sourceAt(root, 3));
      };
      join(build, root, [select(0), select(1)]);
    },
    why: (root) => `A select works on 32 bits, so each dword of ${root.register(0)} gets its own.`,
  }),
  rule({
    id: 'allocate.plain-copy',
    opcodes: ['S_INVERSE_BALLOT_U32', 'S_INVERSE_BALLOT_U64'],
    guards: [
      guard<Instruction>(
        (root) => root.operands[1].kind === 'register',
        () => 'The mask is a constant.',
      ),
    ],
    emit: (build, root) => void build.emit('COPY', [root.register(0)], [root.operands[1]]),
    why: () => 'A lane mask is already one bit for each lane in scalar registers, so this is a plain copy.',
  }),
  rule({
    id: 'allocate.constant-mask',
    opcodes: ['S_INVERSE_BALLOT_U32', 'S_INVERSE_BALLOT_U64'],
    emit: (build, root, { target }) =>
      void build.emit(`S_MOV_B${target.waveSize}`, [root.register(0)], [root.operands[1]]),
    why: () => 'A lane mask is one bit for each lane in scalar registers, so a constant one is a plain move.',
  }),
  rule({
    id: 'allocate.set-m0',
    opcodes: ['SI_INIT_M0'],
    emit: (build, root) => void build.emit('S_MOV_B32', [M0], [root.operands[0]]),
    why: () => 'M0 is set with a plain scalar move.',
  }),
  rule({
    id: 'allocate.lds-size',
    opcodes: ['GET_GROUPSTATICSIZE'],
    emit: (build, root, { fn }) => void build.emit('S_MOV_B32', [root.register(0)], [fn.info.ldsSize]),
    why: (_root, { fn }) => `By now the function's LDS size is known to be ${fn.info.ldsSize} bytes.`,
  }),
];
