// How a register's bank and type turn into a register class.
import type { Bank, Register, RegisterClass } from '../../mir/registers.ts';
import { allocatableClass, classOnBank, isSubclass, registerClass } from '../../target/register-classes.ts';
import type { Subtarget } from '../../target/subtarget.ts';

export const SREG_32 = registerClass('sreg_32');
export const SREG_64 = registerClass('sreg_64');
export const VGPR_16 = registerClass('vgpr_16');
export const VGPR_32 = registerClass('vgpr_32');
export const VREG_64 = registerClass('vreg_64');

/** The class that a register has, or else the one that its bank and size imply. */
export function naturalClass(register: Register, target: Subtarget): RegisterClass | undefined {
  if (register.registerClass) return allocatableClass(register.registerClass);
  return register.bank && classOnBank(register.bank, register.bits, target);
}

/** Whether a register holds one bit for each lane. Once it has a class, only its type and origin can tell. */
export function isLaneMask(register: Register, target: Subtarget): boolean {
  const { registerClass, type, definition, bank } = register;
  if (!registerClass) return bank === 'vcc';
  return type?.bits === 1 && definition?.opcode !== 'G_TRUNC' && isSubclass(registerClass, target.booleanClass);
}

/** Whether a register on this bank may be given this class. */
export function bankCovers(bank: Bank, { file, bits }: RegisterClass): boolean {
  return bank === 'vcc' ? file === 'sgpr' && bits <= 64 : file === bank;
}
