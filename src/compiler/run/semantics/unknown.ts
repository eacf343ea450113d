// An instruction that only computes, but has no meaning here, stands for some function of its inputs.
import type { MachineFunction } from '../../mir/function.ts';
import type { Instruction } from '../../mir/instruction.ts';
import type { Operand } from '../../mir/operands.ts';
import { infoOf, operandClass } from '../../target/opcodes.ts';
import { joined, known, slice, undefinedBits } from '../bits.ts';
import type { Bits } from '../bits.ts';
import { noiseOf } from '../draws.ts';
import { shapeOf } from '../registers.ts';
import { noiseOfText } from '../variables.ts';
import type { Reader, Wave } from '../wave.ts';
import { meaningOf } from './index.ts';
import { resultOf } from './meaning.ts';
import type { Meaning } from './meaning.ts';

/** These change which lanes run, or read state that their operands do not show. */
const NO_FUNCTIONS = /w[wq]m|inactive|\.live|^G_(READ|DYN_|STACK|VA|JUMP|BLOCK|CONSTANT_POOL)|address|MOVREL|SWAP/i;
const MATRIX = /^(?:llvm\.amdgcn\.|V_)((?:mfma|wmma)[._].+?)(?:_(?:mac|vgprcd|twoaddr|threeaddr|w32|w64|e64))*$/i;
/** What a WMMA's source modifiers hold when they change nothing. */
const PLAIN_PACKED = 8n;

export function isUnknownFunction(instruction: Instruction): boolean {
  const info = infoOf(instruction);
  const { operation, operands, defCount, isGeneric } = instruction;
  if (defCount === 0 || instruction.isPhi || meaningOf(operation) || NO_FUNCTIONS.test(operation)) return false;
  if (MATRIX.test(operation)) return true;
  if (info.mayLoad || info.mayStore || info.hasSideEffects || info.isTerminator || info.isCall) return false;
  if (!isGeneric && !info.VALU && !info.SALU) return false;
  const isPlain = (operand: Operand): boolean => {
    if (operand.kind !== 'register') return /^(immediate|integer|float|intrinsic|predicate)$/.test(operand.kind);
    if (!operand.isImplicit || operand.register.isVirtual) return true;
    const { file } = operand.register;
    return operand.isDef ? !/^(exec|vcc|m0|mode)$/.test(file) : !/^(vcc|m0|scc)$/.test(file);
  };
  return operands.every(isPlain) && (isGeneric || operands.length > defCount);
}

interface Form {
  /** Instructions with one key stand for one function. */
  readonly key: string;
  readonly sources: readonly number[];
}

/** A matrix multiply keeps its key when it is selected, unless it has modifiers. */
function formOf(instruction: Instruction): Form {
  const { operands, operation, defCount } = instruction;
  const described = infoOf(instruction).operands;
  const [sources, controls]: [number[], string[]] = [[], []];
  operands.forEach((operand, index) => {
    const { kind, name = index } = (!instruction.isGeneric && described[index]) || {};
    if (index < defCount || (operand.kind === 'register' && operand.isImplicit)) return;
    if (operand.kind === 'register' || kind === 'source') sources.push(index);
    else if (operand.kind === 'predicate') controls.push(operand.name);
    else if (operand.kind === 'float') controls.push(`${name}=${operand.pattern}`);
    else if (
      'value' in operand &&
      operand.value !== (MATRIX.test(operation) && /_modifiers/.test(`${name}`) ? PLAIN_PACKED : 0n)
    )
      controls.push(`${name}=${operand.value}`);
  });
  const matrix = MATRIX.exec(operation)?.[1].replace(/[._]/g, '').toUpperCase();
  return { key: [matrix ?? operation.replace(/_e(32|64)$/, ''), ...controls].join(' '), sources };
}

export function unknownFunctionsIn(fn: MachineFunction): Instruction[] {
  return fn.instructions.filter(isUnknownFunction);
}

/**
 * One whose meaning may explain a difference: it is not in both versions alike, its sources may have changed places,
 * or it is generic, so that a pass may rely on what it gives.
 */
