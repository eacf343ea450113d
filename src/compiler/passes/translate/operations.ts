// The IR instructions that are one generic instruction each.
import type { OpcodeName } from '../../mir/names.ts';
import { S32 } from '../../mir/types.ts';
import type { IrOperand } from '../../syntax/ir/tree.ts';
import { flagsOf, lowLevelTypeOf } from './context.ts';
import type { InstructionRule } from './context.ts';

const GENERIC_OPCODES: Readonly<Record<string, OpcodeName>> = {
  fadd: 'G_FADD',
  fsub: 'G_FSUB',
  fmul: 'G_FMUL',
  fpext: 'G_FPEXT',
  fptrunc: 'G_FPTRUNC',
  bitcast: 'G_BITCAST',
  extractelement: 'G_EXTRACT_VECTOR_ELT',
  insertelement: 'G_INSERT_VECTOR_ELT',
};

/** MIR indexes vectors with 32 bits. */
function asIndex(operand: IrOperand): IrOperand {
  return { ...operand, type: { kind: 'integer', bits: S32.bits, text: 'i32' } };
}

const operation: InstructionRule = {
  id: 'translate.operation',
  emit(translation, instruction) {
    const { opcode, name, type, operands } = instruction;
    const values = opcode.endsWith('element') ? operands.with(-1, asIndex(operands.at(-1)!)) : operands;
    const sources = values.map((value) => translation.registerOf(value));
    const result = lowLevelTypeOf(type);
    const isFree = opcode === 'bitcast' && sources[0].type === result;
    const extras = { flags: flagsOf(instruction) };
    translation.define(
      name!,
      isFree ? sources : translation.build.emit(GENERIC_OPCODES[opcode], [result], sources, extras).results,
    );
  },
  why: ({ opcode, type, operands: [first] }) =>
    opcode === 'bitcast' && lowLevelTypeOf(first.type) === lowLevelTypeOf(type)
      ? `MIR's types do not tell ${first.type.text} from ${type.text}, so the bitcast needs no instruction.`
      : `The ${opcode} becomes a ${GENERIC_OPCODES[opcode]}, and its ${type.text} the low-level type ${lowLevelTypeOf(type)}.`,
};

export const OPERATION_RULES = Object.fromEntries(Object.keys(GENERIC_OPCODES).map((opcode) => [opcode, operation]));
