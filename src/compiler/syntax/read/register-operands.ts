import { use } from '../../mir/operands.ts';
import type { RegisterOperand } from '../../mir/operands.ts';
import type { Register, SubRegisterIndex, VirtualRegister } from '../../mir/registers.ts';
import { NO_REGISTER } from '../../target/physical-registers.ts';
import { findSubRegisterIndex, SUB_REGISTER_INDICES } from '../../target/sub-registers.ts';
import { ReadError, endOf, unknownName } from '../diagnostics.ts';
import type { BodyContext } from './context.ts';
import { physicalRegisterNamed } from './physical-registers.ts';
import type { Scanner } from './scanner.ts';
import { readType } from './types.ts';

type Draft = { -readonly [Key in keyof RegisterOperand]: RegisterOperand[Key] };

export const REGISTER_FLAGS = new Map<string, (operand: Draft) => void>([
  ['implicit', (operand) => (operand.isImplicit = true)],
  ['implicit-def', (operand) => (operand.isImplicit = operand.isDef = true)],
  ['def', (operand) => (operand.isDef = true)],
  ['dead', (operand) => (operand.isDead = true)],
  ['killed', (operand) => (operand.isKill = true)],
  ['undef', (operand) => (operand.isUndef = true)],
  ['internal', (operand) => (operand.isInternal = true)],
  ['early-clobber', (operand) => (operand.isEarlyClobber = true)],
  ['debug-use', (operand) => (operand.isDebug = true)],
  ['renamable', (operand) => (operand.isRenamable = true)],
]);

export function readRegisterOperand(context: BodyContext, isDef: boolean): RegisterOperand {
  const { scanner } = context;
  const start = scanner.position;
  const operand: Draft = use(NO_REGISTER);
  operand.isDef = isDef;
  while (scanner.next !== '%' && scanner.next !== '$' && scanner.next !== '_') {
    const setFlag = REGISTER_FLAGS.get(scanner.peekWord());
    if (!setFlag) throw scanner.expected('a register');
    setFlag(operand);
    scanner.word();
  }

  if (scanner.next === '%') readVirtual(context, operand);
  else operand.register = readPhysical(scanner);
  if (scanner.take('(')) readParenthesis(scanner, operand);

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

function readVirtual({ scanner, registers }: BodyContext, operand: Draft): void {
  const start = scanner.position++;
  const spelling = scanner.isAtDigit ? scanner.count('the number of a register') : scanner.name();
  if (spelling === '') throw scanner.expected('the name or number of a register');
  const nameEnd = scanner.takenEnd;
  if (scanner.take('.')) operand.subRegister = readSubRegisterIndex(scanner);

  const isDeclared = scanner.next === ':' && !scanner.isAt('::');
  const known = registers.find(spelling);
  const register = known ?? registers.add(spelling, isDeclared ? undefined : scanner.span(start, nameEnd));
  operand.register = register;
  if (!isDeclared) return;
  scanner.take(':');
  const classStart = scanner.position;
  const name = scanner.word();
  if (!name) throw scanner.expected("a register class, a bank or '_'", '_');
  registers.declare(register, name, !known, () => scanner.span(classStart));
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

function readParenthesis(scanner: Scanner, operand: Draft): void {
  if (!operand.isDef && scanner.takeKeyword('tied-def')) operand.tiedTo = scanner.count('the number of an operand');
  else if (operand.register.isVirtual) readRegisterType(scanner, operand.register);
  else throw scanner.errorFrom(scanner.takenEnd - 1, 'a physical register has no type');
  if (!scanner.take(')')) throw scanner.expected("')'", ')');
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
