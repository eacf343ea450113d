// The machine's loads, stores and atomics, whose meanings follow from their names.
import type { Instruction } from '../../mir/instruction.ts';
import type { OperandName } from '../../mir/names.ts';
import { AddressSpace } from '../../mir/types.ts';
import * as int from '../arithmetic/integers.ts';
import type { Operation } from '../arithmetic/integers.ts';
import { joined, known, signExtended, slice, spliced, undefinedBits } from '../bits.ts';
import { SCRATCH_BASE } from '../launch.ts';
import { notModelled } from '../stops.ts';
import type { Reader, Wave } from '../wave.ts';
import { atomic, ATOMICS, compareAndSwap, load, store } from './accesses.ts';
import type { Access, Extension } from './accesses.ts';
import { bufferAddress } from './buffers.ts';
import { named, namedNumber, resultOf } from './meaning.ts';
import type { Meaning } from './meaning.ts';

type Place = Omit<Access, 'bytes'>;
type Locator = (wave: Wave, instruction: Instruction) => Place;

function readersOf(wave: Wave, instruction: Instruction, ...names: OperandName[]): Reader[] {
  return names.flatMap((name) => named(instruction, name) ?? []).map((operand) => wave.reader(operand));
}

/** Narrow terms are unsigned. */
function sum(width: number, offset: number, terms: readonly Reader[]): Reader {
  return (lane) => int.add(width, known(offset, width), ...terms.map((read) => read(lane)));
}

/** The sum of whichever address operands the instruction has. */
function summed(space: Place['space'], width: number): Locator {
  return (wave, instruction) => {
    if (namedNumber(instruction, 'gds')) notModelled('GDS');
    const terms = readersOf(wave, instruction, 'addr', 'vaddr', 'saddr');
    return { space, address: sum(width, namedNumber(instruction, 'offset'), terms) };
  };
}

/** Before gfx8, the immediate counts dwords. */
const scalarOffset = (wave: Wave, instruction: Instruction): number =>
  namedNumber(instruction, 'offset') * (wave.target.generation < 8 ? 4 : 1);

const inScalarMemory: Locator = (wave, instruction) => ({
  space: 'global',
  address: sum(64, scalarOffset(wave, instruction), readersOf(wave, instruction, 'sbase', 'soffset')),
});

const inScalarBuffer: Locator = (wave, instruction) => {
  const offset = sum(32, scalarOffset(wave, instruction), readersOf(wave, instruction, 'soffset'));
  return { space: 'global', address: bufferAddress(wave, named(instruction, 'sbase')!, offset) };
};

/** The descriptor interleaves the lanes, so the scalar offset counts the bytes of all of them. */
function inScratchBuffer(wave: Wave, instruction: Instruction): Place {
  const { register } = named(instruction, 'srsrc') as { register: unknown };
  const base = wave.scalar(named(instruction, 'srsrc')!, 48);
  // Only where the launch gives the descriptor is its value known.
  const isGiven = wave.fn.info.arguments.privateSegmentBuffer?.register === register;
  if (isGiven && wave.fn.info.isEntryFunction && base.value !== SCRATCH_BASE)
    return { space: 'scratch', address: () => undefinedBits(32) };
  const wide = wave.scalar(named(instruction, 'soffset')!, 32);
  const start = int.shiftRight(32, wide, known(Math.log2(wave.size), 32));
  const terms = [() => start, ...readersOf(wave, instruction, 'vaddr')];
  return { space: 'scratch', address: sum(32, namedNumber(instruction, 'offset'), terms) };
}

