// VALU instructions: a result for each active lane, after the source modifiers.
import type { Instruction } from '../../mir/instruction.ts';
import { def, use } from '../../mir/operands.ts';
import type { Operand, RegisterOperand } from '../../mir/operands.ts';
import { scaleForDivision } from '../arithmetic/float-functions.ts';
import * as float from '../arithmetic/floats.ts';
import * as int from '../arithmetic/integers.ts';
import { SIGNED, UNSIGNED } from '../arithmetic/integers.ts';
import type { Operation } from '../arithmetic/integers.ts';
import { joined, resized, slice, ZERO } from '../bits.ts';
import type { Bits } from '../bits.ts';
import { notModelled } from '../stops.ts';
import type { Reader, Wave } from '../wave.ts';
import { wideMultiplyAdd } from './generic-arithmetic.ts';
import { machineOperation } from './machine-operations.ts';
import type { MachineOperation } from './machine-operations.ts';
import { argumentsOf, named, namedNumber, resultOf } from './meaning.ts';
import type { Meaning } from './meaning.ts';

/** The bits of a modifiers operand. A packed instruction reads `abs` as "negate the high half". */
const Modifier = { negate: 1, abs: 2, highHalf: 4, highHalfForHigh: 8 } as const;

interface Source {
  readonly operand: Operand;
  readonly modifiers: number;
}

function sourcesOf(instruction: Instruction): Source[] {
  const sources = (['src0', 'src1', 'src2'] as const).flatMap((name) => {
    const operand = named(instruction, name);
    return operand ? [{ operand, modifiers: namedNumber(instruction, `${name}_modifiers`) }] : [];
  });
  return sources.length > 0 ? sources : argumentsOf(instruction).map((operand) => ({ operand, modifiers: 0 }));
}

function halfReader(wave: Wave, operand: Operand, width: number, isHigh: boolean): Reader {
  if (!isHigh || (operand.kind === 'register' && wave.widthOf(operand) === width)) return wave.reader(operand, width);
  const read = wave.reader(operand, 2 * width);
  return (lane) => slice(read(lane), width, width);
}

function modifiedReader(wave: Wave, { operand, modifiers }: Source, width: number): Reader {
  const read = halfReader(wave, operand, width, width === 16 && (modifiers & Modifier.highHalf) !== 0);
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
  return writesVcc ? def(wave.target.vcc) : undefined;
}

function maskSourceOf(wave: Wave, sources: readonly Source[]): Reader {
  return wave.maskReader(sources[2]?.operand ?? use(wave.target.vcc));
}

/** The operation with the instruction's clamp applied. */
function finished(operation: MachineOperation, wave: Wave, instruction: Instruction): Operation {
  const { stem, resultWidth, isSigned } = operation;
  const compute = operation.compute(wave);
  if (namedNumber(instruction, 'omod')) notModelled('an output modifier');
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
  if (maskResult && mask) wave.writeScalar(maskResult, mask);
}

function arithmetic(operation: MachineOperation): Meaning {
  const { width, resultWidth, stem } = operation;
  const readsCarry = /^(ADDC|SUBB|SUBBREV)$/.test(stem);
  return (wave, instruction) => {
    const sources = sourcesOf(instruction);
    if (sources[0].modifiers & Modifier.highHalfForHigh) notModelled('a result in the high half of a register');
    const readers = sources.map((source) => modifiedReader(wave, source, width));
    if (readsCarry) readers[2] = maskSourceOf(wave, sources);
    const compute = finished(operation, wave, instruction);
    const valueOf: Reader = (lane) => slice(compute(width, ...at(readers, lane)), 0, resultWidth);
    if (resultWidth === 1) return writeResults(wave, instruction, valueOf, valueOf);
    // Until gfx10, a 16-bit result clears the other half of its register.
    const registerWidth = wave.target.generation < 10 ? resultWidth : wave.widthOf(resultOf(instruction));
    const carry = carryOf(stem);
    writeResults(
      wave,
      instruction,
      (lane) => resized(valueOf(lane), resultWidth, registerWidth),
      (lane) => carry(width, ...at(readers, lane)),
    );
  };
}

function packedArithmetic(operation: MachineOperation): Meaning {
  const { width, stem } = operation;
  return (wave, instruction) => {
    const compute = finished(operation, wave, instruction);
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
    const sources = sourcesOf(instruction);
    const [ifFalse, ifTrue] = sources.slice(0, 2).map((source) => modifiedReader(wave, source, width));
    const condition = maskSourceOf(wave, sources);
    wave.write(resultOf(instruction), (lane) => int.select(width, condition(lane), ifTrue(lane), ifFalse(lane)));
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

export function vectorMeaning(opcode: string): Meaning | undefined {
  const name = /^V_(.+?)(_(fake16|t16|opsel|pseudo|gfx9|gfx11|PSEUDO))?(_e32|_e64)?$/.exec(opcode)?.[1];
  if (!name) return undefined;
  if (/^CNDMASK_B\d+$/.test(name)) return conditionalMove(Number(name.slice(-2)));
  if (/^BITOP3_B\d+$/.test(name)) return truthTable(Number(name.slice(-2)));
  if (name === 'MAD_U64_U32' || name === 'MAD_I64_I32') return wideMultiply(name === 'MAD_I64_I32');
  const operation = machineOperation(name.replace(/^(PK|S)_/, '').replace(/_(NUM|NC)_/, '_'));
  return operation && (name.startsWith('PK_') ? packedArithmetic(operation) : arithmetic(operation));
}
