// Loads, stores and atomics, and their generic opcodes.
import { loadedRanges } from '../../analysis/leaf-bits.ts';
import type { Instruction } from '../../mir/instruction.ts';
import { use } from '../../mir/operands.ts';
import type { Operand } from '../../mir/operands.ts';
import { AddressSpace } from '../../mir/types.ts';
import * as float from '../arithmetic/floats.ts';
import * as int from '../arithmetic/integers.ts';
import { SIGNED, UNSIGNED } from '../arithmetic/integers.ts';
import type { Operation } from '../arithmetic/integers.ts';
import { joined, known, resized, signExtended, slice, undefinedBits } from '../bits.ts';
import type { Bits } from '../bits.ts';
import type { Reach } from '../memory.ts';
import { notModelled } from '../stops.ts';
import type { Reader, Wave } from '../wave.ts';
import { resultOf } from './meaning.ts';
import type { Meaning, MeaningTable } from './meaning.ts';

export interface Access {
  readonly space: Reach;
  readonly address: Reader;
  readonly bytes: number;
}

export type Extension = 'zero' | 'sign' | 'any';

/** LLVM takes a selected access without a memory operand for an atomic one, so it is not held against a version. */
function noteOrdering(wave: Wave, { memory }: Instruction, { space, address }: Access): void {
  if (memory.length > 0 && !memory[0].ordering) return;
  const access = { atomicity: 1, isCertain: memory.length > 0 };
  for (const lane of wave.activeLanes) wave.memory.noteAtomic(space, address(lane), { ...access, lane });
}

/** A value outside a load's `!range` is poison. A range may wrap around. */
function rangeTestOf(instruction: Instruction, bits: number): ((data: Bits) => boolean) | undefined {
  const ranges = loadedRanges(instruction);
  if (ranges.length === 0) return undefined;
  const width = instruction.memory[0].type?.element.bits ?? bits;
  const isInRange = ({ value }: Bits): boolean =>
    ranges.some(([low, high]) => BigInt.asUintN(width, value - low) <= BigInt.asUintN(width, high - low));
  return (data) =>
    Array.from({ length: bits / width }, (_, index) => slice(data, index * width, width)).every(isInRange);
}

export function load(wave: Wave, instruction: Instruction, accesses: readonly Access[], extension: Extension): void {
  const result = resultOf(instruction);
  const [from, to] = [8 * accesses[0].bytes * accesses.length, wave.widthOf(result)];
  noteOrdering(wave, instruction, accesses[0]);
  const isAllowed = wave.choices.leavesChoicesOpen ? rangeTestOf(instruction, from) : undefined;
  wave.write(result, (lane) => {
    const parts = accesses.map(({ space, address, bytes }) => wave.memory.load(space, address(lane), bytes, lane));
    const data = joined(parts, from / accesses.length);
    if (isAllowed && !isAllowed(data)) return undefinedBits(to);
    return extension === 'sign'
      ? signExtended(data, from, to)
      : extension === 'zero'
        ? slice(data, 0, to)
        : resized(data, from, to);
  });
}

export function store(wave: Wave, instruction: Instruction, access: Access, source: Operand | Reader): void {
  const { space, address, bytes } = access;
  noteOrdering(wave, instruction, access);
  const data = typeof source === 'function' ? source : wave.reader(source);
  const stores = wave.activeLanes.map((lane) => ({ lane, address: address(lane), data: data(lane) }));
  wave.memory.store(space, stores, bytes, instruction);
}

/** Lanes take their turns in order. */
export function atomic(
  wave: Wave,
  instruction: Instruction,
  { space, address, bytes }: Access,
  combine: Operation,
  data: Reader,
): void {
  const previous: Bits[] = [];
  for (const lane of wave.activeLanes) {
    wave.memory.noteAtomic(space, address(lane), { lane, atomicity: 2, isCertain: true });
    previous[lane] = wave.memory.load(space, address(lane), bytes, lane);
    wave.memory.store(
      space,
      [{ lane, address: address(lane), data: combine(8 * bytes, previous[lane], data(lane)) }],
      bytes,
      instruction,
    );
  }
  if (instruction.defCount > 0) wave.write(resultOf(instruction), (lane) => previous[lane], wave.activeLanes);
}

const REACHES: Readonly<Record<number, Reach | undefined>> = {
  [AddressSpace.flat]: 'flat',
  [AddressSpace.global]: 'global',
  [AddressSpace.constant]: 'global',
  [AddressSpace.constant32Bit]: 'global',
  [AddressSpace.local]: 'lds',
  [AddressSpace.private]: 'scratch',
};