function inBuffer(mode: string): Locator {
  return (wave, instruction) => {
    const descriptor = named(instruction, 'srsrc')!;
    const isOwn = descriptor.kind === 'register' && descriptor.register === wave.fn.info.scratchRSrcReg;
    const space = instruction.memory[0]?.addressSpace;
    const isPlaceholder = descriptor.kind === 'register' && descriptor.register.name === '$private_rsrc_reg';
    if (space === AddressSpace.private || isPlaceholder || (isOwn && space === undefined))
      return inScratchBuffer(wave, instruction);
    const [vector] = readersOf(wave, instruction, 'vaddr');
    const [immediate, scalar] = [namedNumber(instruction, 'offset'), readersOf(wave, instruction, 'soffset')];
    const isPlainPointer = wave.target.hasAddr64 && (space === undefined || space <= AddressSpace.constant32Bit);
    if (mode === 'ADDR64' || (mode === 'OFFSET' && isPlainPointer)) {
      const terms = [wave.reader(descriptor, 64), ...scalar, ...(vector ? [vector] : [])];
      return { space: 'global', address: sum(64, immediate, terms) };
    }
    const dword =
      (index: number): Reader =>
      (lane) =>
        slice(vector(lane), 32 * index, 32);
    const offsets = mode === 'OFFEN' ? [dword(0)] : mode === 'BOTHEN' ? [dword(1)] : [];
    const index = mode === 'IDXEN' || mode === 'BOTHEN' ? dword(0) : undefined;
    return {
      space: 'global',
      address: bufferAddress(wave, descriptor, sum(32, immediate, [...scalar, ...offsets]), index),
    };
  };
}

interface Size {
  readonly bytes: number;
  readonly extension: Extension;
  /** Of a D16 access: where its half of the register starts. */
  readonly half?: number;
}

function sizeOf(spelling: string): Size | undefined {
  const [, name, d16] = /^([A-Z\d]+)(_D16(?:_HI)?)?$/.exec(spelling) ?? [];
  if (!name) return undefined;
  const [isDwords, count = '1'] = /^DWORD(?:X(\d+))?$/.exec(name) ?? [];
  const named = /^[SU]?BYTE$/.test(name) ? 8 : /^[SU]?SHORT$/.test(name) ? 16 : Number(/^[BIU](\d+)$/.exec(name)?.[1]);
  const bits = isDwords ? 32 * Number(count) : named;
  const extension = /^(I|S(BYTE|SHORT))/.test(name) ? 'sign' : 'zero';
  return bits ? { bytes: bits / 8, extension, half: d16 ? (d16.endsWith('HI') ? 16 : 0) : undefined } : undefined;
}

function loadHalf(wave: Wave, instruction: Instruction, { space, address, bytes }: Access, size: Size): void {
  const kept = wave.reader(
    named(instruction, 'vdst_in') ?? named(instruction, 'vdata_in') ?? notModelled(instruction.opcode),
  );
  wave.write(resultOf(instruction), (lane) => {
    const data = wave.memory.load(space, address(lane), bytes, lane);
    return spliced(kept(lane), size.half!, 16, size.extension === 'sign' ? signExtended(data, 8 * bytes, 16) : data);
  });
}

/** `kind` is LOAD, READ, STORE, WRITE or an atomic's operation. */
function access(locate: Locator, kind: string | Operation | undefined, spelling: string): Meaning | undefined {
  const size = sizeOf(spelling);
  if (!size || !kind) return undefined;
  const { bytes, extension, half } = size;
  return (wave, instruction) => {
    const place = { ...locate(wave, instruction), bytes };
    if (kind === 'LOAD' || kind === 'READ')
      return half === undefined
        ? load(wave, instruction, [place], extension)
        : loadHalf(wave, instruction, place, size);
    const data = wave.reader(
      (named(instruction, 'vdata_in') ?? named(instruction, 'vdata') ?? named(instruction, 'data0'))!,
    );
    if (typeof kind === 'string') store(wave, instruction, place, half ? (lane) => slice(data(lane), half, 16) : data);
    else atomic(wave, instruction, place, kind, data);
  };
}

