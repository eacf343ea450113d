// Each register operand's class, bank and type.
import type { Instruction } from '../mir/instruction.ts';
import { isRegisterOperand } from '../mir/operands.ts';
import type { RegisterOperand } from '../mir/operands.ts';
import type { RegisterClass, VirtualRegister } from '../mir/registers.ts';
import { operandClass } from '../target/opcodes.ts';
import type { OpcodeInfo } from '../target/opcodes.ts';
import { NO_REGISTER, isRetiredTuple } from '../target/physical-registers.ts';
import { classContains, isSubclass, matchingSuperClass, subclassWithSubRegister } from '../target/register-classes.ts';
import { createSubtarget } from '../target/subtarget.ts';
import type { Subtarget } from '../target/subtarget.ts';
import type { Findings } from './findings.ts';
import { operandName } from './operands.ts';
import type { Fault } from './operands.ts';

const FIXED_FILES = new Set(['exec', 'mode', 'flat_scr', 'sgpr_null']);
const PLACEHOLDERS = new Set(['$private_rsrc_reg', '$sp_reg', '$fp_reg']);
const PLACEHOLDER_HINT = '. It holds a place until finalize-isel, so take the code from after that pass';
const WIDEST_ON_BANK = { sgpr: 1024, vgpr: 1024, agpr: 1024, vcc: 64 };

export function registerFault(findings: Findings, instruction: Instruction, info: OpcodeInfo): Fault {
  const { operands } = instruction;
  for (let index = 0; index < operands.length; index++) {
    const operand = operands[index];
    if (!isRegisterOperand(operand) || operand.register === NO_REGISTER) continue;
    const { register } = operand;
    const isPinned = operand.isDef ? info.hasExtraDefRegAllocReq : info.hasExtraSrcRegAllocReq;
    if (operand.isRenamable && !isPinned && !register.isVirtual && FIXED_FILES.has(register.file))
      return `${register} is reserved, so it cannot be renamable`;
    const wanted = operandClass(info, index, findings.target);
    const fault = register.isVirtual && virtualFault(findings, instruction, operand, register);
    if (fault) return fault;
    const mismatch = wanted && classMismatch(operand, wanted);
    if (!mismatch) continue;
    const hint = PLACEHOLDERS.has(register.name)
      ? PLACEHOLDER_HINT
      : waveSizeHint(findings.target, info, index, operand);
    return `${operandName(info, index)} must be in the class ${wanted.name}, but ${mismatch}${hint}`;
  }
  return undefined;
}

/** For a lane mask of the wrong width, as when code is moved to a GPU of another generation. */
function waveSizeHint(target: Subtarget, info: OpcodeInfo, index: number, operand: RegisterOperand): string {
  const otherSize = target.waveSize === 32 ? 64 : 32;
  const other = createSubtarget({ cpu: otherSize === 32 ? 'gfx1030' : 'gfx900' });
  const wanted = operandClass(info, index, other);
  if (wanted?.bits !== otherSize || operandClass(info, index, target)?.bits !== target.waveSize) return '';
  if (classMismatch(operand, wanted)) return '';
  const remedy = target.generation >= 10 ? `set -mattr=+wavefrontsize${otherSize}` : 'pick gfx1010 or later';
  return `. This code is for waves of ${otherSize} lanes, and here they have ${target.waveSize}: ${remedy}`;
}

function virtualFault(
  { fn }: Findings,
  instruction: Instruction,
  operand: RegisterOperand,
  register: VirtualRegister,
): Fault {
  const { subRegister } = operand;
  const { registerClass, bank, type } = register;
  if (operand.isDef && operand.isUndef && !subRegister) {
    return "'undef' on a definition is for one that writes only a sub-register";
  }
  if (registerClass) {
    const lacksPart = subRegister && subclassWithSubRegister(registerClass, subRegister) !== registerClass;
    return lacksPart && `${register} is in the class ${registerClass.name}, which has no part ${subRegister.name}`;
  }
  if (instruction.isDebug && !register.definition) return undefined;
  if (operand.isUndef)
    return `${register} has no register class, so it cannot be 'undef'; G_IMPLICIT_DEF makes an undefined value`;
  if (fn.properties.selected) return `${register} needs a register class, since the function says 'selected: true'`;
  if (!type) return `${register} is a generic register, so it needs a type`;
  if (!bank && fn.properties.regBankSelected)
    return `${register} needs a bank, since the function says 'regBankSelected: true'`;
  if (bank && type.bits > WIDEST_ON_BANK[bank])
    return `${type} is too wide for the ${bank} bank, which holds ${WIDEST_ON_BANK[bank]} bits`;
  return subRegister && `${register} has no register class, so it has no sub-registers`;
}

function classMismatch({ register, subRegister }: RegisterOperand, wanted: RegisterClass): Fault {
  if (!register.isVirtual) {
    if (classContains(wanted, register) || isRetiredTuple(register)) return undefined;
    const isOdd = wanted.name.includes('align2') && register.first % 2 === 1 && register.bits === wanted.bits;
    return `${register} ${isOdd ? 'starts at an odd register' : 'is not'}`;
  }
  const { registerClass } = register;
  if (!registerClass) return `${register} has no class`;
  if (!subRegister) return !isSubclass(registerClass, wanted) && `${register} is ${registerClass.name}`;
  const fits = matchingSuperClass(registerClass, wanted, subRegister) === registerClass;
  return !fits && `the part ${subRegister.name} of ${registerClass.name} is not`;
}

export function warnOfRetiredTuples(findings: Findings, instruction: Instruction): void {
  for (const operand of instruction.operands) {
    if (!isRegisterOperand(operand) || operand.register.isVirtual || !isRetiredTuple(operand.register)) continue;
    const message = `LLVM 22 no longer has ${operand.register}: a tuple of 3 SGPRs now starts at a multiple of 4`;
    findings.warn(instruction, message);
  }
}
