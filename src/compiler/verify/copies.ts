// COPY, and the opcodes that assemble tuples.
import type { Instruction } from '../mir/instruction.ts';
import type { Register } from '../mir/registers.ts';
import { S1, S16 } from '../mir/types.ts';
import { NO_REGISTER } from '../target/physical-registers.ts';
import { bankOf } from '../target/register-classes.ts';
import type { Findings } from './findings.ts';
import { counted } from './operands.ts';
import type { Fault } from './operands.ts';

export function checkCopy(findings: Findings, copy: Instruction): void {
  const [result, source] = copy.operands;
  if (result.kind !== 'register' || source.kind !== 'register') {
    return findings.warn(copy, 'COPY reads a register: use a move or G_CONSTANT for a constant');
  }
  const [to, from] = [result.register, source.register];
  if ((to.type ?? from.type) && (to === NO_REGISTER || from === NO_REGISTER)) {
    return findings.error(copy, 'a generic register cannot be copied to or from $noreg');
  }
  if (to.type && from.type && to.type !== from.type) {
    return findings.error(copy, `COPY cannot change a type, but ${from} is ${from.type} and ${to} is ${to.type}`);
  }
  if (!result.subRegister && !source.subRegister) checkSizes(findings, copy, to, from);
  if (isVector(from) && isScalar(to)) {
    const message = `${from} has a value for each lane, so it cannot be copied to the scalar register ${to}; V_READFIRSTLANE_B32 reads one lane`;
    findings.report(!findings.fn.properties.isSSA && !from.bank && !to.bank, copy, message);
  }
}

function checkSizes(findings: Findings, copy: Instruction, to: Register, from: Register): void {
  const [toBits, fromBits] = [to, from].map((register) => (isCondition(register) ? 1 : register.bits));
  if (toBits === fromBits || toBits === 0 || fromBits === 0) return;
  const message = `COPY cannot change a size, but ${from} has ${counted(fromBits, 'bit')} and ${to} has ${toBits}`;
  if (to.type ?? from.type) {
    if (!fitsInside(to, from) && !fitsInside(from, to)) findings.error(copy, message);
  } else if (Math.min(toBits, fromBits) >= 32) {
    // Below that, selected code moves between halves and whole registers, and holds lane masks in a class of 1 bit.
    findings.warn(copy, message);
  }
}

/** An s1 may stand for a whole mask, and an s16 may travel in a whole register. */
function fitsInside({ type }: Register, other: Register): boolean {
  if (other.isVirtual || isCondition(other)) return false;
  return type === S1 ? bankOf(other) === 'sgpr' && other.bits <= 64 : type === S16 && other.bits === 32;
}

function isCondition(register: Register): boolean {
  return !register.isVirtual && register.file === 'scc';
}

function isVector(register: Register): boolean {
  const bank = bankOf(register);
  return (bank === 'vgpr' || bank === 'agpr') && register.bits > 1;
}

function isScalar(register: Register): boolean {
  return bankOf(register) === 'sgpr' && register.bits > 1 && !isCondition(register);
}

export function sequenceFault({ opcode, operands }: Instruction): Fault {
  if (opcode === 'INSERT_SUBREG') {
    const [, , part, index] = operands;
    if (part.kind !== 'register' || index.kind !== 'subRegisterIndex') return undefined;
    const bits = part.subRegister?.bits ?? part.register.bits;
    return bits > index.index.bits && `${part.register} has ${bits} bits, which do not fit in ${index.index.name}`;
  }
  if (opcode !== 'REG_SEQUENCE') return undefined;
  const arePairs =
    operands.length % 2 === 1 &&
    operands.every(({ kind }, index) => kind === (index > 0 && index % 2 === 0 ? 'subRegisterIndex' : 'register'));
  if (!arePairs) return 'REG_SEQUENCE takes pairs of a register and its place, such as %1, %subreg.sub0';
  const [result] = operands;
  return (
    result.kind === 'register' &&
    (result.subRegister || !result.register.isVirtual) &&
    'REG_SEQUENCE defines a whole virtual register'
  );
}
