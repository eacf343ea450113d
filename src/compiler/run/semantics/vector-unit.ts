// VALU instructions: a result for each active lane, after the source modifiers.
import { flushesDenormalsOf } from '../../mir/function-info.ts';
import type { Instruction } from '../../mir/instruction.ts';
import { def, use } from '../../mir/operands.ts';
import type { Operand, RegisterOperand } from '../../mir/operands.ts';
import { infoOf } from '../../target/opcodes.ts';
import { scaleForDivision } from '../arithmetic/float-functions.ts';
import * as float from '../arithmetic/floats.ts';
import * as int from '../arithmetic/integers.ts';
import { SIGNED, UNSIGNED } from '../arithmetic/integers.ts';
import type { Operation } from '../arithmetic/integers.ts';
import { joined, known, resized, slice, spliced, ZERO } from '../bits.ts';
import type { Bits } from '../bits.ts';
import { notModelled } from '../stops.ts';
import type { Reader, Wave } from '../wave.ts';
import { wideMultiplyAdd } from './generic-arithmetic.ts';
import { encodingOf } from './lane-encodings.ts';
import type { Encoding } from './lane-encodings.ts';
import { machineOperation } from './machine-operations.ts';
import type { MachineOperation } from './machine-operations.ts';
import {
  argumentsOf,
  conversionInFloatMode,
  inFloatMode,
  multiplyThenAdd,
  named,
  namedNumber,
  resultOf,
} from './meaning.ts';
import type { Meaning } from './meaning.ts';

/** The bits of a modifiers operand. A packed instruction reads `abs` as "negate the high half". */
const Modifier = { negate: 1, abs: 2, highHalf: 4, highHalfForHigh: 8, signExtend: 16 } as const;

interface Source {
  readonly operand: Operand;
  readonly modifiers: number;
  readonly index: number;
  readonly encoding?: Encoding;
}

/** The constant of FMAMK and its kin stands between or after the other sources. */
function sourcesOf(instruction: Instruction, encoding?: Encoding): Source[] {
  const sources = (['src0', 'src1', 'src2'] as const).flatMap((name, index) => {
    const operand = named(instruction, name);
    return operand ? [{ operand, modifiers: namedNumber(instruction, `${name}_modifiers`), index, encoding }] : [];
  });
  if (sources.length > 0 && !named(instruction, 'imm')) return sources;
  return argumentsOf(instruction).map((operand, index) => ({ operand, modifiers: 0, index }));
}

function halfReader(wave: Wave, operand: Operand, width: number, isHigh: boolean): Reader {
  if (!isHigh || (operand.kind === 'register' && wave.widthOf(operand) === width)) return wave.reader(operand, width);
  const read = wave.reader(operand, 2 * width);
  return (lane) => slice(read(lane), width, width);
}

function modifiedReader(wave: Wave, { operand, modifiers, index, encoding }: Source, width: number): Reader {
  const isHigh = width === 16 && (modifiers & Modifier.highHalf) !== 0;
  const plain = halfReader(wave, operand, encoding?.isPartial ? 32 : width, isHigh);
  const moved = encoding?.source(index, plain, (modifiers & Modifier.signExtend) !== 0);
  const read: Reader = moved ? (lane) => slice(moved(lane), 0, width) : plain;
  if (!modifiers) return read;
  return (lane) => {
    const value = modifiers & Modifier.abs ? float.absolute(width, read(lane)) : read(lane);
    return modifiers & Modifier.negate ? float.negate(width, value) : value;
  };
}

const at = (readers: readonly Reader[], lane: number): Bits[] => readers.map((read) => read(lane));

/** The 32-bit encodings read and write VCC where the 64-bit ones name a register. */
function maskResultOf(wave: Wave, instruction: Instruction): RegisterOperand | undefined {
  const explicit = named(instruction, 'sdst');
  if (explicit?.kind === 'register') return explicit;
  const writesVcc = instruction.operands.some(
    (each) => each.kind === 'register' && each.isDef && each.isImplicit && each.register.name.startsWith('$vcc'),
  );
  if (instruction.opcode.startsWith('V_CMPX')) return def(wave.target.exec);
  return writesVcc ? def(wave.target.vcc) : undefined;
}

function maskSourceOf(wave: Wave, sources: readonly Source[]): Reader {
  return wave.maskReader(sources[2]?.operand ?? use(wave.target.vcc));
}

/** By the value of `omod`. */
const OUTPUT_FACTORS = [1, 2, 4, 0.5];

