import type { Instruction } from '../mir/instruction.ts';
import { joined, known, slice, undefinedBits } from './bits.ts';
import type { Bits } from './bits.ts';
import type { Inputs, Space } from './inputs.ts';
import { APERTURES } from './launch.ts';
import type { Stack } from './stack.ts';
import { RunStop, undefinedBehaviour } from './stops.ts';

/** At most one dword of what one lane stored. */
export interface MemoryWrite {
  readonly space: Space;
  readonly address: bigint;
  readonly bytes: number;
  readonly lane: number;
  /** For each byte, its place among the writes to that byte. */
  readonly turns: readonly number[];
  readonly instruction: Instruction;
  /** Which dword of the instruction's data it is. */
  readonly dword: number;
}

export interface Store {
  readonly lane: number;
  readonly address: Bits;
  readonly data: Bits;
}

/** From the weakest promise to the strongest. */
export const ATOMICITIES = ['no atomic access', 'an atomic load or store', 'an atomic update'] as const;

export interface AtomicAccess {
  readonly lane: number;
  /** An index into `ATOMICITIES`. */
  readonly atomicity: number;
  /** False where the instruction does not say. */
  readonly isCertain: boolean;
}

/** Each stored byte is remembered, so a run that stores more is given up. */
const MOST_BYTES = 200_000;

/** A flat address leads to one of the others. */
export type Reach = Space | 'flat';

/** Each lane has scratch memory of its own, so its number is kept above the address. */
const ADDRESS_BITS = { global: 64, lds: 32, scratch: 64 } as const;

function spaceOf(reach: Reach, address: bigint): Space {
  if (reach !== 'flat') return reach;
  const high = Number(address >> 32n);
  return high === APERTURES.lds ? 'lds' : high === APERTURES.scratch ? 'scratch' : 'global';
}

const lowDword = (address: bigint): number => Number(address & 0xffff_ffffn);

function placeOf(space: Space, address: bigint, lane: number): bigint {
  return space === 'global' ? address : (address & 0xffff_ffffn) | (space === 'lds' ? 0n : BigInt(lane) << 32n);
}

export function byteAddress(space: Space, address: bigint, offset: number): bigint {
  return BigInt.asUintN(ADDRESS_BITS[space], address + BigInt(offset));
}

/** Global memory, LDS and scratch memory. Any address may be used, at any alignment. */
export class Memory {
  readonly writes: MemoryWrite[] = [];
  /** Every value that each written byte has had, oldest first. */
  readonly histories: Record<Space, Map<bigint, Bits[]>> = { global: new Map(), lds: new Map(), scratch: new Map() };

  /** By address, the strongest atomic access that starts there. */
  readonly atomics: Record<Space, Map<bigint, AtomicAccess>> = {
    global: new Map(),
    lds: new Map(),
    scratch: new Map(),
  };

  /** The buffer descriptors that were used. Their bounds are not applied, so they are compared. */
  readonly descriptors = new Set<bigint>();

  /** How many barriers the wave has passed. At each, other waves change the LDS that this one has not written. */
  barriers = 0;
  /** For each byte of LDS, how many had been passed when it was last written. */
  readonly barriersBefore = new Map<bigint, number>();

  private storedBytes = 0;

  /** In any space. Any other dword is read whole, which is much quicker. */
  private readonly writtenDwords = new Set<bigint>();

  constructor(
    private readonly inputs: Inputs,
    readonly stack: Stack,
  ) {}

  private unwritten(space: Space, dword: bigint): number {
    return this.inputs.memory(space, dword, space === 'lds' ? this.barriers : 0);
  }

  byte(space: Space, address: bigint): Bits {
    const written = this.histories[space].get(address)?.at(-1);
    return written ?? known(this.unwritten(space, address >> 2n) >>> (8 * Number(address & 3n)), 8);
  }

  load(reach: Reach, { value, unknown }: Bits, bytes: number, lane = 0): Bits {
    if (unknown) return undefinedBits(8 * bytes);
    const space = spaceOf(reach, value);
    if (space === 'scratch' && this.stack.holds(lowDword(value))) return this.stack.load(lowDword(value), bytes, lane);
    const address = placeOf(space, value, lane);
    if (bytes % 4 === 0 && address % 4n === 0n) {
      const dwords = Array.from({ length: bytes / 4 }, (_, index) => byteAddress(space, address, 4 * index));
      if (!dwords.some((dword) => this.writtenDwords.has(dword >> 2n))) {
        return joined(
          dwords.map((dword) => known(this.unwritten(space, dword >> 2n), 32)),
          32,
        );
      }
    }
    return joined(
      Array.from({ length: bytes }, (_, offset) => this.byte(space, byteAddress(space, address, offset))),
      8,
    );
  }

  /** The stores of one instruction. Where lanes write different values to one byte, no lane is sure to win. */
  store(reach: Reach, stores: readonly Store[], bytes: number, instruction: Instruction): void {
    const touched = new Set<Bits[]>();
    const writeByte = (space: Space, address: bigint, byte: Bits): number => {
      const history = this.histories[space].get(address) ?? [];
      const rival = touched.has(history) ? history.pop() : undefined;
      history.push(rival && (rival.value !== byte.value || rival.unknown) ? undefinedBits(8) : byte);
      this.histories[space].set(address, history);
      touched.add(history);
      if (space === 'lds') this.barriersBefore.set(address, this.barriers);
      if (history.length === 1) this.writtenDwords.add(address >> 2n);
      return history.length - 1;
    };
    for (const {
      lane,
      address: { value, unknown },
      data,
    } of stores) {
      if (unknown) undefinedBehaviour('a store to an undefined address');
      const space = spaceOf(reach, value);
      if (space === 'scratch' && this.stack.holds(lowDword(value))) {
        this.stack.store(lowDword(value), bytes, lane, data);
        continue;
      }
      this.storedBytes += bytes;
      if (this.storedBytes > MOST_BYTES) throw new RunStop('step limit', `no end after storing ${MOST_BYTES} bytes`);
      const address = placeOf(space, value, lane);
      for (let start = 0; start < bytes; start += 4) {
        const turns = Array.from({ length: Math.min(4, bytes - start) }, (_, offset) =>
          writeByte(space, byteAddress(space, address, start + offset), slice(data, 8 * (start + offset), 8)),
        );
        this.writes.push({
          space,
          address: byteAddress(space, address, start),
          bytes: turns.length,
          lane,
          turns,
          instruction,
          dword: start / 4,
        });
      }
    }
  }

  /** No other lane sees scratch memory, so an access to it need not stay atomic. */
  noteAtomic(reach: Reach, { value, unknown }: Bits, access: AtomicAccess): void {
    const space = spaceOf(reach, value);
    const address = placeOf(space, value, access.lane);
    if (!unknown && space !== 'scratch' && access.atomicity > (this.atomics[space].get(address)?.atomicity ?? 0))
      this.atomics[space].set(address, access);
  }

  /** What a write put there, even if it has been overwritten since. */
  written({ space, address, turns }: MemoryWrite): Bits {
    return joined(
      turns.map((turn, offset) => this.histories[space].get(byteAddress(space, address, offset))![turn]),
      8,
    );
  }
}
