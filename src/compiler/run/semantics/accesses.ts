// Loads, stores and atomics, generic and selected.
import type { Instruction } from '../../mir/instruction.ts';
import type { OperandName } from '../../mir/names.ts';
import type { Operand } from '../../mir/operands.ts';
import { AddressSpace } from '../../mir/types.ts';
import * as float from '../arithmetic/floats.ts';
import * as int from '../arithmetic/integers.ts';
import { SIGNED, UNSIGNED } from '../arithmetic/integers.ts';
import type { Operation } from '../arithmetic/integers.ts';
import { joined, known, resized, signExtended, slice } from '../bits.ts';
import type { Bits } from '../bits.ts';
import type { Space } from '../inputs.ts';
import { notModelled } from '../stops.ts';
import type { Reader, Wave } from '../wave.ts';
import { named, namedNumber, resultOf } from './meaning.ts';
import type { Meaning, MeaningTable } from './meaning.ts';

interface Access {
  readonly space: Space;
  readonly address: Reader;
  readonly bytes: number;
}

type Extension = 'zero' | 'sign' | 'any';

/** LLVM takes a selected access without a memory operand for an atomic one, so it is not held against a version. */
function noteOrdering(wave: Wave, { memory }: Instruction, { space, address }: Access): void {
  if (memory.length > 0 && !memory[0].ordering) return;
  const access = { atomicity: 1, isCertain: memory.length > 0 };
  for (const lane of wave.activeLanes) wave.memory.noteAtomic(space, address(lane), { ...access, lane });
}

function load(wave: Wave, instruction: Instruction, accesses: readonly Access[], extension: Extension): void {
  const result = resultOf(instruction);
  const [from, to] = [8 * accesses[0].bytes * accesses.length, wave.widthOf(result)];
  noteOrdering(wave, instruction, accesses[0]);
  wave.write(result, (lane) => {
    const parts = accesses.map(({ space, address, bytes }) => wave.memory.load(space, address(lane), bytes));
    const data = joined(parts, from / accesses.length);
    return extension === 'sign'
      ? signExtended(data, from, to)
      : extension === 'zero'
        ? slice(data, 0, to)
        : resized(data, from, to);
  });
}

function store(wave: Wave, instruction: Instruction, access: Access, source: Operand): void {
  const { space, address, bytes } = access;
  noteOrdering(wave, instruction, access);
  const data = wave.reader(source);
  const stores = wave.activeLanes.map((lane) => ({ lane, address: address(lane), data: data(lane) }));
  wave.memory.store(space, stores, bytes, instruction);
}

/** Lanes take their turns in order. */
function atomic(
  wave: Wave,
  instruction: Instruction,
  { space, address, bytes }: Access,
  combine: Operation,
  data: Reader,
): void {
  const previous: Bits[] = [];
  for (const lane of wave.activeLanes) {
    wave.memory.noteAtomic(space, address(lane), { lane, atomicity: 2, isCertain: true });
    previous[lane] = wave.memory.load(space, address(lane), bytes);
    wave.memory.store(
      space,
      [{ lane, address: address(lane), data: combine(8 * bytes, previous[lane], data(lane)) }],
      bytes,
      instruction,
    );
  }
  if (instruction.defCount > 0) wave.write(resultOf(instruction), (lane) => previous[lane], wave.activeLanes);
}

const GLOBAL_SPACES: readonly number[] = [AddressSpace.flat, AddressSpace.global, AddressSpace.constant];

function genericAccess(wave: Wave, instruction: Instruction): Access {
  const { addressSpace = -1 } = instruction.type(1);
  const bits = instruction.memory[0]?.type?.bits ?? 0;
  if (bits === 0 || bits % 8 !== 0) notModelled('an access that is not of whole bytes');
  const { type } = instruction.register(0);
  if (type?.isVector && type.bits !== bits) notModelled('an extending or truncating access to a vector');
  const space = GLOBAL_SPACES.includes(addressSpace)
    ? 'global'
    : addressSpace === AddressSpace.local
      ? 'lds'
      : undefined;
  return {
    space: space ?? notModelled(`memory in address space ${addressSpace}`),
    address: wave.reader(instruction.operands[1]),
    bytes: bits / 8,
  };
}

const swap: Operation = (_, __, data) => data;

/** `pair` has the new value below the one that is expected. */
const compareAndSwap: Operation = (width, old, pair) =>
  int.select(width, int.compareIntegers('eq')(width, old, slice(pair, width, width)), slice(pair, 0, width), old);

/** By the generic, the FLAT and the DS name. */
const ATOMICS: readonly (readonly [Operation, string, string, RegExp])[] = [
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
  [swap, 'XCHG', 'SWAP', /^WRXCHG_B/],
];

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
  ...Object.fromEntries(
    ATOMICS.map(([combine, name]): [string, Meaning] => [
      `G_ATOMICRMW_${name}`,
      (wave, instruction) =>
        atomic(wave, instruction, genericAccess(wave, instruction), combine, wave.reader(instruction.operands[2])),
    ]),
  ),
};