export function doubtfulUnknown(...versions: [MachineFunction, MachineFunction]): Instruction | undefined {
  const lists = versions.map(unknownFunctionsIn);
  const balance = new Map<string, number>();
  lists.forEach((list, side) => {
    for (const { key } of list.map(formOf)) balance.set(key, (balance.get(key) ?? 0) + (side ? -1 : 1));
  });
  return lists.flat().find((each) => {
    if (balance.get(formOf(each).key) !== 0) return true;
    return !MATRIX.test(each.operation) && (each.isGeneric || infoOf(each).isCommutable);
  });
}

function sourceReader(wave: Wave, instruction: Instruction, index: number): Reader {
  const operand = instruction.operands[index];
  if (operand.kind === 'register') return wave.reader(operand);
  const width = operandClass(infoOf(instruction), index, wave.target)?.bits ?? 32;
  if (!MATRIX.test(instruction.operation)) return wave.reader(operand, width);
  // A constant fills every element of a matrix.
  const [, element = '32'] =
    (index === formOf(instruction).sources[2] && /MA_[A-Z]+(64|16)_/.exec(instruction.opcode)) || [];
  const size = /_(B?F16)/.test(instruction.opcode) && index !== formOf(instruction).sources[2] ? 16 : Number(element);
  const filled = joined(new Array<Bits>(width / size).fill(wave.scalar(operand, size)), size);
  return () => filled;
}

/** Undefined if any bit is. */
function digest(values: readonly Bits[]): number | undefined {
  let noise = 0;
  for (const { value, unknown } of values) {
    if (unknown) return undefined;
    noise = noiseOf(noise);
    for (let rest = value; rest; rest >>= 32n) noise = noiseOf(noise, Number(rest & 0xffff_ffffn));
  }
  return noise;
}

/** As a float of any size, such a dword is of modest magnitude, so that it does not drown what is added to it. */
const tamed = (word: number): number => (word & 0x83ff_83ff) | 0x3c00_3c00;

export const unknownFunction: Meaning = (wave, instruction) => {
  const { key, sources } = formOf(instruction);
  const info = infoOf(instruction);
  const readers = sources.map((index) => sourceReader(wave, instruction, index));
  const inLane = (lane: number): Bits[] => readers.map((read) => read(lane));
  const seesAllLanes = info.isConvergent || info.DPP || MATRIX.test(instruction.operation);
  const shared = seesAllLanes ? digest([known(wave.exec, 64), ...wave.activeLanes.flatMap(inLane)]) : undefined;
  const [name, { seed }] = [noiseOfText(key), wave.inputs.choice];
  const resultFor =
    (index: number, width: number): Reader =>
    (lane) => {
      const noise = seesAllLanes ? shared : digest(inLane(lane));
      if (noise === undefined) return undefinedBits(width);
      const place = MATRIX.test(instruction.operation) || (seesAllLanes && !info.isGeneric) ? lane : 0;
      const words = Array.from({ length: Math.ceil(width / 32) }, (_, dword) =>
        noiseOf(name, noise, index, dword, place),
      );
      return slice(
        joined(
          words.map((word) => known(seed % 2 ? word : tamed(word), 32)),
          32,
        ),
        0,
        width,
      );
    };
  // Every result is worked out before any is written.
  const writes = Array.from({ length: instruction.defCount }, (_, index) => {
    const result = resultOf(instruction, index);
    if (info.VALU && info.operandNames[index] === 'sdst' && shapeOf(result.register) !== 'lanes') {
      const mask = wave.ballot(resultFor(index, 1));
      return () => wave.writeScalar(result, mask);
    }
    const read = resultFor(index, wave.widthOf(result));
    const values = new Map(wave.lanesFor(result).map((lane) => [lane, read(lane)]));
    return () => wave.write(result, (lane) => values.get(lane)!);
  });
  if (info.implicitDefs.some(({ file }) => file === 'scc')) wave.scc = resultFor(-1, 1)(wave.firstLane);
  for (const write of writes) write();
};
