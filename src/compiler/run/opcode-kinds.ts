// What an instruction says about the kinds of its operands.
import type { Instruction } from '../mir/instruction.ts';
import { infoOf } from '../target/opcodes.ts';

/** A `mask` has a bit for each lane. `long` and `double` take two dwords, and so may an `address`. */
export type ValueKind = 'integer' | 'long' | 'half' | 'float' | 'double' | 'mask' | 'address';

/** A kind, and for one of two dwords whether this is the upper. */
export interface Reading {
  readonly kind: ValueKind;
  readonly isHigh: boolean;
}

export function readingOf(kind: ValueKind, dword: number): Reading {
  return { kind, isHigh: dword % 2 === 1 && (kind === 'long' || kind === 'double' || kind === 'address') };
}

export function isFloatKind(kind: ValueKind | undefined): boolean {
  return kind === 'half' || kind === 'float' || kind === 'double';
}

const floatOf = (bits: number): ValueKind => (bits === 16 ? 'half' : bits === 64 ? 'double' : 'float');
const integerOf = (bits: number): ValueKind => (bits === 64 ? 'long' : 'integer');

const FLOAT_SOURCES_ONLY = /^G_(FCMP|FPTO[SU]I|IS_FPCLASS)|\.(class|frexp\.exp)$/;
const FLOAT_RESULT_ONLY = /^G_([SU]ITOFP|AMDGPU_CVT_F32)/;
const FLOAT_OPERATION =
  /^G_(F(?!SH[LR]|REEZE|ENCE|RAME)|INTRINSIC_(TRUNC|ROUND)|AMDGPU_(RCP|CLAMP|FM)|ATOMICRMW_F)|\.(rcp|sqrt|rsq|exp2|log|sin|cos|fract|frexp\.mant|div\.\w+)$/;
const STEERS_LANES = /^SI_(IF|ELSE|LOOP|END_CF)|\.(if\.break|end\.cf|ballot)$/;
const ADDRESS_OPERANDS = /^(addr|vaddr|saddr|sbase)$/;

function genericKind(instruction: Instruction, index: number): ValueKind | undefined {
  const { operation, defCount } = instruction;
  const { type } = instruction.register(index);
  if (!type || /LOAD$|^G_STORE|IMAGE|\.image\./.test(operation)) return undefined;
  const isExponent = (operation === 'G_FLDEXP' && index === 2) || (operation === 'G_FFREXP' && index === 1);
  const isFloat = FLOAT_SOURCES_ONLY.test(operation)
    ? index >= defCount
    : FLOAT_RESULT_ONLY.test(operation)
      ? index < defCount
      : FLOAT_OPERATION.test(operation) && !isExponent;
  return (isFloat && type.element.bits > 1 ? floatOf : integerOf)(type.element.bits);
}

function machineKind(instruction: Instruction, index: number): ValueKind | undefined {
  const { opcode, defCount } = instruction;
  const { operandNames, VALU, SALU, MIMG } = infoOf(instruction);
  const name = operandNames[index] ?? '';
  if (ADDRESS_OPERANDS.test(name) && !MIMG) return 'address';
  if (VALU && (name === 'sdst' || (name === 'src2' && /CNDMASK|ADDC|SUBB/.test(opcode)))) return 'mask';
  const [, to, from = to] = /_([BIUF]\d+)(?:_([BIUF]\d+))?(?:_|$)/.exec(opcode) ?? [];
  if (!to || !(VALU || SALU)) return undefined;
  if (name === 'src1' && /LDEXP|CLASS/.test(opcode)) return 'integer';
  const type = index < defCount ? to : /_UBYTE/.test(opcode) ? 'U32' : from;
  const isShiftAmount = /^[SV]_(LSH[LR]|ASHR)/.test(opcode) && name === (opcode.includes('REV') ? 'src0' : 'src1');
  return (type[0] === 'F' ? floatOf : integerOf)(isShiftAmount ? 32 : Number(type.slice(1)));
}

/** How the instruction makes or reads the register that is its explicit operand `index`. */
export function kindOfOperand(instruction: Instruction, index: number): ValueKind | undefined {
  if (STEERS_LANES.test(instruction.operation)) return 'mask';
  return instruction.isGeneric ? genericKind(instruction, index) : machineKind(instruction, index);
}