/** LLVM folds a factor only where the hardware obeys it, and where the sign of a zero is of no account. */
function scaled(operation: MachineOperation, wave: Wave, omod: number): Operation {
  const compute = operation.compute(wave);
  if (!omod) return compute;
  const { resultWidth, hasFloatResult } = operation;
  if (!hasFloatResult || wave.fn.info.mode.ieee || !flushesDenormalsOf(wave.fn.info, resultWidth))
    notModelled('an output modifier in this mode');
  const factor = known(float.encode(resultWidth, OUTPUT_FACTORS[omod & 3]), resultWidth);
  return (width, ...args) => inFloatMode(float.multiply, wave)(resultWidth, compute(width, ...args), factor);
}

/** The operation with the instruction's output modifier and clamp applied. */
function finished(operation: MachineOperation, wave: Wave, instruction: Instruction): Operation {
  const { stem, resultWidth, isSigned } = operation;
  const compute = scaled(operation, wave, namedNumber(instruction, 'omod'));
  // Only the lowest bit of the operand reaches the encoding.
  if (!(namedNumber(instruction, 'clamp') & 1)) return compute;
  if (operation.hasFloatResult) return (width, ...args) => float.clamp(resultWidth, compute(width, ...args));
  const family = isSigned ? SIGNED : UNSIGNED;
  return stem === 'ADD'
    ? family.addSaturating
    : stem === 'SUB'
      ? family.subtractSaturating
      : notModelled(`clamp on ${instruction.opcode}`);
}

function carryOf(stem: string): Operation {
  if (stem === 'DIV_SCALE') return scaleForDivision[1];
  const overflows = stem.startsWith('ADD') ? UNSIGNED.addOverflows : UNSIGNED.subtractOverflows;
  return stem.endsWith('REV') ? (width, a, b, ...carry) => overflows(width, b, a, ...carry) : overflows;
}

function writeResults(wave: Wave, instruction: Instruction, valueOf: Reader, bitOf: Reader): void {
  const maskResult = maskResultOf(wave, instruction);
  const mask = maskResult && wave.ballot(bitOf);
  if (instruction.defCount > 0 && resultOf(instruction) !== maskResult) wave.write(resultOf(instruction), valueOf);
  if (!maskResult || !mask) return;
  wave.writeScalar(maskResult, mask);
  if (!instruction.opcode.startsWith('V_CMPX')) return;
  wave.assign(wave.target.exec, mask);
  if (infoOf(instruction).implicitDefs.some(({ file }) => file === 'vcc')) wave.assign(wave.target.vcc, mask);
}

function arithmetic(operation: MachineOperation): Meaning {
  const { width, resultWidth, stem } = operation;
  const readsCarry = /^(ADDC|SUBB|SUBBREV)$/.test(stem);
  return (wave, instruction) => {
    const encoding = encodingOf(wave, instruction);
    const sources = sourcesOf(instruction, encoding);
    if (sources[0].modifiers & Modifier.highHalfForHigh) notModelled('a result in the high half of a register');
    const readers = sources.map((source) => modifiedReader(wave, source, width));
    if (readsCarry) readers[2] = maskSourceOf(wave, sources);
    const compute = finished(operation, wave, instruction);
    const valueOf: Reader = (lane) => slice(compute(width, ...at(readers, lane)), 0, resultWidth);
    if (resultWidth === 1) return writeResults(wave, instruction, valueOf, valueOf);
    // Until gfx10, a 16-bit result clears the other half of its register.
    const registerWidth = wave.target.generation < 10 ? resultWidth : wave.widthOf(resultOf(instruction));
    const carry = carryOf(stem);
    const widened: Reader = (lane) => resized(valueOf(lane), resultWidth, registerWidth);
    writeResults(wave, instruction, encoding?.result(widened) ?? widened, (lane) => carry(width, ...at(readers, lane)));
  };
}

function packedArithmetic(operation: MachineOperation): Meaning {
  const { width, stem } = operation;
  return (wave, instruction) => {
    const compute = finished(operation, wave, instruction);
    if (!named(instruction, 'op_sel_hi')) notModelled(instruction.opcode);
    const sources = sourcesOf(instruction);
    const half = (selector: number, negator: number): Reader[] =>
      sources.map(({ operand, modifiers }) => {
        const read = halfReader(wave, operand, width, (modifiers & selector) !== 0);
        return modifiers & negator ? (lane) => float.negate(width, read(lane)) : read;
      });
    const [low, high] = [half(Modifier.highHalf, Modifier.negate), half(Modifier.highHalfForHigh, Modifier.abs)];
    // The packed move takes its low result from the first source and its high one from the second.
    const picks = stem === 'MOV' ? [[low[0]], [low[1]]] : [low, high];
    wave.write(resultOf(instruction), (lane) =>
      joined(
        picks.map((readers) => compute(width, ...at(readers, lane))),
        width,
      ),
    );
  };
}

