// What the scalar and vector units compute, by the name that their opcodes share: ADD_F32 for S_ADD_F32 and V_ADD_F32_e64.
import * as special from '../arithmetic/float-functions.ts';
import * as float from '../arithmetic/floats.ts';
import * as int from '../arithmetic/integers.ts';
import { SIGNED, UNSIGNED } from '../arithmetic/integers.ts';
import type { Operation } from '../arithmetic/integers.ts';
import { joined, known, signExtended, slice } from '../bits.ts';
import type { Wave } from '../wave.ts';
import { conversionInFloatMode, inFloatMode, multiplyThenAdd } from './meaning.ts';

export interface MachineOperation {
  /** Of the sources. */
  readonly width: number;
  readonly resultWidth: number;
  readonly hasFloatResult: boolean;
  readonly isSigned: boolean;
  /** The name without its types: `ADD`, `CMP_LT`. */
  readonly stem: string;
  compute(wave: Wave): Operation;
}

const shiftLeft = int.wrapping(int.shiftLeft);
const shiftRight = int.wrapping(int.shiftRight);
const shiftRightSigned = int.wrapping(int.shiftRightSigned);

const reversed =
  (operation: Operation): Operation =>
  (width, a, b, ...rest) =>
    operation(width, b, a, ...rest);
const inverted =
  (operation: Operation): Operation =>
  (width, ...args) =>
    int.not(width, operation(width, ...args));
const withSecondInverted =
  (operation: Operation): Operation =>
  (width, a, b) =>
    operation(width, a, int.not(width, b));
/** `second(first(a, b), c)` */
const chained =
  (first: Operation, second: Operation): Operation =>
  (width, a, b, c) =>
    second(width, first(width, a, b), c);
const packed =
  (low: number, high: number): Operation =>
  (_, a, b) =>
    joined([slice(a, low, 16), slice(b, high, 16)], 16);

const permuteBytes = int.strict((_, high, low, selectors) => {
  const source = (high << 32n) | low;
  const byteFor = (selector: bigint): bigint => {
    if (selector < 8n) return (source >> (8n * selector)) & 0xffn;
    return selector < 12n ? ((source >> (16n * (selector - 7n) - 1n)) & 1n) * 0xffn : selector === 12n ? 0n : 0xffn;
  };
  return [0n, 8n, 16n, 24n].reduce((word, shift) => word | (byteFor((selectors >> shift) & 0xffn) << shift), 0n);
});

const ANY_SIGN: Readonly<Record<string, Operation | undefined>> = {
  MOV: (_, value) => value,
  ADD: int.add,
  ADDC: int.add,
  ADD3: int.add,
  SUB: int.subtract,
  SUBB: int.subtract,
  SUBREV: reversed(int.subtract),
  SUBBREV: reversed(int.subtract),
  MUL: int.multiply,
  MUL_LO: int.multiply,
  MAD: chained(int.multiply, int.add),
  NOT: int.not,
  AND: int.and,
  OR: int.or,
  XOR: int.xor,
  NAND: inverted(int.and),
  NOR: inverted(int.or),
  XNOR: inverted(int.xor),
  ANDN2: withSecondInverted(int.and),
  ORN2: withSecondInverted(int.or),
  OR3: chained(int.or, int.or),
  XOR3: chained(int.xor, int.xor),
  AND_OR: chained(int.and, int.or),
  XAD: chained(int.xor, int.add),
  LSHL: shiftLeft,
  LSHR: shiftRight,
  ASHR: shiftRightSigned,
  LSHLREV: reversed(shiftLeft),
  LSHRREV: reversed(shiftRight),
  ASHRREV: reversed(shiftRightSigned),
  LSHL_ADD: chained(shiftLeft, int.add),
  LSHL_OR: chained(shiftLeft, int.or),
  ADD_LSHL: chained(int.add, shiftLeft),
  ...Object.fromEntries(
    [1n, 2n, 3n, 4n].map((value): [string, Operation] => [
      `LSHL${value}_ADD`,
      (width, a, b) => int.add(width, shiftLeft(width, a, { value, unknown: 0n }), b),
    ]),
  ),
  BFI: (width, mask, a, b) => int.or(width, int.and(width, mask, a), int.and(width, int.not(width, mask), b)),
  BFM: int.strict((width, count, offset) => ((1n << (count % BigInt(width))) - 1n) << (offset % BigInt(width))),
  ALIGNBIT: (width, high, low, amount) => slice(shiftRight(64, joined([low, high], 32), slice(amount, 0, 5)), 0, width),
  PERM: permuteBytes,
  ABS: int.absolute,
  ABSDIFF: (width, a, b) => int.absolute(width, int.subtract(width, a, b)),
  BITSET0: (width, bit, value) => int.and(width, value, int.not(width, shiftLeft(width, known(1, width), bit))),
  BITSET1: (width, bit, value) => int.or(width, value, shiftLeft(width, known(1, width), bit)),
  BREV: int.reverseBits,
  BFREV: int.reverseBits,
  BCNT: (width, value, addend) => int.add(width, int.populationCount(width, value), addend),
  BCNT1: int.populationCount,
  FF1: int.trailingZeros(() => -1),
  FFBL: int.trailingZeros(() => -1),
  PACK_LL: packed(0, 0),
  PACK_LH: packed(0, 16),
  PACK_HL: packed(16, 0),
  PACK_HH: packed(16, 16),
};

