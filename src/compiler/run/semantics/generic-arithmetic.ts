// Generic opcodes that work on each element of a vector by itself.

import type { Instruction } from '../../mir/instruction.ts';
import type { RegisterOperand } from '../../mir/operands.ts';
import type { Register } from '../../mir/registers.ts';
import * as special from '../arithmetic/float-functions.ts';
import * as float from '../arithmetic/floats.ts';
import * as int from '../arithmetic/integers.ts';
import { SIGNED, UNSIGNED } from '../arithmetic/integers.ts';
import type { Operation } from '../arithmetic/integers.ts';
import { joined, known, resized, signExtended, slice, spliced, undefinedBits } from '../bits.ts';
import type { Fusions } from '../fusions.ts';
import { notModelled } from '../stops.ts';
import type { Wave } from '../wave.ts';
import { argumentsOf, conversionInFloatMode, inFloatMode, mapValues, multiplyThenAdd, resultOf } from './meaning.ts';
import type { Meaning, MeaningTable } from './meaning.ts';

/** Gives an operation for each result. `to` is the width of an element of the first. */
type Maker = (to: number, instruction: Instruction, wave: Wave) => Operation | Operation[];

function elementWidth(wave: Wave, operand: RegisterOperand): number {
  return operand.register.type?.element.bits ?? wave.widthOf(operand);
}

/** The operation's width is that of source `leading`. */
export function elementwise(make: Maker, leading = 0): Meaning {
  return (wave, instruction) => {
    const sources = argumentsOf(instruction).filter((operand) => operand.kind === 'register');
    const readers = sources.map((source) => wave.reader(source));
    const widths = sources.map((source) => elementWidth(wave, source));
    const strides = sources.map(({ register }, index) => (register.type?.isVector ? widths[index] : 0));
    const operations = [make(elementWidth(wave, resultOf(instruction)), instruction, wave)].flat();
    operations.forEach((operation, index) => {
      const result = resultOf(instruction, index);
      const [length, width] = [result.register.type?.length ?? 1, elementWidth(wave, result)];
      wave.write(result, (lane) => {
        const values = readers.map((read) => read(lane));
        if (length === 1) return slice(operation(widths[leading], ...values), 0, width);
        const element = (_: unknown, position: number): ReturnType<Operation> => {
          const args = values.map((value, source) => slice(value, position * strides[source], widths[source]));
          return slice(operation(widths[leading], ...args), 0, width);
        };
        return joined(Array.from({ length }, element), width);
      });
    });
  };
}

const same: Operation = (_, value) => value;
/** Undefined bits become all zeros or all ones. */
const frozen =
  (seed: number): Operation =>
  (_, { value, unknown }) => ({ value: seed % 2 ? value | unknown : value, unknown: 0n });
const poison = (): undefined => undefined;

/** Unlike the hardware's, a field that reaches past the top is poison. */
function checkedField(isSigned: boolean): Operation {
  return (width, source, offset, count) =>
    offset.value + count.value > width ? undefinedBits(width) : int.bitField(isSigned)(width, source, offset, count);
}

const INTEGER: Readonly<Record<string, Operation | Operation[]>> = {
  G_ADD: int.add,
  G_SUB: int.subtract,
  G_MUL: int.multiply,
  G_AND: int.and,
  G_OR: int.or,
  G_XOR: int.xor,
  G_SHL: int.shiftLeft,
  G_LSHR: int.shiftRight,
  G_ASHR: int.shiftRightSigned,
  G_FSHL: int.funnelLeft,
  G_FSHR: int.funnelRight,
  G_ROTL: (width, value, amount) => int.funnelLeft(width, value, value, amount),
  G_ROTR: (width, value, amount) => int.funnelRight(width, value, value, amount),
  G_ABS: int.absolute,
  G_CTPOP: int.populationCount,
  G_CTLZ: int.leadingZeros((width) => width),
  G_CTTZ: int.trailingZeros((width) => width),
  G_CTLZ_ZERO_UNDEF: int.leadingZeros(poison),
  G_CTTZ_ZERO_UNDEF: int.trailingZeros(poison),
  G_AMDGPU_FFBH_U32: int.leadingZeros(() => -1),
  G_AMDGPU_FFBL_B32: int.trailingZeros(() => -1),
  G_BITREVERSE: int.reverseBits,
  G_BSWAP: int.reverseBytes,
  G_PTR_ADD: int.add,
  G_PTRMASK: int.and,
  G_FNEG: float.negate,
  G_FABS: float.absolute,

  ...Object.fromEntries(['ZEXT', 'TRUNC', 'INTTOPTR', 'PTRTOINT', 'ASSERT_ALIGN'].map((name) => [`G_${name}`, same])),
  ...signedFamily('S', SIGNED),
  ...signedFamily('U', UNSIGNED),
};

