// The number and the kinds of an instruction's operands, against its opcode's description.
import { Flag } from '../mir/instruction.ts';
import type { Instruction } from '../mir/instruction.ts';
import { isRegisterOperand } from '../mir/operands.ts';
import type { Operand } from '../mir/operands.ts';
import { isInlineAssembly } from '../syntax/mir/operand-roles.ts';
import type { OpcodeInfo } from '../target/opcodes.ts';

/** The words for what is wrong, or a falsy value. */
export type Fault = string | false | undefined;

export function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? '' : 's'}`;
}

/** Counts from 0 and includes the results, as llc's messages do. */
export function operandName(info: OpcodeInfo, index: number): string {
  const name = info.operands[index]?.name;
  return `operand ${index}${name ? ` (${name})` : ''} of ${info.name}`;
}

export function operandFault(instruction: Instruction, info: OpcodeInfo): Fault {
  if (isInlineAssembly(info.name)) return assemblyFault(instruction);
  const countIsWrong = countFault(instruction, info);
  if (countIsWrong) return countIsWrong;
  for (let index = 0; index < info.operands.length; index++) {
    const fault = kindFault(instruction, info, index);
    if (fault) return `${operandName(info, index)} ${fault}`;
  }
  if (instruction.flags & Flag.noconvergent && !info.isConvergent)
    return `${info.name} is not convergent to begin with`;
  if (instruction.memory.length === 0 || instruction.next?.isBundledWithPrevious) return undefined;
  for (const { isLoad, isStore } of instruction.memory) {
    if (isLoad && !info.mayLoad) return `${info.name} does not load, but its memory operand says 'load'`;
    if (isStore && !info.mayStore) return `${info.name} does not store, but its memory operand says 'store'`;
  }
  return undefined;
}

const SEPARATE_CACHE_BITS =
  '. Older LLVM had separate glc, slc and dlc operands, which are now the bits 1, 2 and 4 of the one operand cpol';

function countFault({ operands, defCount }: Instruction, info: OpcodeInfo): Fault {
  if (defCount < info.defCount)
    return `${info.name} defines ${counted(info.defCount, 'register')}, but this has ${defCount}`;
  let explicit = operands.length;
  while (explicit > 0 && isExtra(operands[explicit - 1], explicit > info.operands.length)) explicit--;
  const expected = info.operands.length;
  // The last operand of a variadic opcode may be implicit.
  if (info.isVariadic ? operands.length >= expected : explicit === expected) return undefined;
  if (defCount > info.defCount && !info.variadicOpsAreDefs) {
    return `${info.name} defines ${counted(info.defCount, 'register')}, but this has ${defCount}`;
  }
  const names = info.operands.slice(info.defCount).flatMap(({ name }) => name ?? []);
  const hasCacheBits = names.includes('cpol') && explicit > expected && operands[explicit - 1].kind === 'immediate';
  const hint = hasCacheBits ? SEPARATE_CACHE_BITS : '';
  const wanted = `${info.isVariadic ? 'at least ' : ''}${counted(expected - info.defCount, 'operand')}`;
  return `${info.name} takes ${wanted}${names.length > 0 ? ` (${names.join(', ')})` : ''}, but this has ${explicit - defCount}${hint}`;
}

/** Implicit registers may follow any instruction's own operands, and so may masks, symbols and metadata. */
function isExtra(operand: Operand, isPastDescription: boolean): boolean {
  return isRegisterOperand(operand) ? operand.isImplicit : operand.kind === 'opaque' && isPastDescription;
}

function kindFault({ operands }: Instruction, info: OpcodeInfo, index: number): Fault {
  const operand = operands[index];
  const { kind, tiedTo } = info.operands[index];
  if (index < info.defCount || (info.isVariadic && index === info.operands.length - 1)) return undefined;
  if (!isRegisterOperand(operand)) {
    if (tiedTo !== undefined || (kind === 'register' && operand.kind !== 'frameIndex')) return 'must be a register';
    return undefined;
  }
  if (operand.isDef && !info.variadicOpsAreDefs) return 'is read, so it cannot be a result';
  if (operand.isImplicit) return 'is missing';
  if (kind === 'immediate' && !info.name.startsWith('G_')) return 'must be an immediate, not a register';
  if (operand.tiedTo !== undefined) return `cannot be tied to operand ${operand.tiedTo}`;
  const result = tiedTo === undefined ? undefined : operands[tiedTo];
  if (result?.kind !== 'register' || result.register.isVirtual || operand.register.isVirtual) return undefined;
  return result.register !== operand.register && `is tied to the result, so it must also be ${result.register}`;
}

function assemblyFault({ operands: [text, effects] }: Instruction): Fault {
  const isWellFormed = text?.kind === 'symbol' && effects?.kind === 'immediate';
  return !isWellFormed && 'inline assembly starts with its text, such as &"s_nop 0", and a number for its effects';
}