function bySign(isSigned: boolean): Readonly<Record<string, Operation | undefined>> {
  const { min, max, median, multiplyHigh } = isSigned ? SIGNED : UNSIGNED;
  const firstOne = int.leadingZeros(() => -1);
  // The signed scan finds the first bit that differs from the sign.
  const firstChange: Operation = (width, value) =>
    firstOne(width, int.xor(width, value, signExtended(slice(value, width - 1, 1), 1, width)));
  return {
    ...ANY_SIGN,
    MIN: min,
    MAX: max,
    MIN3: min,
    MAX3: max,
    MED3: median,
    MINMAX: chained(min, max),
    MAXMIN: chained(max, min),
    MUL_HI: multiplyHigh,
    SAD: (width, a, b, c) => int.add(width, int.subtract(width, max(width, a, b), min(width, a, b)), c),
    // The scalar form has the offset and the count in one operand.
    BFE: (width, value, offset, count) =>
      int.bitField(isSigned)(
        width,
        value,
        slice(offset, 0, Math.log2(width)),
        count ? slice(count, 0, 5) : slice(offset, 16, 7),
      ),
    FFBH: isSigned ? firstChange : firstOne,
    FLBIT: isSigned ? firstChange : firstOne,
  };
}

const INTEGER = { signed: bySign(true), unsigned: bySign(false) };

const isUnordered = float.compareFloats('uno');

function floatOperations(isIeee: boolean): Readonly<Record<string, Operation | undefined>> {
  const [min, max] = [float.extreme(Math.min, isIeee), float.extreme(Math.max, isIeee)];
  return {
    ADD: float.add,
    SUB: float.subtract,
    SUBREV: reversed(float.subtract),
    MUL: float.multiply,
    FMA: float.fusedMultiplyAdd,
    FMAC: float.fusedMultiplyAdd,
    FMAMK: float.fusedMultiplyAdd,
    FMAAK: float.fusedMultiplyAdd,
    MIN_LEGACY: (width, a, b) => int.select(width, float.compareFloats('olt')(width, a, b), a, b),
    MAX_LEGACY: (width, a, b) => int.select(width, float.compareFloats('oge')(width, a, b), a, b),
    MED3: (width, a, b, c) =>
      int.select(
        width,
        int.or(1, isUnordered(width, a, b), isUnordered(width, c, c)),
        chained(min, min)(width, a, b, c),
        max(width, min(width, a, b), min(width, max(width, a, b), c)),
      ),
    MIN: min,
    MAX: max,
    MIN3: chained(min, min),
    MAX3: chained(max, max),
    MINMAX: chained(min, max),
    MAXMIN: chained(max, min),
    FLOOR: float.floor,
    CEIL: float.ceiling,
    TRUNC: float.truncate,
    RNDNE: float.roundToEven,
    RCP: float.reciprocal,
    RCP_IFLAG: float.reciprocal,
    SQRT: float.squareRoot,
    RSQ: special.reciprocalRoot,
    EXP: special.powerOfTwo,
    LOG: special.logarithm,
    SIN: special.sine,
    COS: special.cosine,
    FRACT: special.fraction,
    FREXP_MANT: special.mantissa,
    DIV_SCALE: special.scaleForDivision[0],
    DIV_FMAS: float.fusedMultiplyAdd,
    DIV_FIXUP: special.finishDivision,
  };
}

const FLOAT = { ieee: floatOperations(true), plain: floatOperations(false) };

const FLOAT_PREDICATES: Readonly<Record<string, string | undefined>> = {
  ...{ EQ: 'oeq', LG: 'one', LT: 'olt', LE: 'ole', GT: 'ogt', GE: 'oge', O: 'ord', F: 'false' },
  ...{ NEQ: 'une', NLG: 'ueq', NLT: 'uge', NLE: 'ugt', NGT: 'ule', NGE: 'ult', U: 'uno', TRU: 'true' },
};

interface DataType {
  readonly letter: string;
  readonly width: number;
}

function comparison(relation: string, { letter }: DataType): Operation | undefined {
  if (relation === 'CLASS') return special.isInClasses;
  if (letter === 'F') return FLOAT_PREDICATES[relation] ? float.compareFloats(FLOAT_PREDICATES[relation]) : undefined;
  const order = /^(EQ|NE|L[TE]|G[TE])$/.exec(relation === 'LG' ? 'NE' : relation)?.[0].toLowerCase();
  return order ? int.compareIntegers(`${letter === 'I' ? 's' : 'u'}${order}`) : undefined;
}