/** Where a generic instruction's operand points. */
export function pointerAt(wave: Wave, instruction: Instruction, index: number): Omit<Access, 'bytes'> {
  const { addressSpace = -1 } = instruction.type(index);
  const space = REACHES[addressSpace] ?? notModelled(`memory in address space ${addressSpace}`);
  const read = wave.reader(instruction.operands[index]);
  if (addressSpace !== AddressSpace.constant32Bit) return { space, address: read };
  return { space, address: (lane) => joined([read(lane), known(wave.fn.info.highBitsOf32BitAddress, 32)], 32) };
}

function genericAccess(wave: Wave, instruction: Instruction): Access {
  const bits = instruction.memory[0]?.type?.bits ?? 0;
  if (bits === 0 || bits % 8 !== 0) notModelled('an access that is not of whole bytes');
  const { type } = instruction.register(0);
  if (type?.isVector && type.bits !== bits) notModelled('an extending or truncating access to a vector');
  return { ...pointerAt(wave, instruction, 1), bytes: bits / 8 };
}

const swap: Operation = (_, __, data) => data;

/** `pair` has the new value below the one that is expected. */
export const compareAndSwap: Operation = (width, old, pair) =>
  int.select(width, int.compareIntegers('eq')(width, old, slice(pair, width, width)), slice(pair, 0, width), old);

const increment = int.strict((_, old, limit) => (old >= limit ? 0n : old + 1n));
const decrement = int.strict((_, old, limit) => (old === 0n || old > limit ? limit : old - 1n));

/** By the generic, the FLAT and the DS name. */
export const ATOMICS: readonly (readonly [Operation, string, string, RegExp])[] = [
  [int.add, 'ADD', 'ADD', /^ADD_U/],
  [int.subtract, 'SUB', 'SUB', /^SUB_U/],
  [int.and, 'AND', 'AND', /^AND_B/],
  [int.or, 'OR', 'OR', /^OR_B/],
  [int.xor, 'XOR', 'XOR', /^XOR_B/],
  [SIGNED.min, 'MIN', 'SMIN', /^MIN_I/],
  [SIGNED.max, 'MAX', 'SMAX', /^MAX_I/],
  [UNSIGNED.min, 'UMIN', 'UMIN', /^MIN_U/],
  [UNSIGNED.max, 'UMAX', 'UMAX', /^MAX_U/],
  [float.add, 'FADD', 'ADD_F32', /^ADD_F/],
  [increment, 'UINC_WRAP', 'INC', /^INC_U/],
  [decrement, 'UDEC_WRAP', 'DEC', /^DEC_U/],
  [swap, 'XCHG', 'SWAP', /^WRXCHG_B/],
];

function genericAtomic(combine: Operation): Meaning {
  return (wave, instruction) => {
    if (instruction.type(0).isVector) notModelled('an atomic update of a vector');
    atomic(wave, instruction, genericAccess(wave, instruction), combine, wave.reader(instruction.operands[2]));
  };
}

const genericExchange: Meaning = (wave, instruction) => {
  const { defCount, operands } = instruction;
  const width = instruction.type(0).bits;
  const [expected, replacement] = [1, 2].map((index) => wave.reader(operands[defCount + index]));
  const access = { ...pointerAt(wave, instruction, defCount), bytes: width / 8 };
  atomic(wave, instruction, access, compareAndSwap, (lane) => joined([replacement(lane), expected(lane)], width));
  const old = wave.reader(use(instruction.register(0)));
  if (defCount > 1)
    wave.write(resultOf(instruction, 1), (lane) => int.compareIntegers('eq')(width, old(lane), expected(lane)));
};

const genericLoad =
  (extension: Extension): Meaning =>
  (wave, instruction) =>
    load(wave, instruction, [genericAccess(wave, instruction)], extension);

export const GENERIC_ACCESSES: MeaningTable = {
  G_LOAD: genericLoad('any'),
  G_ZEXTLOAD: genericLoad('zero'),
  G_SEXTLOAD: genericLoad('sign'),
  G_STORE: (wave, instruction) => store(wave, instruction, genericAccess(wave, instruction), instruction.operands[0]),
  G_AMDGPU_ATOMIC_CMPXCHG: (wave, instruction) =>
    atomic(wave, instruction, genericAccess(wave, instruction), compareAndSwap, wave.reader(instruction.operands[2])),
  G_ATOMIC_CMPXCHG: genericExchange,
  G_ATOMIC_CMPXCHG_WITH_SUCCESS: genericExchange,
  ...Object.fromEntries(ATOMICS.map(([combine, name]) => [`G_ATOMICRMW_${name}`, genericAtomic(combine)])),
};
