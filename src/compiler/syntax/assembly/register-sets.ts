// Sets of 32-bit registers, with one bit for each VGPR, AGPR and numbered SGPR.
import type { PhysicalRegister } from '../../mir/registers.ts';
import { memoized } from '../../target/decode.ts';
import { tuple } from '../../target/physical-registers.ts';

export type RegisterSet = bigint;

const FILES = ['vgpr', 'agpr', 'sgpr'];
const FILE_SIZE = 256;

export function run(file: string, first: number, count: number): RegisterSet {
  const place = FILES.indexOf(file);
  return place < 0 ? 0n : ((1n << BigInt(count)) - 1n) << BigInt(place * FILE_SIZE + first);
}

export const VECTORS = run('vgpr', 0, 2 * FILE_SIZE);
export const EVERY_REGISTER = VECTORS | run('sgpr', 0, 106);

/** Empty for a special register. Half of a register stands for all of it. */
export const setOf = memoized(({ file, first, count }: PhysicalRegister): RegisterSet => run(file, first, count));

export function unionOf(registers: readonly PhysicalRegister[]): RegisterSet {
  return registers.reduce((set, register) => set | setOf(register), 0n);
}

export function membersOf(set: RegisterSet): PhysicalRegister[] {
  const [digits, members] = [set.toString(2), [] as PhysicalRegister[]];
  for (let at = digits.indexOf('1'); at >= 0; at = digits.indexOf('1', at + 1)) {
    const bit = digits.length - 1 - at;
    members.push(tuple(FILES[Math.floor(bit / FILE_SIZE)], bit % FILE_SIZE));
  }
  return members.reverse();
}