function signedFamily(letter: 'S' | 'U', family: typeof SIGNED): Record<string, Operation | Operation[]> {
  const operations = {
    MIN: float.orderingNans(family.min),
    MAX: float.orderingNans(family.max),
    DIV: family.divide,
    REM: family.remainder,
    DIVREM: [family.divide, family.remainder],
    MULH: family.multiplyHigh,
    MULO: [int.multiply, family.multiplyOverflows],
    ADDSAT: family.addSaturating,
    SUBSAT: family.subtractSaturating,
    ADDO: [int.add, family.addOverflows],
    ADDE: [int.add, family.addOverflows],
    SUBO: [int.subtract, family.subtractOverflows],
    SUBE: [int.subtract, family.subtractOverflows],
    BFX: checkedField(letter === 'S'),
  };
  return Object.fromEntries(Object.entries(operations).map(([name, operation]) => [`G_${letter}${name}`, operation]));
}

const FLOAT: Readonly<Record<string, Operation>> = {
  G_FMA: float.fusedMultiplyAdd,

  G_FCANONICALIZE: float.canonicalize,
  G_FFLOOR: float.floor,
  G_FCEIL: float.ceiling,
  G_INTRINSIC_TRUNC: float.truncate,
  G_INTRINSIC_ROUNDEVEN: float.roundToEven,
  G_FRINT: float.roundToEven,
  G_FNEARBYINT: float.roundToEven,
  G_INTRINSIC_ROUND: special.roundAwayFromZero,
  G_FMINNUM: float.extreme(Math.min, 'open'),
  G_FMAXNUM: float.extreme(Math.max, 'open'),
  G_FMINNUM_IEEE: float.extreme(Math.min, true),
  G_FMAXNUM_IEEE: float.extreme(Math.max, true),
  G_AMDGPU_RCP_IFLAG: float.reciprocal,
  'llvm.amdgcn.rcp': float.reciprocal,
};

/** A 32-bit product and a 64-bit addend, with the carry out. */
export function wideMultiplyAdd(isSigned: boolean): Operation[] {
  const product: Operation = (_, ...factors) =>
    int.multiply(64, ...factors.map((bits) => (isSigned ? signExtended(bits, 32, 64) : bits)));
  const sum: Operation = (_, a, b, c) => int.add(64, product(32, a, b), c);
  const top: Operation = (_, a, b, c) =>
    isSigned
      ? slice(int.add(65, signExtended(product(32, a, b), 64, 65), signExtended(c, 64, 65)), 64, 1)
      : UNSIGNED.addOverflows(64, product(32, a, b), c);
  return [sum, top];
}

/** A value that breaks its assertion is poison. */
function asserting(extend: (bits: ReturnType<Operation>, from: number, to: number) => ReturnType<Operation>): Maker {
  return (to, instruction) => (_, value) => {
    const from = Number(instruction.immediate(2));
    return extend(slice(value, 0, from), from, to).value === value.value ? value : undefinedBits(to);
  };
}

/** Fast-math flags allow any nearby result, so there is no one result to compare. */
function unlessApproximate(operation: Operation): Maker {
  return (_, instruction, wave) =>
    instruction.has('afn') || instruction.has('arcp')
      ? notModelled(`an approximate ${instruction.opcode}`)
      : inFloatMode(operation, wave);
}

