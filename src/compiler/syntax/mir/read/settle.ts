// What llc does to an instruction's operands once it has read them, going by the opcode.
import type { Span } from '../../../mir/instruction.ts';
import { immediate, isRegisterOperand, Mark, withFlags, withRegister } from '../../../mir/operands.ts';
import type { Operand } from '../../../mir/operands.ts';
import type { PhysicalRegister } from '../../../mir/registers.ts';
import { impliedOperands } from '../../../target/opcodes.ts';
import type { OpcodeInfo } from '../../../target/opcodes.ts';
import { VCC, VCC_LO } from '../../../target/physical-registers.ts';
import { subRegisterIndexByNumber } from '../../../target/sub-registers.ts';
import { ReadError, endOf } from '../../diagnostics.ts';
import { isInlineAssembly, isSubRegisterPosition } from '../operand-roles.ts';
import type { BodyContext } from './context.ts';

export function settleOperands({ target }: BodyContext, info: OpcodeInfo, operands: Operand[], span: Span): void {
  if (info.isGeneric && operands.every(isPlainRegister) && impliedOperands(info).length === 0) return;
  const isAssembly = isInlineAssembly(info.name);
  const usesLowVcc = target.waveSize === 32 && !isAssembly;
  let hasImplicit = false;
  let isOutOfOrder = false;
  for (let index = 0; index < operands.length; index++) {
    const operand = operands[index];
    if (!isImplicit(operand)) isOutOfOrder ||= hasImplicit;
    else hasImplicit = true;
    if (isRegisterOperand(operand)) {
      if (operand.tiedTo !== undefined) checkTie(operands, operand.tiedTo, span);
      if (usesLowVcc && operand.isImplicit && operand.register === VCC) operands[index] = withRegister(operand, VCC_LO);
    }
  }
  if (isOutOfOrder && !isAssembly) operands.sort((a, b) => Number(isImplicit(a)) - Number(isImplicit(b)));
  if (!info.isCall && impliedOperands(info).length > 0) checkImplicitOperands(info, operands, usesLowVcc, span);
  for (let index = 0; index < operands.length; index++) operands[index] = settle(info, operands[index], index);
}

function settle(info: OpcodeInfo, operand: Operand, index: number): Operand {
  switch (operand.kind) {
    case 'immediate': {
      const named = isSubRegisterPosition(info.name, index) && subRegisterIndexByNumber(Number(operand.value));
      return named ? { kind: 'subRegisterIndex', index: named } : operand;
    }
    case 'subRegisterIndex':
      return isSubRegisterPosition(info.name, index) ? operand : immediate(operand.index.number);
    case 'register': {
      const described = operand.isImplicit ? undefined : info.operands[index];
      if (described?.isEarlyClobber && operand.isDef) return withFlags(operand, { isEarlyClobber: true });
      const isTieImplied = operand.tiedTo !== undefined && operand.tiedTo === described?.tiedTo;
      return isTieImplied ? withFlags(operand, { tiedTo: undefined }) : operand;
    }
    default:
      return operand;
  }
}

function isPlainRegister(operand: Operand): boolean {
  return isRegisterOperand(operand) && operand.marks <= Mark.isDef;
}

function isImplicit(operand: Operand): boolean {
  return isRegisterOperand(operand) && operand.isImplicit;
}

function checkTie(operands: readonly Operand[], tiedTo: number, span: Span): void {
  const partner = operands[tiedTo];
  if (partner?.kind !== 'register' || !partner.isDef) {
    throw new ReadError(`'tied-def ${tiedTo}' must give the position of an operand that defines a register`, span);
  }
}

function checkImplicitOperands(info: OpcodeInfo, operands: readonly Operand[], usesLowVcc: boolean, span: Span): void {
  const missing: string[] = [];
  const check = (register: PhysicalRegister, isDef: boolean): void => {
    const isPresent = operands.some(
      (operand) =>
        isRegisterOperand(operand) &&
        operand.isDef === isDef &&
        (operand.register === register || (usesLowVcc && register === VCC && operand.register === VCC_LO)),
    );
    if (!isPresent) missing.push(`${isDef ? 'implicit-def' : 'implicit'} ${register.name}`);
  };
  for (const register of info.implicitDefs) check(register, true);
  for (const register of info.implicitUses) check(register, false);
  if (missing.length === 0) return;
  const list = missing.join(', ');
  const hasOperands = operands.some((operand) => !isRegisterOperand(operand) || !operand.isDef || operand.isImplicit);
  const fix = { title: `Add '${list}'`, span: endOf(span), text: `${hasOperands ? ',' : ''} ${list}` };
  throw new ReadError(`${info.name} needs '${list}' after its operands`, span, fix);
}
