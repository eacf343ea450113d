// What LLVM works out on the spot when a new instruction reads only G_CONSTANTs and G_FCONSTANTs.
import { decodeFloat, encodeFloat, floatFormatOf, isGpuFloatFormat } from '../mir/floats.ts';
import { directConstantOf, producer, producerThroughCopies } from '../mir/look.ts';
import type { Operand } from '../mir/operands.ts';
import { isRegisterOperand } from '../mir/operands.ts';
import type { Register } from '../mir/registers.ts';
import type { LowLevelType } from '../mir/types.ts';
import { NotModelled } from './failures.ts';

/** One value for each element of the result, or a floating-point constant. */
export type Folded = bigint[] | Operand;

/** Both values are unsigned; `signed` reinterprets one. */
type IntegerFold = (a: bigint, b: bigint, signed: (value: bigint) => bigint, bits: bigint) => bigint | undefined;

const INTEGER_FOLDS: Record<string, IntegerFold> = {
  G_ADD: (a, b) => a + b,
  G_SUB: (a, b) => a - b,
  G_MUL: (a, b) => a * b,
  G_AND: (a, b) => a & b,
  G_OR: (a, b) => a | b,
  G_XOR: (a, b) => a ^ b,
  G_PTR_ADD: (a, b, signed) => a + signed(b),
  G_SHL: (a, b, _signed, bits) => (b < bits ? a << b : 0n),
  G_LSHR: (a, b, _signed, bits) => (b < bits ? a >> b : 0n),
  G_ASHR: (a, b, signed, bits) => signed(a) >> (b < bits ? b : bits),
  G_UDIV: (a, b) => (b ? a / b : undefined),
  G_UREM: (a, b) => (b ? a % b : undefined),
  G_SDIV: (a, b, signed) => (b ? signed(a) / signed(b) : undefined),
  G_SREM: (a, b, signed) => (b ? signed(a) % signed(b) : undefined),
  G_UMIN: (a, b) => (a < b ? a : b),
  G_UMAX: (a, b) => (a > b ? a : b),
  G_SMIN: (a, b, signed) => (signed(a) < signed(b) ? a : b),
  G_SMAX: (a, b, signed) => (signed(a) > signed(b) ? a : b),
};

const FLOAT_FOLDS: Record<string, (a: number, b: number) => number> = {
  G_FADD: (a, b) => a + b,
  G_FSUB: (a, b) => a - b,
  G_FMUL: (a, b) => a * b,
  G_FDIV: (a, b) => a / b,
  G_FREM: (a, b) => a % b,
  G_FMINNUM: Math.min,
  G_FMAXNUM: Math.max,
  G_FMINIMUM: Math.min,
  G_FMAXIMUM: Math.max,
  G_FCOPYSIGN: (a, b) => (b < 0 || Object.is(b, -0) ? -Math.abs(a) : Math.abs(a)),
};

const ORDERINGS: Record<string, (a: bigint, b: bigint) => boolean> = {
  eq: (a, b) => a === b,
  ne: (a, b) => a !== b,
  lt: (a, b) => a < b,
  le: (a, b) => a <= b,
  gt: (a, b) => a > b,
  ge: (a, b) => a >= b,
};

const FOLDABLE: ReadonlySet<string> = new Set([
  ...Object.keys(INTEGER_FOLDS),
  ...Object.keys(FLOAT_FOLDS),
  'G_ICMP',
  'G_CTLZ',
  'G_CTTZ',
  'G_SITOFP',
  'G_UITOFP',
  'G_SEXT_INREG',
]);

const FIRST_NON_INTEGRAL_SPACE = 7;
const LAST_NON_INTEGRAL_SPACE = 9;

export function fold(opcode: string, type: LowLevelType, operands: readonly Operand[]): Folded | undefined {
  if (!FOLDABLE.has(opcode)) return undefined;
  const registers = operands.filter(isRegisterOperand).map(({ register }) => register);
  if (opcode in INTEGER_FOLDS) {
    const space = type.addressSpace ?? 0;
    if (space >= FIRST_NON_INTEGRAL_SPACE && space <= LAST_NON_INTEGRAL_SPACE) return undefined;
    return byElement(registers, (a, b) => foldIntegers(opcode, a, b));
  }
  if (opcode in FLOAT_FOLDS) return foldFloats(opcode, registers[0], registers[1]);
  const [first, second] = operands;
  if (opcode === 'G_ICMP' && first.kind === 'predicate') {
    return byElement(registers, (a, b) => foldComparison(first.name, a, b, type.isVector));
  }
  if (opcode === 'G_CTLZ' || opcode === 'G_CTTZ') return byElement(registers, (source) => countZeros(opcode, source));
  if (opcode === 'G_SITOFP' || opcode === 'G_UITOFP') return foldConversion(opcode, registers[0], type);
  if (opcode !== 'G_SEXT_INREG' || second.kind !== 'immediate') return undefined;
  const value = directConstantOf(registers[0]);
  return value === undefined ? undefined : [BigInt.asIntN(Number(second.value), value)];
}