/** Under `reassoc`, a sum of a sum may be taken in any order, and each order rounds in its own way. */
function mayBeRegrouped(instruction: Instruction): boolean {
  return instruction.has('reassoc') && instruction.opcode !== 'G_FMUL' && instruction.sources.some(isSum);
}

function isSum({ definition }: Register): boolean {
  if (definition?.opcode === 'G_FPEXT') return isSum(definition.register(1));
  return ['G_FADD', 'G_FSUB', 'G_FMA', 'G_FMAD'].includes(definition?.opcode ?? '');
}

function contractible(plain: Operation, following: (fusions: Fusions) => Operation): Maker {
  return (_, instruction, wave) => {
    if (wave.choices.leavesChoicesOpen && mayBeRegrouped(instruction)) return (width) => undefinedBits(width);
    const fusions = instruction.has('contract') ? wave.choices.fusionsFollowed : undefined;
    return inFloatMode(fusions ? following(fusions) : plain, wave);
  };
}

const MADE: Readonly<Record<string, Maker>> = {
  G_FADD: contractible(float.add, (fusions) => (width, a, b) => fusions.add(width, a, b)),
  G_FSUB: contractible(float.subtract, (fusions) => (width, a, b) => fusions.add(width, a, float.negate(width, b))),
  G_FMUL: contractible(float.multiply, (fusions) => (width, a, b) => fusions.multiply(width, a, b)),
  G_FDIV: unlessApproximate(float.divide),
  G_FSQRT: unlessApproximate(float.squareRoot),
  G_FCOPYSIGN: (_, instruction) => (width, value, sign) =>
    spliced(value, width - 1, 1, slice(sign, instruction.type(2).element.bits - 1, 1)),
  G_FMAD: (_, __, wave) => multiplyThenAdd(wave),
  G_FLDEXP: (_, instruction, wave) => inFloatMode(special.scale(instruction.type(2).element.bits), wave, 1),
  G_FFREXP: (_, instruction) => [special.mantissa, special.exponent(instruction.type(1).element.bits)],
  G_IS_FPCLASS: (_, instruction) => (width, value) =>
    special.isInClasses(width, value, known(instruction.immediate(2), 32)),
  G_FREEZE: (_, __, wave) => (wave.choices.leavesChoicesOpen ? same : frozen(wave.inputs.choice.seed)),
  G_SEXT: (to) => (from, value) => signExtended(value, from, to),
  G_ANYEXT: (to) => (from, value) => resized(value, from, to),
  G_SEXT_INREG: (to, instruction) => (_, value) => signExtended(value, Number(instruction.immediate(2)), to),
  G_ASSERT_ZEXT: asserting((bits) => bits),
  G_ASSERT_SEXT: asserting(signExtended),
  G_ICMP: (_, instruction) => float.orderingNans(int.compareIntegers(instruction.operand(1, 'predicate').name)),
  G_FCMP: (_, instruction) => float.compareFloats(instruction.operand(1, 'predicate').name),
  G_FPEXT: (to, _, wave) => conversionInFloatMode(to, wave),
  G_FPTRUNC: (to, _, wave) => conversionInFloatMode(to, wave),
  G_SITOFP: (to) => float.fromInteger(to, true),
  G_UITOFP: (to) => float.fromInteger(to, false),
  G_FPTOSI: (to) => float.toInteger(to, true, false),
  G_FPTOUI: (to) => float.toInteger(to, false, false),
  G_AMDGPU_MAD_U64_U32: () => wideMultiplyAdd(false),
  G_AMDGPU_MAD_I64_I32: () => wideMultiplyAdd(true),
  G_AMDGPU_COPY_VCC_SCC: () => (_, value) => int.and(1, value, known(1, 1)),
};

export const GENERIC_ARITHMETIC: MeaningTable = {
  ...mapValues(INTEGER, (operation) => elementwise(() => operation)),
  ...mapValues(FLOAT, (operation) => elementwise((_, __, wave) => inFloatMode(operation, wave))),
  ...mapValues(MADE, (make) => elementwise(make)),
  G_SELECT: elementwise(() => int.select, 1),
};
