import { PhysicalRegister } from '../mir/registers.ts';
import type { Half, SubRegisterIndex } from '../mir/registers.ts';

/** The numbered files, with the number of registers that LLVM has names for. */
const NUMBERED_FILES: Readonly<Record<string, { size: number; letter: string } | undefined>> = {
  sgpr: { size: 106, letter: 's' },
  vgpr: { size: 1024, letter: 'v' },
  agpr: { size: 256, letter: 'a' },
  ttmp: { size: 16, letter: 'ttmp' },
};

/** The widths of tuples, in dwords. */
export const TUPLE_WIDTHS: readonly number[] = [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 16, 32];

type Special = readonly [name: string, file: string, first: number, count: number];

const pair = (file: string): Special[] => [
  [file, file, 0, 2],
  [`${file}_lo`, file, 0, 1],
  [`${file}_hi`, file, 1, 1],
];
const alone =
  (count: number) =>
  (name: string): Special => [name, name, 0, count];

const SPECIAL_REGISTERS: readonly Special[] = [
  ...['exec', 'vcc', 'flat_scr', 'xnack_mask', 'tba', 'tma', 'src_flat_scratch_base'].flatMap(pair),
  ...['src_shared_base', 'src_shared_limit', 'src_private_base', 'src_private_limit'].flatMap((file) =>
    pair(file).slice(0, 2),
  ),
  ...['scc', 'm0', 'mode', 'fp_reg', 'sp_reg', 'lds_direct', 'asynccnt', 'tensorcnt'].map(alone(1)),
  ...['src_execz', 'src_vccz', 'src_scc', 'src_pops_exiting_wave_id'].map(alone(1)),
  alone(0)('noreg'),
  alone(2)('pc_reg'),
  alone(4)('private_rsrc_reg'),
  ['sgpr_null', 'sgpr_null', 0, 1],
  ['sgpr_null_hi', 'sgpr_null', 1, 1],
  ...[2, 4, 8].map((count): Special => [`sgpr_null${32 * count}`, 'sgpr_null', 0, count]),
];

const byName = new Map<string, PhysicalRegister>();
const byFile = new Map<string, Map<number, PhysicalRegister>>();
const placeKey = (first: number, count: number): number => first * 64 + count;

function intern(name: string, file: string, first: number, count: number, half?: Half): PhysicalRegister {
  const register = new PhysicalRegister(`$${name}`, file, first, count, half);
  byName.set(name, register);
  if (!byFile.has(file)) byFile.set(file, new Map());
  if (!half) byFile.get(file)!.set(placeKey(first, count), register);
  return register;
}

for (const special of SPECIAL_REGISTERS) intern(...special);

export const SPECIAL_REGISTER_NAMES: readonly string[] = SPECIAL_REGISTERS.map(([name]) => name);

export const NO_REGISTER = byName.get('noreg')!;
export const VCC = byName.get('vcc')!;
export const VCC_LO = byName.get('vcc_lo')!;
export const VCC_HI = byName.get('vcc_hi')!;
export const EXEC = byName.get('exec')!;
export const EXEC_LO = byName.get('exec_lo')!;
export const SCC = byName.get('scc')!;
export const M0 = byName.get('m0')!;
export const MODE = byName.get('mode')!;

function findTuple(file: string, first: number, count: number): PhysicalRegister | undefined {
  const known = byFile.get(file)?.get(placeKey(first, count));
  if (known || !Object.hasOwn(NUMBERED_FILES, file)) return known;
  const name = Array.from({ length: count }, (_, dword) => `${file}${first + dword}`).join('_');
  return intern(name, file, first, count);
}

/** Any run of a numbered file, whatever its alignment, or a part of a special register: `tuple('vcc', 1, 1)`. */
export function tuple(file: string, first: number, count = 1): PhysicalRegister {
  const register = findTuple(file, first, count);
  if (!register) throw new RangeError(`${file} has no run of ${count} registers from ${first}.`);
  return register;
}

/** A half of a 32-bit register. */
export function halfOf(register: PhysicalRegister, half: Half): PhysicalRegister {
  const name = `${register.name.slice(1)}_${half}`;
  return byName.get(name) ?? intern(name, register.file, register.first, 1, half);
}

/** What the first register of a tuple must be a multiple of on every GPU. Some also want even VGPR tuples. */
export function tupleAlignment(file: string, count: number): number {
  return file === 'sgpr' || file === 'ttmp' ? (count > 2 ? 4 : count) : 1;
}

/** Older LLVM had 96-bit SGPR tuples that are not 4-aligned. We accept them, and LLVM 22 does not. */
export function isRetiredTuple({ file, first, count }: PhysicalRegister): boolean {
  return file === 'sgpr' && count === 3 && first % 4 !== 0;
}

/** Consecutive registers of one file, spelt as a tuple, whether or not LLVM has it: `sgpr1_sgpr2`. */
function readTupleName(name: string): { file: string; first: number; count: number } | undefined {
  const [, file, digits] = /^([sva]gpr|ttmp)(\d{1,4})/.exec(name) ?? [];
  const parts = name.split('_');
  const first = Number(digits);
  return file && parts.every((part, dword) => part === `${file}${first + dword}`)
    ? { file, first, count: parts.length }
    : undefined;
}

function exists({ file, first, count }: { file: string; first: number; count: number }): boolean {
  const size = NUMBERED_FILES[file]?.size;
  if (size === undefined) return true;
  const isAligned = first % tupleAlignment(file, count) === 0 || (file === 'sgpr' && count === 3);
  return isAligned && first + count <= size && TUPLE_WIDTHS.includes(count);
}

/** By its name without `$`. Undefined for what LLVM does not have, save for retired tuples. */
export function findPhysicalRegister(name: string): PhysicalRegister | undefined {
  const known = byName.get(name);
  if (known) return exists(known) ? known : undefined;
  const [, wholeName, half] = /^(\w+(?<!_lo16|_hi16))_(lo16|hi16)$/.exec(name) ?? [];
  if (half) {
    const whole = findPhysicalRegister(wholeName);
    return whole?.count === 1 ? halfOf(whole, half as Half) : undefined;
  }
  const run = readTupleName(name);
  return run && exists(run) ? tuple(run.file, run.first, run.count) : undefined;
}

/** For a name that the caller knows to exist. */
export function physicalRegister(name: string): PhysicalRegister {
  const register = findPhysicalRegister(name);
  if (!register) throw new RangeError(`There is no register $${name}.`);
  return register;
}

/** Undefined if the index lies outside the register, is all of it, or names a tuple that does not exist. */
export function subRegisterOf(register: PhysicalRegister, index: SubRegisterIndex): PhysicalRegister | undefined {
  if (index.offset + index.bits > register.bits || index.bits === register.bits) return undefined;
  const part = findTuple(register.file, register.first + Math.floor(index.offset / 32), Math.ceil(index.bits / 32));
  if (!part || !exists(part) || isRetiredTuple(part)) return undefined;
  return index.bits === 16 ? halfOf(part, index.offset % 32 ? 'hi16' : 'lo16') : part;
}

/** As assembly spells it: `s[4:7]`, `v3`, `v3.h`, `vcc_lo`. */
export function shortName({ name, file, first, count, half }: PhysicalRegister): string {
  const letter = NUMBERED_FILES[file]?.letter;
  if (!letter) return name.slice(1);
  if (count > 1) return `${letter}[${first}:${first + count - 1}]`;
  return `${letter}${first}${half ? `.${half[0]}` : ''}`;
}