function byElement(
  sources: Register[],
  foldOne: (...elements: Register[]) => bigint | undefined,
): bigint[] | undefined {
  if (!sources.some(({ type }) => type?.isVector)) {
    const value = foldOne(...sources);
    return value === undefined ? undefined : [value];
  }
  const columns = sources.map((source) =>
    source.type?.isVector ? producerThroughCopies(source, 'G_BUILD_VECTOR')?.sources : [source],
  );
  if (!columns.every((column) => column !== undefined)) return undefined;
  const values = columns[0].map((_, index) => foldOne(...columns.map((column) => column[index])));
  return values.every((value) => value !== undefined) ? values : undefined;
}

function bitPatternOf(register: Register): bigint | undefined {
  const value = directConstantOf(register) ?? producer(register, 'G_FCONSTANT')?.operand(1, 'float').pattern;
  return value === undefined ? undefined : BigInt.asUintN(register.bits, value);
}

function foldIntegers(opcode: string, left: Register, right: Register): bigint | undefined {
  const b = bitPatternOf(right);
  const a = b === undefined ? undefined : bitPatternOf(left);
  if (a === undefined || b === undefined) return undefined;
  const signedBits = opcode === 'G_PTR_ADD' ? right.bits : left.bits;
  return INTEGER_FOLDS[opcode](a, b, (value) => BigInt.asIntN(signedBits, value), BigInt(left.bits));
}

/** On unsigned values. Undefined where the result would be poison. */
export function computeIntegers(opcode: string, a: bigint, b: bigint, bits: number): bigint | undefined {
  if (/SH[LR]$/.test(opcode) && b >= bits) return undefined;
  const result = INTEGER_FOLDS[opcode](a, b, (value) => BigInt.asIntN(bits, value), BigInt(bits));
  return result === undefined ? result : BigInt.asUintN(bits, result);
}

export function compareIntegers(predicate: string, a: bigint, b: bigint, bits: number): boolean {
  const read = predicate.startsWith('u') ? BigInt.asUintN : BigInt.asIntN;
  return ORDERINGS[predicate.slice(-2)](read(bits, a), read(bits, b));
}

function foldComparison(predicate: string, left: Register, right: Register, isMask: boolean): bigint | undefined {
  const [a, b] = [directConstantOf(left), directConstantOf(right)];
  if (a === undefined || b === undefined) return undefined;
  if (!compareIntegers(predicate, a, b, left.bits)) return 0n;
  return isMask ? -1n : 1n;
}

function countZeros(opcode: string, source: Register): bigint | undefined {
  const value = directConstantOf(source);
  if (value === undefined) return undefined;
  if (value === 0n) return BigInt(source.bits);
  const digits = BigInt.asUintN(source.bits, value).toString(2);
  return BigInt(opcode === 'G_CTLZ' ? source.bits - digits.length : digits.length - 1 - digits.lastIndexOf('1'));
}

function foldFloats(opcode: string, left: Register, right: Register): Operand | undefined {
  const [a, b] = [left, right].map((source) => producer(source, 'G_FCONSTANT')?.operand(1, 'float'));
  if (!a || !b) return undefined;
  if (isGpuFloatFormat(a.format) && isGpuFloatFormat(b.format)) {
    const [x, y] = [decodeFloat(a.format, a.pattern), decodeFloat(b.format, b.pattern)];
    const value = FLOAT_FOLDS[opcode](x, y);
    if (![x, y].some(Number.isNaN)) return { kind: 'float', format: a.format, pattern: encodeFloat(a.format, value) };
  }
  throw new NotModelled(`${opcode} of constants that are NaNs or wider than a double`);
}

function foldConversion(opcode: string, source: Register, type: LowLevelType): Operand | undefined {
  const signed = directConstantOf(source);
  if (signed === undefined) return undefined;
  const format = floatFormatOf(type.bits);
  if (!format) throw new NotModelled(`${opcode} of a constant to ${type}`);
  const value = opcode === 'G_UITOFP' ? BigInt.asUintN(source.bits, signed) : signed;
  // Folding the dropped bits into one sticky bit keeps a narrow format from being rounded twice.
  const excess = BigInt(format === 'double' ? 0 : Math.max(0, value.toString(2).length - 50));
  const kept = value % (1n << excess) === 0n ? value : ((value >> excess) | 1n) << excess;
  return { kind: 'float', format, pattern: encodeFloat(format, Number(kept)) };
}