function conditionalMove(width: number): Meaning {
  return (wave, instruction) => {
    const encoding = encodingOf(wave, instruction);
    const sources = sourcesOf(instruction, encoding);
    const [ifFalse, ifTrue] = sources.slice(0, 2).map((source) => modifiedReader(wave, source, width));
    const condition = maskSourceOf(wave, sources);
    const chosen: Reader = (lane) => int.select(width, condition(lane), ifTrue(lane), ifFalse(lane));
    wave.write(resultOf(instruction), encoding?.result(chosen) ?? chosen);
  };
}

function wideMultiply(isSigned: boolean): Meaning {
  const [sum, carry] = wideMultiplyAdd(isSigned);
  return (wave, instruction) => {
    if (namedNumber(instruction, 'clamp')) notModelled(`clamp on ${instruction.opcode}`);
    const readers = sourcesOf(instruction).map(({ operand }, index) => wave.reader(operand, index === 2 ? 64 : 32));
    writeResults(
      wave,
      instruction,
      (lane) => sum(32, ...at(readers, lane)),
      (lane) => carry(32, ...at(readers, lane)),
    );
  };
}

/** Any function of three bits, given as its truth table. */
function truthTable(width: number): Meaning {
  return (wave, instruction) => {
    const table = namedNumber(instruction, 'bitop3');
    const readers = sourcesOf(instruction).map((source) => modifiedReader(wave, source, width));
    const term = (args: Bits[], row: number): Bits =>
      args
        .map((bits, index) => (row & (4 >> index) ? bits : int.not(width, bits)))
        .reduce((a, b) => int.and(width, a, b));
    const rows = [0, 1, 2, 3, 4, 5, 6, 7].filter((row) => table & (1 << row));
    wave.write(resultOf(instruction), (lane) =>
      rows.reduce((all, row) => int.or(width, all, term(at(readers, lane), row)), ZERO),
    );
  };
}

/** Each source is a float, or a half that is widened. `half` says where a result that is a half goes. */
function mixedMultiplyAdd(isFused: boolean, half: number | undefined): Meaning {
  return (wave, instruction) => {
    const widen = conversionInFloatMode(32, wave);
    const readers = sourcesOf(instruction).map((source): Reader => {
      const isHalf = (source.modifiers & Modifier.highHalfForHigh) !== 0;
      const read = modifiedReader(wave, source, isHalf ? 16 : 32);
      return isHalf ? (lane) => widen(16, read(lane)) : read;
    });
    const compute = isFused ? inFloatMode(float.fusedMultiplyAdd, wave) : multiplyThenAdd(wave);
    const kept = half === undefined ? undefined : wave.reader(named(instruction, 'vdst_in')!, 32);
    wave.write(resultOf(instruction), (lane) => {
      const sum = compute(32, ...at(readers, lane));
      const result = namedNumber(instruction, 'clamp') ? float.clamp(32, sum) : sum;
      return kept ? spliced(kept(lane), half!, 16, conversionInFloatMode(16, wave)(32, result)) : result;
    });
  };
}

export function vectorMeaning(opcode: string): Meaning | undefined {
  const name =
    /^V_(.+?)(_(fake16|t16|opsel|pseudo|gfx9|gfx11|PSEUDO|DPP_PSEUDO|nosdst))*(_e32|_e64)?(_dpp|_sdwa|_term)?$/.exec(
      opcode,
    )?.[1];
  if (!name || (/^(PK_|BITOP3|MAD_[UI]64|(FMA|MAD)_MIX)/.test(name) && opcode.endsWith('_dpp'))) return undefined;
  const [, mixed, half] = /^(FMA|MAD)_MIX(?:_F32|(LO|HI)_F16)$/.exec(name) ?? [];
  if (mixed) return mixedMultiplyAdd(mixed === 'FMA', half ? 16 * Number(half === 'HI') : undefined);
  if (/^CNDMASK_B\d+$/.test(name)) return conditionalMove(Number(name.slice(-2)));
  if (/^BITOP3_B\d+$/.test(name)) return truthTable(Number(name.slice(-2)));
  if (name === 'MAD_U64_U32' || name === 'MAD_I64_I32') return wideMultiply(name === 'MAD_I64_I32');
  const operation = machineOperation(
    name
      .replace(/^(PK|S)_/, '')
      .replace(/_(NUM|NC)_/, '_')
      .replace('CMPX', 'CMP'),
  );
  return operation && (name.startsWith('PK_') ? packedArithmetic(operation) : arithmetic(operation));
}
