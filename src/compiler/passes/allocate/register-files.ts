// Which registers a function may use, and where a value of each class may start.
import { agprCopyVgpr } from '../../analysis/agpr-copy-vgpr.ts';
import { calleeSavedOf, leavesToCaller } from '../../analysis/calls.ts';
import { isEntry } from '../../analysis/entry.ts';
import { singleRegistersOf } from '../../analysis/accesses.ts';
import type { RegisterFile } from '../../analysis/pressure.ts';
import { wholeWaveRegistersOf } from '../../analysis/whole-wave.ts';
import type { MachineFunction } from '../../mir/function.ts';
import { isRegisterOperand } from '../../mir/operands.ts';
import type { PhysicalRegister, RegisterClass } from '../../mir/registers.ts';
import { halfOf, tuple } from '../../target/physical-registers.ts';
import { classContains } from '../../target/register-classes.ts';
import { clobberedBy } from '../../target/register-masks.ts';
import type { Subtarget } from '../../target/subtarget.ts';

const VECTOR_FILE_SIZE = 256;

/** The return address, and the stack and frame pointers, of a function that is called. */
const CALLING_REGISTERS = tuple('sgpr', 30, 4);

export function fileSize(file: RegisterFile, target: Subtarget): number {
  if (file !== 'sgpr') return VECTOR_FILE_SIZE;
  if (target.generation >= 10) return 106;
  // Where a wave's share of SGPRs is small, VCC, FLAT_SCRATCH and the XNACK mask come out of it.
  if (target.has('sgpr-init-bug')) return 90;
  return target.generation === 7 ? 100 : 102;
}

/** The scratch descriptor, and the stack and frame pointers. */
export function stackRegisters({ info }: MachineFunction): PhysicalRegister[] {
  return [info.scratchRSrcReg, info.stackPtrOffsetReg, info.frameOffsetReg].filter((each) => each !== undefined);
}

/** The single registers that the function is given, names, or lets a call destroy. */
export function touchedRegisters(fn: MachineFunction): Set<PhysicalRegister> {
  const given = isEntry(fn) ? Object.values(fn.info.arguments).flatMap(({ register }) => register ?? []) : [];
  const named = new Set([...given, ...stackRegisters(fn), ...fn.blocks[0].liveIns.map(({ register }) => register)]);
  for (const instruction of fn.instructions) {
    for (const each of instruction.operands)
      if (isRegisterOperand(each) && !each.register.isVirtual) named.add(each.register);
    if (!leavesToCaller(instruction)) for (const register of clobberedBy(instruction)) named.add(register);
  }
  return new Set([...named].flatMap((register) => singleRegistersOf(register)));
}

/** A bit for each register of the file that must be saved for the caller before it is used. */
export function calleeSavedBits(fn: MachineFunction, file: RegisterFile, target: Subtarget): bigint {
  const saved = [...calleeSavedOf(fn, target)].filter((register) => register.file === file);
  return saved.reduce((bits, { first }) => bits | (1n << BigInt(first)), 0n);
}

export function reservedRegisters(fn: MachineFunction, target: Subtarget): PhysicalRegister[] {
  const returns = fn.blocks.some(({ last }) => last && leavesToCaller(last));
  const copiesThroughVgpr = target.has('mai-insts') && !target.has('gfx90a-insts');
  return [
    ...stackRegisters(fn),
    ...wholeWaveRegistersOf(fn),
    returns ? CALLING_REGISTERS : undefined,
    copiesThroughVgpr ? agprCopyVgpr(fn, target) : undefined,
  ].filter((register) => register !== undefined);
}

/** A 16-bit value takes the low half of a register that it has to itself. */
export function registerAt(file: RegisterFile, first: number, { bits }: RegisterClass): PhysicalRegister {
  return bits === 16 ? halfOf(tuple(file, first), 'lo16') : tuple(file, first, bits / 32);
}

const startsByClass = new Map<RegisterClass, bigint>();

/** A bit for each register of the file at which a value of the class may start. */
export function startsOf(registerClass: RegisterClass, file: RegisterFile): bigint {
  if (!startsByClass.has(registerClass)) {
    let starts = 0n;
    for (let first = 0; first < VECTOR_FILE_SIZE; first++) {
      if (classContains(registerClass, registerAt(file, first, registerClass))) starts |= 1n << BigInt(first);
    }
    startsByClass.set(registerClass, starts);
  }
  return startsByClass.get(registerClass)!;
}