/** Two LDS accesses, whose offsets count steps of `stride` bytes. */
function pairedAccess(isLoad: boolean, bytes: number, stride: number): Meaning {
  return (wave, instruction) => {
    const base = readersOf(wave, instruction, 'addr');
    const accesses = (['offset0', 'offset1'] as const).map((name): Access => ({
      space: 'lds',
      address: sum(32, namedNumber(instruction, name) * stride, base),
      bytes,
    }));
    if (isLoad) load(wave, instruction, accesses, 'zero');
    else
      accesses.forEach((each, index) => store(wave, instruction, each, named(instruction, index ? 'data1' : 'data0')!));
  };
}

const inLds = summed('lds', 32);

/** The newer opcode, CMPSTORE, has the new value first. */
function localExchange(isNewFirst: boolean, width: number): Meaning {
  return (wave, instruction) => {
    const data = readersOf(wave, instruction, 'data0', 'data1');
    const pair: Reader = (lane) =>
      joined(
        (isNewFirst ? data : data.toReversed()).map((read) => read(lane)),
        width,
      );
    atomic(wave, instruction, { ...inLds(wave, instruction), bytes: width / 8 }, compareAndSwap, pair);
  };
}

function localMeaning(name: string): Meaning | undefined {
  const [, kind, pair, size] = /^(READ|WRITE)(2|2ST64)?_(\w+)$/.exec(name) ?? [];
  if (kind && !pair) return access(inLds, kind, size);
  const bytes = Number(name.slice(-2)) / 8;
  if (kind) return pairedAccess(kind === 'READ', bytes, pair === '2' ? bytes : 64 * bytes);
  const stem = name.replace('_RTN', '');
  if (!/^[A-Z]+_[BIUF](32|64)$/.test(stem)) return undefined;
  if (/^CMPST(ORE)?_B/.test(stem)) return localExchange(stem.startsWith('CMPSTORE'), 8 * bytes);
  return access(inLds, ATOMICS.find(([, , , pattern]) => pattern.test(stem))?.[0], `B${8 * bytes}`);
}

const FLAT_PLACES: Readonly<Record<string, Locator>> = {
  GLOBAL: summed('global', 64),
  FLAT: summed('flat', 64),
  SCRATCH: summed('scratch', 32),
};

export function accessMeaning(spelling: string): Meaning | undefined {
  // A D16 access to a 16-bit register has no other half to keep.
  const opcode = spelling.replace(/_D16(?=(_SADDR|_SVS|_ST)?_t16$)/, '').replace(/_(gfx9|t16)$/, '');
  const [, isBuffer, scalarSize] = /^S_(BUFFER_)?LOAD_([A-Z\d]+)_(IMM|SGPR)/.exec(opcode) ?? [];
  if (scalarSize) return access(isBuffer ? inScalarBuffer : inScalarMemory, 'LOAD', scalarSize);
  if (opcode.startsWith('DS_')) return localMeaning(opcode.slice('DS_'.length));
  const [, unit, flatName] = /^(GLOBAL|FLAT|SCRATCH)_(.+?)(?:_SADDR|_SVS|_ST)?(?:_RTN)?$/.exec(opcode) ?? [];
  const [, bufferName, mode] =
    /^BUFFER_(.+?)(?:_VBUFFER)?_(ADDR64|OFFSET|OFFEN|IDXEN|BOTHEN)(?:_exact|_RTN)?$/.exec(opcode) ?? [];
  const name = flatName ?? bufferName ?? '';
  const locate = unit ? FLAT_PLACES[unit] : inBuffer(mode);
  const [, kind, size] = /^(LOAD|STORE)_(\w+)$/.exec(name) ?? [];
  if (kind) return access(locate, kind, size);
  const stem = name.replace(/_X2$/, '').replace('_F64', '_F32');
  const combine =
    stem === 'ATOMIC_CMPSWAP' ? compareAndSwap : ATOMICS.find(([, , flat]) => stem === `ATOMIC_${flat}`)?.[0];
  return access(locate, combine, /_(X2|F64)$/.test(name) ? 'B64' : 'B32');
}