/** The sum of whichever address operands the instruction has. Narrow ones are unsigned. */
function addressOf(wave: Wave, instruction: Instruction, names: readonly OperandName[], offset: number): Reader {
  const terms = names.flatMap((name): Reader[] => {
    const operand = named(instruction, name);
    if (!operand) return [];
    // A buffer's descriptor starts with its base address.
    return [name === 'srsrc' ? wave.reader(operand, 64) : wave.reader(operand)];
  });
  const width = instruction.opcode.startsWith('DS_') ? 32 : 64;
  return (lane) => int.add(width, known(offset, width), ...terms.map((read) => read(lane)));
}

function sizeOf(name: string): { bytes: number; extension: Extension } | undefined {
  const [isDwords, count = '1'] = /^DWORD(?:X(\d+))?$/.exec(name) ?? [];
  const bits = isDwords
    ? 32 * Number(count)
    : name.endsWith('BYTE')
      ? 8
      : name.endsWith('SHORT')
        ? 16
        : Number(/^[BIU](\d+)$/.exec(name)?.[1]);
  return bits ? { bytes: bits / 8, extension: /^(I|S(BYTE|SHORT))/.test(name) ? 'sign' : 'zero' } : undefined;
}

function scalarLoad(size: string): Meaning | undefined {
  const { bytes = 0, extension = 'zero' } = sizeOf(size) ?? {};
  if (!bytes) return undefined;
  return (wave, instruction) => {
    // Before gfx8, the immediate counts dwords.
    const offset = namedNumber(instruction, 'offset') * (wave.target.generation < 8 ? 4 : 1);
    load(
      wave,
      instruction,
      [{ space: 'global', address: addressOf(wave, instruction, ['sbase', 'soffset'], offset), bytes }],
      extension,
    );
  };
}

/** `kind` is LOAD, READ, STORE, WRITE or an atomic's operation. */
function vectorAccess(space: Space, kind: string | Operation, size: string): Meaning | undefined {
  const { bytes = 0, extension = 'zero' } = sizeOf(size) ?? {};
  if (!bytes) return undefined;
  return (wave, instruction) => {
    if (namedNumber(instruction, 'gds') || instruction.memory[0]?.addressSpace === AddressSpace.private)
      notModelled('GDS and scratch memory');
    const names = ['addr', 'vaddr', 'saddr', 'srsrc', 'soffset'] as const;
    const access = { space, address: addressOf(wave, instruction, names, namedNumber(instruction, 'offset')), bytes };
    const data = named(instruction, 'vdata_in') ?? named(instruction, 'vdata') ?? named(instruction, 'data0');
    if (kind === 'LOAD' || kind === 'READ') load(wave, instruction, [access], extension);
    else if (typeof kind === 'string') store(wave, instruction, access, data!);
    else atomic(wave, instruction, access, kind, wave.reader(data!, (kind === compareAndSwap ? 16 : 8) * bytes));
  };
}

/** Two LDS accesses, whose offsets count elements. */
function pairedAccess(isLoad: boolean, bytes: number): Meaning {
  return (wave, instruction) => {
    const accesses = [0, 1].map((index): Access => {
      const offset = namedNumber(instruction, index === 0 ? 'offset0' : 'offset1') * bytes;
      return { space: 'lds', address: addressOf(wave, instruction, ['addr'], offset), bytes };
    });
    if (isLoad) load(wave, instruction, accesses, 'zero');
    else
      accesses.forEach((access, index) =>
        store(wave, instruction, access, named(instruction, index === 0 ? 'data0' : 'data1')!),
      );
  };
}

function localMeaning(name: string): Meaning | undefined {
  const [, kind, isPair, size] = /^(READ|WRITE)(2)?_(\w+)$/.exec(name) ?? [];
  if (kind) return isPair ? pairedAccess(kind === 'READ', Number(size.slice(1)) / 8) : vectorAccess('lds', kind, size);
  const combine = ATOMICS.find(([, , , pattern]) => pattern.test(name.replace('_RTN', '')))?.[0];
  return combine && vectorAccess('lds', combine, `B${name.slice(-2)}`);
}

export function accessMeaning(spelling: string): Meaning | undefined {
  // A D16 access to a 16-bit register has no other half to keep.
  const opcode = spelling.replace(/_D16(?=(_SADDR)?_t16$)/, '');
  const scalarSize = /^S_LOAD_([A-Z\d]+)_(IMM|SGPR)/.exec(opcode)?.[1];
  if (scalarSize) return scalarLoad(scalarSize);
  if (opcode.startsWith('DS_')) return localMeaning(opcode.slice('DS_'.length).replace(/_(gfx9|t16)$/, ''));
  const name =
    /^(?:(?:GLOBAL|FLAT)_(.+?)(?:_SADDR)?|BUFFER_(.+?)_(?:ADDR64|OFFSET))(?:_RTN|_t16)?$/
      .exec(opcode)
      ?.slice(1)
      .join('') ?? '';
  const [, kind, size] = /^(LOAD|STORE)_(\w+)$/.exec(name) ?? [];
  if (kind) return vectorAccess('global', kind, size);
  const stem = name.replace(/_X2$/, '');
  const combine =
    stem === 'ATOMIC_CMPSWAP' ? compareAndSwap : ATOMICS.find(([, , flatName]) => stem === `ATOMIC_${flatName}`)?.[0];
  return combine && vectorAccess('global', combine, name.endsWith('_X2') ? 'B64' : 'B32');
}
