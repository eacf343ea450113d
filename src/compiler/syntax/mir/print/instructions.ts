import { FLAG_NAMES } from '../../../mir/instruction.ts';
import { stackSpelling } from '../../../mir/frame.ts';
import type { Instruction } from '../../../mir/instruction.ts';
import { isRegisterOperand, Mark } from '../../../mir/operands.ts';
import type { Operand, RegisterOperand } from '../../../mir/operands.ts';
import { infoOf } from '../../../target/opcodes.ts';
import type { OpcodeInfo } from '../../../target/opcodes.ts';
import { subRegisterIndexByNumber } from '../../../target/sub-registers.ts';
import { delayText } from '../delay-text.ts';
import { floatText } from '../../float-text.ts';
import { isInlineAssembly, isSubRegisterPosition } from '../operand-roles.ts';
import { assemblyComments } from './inline-assembly.ts';
import { printMemoryOperand, printOffset } from './memory.ts';
import { TextWriter } from './text-writer.ts';

export const USUAL_LINE_LENGTH = 64;

/** Shared, since a listing prints every instruction and a new buffer costs more than a line does. */
const lineWriter = new TextWriter(USUAL_LINE_LENGTH);

export function printInstruction(instruction: Instruction): string {
  writeInstruction(lineWriter.clear(), instruction, 'number');
  return lineWriter.take();
}

/** Which of a block's two numbers to print. */
export type Numbering = 'number' | 'llcNumber';

export function writeInstruction(out: TextWriter, instruction: Instruction, numbering: Numbering): void {
  const { operands, opcode, memory, attachments, defCount } = instruction;
  const info = infoOf(instruction);
  const comments = info.isVariadic && isInlineAssembly(opcode) ? assemblyComments(operands) : undefined;
  // Operands that must share a type show it once.
  let shownTypes = 0;

  if (defCount === 0) writeOpcode(out, instruction);
  for (let index = 0; index < operands.length; index++) {
    const operand = operands[index];
    if (index > 0 && index !== defCount) out.writeSign(',');
    if (index > 0 || defCount === 0) out.writeSign(' ');
    if (isRegisterOperand(operand)) {
      const described = operand.isImplicit ? undefined : info.operands[index];
      const isResult = index < defCount;
      if (operand.marks !== (isResult ? Mark.isDef : 0)) writeMarks(out, operand, isResult, info);
      writeRegister(out, operand, isResult);
      const tiedTo = operand.isDef ? undefined : (operand.tiedTo ?? described?.tiedTo);
      if (tiedTo !== undefined && operands.some(isTied)) out.write(`(tied-def ${tiedTo})`);
      const { type } = operand.register;
      const typeBit = described?.typeIndex === undefined || info.isVariadic ? 0 : 1 << described.typeIndex;
      if (type && !(shownTypes & typeBit)) {
        out.writeSign('(').write(type.text).writeSign(')');
        shownTypes |= typeBit;
      }
    } else {
      out.write(otherText(instruction, operand, index, numbering));
      if (comments) out.write(comments.get(index) ?? '');
    }
    if (index === defCount - 1) writeOpcode(out.write(' = '), instruction);
  }

  if (attachments?.length) out.write(`${operands.length > defCount ? ',' : ''} ${attachments.join(', ')}`);
  for (let index = 0; index < memory.length; index++)
    out.write(index ? ', ' : ' :: ').write(printMemoryOperand(memory[index]));
}

function isTied(operand: Operand): boolean {
  return isRegisterOperand(operand) && operand.tiedTo !== undefined;
}

function writeOpcode(out: TextWriter, { flags, opcode }: Instruction): void {
  for (let bit = 0; flags >> bit !== 0; bit++) if (flags & (1 << bit)) out.write(FLAG_NAMES[bit]).writeSign(' ');
  out.write(opcode);
}

function writeMarks(out: TextWriter, operand: RegisterOperand, isResult: boolean, info: OpcodeInfo): void {
  if (operand.isImplicit) out.write(operand.isDef ? 'implicit-def ' : 'implicit ');
  else if (operand.isDef && !isResult) out.write('def ');
  if (operand.isInternal) out.write('internal ');
  if (operand.isDead) out.write('dead ');
  if (operand.isKill) out.write('killed ');
  if (operand.isUndef) out.write('undef ');
  if (operand.isEarlyClobber) out.write('early-clobber ');
  if (operand.isRenamable && !operand.register.isVirtual) {
    const isPinned = operand.isDef ? info.hasExtraDefRegAllocReq : info.hasExtraSrcRegAllocReq;
    if (!isPinned) out.write('renamable ');
  }
}

function writeRegister(out: TextWriter, operand: RegisterOperand, isResult: boolean): void {
  const { register } = operand;
  if (register.isVirtual && register.label === undefined) out.writeSign('%').writeCount(register.id);
  else out.write(register.name);
  if (operand.subRegister) out.writeSign('.').write(operand.subRegister.name);
  if (register.isVirtual && (isResult || !register.definition))
    out.writeSign(':').write(register.registerClass?.name ?? register.bank ?? '_');
}

function otherText(
  instruction: Instruction,
  operand: Exclude<Operand, RegisterOperand>,
  index: number,
  numbering: Numbering,
): string {
  switch (operand.kind) {
    case 'immediate':
      return immediateText(instruction, operand.value, index);
    case 'integer':
      return `i${operand.bits} ${operand.bits === 1 ? operand.value !== 0n : operand.value}`;
    case 'float':
      return `${operand.format} ${floatText(operand.format, operand.pattern)}`;
    case 'block':
      return `%bb.${operand.block[numbering]}`;
    case 'intrinsic':
      return `intrinsic(@${operand.name})`;
    case 'predicate':
      return `${operand.isFloat ? 'floatpred' : 'intpred'}(${operand.name})`;
    case 'subRegisterIndex':
      return isSubRegisterPosition(instruction.opcode, index)
        ? `%subreg.${operand.index.name}`
        : `${operand.index.number}`;
    case 'frameIndex':
      return stackSpelling(
        operand.isFixed,
        operand.index,
        operand.isFixed ? '' : stackName(instruction, operand.index),
      );
    case 'global':
    case 'symbol': {
      const flags = operand.targetFlags ? `target-flags(${operand.targetFlags}) ` : '';
      return `${flags}${operand.kind === 'global' ? '@' : '&'}${operand.name || '""'}${printOffset(operand.offset)}`;
    }
    case 'shuffleMask':
      return `shufflemask(${operand.mask.map((lane) => (lane === -1 ? 'undef' : lane)).join(', ')})`;
    case 'opaque':
      return operand.text;
  }
}

function immediateText({ opcode }: Instruction, value: bigint, index: number): string {
  if (opcode === 'S_DELAY_ALU') return delayText(Number(value));
  if (isSubRegisterPosition(opcode, index)) return `%subreg.${subRegisterIndexByNumber(Number(value))?.name ?? value}`;
  return value === 0n ? '0' : String(value);
}

/** The objects that are not fixed come last, in the order of their ids. */
function stackName({ block }: Instruction, id: number): string | undefined {
  const objects = block?.parent.frame.objects ?? [];
  return objects.at(id - 1 - (objects.at(-1)?.id ?? 0))?.name;
}
