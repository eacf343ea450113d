// How a register's bank and type turn into a register class.
import type { Bank, Register, RegisterClass } from '../../mir/registers.ts';
import {
  agprClassFor,
  allocatableClass,
  registerClass,
  sgprClassFor,
  vgprClassFor,
} from '../../target/register-classes.ts';
import type { Subtarget } from '../../target/subtarget.ts';

/** Any scalar register of one bit per lane. */
export function booleanClass(target: Subtarget): RegisterClass {
  return registerClass(target.waveSize === 32 ? 'sreg_32' : 'sreg_64');
}

/** A scalar register of one bit per lane that a compare may write: not exec, and not m0. */
export function maskClass(target: Subtarget): RegisterClass {
  return registerClass(target.waveSize === 32 ? 'sreg_32_xm0_xexec' : 'sreg_64_xexec');
}

/** The class for a value of this size on this bank. Small values take a whole register. */
export function classFor(bank: Bank | undefined, bits: number, target: Subtarget): RegisterClass | undefined {
  if (bank === 'vcc') return maskClass(target);
  if (bank === 'sgpr') return sgprClassFor(Math.max(bits, 32));
  if (bank === 'agpr') return agprClassFor(Math.max(bits, 32), target);
  return bank && vgprClassFor(Math.max(bits, target.usesRealTrue16 ? 16 : 32), target);
}

/** The class that a register has, or else the one that its bank and size imply. */
export function naturalClass(register: Register, target: Subtarget): RegisterClass | undefined {
  if (register.registerClass) return allocatableClass(register.registerClass);
  return classFor(register.bank, register.bits, target);
}

/** Whether a register on this bank may be given this class. */
export function bankCovers(bank: Bank, { file, bits }: RegisterClass): boolean {
  return bank === 'vcc' ? file === 'sgpr' && bits <= 64 : file === bank;
}
