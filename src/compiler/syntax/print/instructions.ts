import { FLAG_NAMES } from '../../mir/instruction.ts';
import type { Instruction } from '../../mir/instruction.ts';
import type { Operand, RegisterOperand } from '../../mir/operands.ts';
import { opcodeInfo } from '../../target/opcodes.ts';
import type { OpcodeInfo } from '../../target/opcodes.ts';
import { subRegisterIndexByNumber } from '../../target/sub-registers.ts';
import { delayText } from '../delay-text.ts';
import { floatText } from '../float-text.ts';
import { isInlineAssembly, isSubRegisterPosition } from '../operand-roles.ts';
import { stackSpelling } from '../read/stack.ts';
import { assemblyComments } from './inline-assembly.ts';
import { printMemoryOperand, printOffset } from './memory.ts';

export function printInstruction(instruction: Instruction): string {
  const { operands, opcode, flags, memory, defCount } = instruction;
  const info = opcodeInfo(opcode);
  const hasOwnTies = operands.some((operand) => operand.kind === 'register' && operand.tiedTo !== undefined);
  const comments = info?.isVariadic && isInlineAssembly(opcode) ? assemblyComments(operands) : undefined;
  // Operands that must share a type show it once.
  let shownTypes = 0;
  let results = '';
  let rest = '';

  for (let index = 0; index < operands.length; index++) {
    const operand = operands[index];
    let text: string;
    if (operand.kind === 'register') {
      const described = operand.isImplicit ? undefined : info?.operands[index];
      text = registerText(operand, index < defCount, info);
      const tiedTo = hasOwnTies && !operand.isDef ? (operand.tiedTo ?? described?.tiedTo) : undefined;
      if (tiedTo !== undefined) text += `(tied-def ${tiedTo})`;
      const { type } = operand.register;
      const typeBit = described?.typeIndex === undefined || info!.isVariadic ? 0 : 1 << described.typeIndex;
      if (type && !(shownTypes & typeBit)) {
        text += `(${type.text})`;
        shownTypes |= typeBit;
      }
    } else text = otherText(instruction, operand, index) + (comments?.get(index) ?? '');
    if (index < defCount) results += index === 0 ? text : `, ${text}`;
    else rest += index === defCount ? ` ${text}` : `, ${text}`;
  }

  for (const attachment of instruction.attachments ?? []) rest += `${rest && ','} ${attachment}`;
  if (memory.length > 0) rest += ` :: ${memory.map(printMemoryOperand).join(', ')}`;
  return `${results && `${results} = `}${flags ? flagsText(flags) : ''}${opcode}${rest}`;
}

function flagsText(flags: number): string {
  return FLAG_NAMES.map((name, bit) => (flags & (1 << bit) ? `${name} ` : '')).join('');
}

function registerText(operand: RegisterOperand, isResult: boolean, info: OpcodeInfo | undefined): string {
  const { register } = operand;
  let text = '';
  if (operand.isImplicit) text = operand.isDef ? 'implicit-def ' : 'implicit ';
  else if (operand.isDef && !isResult) text = 'def ';
  if (operand.isInternal) text += 'internal ';
  if (operand.isDead) text += 'dead ';
  if (operand.isKill) text += 'killed ';
  if (operand.isUndef) text += 'undef ';
  if (operand.isEarlyClobber) text += 'early-clobber ';
  const isPinned = operand.isDef ? info?.hasExtraDefRegAllocReq : info?.hasExtraSrcRegAllocReq;
  if (operand.isRenamable && !register.isVirtual && !isPinned) text += 'renamable ';
  text += register.name;
  if (operand.subRegister) text += `.${operand.subRegister.name}`;
  if (register.isVirtual && (isResult || register.definitions.length === 0)) {
    text += `:${register.registerClass?.name ?? register.bank ?? '_'}`;
  }
  return text;
}

function otherText(instruction: Instruction, operand: Exclude<Operand, RegisterOperand>, index: number): string {
  switch (operand.kind) {
    case 'immediate':
      return immediateText(instruction, operand.value, index);
    case 'integer':
      return `i${operand.bits} ${operand.bits === 1 ? operand.value !== 0n : operand.value}`;
    case 'float':
      return `${operand.format} ${floatText(operand.format, operand.pattern)}`;
    case 'block':
      return operand.block.name;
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
  return String(value);
}

/** The objects that are not fixed come last, in the order of their ids. */
function stackName({ block }: Instruction, id: number): string | undefined {
  const objects = block?.parent.stackObjects ?? [];
  return objects.at(id - 1 - (objects.at(-1)?.id ?? 0))?.name;
}
