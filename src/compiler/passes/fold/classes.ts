// Whether a register's class lets it stand in an operand.
import type { Instruction } from '../../mir/instruction.ts';
import type { RegisterOperand } from '../../mir/operands.ts';
import type { RegisterClass } from '../../mir/registers.ts';
import { infoOf, operandClass } from '../../target/opcodes.ts';
import { commonSubclass, matchingSuperClass, subclassWithSubRegister } from '../../target/register-classes.ts';
import type { Subtarget } from '../../target/subtarget.ts';
import { fileOf, offsetOf, widthOf } from './origins.ts';
import type { Value } from './origins.ts';

/** These take a register of any class, or a part of one. */
export function onlyMoves({ opcode }: Instruction): boolean {
  return opcode === 'COPY' || opcode === 'REG_SEQUENCE' || opcode === 'PHI';
}

/**
 * The class that a virtual register must have for the operand to be in `wanted`. Only a scalar class may narrow: that
 * shuts out special registers, where a narrower vector class would leave the allocator fewer places.
 */
export function classWithin(
  value: RegisterOperand,
  wanted: RegisterClass | undefined,
  target: Subtarget,
): RegisterClass | undefined {
  const { register, subRegister } = value;
  const own = register.registerClass!;
  const isScalar = fileOf(value) === 'sgpr';
  if (widthOf(value) > 32 && offsetOf(value) % 64 !== 0 && (isScalar || target.needsAlignedVgprs)) return undefined;
  let needed = subclassWithSubRegister(own, subRegister);
  if (wanted) needed = subRegister ? matchingSuperClass(own, wanted, subRegister) : commonSubclass(own, wanted);
  return needed === own || (isScalar && needed?.isAllocatable && WIDE_SCALAR.test(needed.name)) ? needed : undefined;
}

/** The classes that have every numbered SGPR tuple of their width. */
const WIDE_SCALAR = /^s(reg|gpr)_\d+(_x[a-z0-9_]+)?$/;

/** As `classWithin`, for the value in place of an operand that reads a virtual register now. */
export function classToRead(
  value: Value,
  reader: Instruction,
  index: number,
  target: Subtarget,
): RegisterClass | undefined {
  if (onlyMoves(reader)) return classWithin(value, undefined, target);
  const old = reader.operand(index, 'register');
  const described = old.isImplicit ? undefined : operandClass(infoOf(reader), index, target);
  if (described) return classWithin(value, described, target);
  // With nothing to say what it takes, it gets what it had.
  return value.subRegister || old.subRegister ? undefined : classWithin(value, old.register.registerClass, target);
}
