// Which registers a function may use, and where a value of each class may start.
import { agprCopyVgpr } from '../../analysis/agpr-copy-vgpr.ts';
import type { RegisterFile } from '../../analysis/pressure.ts';
import type { MachineFunction } from '../../mir/function.ts';
import type { PhysicalRegister, RegisterClass } from '../../mir/registers.ts';
import { halfOf, tuple } from '../../target/physical-registers.ts';
import { classContains } from '../../target/register-classes.ts';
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

export function reservedRegisters(fn: MachineFunction, target: Subtarget): PhysicalRegister[] {
  const { scratchRSrcReg, stackPtrOffsetReg, frameOffsetReg } = fn.info;
  const returns = fn.blocks.some(({ last }) => last?.opcode === 'SI_RETURN');
  const copiesThroughVgpr = target.has('mai-insts') && !target.has('gfx90a-insts');
  return [
    scratchRSrcReg,
    stackPtrOffsetReg,
    frameOffsetReg,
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