const testBit =
  (isSet: boolean): Operation =>
  (width, value, bit) =>
    slice(shiftRight(width, isSet ? value : int.not(width, value), bit), 0, 1);

/** The 24-bit multiplies read only the low bits of their two factors. */
function narrowFactors(operation: Operation, isSigned: boolean): Operation {
  return (width, ...args) =>
    operation(
      width,
      ...args.map((bits, index) => (index > 1 ? bits : isSigned ? signExtended(bits, 24, width) : slice(bits, 0, 24))),
    );
}

function byteConversion(byte: number): MachineOperation {
  const convert: Operation = (_, word) => float.fromInteger(32, false)(8, slice(word, 8 * byte, 8));
  return { ...machineOperation('CVT_F32_U32')!, compute: () => convert };
}

const packSaturated: Operation = (_, ...values) =>
  joined(
    values.map((value) => SIGNED.median(32, value, known(-0x8000, 32), known(0x7fff, 32))),
    16,
  );

/** It flushes denormals where the mode says so. */
const packHalves: Computation =
  (wave) =>
  (_, ...values) =>
    joined(
      values.map((value) => inFloatMode((__, bits) => bits, wave)(16, value)),
      16,
    );

/** What an operation computes, which may depend on the function's float mode. */
type Computation = MachineOperation['compute'];

const fixed = (operation: Operation | undefined): Computation | undefined => operation && (() => operation);

function floatComputation(stem: string, to: DataType, from: DataType): Computation | undefined {
  if (stem === 'CVT' && to.letter === 'F') return (wave) => conversionInFloatMode(to.width, wave);
  if (stem === 'CVT') return fixed(float.toInteger(to.width, to.letter === 'I', true));
  if (stem === 'FREXP_EXP') return fixed(special.exponent(to.width));
  if (to.width !== from.width) return undefined;
  if (stem === 'LDEXP') return (wave) => inFloatMode(special.scale(Math.min(from.width, 32)), wave, 1);
  if (/^(MAD|MAC|MADMK|MADAK)$/.test(stem)) return multiplyThenAdd;
  const tableFor = ({ fn, target }: Wave): typeof FLOAT.ieee =>
    fn.info.mode.ieee && target.generation < 12 ? FLOAT.ieee : FLOAT.plain;
  return FLOAT.ieee[stem] && ((wave) => inFloatMode(tableFor(wave)[stem]!, wave));
}

/** `name` has no unit prefix and no encoding suffix. */
export function machineOperation(name: string): MachineOperation | undefined {
  const byte = /^CVT_F32_UBYTE(\d)$/.exec(name)?.[1];
  if (byte) return byteConversion(Number(byte));
  if (name === 'CVT_PK_I16_I32')
    return { ...machineOperation('MIN_I32')!, stem: 'CVT_PK', compute: () => packSaturated };
  if (name === 'PACK_B32_F16')
    return { ...machineOperation('ADD_F16')!, resultWidth: 32, stem: 'PACK', compute: packHalves };
  const [, stem, ...typeNames] = /^(.+?)_([BIUF]\d+)(?:_([BIUF]\d+))?$/.exec(name.replace('_CO_', '_')) ?? [];
  if (!stem) return undefined;
  const [to, from = to] = typeNames.filter(Boolean).map((type) => ({ letter: type[0], width: Number(type.slice(1)) }));
  const isSigned = from.letter === 'I';
  const described = (
    compute: Computation | undefined,
    width = from.width,
    resultWidth = to.width,
  ): MachineOperation | undefined =>
    compute && { width, resultWidth, hasFloatResult: to.letter === 'F' && resultWidth > 1, isSigned, stem, compute };

  if (stem.startsWith('BITCMP')) return described(fixed(testBit(stem === 'BITCMP1')), from.width, 1);
  if (stem.startsWith('CMP_')) return described(fixed(comparison(stem.slice('CMP_'.length), from)), from.width, 1);
  if (from.letter === 'F') return described(floatComputation(stem, to, from));
  if (stem === 'CVT') return to.letter === 'F' ? described(fixed(float.fromInteger(to.width, isSigned))) : undefined;
  if (stem === 'SEXT') return described(fixed((width, value) => signExtended(value, width, to.width)));
  const operation = (isSigned ? INTEGER.signed : INTEGER.unsigned)[stem];
  if (from.width === 24) return described(fixed(operation && narrowFactors(operation, isSigned)), 32, 32);
  if (stem.startsWith('PACK_')) return described(fixed(operation), 32);
  return from.width === to.width || /^(BCNT1|FF1|FLBIT)$/.test(stem) ? described(fixed(operation)) : undefined;
}
