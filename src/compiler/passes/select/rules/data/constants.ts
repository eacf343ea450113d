// Constants, and addresses that are known when the program is linked.
import type { Instruction } from '../../../../mir/instruction.ts';
import type { GenericOpcode } from '../../../../mir/names.ts';
import { immediate } from '../../../../mir/operands.ts';
import type { Operand } from '../../../../mir/operands.ts';
import { onBank, sized } from '../../../../rewrite/guards.ts';
import { isInlineConstant } from '../../../../target/inline-constants.ts';
import { rule } from '../../context.ts';
import type { SelectGuard, SelectRule } from '../../context.ts';
import { HALF_REGISTERS } from '../../guards.ts';
import { compute } from '../../sequences.ts';
import { maskOpcode, spellingOn } from '../../spellings.ts';
import type { Spelling } from '../../spellings.ts';

const NUMBERS: readonly GenericOpcode[] = ['G_CONSTANT', 'G_FCONSTANT'];
const ADDRESSES: readonly GenericOpcode[] = ['G_FRAME_INDEX', 'G_GLOBAL_VALUE'];

/** Integers are sign-extended. Of floats, only a double can fill the sign bit. */
function payload(root: Instruction): Operand {
  const operand = root.operands[1];
  if (operand.kind === 'float') return immediate(BigInt.asIntN(64, operand.pattern));
  return operand.kind === 'integer' ? immediate(operand.value) : operand;
}

const INLINE: SelectGuard = {
  holds(root, { target }) {
    const operand = payload(root);
    return !root.type(0).isPointer && operand.kind === 'immediate' && isInlineConstant(operand.value, 64, target);
  },
  whyNot: (root) => (root.type(0).isPointer ? 'It is a pointer.' : 'The value is not an inline constant.'),
};

interface Move {
  readonly name: string;
  readonly opcodes: readonly GenericOpcode[];
  readonly guards: readonly SelectGuard[];
  readonly opcode: Spelling;
  readonly why: string;
}

const MOVES: readonly Move[] = [
  {
    name: 'mask',
    opcodes: ['G_CONSTANT'],
    guards: [onBank(0, 'vcc')],
    opcode: (target) => maskOpcode('S_MOV', target),
    why: 'is a lane mask, so one scalar move sets or clears the bit of every lane',
  },
  {
    name: 'scalar',
    opcodes: [...NUMBERS, ...ADDRESSES],
    guards: [onBank(0, 'sgpr'), sized(0, 16, 32)],
    opcode: 'S_MOV_B32',
    why: 'is uniform, so a scalar move puts the value in an SGPR',
  },
  {
    name: 'scalar-inline',
    opcodes: NUMBERS,
    guards: [onBank(0, 'sgpr'), sized(0, 64), INLINE],
    opcode: 'S_MOV_B64',
    why: 'is one of the few values that an instruction holds inline, so one move fills both SGPRs',
  },
  {
    name: 'scalar-pair',
    opcodes: NUMBERS,
    guards: [onBank(0, 'sgpr'), sized(0, 64)],
    opcode: 'S_MOV_B64_IMM_PSEUDO',
    why: 'may need more than one 32-bit literal, so a pseudo move stands in until its SGPRs are known',
  },
  {
    name: 'vector-half',
    opcodes: ['G_CONSTANT'],
    guards: [onBank(0, 'vgpr'), sized(0, 16), HALF_REGISTERS],
    opcode: 'V_MOV_B16_t16_e64',
    why: 'takes only half of a VGPR, so a 16-bit move sets it in every lane',
  },
  {
    name: 'vector',
    opcodes: [...NUMBERS, ...ADDRESSES],
    guards: [onBank(0, 'vgpr'), sized(0, 16, 32), fillsRegister()],
    opcode: 'V_MOV_B32_e32',
    why: 'is on the vgpr bank, so a vector move writes the value to every lane',
  },
  {
    name: 'vector-pair',
    opcodes: NUMBERS,
    guards: [onBank(0, 'vgpr'), sized(0, 64)],
    opcode: 'V_MOV_B64_PSEUDO',
    why: 'needs two VGPRs, so a pseudo move stands in until they are known',
  },
];

function fillsRegister(): SelectGuard {
  return {
    holds: (root, { target }) => root.register(0).bits === 32 || !target.usesRealTrue16,
    whyNot: (root) => `${root.register(0)} takes only half of a VGPR.`,
  };
}

export const constantRules: readonly SelectRule[] = MOVES.map(({ name, opcodes, guards, opcode, why }) =>
  rule({
    id: `select.constant.${name}`,
    opcodes,
    guards,
    emit: (build, root, { target }) => compute(build, spellingOn(target, opcode), root.register(0), [payload(root)]),
    why: (root) => `${root.register(0)} ${why}.`,
  }),
);
