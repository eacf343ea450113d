import { Mark, registerOperand, withFlags } from '../../../mir/operands.ts';
import type { RegisterOperand } from '../../../mir/operands.ts';
import type { Register, SubRegisterIndex, VirtualRegister } from '../../../mir/registers.ts';
import { NO_REGISTER } from '../../../target/physical-registers.ts';
import { findSubRegisterIndex, SUB_REGISTER_INDICES } from '../../../target/sub-registers.ts';
import { ReadError, endOf, unknownName } from '../../diagnostics.ts';
import { LIMITS } from '../../limits.ts';
import type { BodyContext } from './context.ts';
import { physicalRegisterNamed } from './physical-registers.ts';
import type { Scanner } from './scanner.ts';
import { readType } from './types.ts';
import type { RegisterTable } from './virtual-registers.ts';

export const REGISTER_FLAGS: ReadonlyMap<string, number> = new Map([
  ['implicit', Mark.isImplicit],
  ['implicit-def', Mark.isImplicit | Mark.isDef],
  ['def', Mark.isDef],
  ['dead', Mark.isDead],
  ['killed', Mark.isKill],
  ['undef', Mark.isUndef],
  ['internal', Mark.isInternal],
  ['early-clobber', Mark.isEarlyClobber],
  ['debug-use', Mark.isDebug],
  ['renamable', Mark.isRenamable],
]);

export function readRegisterOperand(context: BodyContext, isDef: boolean): RegisterOperand {
  const { scanner } = context;
  const start = scanner.position;
  let marks: number = isDef ? Mark.isDef : 0;
  for (let { next } = scanner; next !== '%' && next !== '$' && next !== '_'; { next } = scanner) {
    const mark = REGISTER_FLAGS.get(scanner.peekWord());
    if (!mark) throw scanner.expected('a register');
    marks |= mark;
    scanner.word();
  }

  let operand = scanner.next === '%' ? readVirtual(context, marks) : registerOperand(readPhysical(scanner), marks);
  if (scanner.take('(')) operand = readParenthesis(scanner, operand);

  const { register } = operand;
  if (operand.isDef && register.isVirtual && !register.type && context.registers.isGeneric(register)) {
    const fix = { title: "Add '(s32)'", span: endOf(scanner.span(start)), text: '(s32)' };
    throw new ReadError(`${register.name} is a generic register, so it needs a type`, scanner.span(start), fix);
  }
  if (operand.isDef ? operand.isKill : operand.isDead) {
    throw scanner.errorFrom(start, "'killed' is for a register's last use, and 'dead' for a definition with no use");
  }
  return operand;
}

function readPhysical(scanner: Scanner): Register {
  const start = scanner.position;
  if (scanner.takeKeyword('_')) return NO_REGISTER;
  if (!scanner.takeJoined('$')) throw scanner.expected('a register');
  const register = physicalRegisterNamed(scanner.name(), () => scanner.span(start));
  if (scanner.next === '.' || (scanner.next === ':' && !scanner.isAt('::'))) {
    throw scanner.errorFrom(start, 'only a virtual register takes a class or a sub-register index');
  }
  return register;
}

function readVirtual({ scanner, registers }: BodyContext, marks: number): RegisterOperand {
  const start = scanner.position++;
  const spelling = scanner.isAtDigit ? scanner.count('the number of a register') : scanner.name();
  if (spelling === '') throw scanner.expected('the name or number of a register');
  const nameEnd = scanner.takenEnd;
  const subRegister = scanner.take('.') ? readSubRegisterIndex(scanner) : undefined;

  const isDeclared = scanner.next === ':' && !scanner.isAt('::');
  const known = registers.find(spelling);
  const register = known ?? registers.add(spelling, isDeclared ? undefined : scanner.span(start, nameEnd));
  if (isDeclared) readClass(scanner, registers, register, !known);
  return registerOperand(register, marks, subRegister);
}

function readClass(scanner: Scanner, registers: RegisterTable, register: VirtualRegister, isNew: boolean): void {
  scanner.take(':');
  const start = scanner.position;
  if (isNew && scanner.takeKeyword('_')) return;
  const name = scanner.word();
  if (!name) throw scanner.expected("a register class, a bank or '_'", '_');
  registers.declare(register, name, isNew, scanner.span(start));
}

export function readSubRegisterIndex(scanner: Scanner): SubRegisterIndex {
  const start = scanner.position;
  const name = scanner.word();
  const index = findSubRegisterIndex(name);
  if (!index)
    throw unknownName(
      'sub-register index',
      name,
      SUB_REGISTER_INDICES.map((known) => known.name),
      scanner.span(start),
    );
  return index;
}

function readParenthesis(scanner: Scanner, operand: RegisterOperand): RegisterOperand {
  if (!operand.isDef && scanner.takeKeyword('tied-def'))
    operand = withFlags(operand, { tiedTo: scanner.count('the number of an operand', LIMITS.operands) });
  else if (operand.register.isVirtual) readRegisterType(scanner, operand.register);
  else throw scanner.errorFrom(scanner.takenEnd - 1, 'a physical register has no type');
  if (!scanner.take(')')) throw scanner.expected("')'", ')');
  return operand;
}

function readRegisterType(scanner: Scanner, register: VirtualRegister): void {
  const start = scanner.position;
  const type = readType(scanner);
  if (register.type && register.type !== type) {
    const fix = { title: `Change to ${register.type}`, span: scanner.span(start), text: register.type.text };
    throw new ReadError(`${register.name} is ${type} here, but ${register.type} earlier`, fix.span, fix);
  }
  register.type = type;
}
