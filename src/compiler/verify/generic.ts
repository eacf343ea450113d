// What every generic instruction must satisfy. generic-rules.ts has the rules of particular opcodes.
import type { Instruction } from '../mir/instruction.ts';
import { isRegisterOperand } from '../mir/operands.ts';
import type { Operand } from '../mir/operands.ts';
import { perOpcode } from '../target/opcodes.ts';
import type { OpcodeInfo } from '../target/opcodes.ts';
import { NO_REGISTER } from '../target/physical-registers.ts';
import type { Findings } from './findings.ts';
import { GENERIC_RULES } from './generic-rules.ts';
import { operandName } from './operands.ts';
import type { Fault } from './operands.ts';

const isTargetsOwn = perOpcode((opcode) => opcode.startsWith('G_AMDGPU_') || opcode === 'G_SI_CALL');
const rulesFor = perOpcode((opcode) => GENERIC_RULES.get(opcode) ?? []);

export function genericFault(findings: Findings, instruction: Instruction, info: OpcodeInfo): Fault {
  const { opcode } = instruction;
  // llc does not check the target's own generic opcodes.
  if (isTargetsOwn(instruction)) return undefined;
  if (findings.fn.properties.selected) return `${opcode} is generic, but the function says 'selected: true'`;
  const fault = typeFault(instruction, info);
  if (fault) return fault;
  if (info.isBranch && !info.isIndirectBranch && !instruction.operands.some(({ kind }) => kind === 'block')) {
    return `${opcode} needs a block to go to, such as %bb.1`;
  }
  const rules = rulesFor(instruction);
  if (rules.length === 0 || instruction.operands.some(lacksType)) return undefined;
  for (const rule of rules) {
    const broken = rule(instruction);
    if (broken) return `${opcode} ${broken}`;
  }
  return undefined;
}

function lacksType(operand: Operand): boolean {
  return isRegisterOperand(operand) && !operand.isImplicit && !operand.register.type;
}

function typeFault(instruction: Instruction, info: OpcodeInfo): Fault {
  const { operands, opcode } = instruction;
  for (let index = 0; index < operands.length; index++) {
    const operand = operands[index];
    const typeIndex = info.operands[index]?.typeIndex;
    if (isRegisterOperand(operand) && !operand.register.isVirtual && operand.register !== NO_REGISTER) {
      return `${opcode} is generic, so it takes only virtual registers: COPY ${operand.register} to or from one`;
    }
    if (typeIndex === undefined) continue;
    if (!isRegisterOperand(operand) || !operand.register.isVirtual) {
      const advice =
        operand.kind === 'immediate' || operand.kind === 'integer' ? '; G_CONSTANT puts a number in one' : '';
      return `${operandName(info, index)} must be a virtual register${advice}`;
    }
    const { register } = operand;
    if (!register.type) return `${opcode} is generic, so ${register} needs a type`;
    const first = instruction.register(info.typePositions[typeIndex]);
    if (first.type !== register.type) {
      return `${opcode} needs ${first} and ${register} to have one type, but they are ${first.type} and ${register.type}`;
    }
  }
  return undefined;
}
