import type { Instruction } from '../mir/instruction.ts';
import { joined, known, slice, undefinedBits } from './bits.ts';
import type { Bits } from './bits.ts';
import type { Inputs, Space } from './inputs.ts';
import { undefinedBehaviour } from './stops.ts';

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

const ADDRESS_BITS = { global: 64, lds: 32 } as const;

export function byteAddress(space: Space, address: bigint, offset: number): bigint {
  return BigInt.asUintN(ADDRESS_BITS[space], address + BigInt(offset));
}

/** Global memory, which flat and constant pointers also reach, and LDS. Any address may be used, at any alignment. */
export class Memory {
  readonly writes: MemoryWrite[] = [];
  /** Every value that each written byte has had, oldest first. */
  readonly histories: Record<Space, Map<bigint, Bits[]>> = { global: new Map(), lds: new Map() };

  /** By address, the strongest atomic access that starts there. */
  readonly atomics: Record<Space, Map<bigint, AtomicAccess>> = { global: new Map(), lds: new Map() };

  /** In either space. Any other dword is read whole, which is much quicker. */
  private readonly writtenDwords = new Set<bigint>();

  constructor(private readonly inputs: Inputs) {}

  byte(space: Space, address: bigint): Bits {
    const written = this.histories[space].get(address)?.at(-1);
    return written ?? known(this.inputs.memory(space, address >> 2n) >>> (8 * Number(address & 3n)), 8);
  }

  load(space: Space, address: Bits, bytes: number): Bits {
    if (address.unknown) return undefinedBits(8 * bytes);
    if (bytes % 4 === 0 && address.value % 4n === 0n) {
      const dwords = Array.from({ length: bytes / 4 }, (_, index) => byteAddress(space, address.value, 4 * index));
      if (!dwords.some((dword) => this.writtenDwords.has(dword >> 2n))) {
        return joined(
          dwords.map((dword) => known(this.inputs.memory(space, dword >> 2n), 32)),
          32,
        );
      }
    }
    return joined(
      Array.from({ length: bytes }, (_, offset) => this.byte(space, byteAddress(space, address.value, offset))),
      8,
    );
  }

  /** The stores of one instruction. Where lanes write different values to one byte, no lane is sure to win. */
  store(space: Space, stores: readonly Store[], bytes: number, instruction: Instruction): void {
    const touched = new Set<bigint>();
    const writeByte = (address: bigint, byte: Bits): number => {
      const history = this.histories[space].get(address) ?? [];
      const rival = touched.has(address) ? history.pop() : undefined;
      history.push(rival && (rival.value !== byte.value || rival.unknown) ? undefinedBits(8) : byte);
      this.histories[space].set(address, history);
      touched.add(address);
      if (history.length === 1) this.writtenDwords.add(address >> 2n);
      return history.length - 1;
    };
    for (const { lane, address, data } of stores) {
      if (address.unknown) undefinedBehaviour('a store to an undefined address');
      for (let start = 0; start < bytes; start += 4) {
        const turns = Array.from({ length: Math.min(4, bytes - start) }, (_, offset) =>
          writeByte(byteAddress(space, address.value, start + offset), slice(data, 8 * (start + offset), 8)),
        );
        this.writes.push({
          space,
          address: byteAddress(space, address.value, start),
          bytes: turns.length,
          lane,
          turns,
          instruction,
          dword: start / 4,
        });
      }
    }
  }

  noteAtomic(space: Space, { value, unknown }: Bits, access: AtomicAccess): void {
    if (!unknown && access.atomicity > (this.atomics[space].get(value)?.atomicity ?? 0))
      this.atomics[space].set(value, access);
  }

  /** What a write put there, even if it has been overwritten since. */
  written({ space, address, turns }: MemoryWrite): Bits {
    return joined(
      turns.map((turn, offset) => this.histories[space].get(byteAddress(space, address, offset))![turn]),
      8,
    );
  }
}
