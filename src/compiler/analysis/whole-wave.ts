// Whole-wave code: all that goes into a `strict.wwm` is worked out in every lane, also in those that are off.
import type { MachineFunction } from '../mir/function.ts';
import type { Instruction } from '../mir/instruction.ts';
import { isRegisterOperand } from '../mir/operands.ts';
import type { Operand } from '../mir/operands.ts';
import type { PhysicalRegister } from '../mir/registers.ts';
import { infoOf } from '../target/opcodes.ts';
import { findPhysicalRegister } from '../target/physical-registers.ts';
import { bankOf } from '../target/register-classes.ts';

export interface WholeWaveCode {
  readonly instructions: ReadonlySet<Instruction>;
  /** One of them that cannot run in lanes that are off. */
  readonly obstacle: { readonly what: string; readonly instruction: Instruction } | undefined;
}

export const endsWholeWave = ({ operation }: Instruction): boolean =>
  operation === 'STRICT_WWM' || operation === 'llvm.amdgcn.strict.wwm' || operation === 'llvm.amdgcn.wwm';

/** What a `set.inactive` gives to the lanes that are on and off. Undefined for any other instruction. */
export function setInactiveSources({ operation, operands }: Instruction): [on: Operand, off: Operand] | undefined {
  if (operation === 'V_SET_INACTIVE_B32') return [operands[2], operands[4]];
  return operation === 'llvm.amdgcn.set.inactive' ? [operands[2], operands[3]] : undefined;
}

/** An argument or a call's result has a value only in the lanes that are on, so its copy runs only in those. */
export const takesFromOutside = (instruction: Instruction): boolean =>
  instruction.opcode === 'COPY' &&
  !instruction.register(1).isVirtual &&
  /^[va]gpr$/.test(bankOf(instruction.register(1)) ?? '');

function definitionsOf(operand: Operand, reader: Instruction): readonly Instruction[] {
  if (!isRegisterOperand(operand) || operand.isDef || operand.isUndef) return [];
  const { register } = operand;
  if (register.isVirtual) return register.definitions;
  if (register.file !== 'vcc' && register.file !== 'scc') return [];
  const writes = (each: Operand): boolean =>
    isRegisterOperand(each) && each.isDef && !each.register.isVirtual && each.register.overlaps(register);
  let writer = reader.previous;
  while (writer && !writer.operands.some(writes)) writer = writer.previous;
  return writer ? [writer] : [];
}

function obstacleIn(instruction: Instruction): string | undefined {
  const { mayStore, isTerminator, isCall } = infoOf(instruction);
  if (instruction.isPhi) return bankOf(instruction.register(0)) === 'sgpr' ? undefined : 'a phi of lane values';
  const hasEffect =
    mayStore || isTerminator || isCall || /^INLINEASM|^SI_IF_BREAK|^WAVE_REDUCE/.test(instruction.opcode);
  return hasEffect || instruction.intrinsic?.includes('atomic') ? instruction.operation : undefined;
}

export function wholeWaveCodeOf(fn: MachineFunction): WholeWaveCode {
  const inputsOf = (reader: Instruction): Instruction[] =>
    (setInactiveSources(reader)?.slice(1) ?? reader.operands).flatMap((operand) => definitionsOf(operand, reader));
  const instructions = new Set(fn.instructions.filter(endsWholeWave).flatMap(inputsOf));
  for (const instruction of instructions) {
    const what = obstacleIn(instruction);
    if (what) return { instructions, obstacle: { what: `${what} in whole-wave code`, instruction } };
    for (const input of inputsOf(instruction)) instructions.add(input);
  }
  return { instructions, obstacle: undefined };
}

/** The VGPRs that the header sets aside for whole-wave values. */
export function wholeWaveRegistersOf({ header }: MachineFunction): PhysicalRegister[] {
  const { wwmReservedRegs } = (header.machineFunctionInfo || {}) as Record<string, unknown>;
  const names: unknown[] = Array.isArray(wwmReservedRegs) ? wwmReservedRegs : [];
  return names.flatMap((name) => (typeof name === 'string' && findPhysicalRegister(name.slice(1))) || []);
}
