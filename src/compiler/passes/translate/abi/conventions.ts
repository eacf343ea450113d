// Where each calling convention puts arguments and results.
import type { Attributes } from '../../../ir/attributes.ts';
import { abiAlignment, allocationSize, bitsOf } from '../../../ir/layout.ts';
import { scalarOf } from '../../../ir/types.ts';
import type { IrType } from '../../../ir/types.ts';
import type { PhysicalRegister } from '../../../mir/registers.ts';
import { roundUp } from '../../../mir/rounding.ts';
import { AddressSpace, S1, S16, S32, V2S16 } from '../../../mir/types.ts';
import type { LowLevelType } from '../../../mir/types.ts';
import { NotModelled } from '../../../rewrite/failures.ts';
import { tuple } from '../../../target/physical-registers.ts';
import type { Subtarget } from '../../../target/subtarget.ts';
import { leavesOf } from '../low-level-types.ts';

export type Family = 'kernel' | 'shader' | 'chain' | 'graphics' | 'function';
export type Extension = 'G_SEXT' | 'G_ZEXT' | 'G_ANYEXT';
type File = 'sgpr' | 'vgpr';

/** A leaf of an argument or a result, with what its attributes ask. */
export interface Passed {
  readonly type: IrType;
  /** It is a pointer, or a vector of them, and no member of a struct or an array. */
  readonly isAddress: boolean;
  readonly isInRegister: boolean;
  readonly extension: Extension;
  /** Of what a `byval` pointer points to, which is copied to the stack. */
  readonly copied?: { readonly size: number; readonly alignment: number };
}

/** Where one part of a value travels: in a register, or at an offset on the stack. */
export interface Location {
  readonly register: PhysicalRegister | undefined;
  readonly offset: number;
}

export interface Placement extends Passed {
  /** The type of each part, and the type to which the convention widens it. */
  readonly part: LowLevelType;
  readonly widened: LowLevelType;
  readonly locations: readonly Location[];
}

interface Rules {
  /** The first register of each file, and the one after the last. */
  readonly sgpr: readonly [number, number];
  readonly vgpr: readonly [number, number];
  /** When booleans, and 16-bit integers that ask for an extension, are widened to 32 bits. */
  readonly widensBooleans: 'always' | 'on request' | 'never';
  readonly widensShorts: boolean;
  readonly hasStack?: boolean;
  /** What chooses the file, if not `inreg`. */
  readonly fileOf?: (isFloat: boolean) => File;
}

const NONE = [0, 0] as const;
const ARGUMENTS: Readonly<Record<Exclude<Family, 'kernel'>, Rules>> = {
  shader: { sgpr: [0, 44], vgpr: [0, 136], widensBooleans: 'always', widensShorts: false },
  chain: { sgpr: [0, 105], vgpr: [8, 255], widensBooleans: 'never', widensShorts: false },
  graphics: { sgpr: [4, 30], vgpr: [0, 32], widensBooleans: 'never', widensShorts: false, hasStack: true },
  function: { sgpr: [0, 30], vgpr: [0, 32], widensBooleans: 'always', widensShorts: true, hasStack: true },
};
const SHADER_RESULTS: Rules = {
  sgpr: [0, 44],
  vgpr: [0, 136],
  widensBooleans: 'on request',
  widensShorts: true,
  fileOf: (isFloat) => (isFloat ? 'vgpr' : 'sgpr'),
};
const RESULTS: typeof ARGUMENTS = {
  shader: SHADER_RESULTS,
  chain: SHADER_RESULTS,
  graphics: { sgpr: NONE, vgpr: [0, 136], widensBooleans: 'always', widensShorts: true },
  function: { sgpr: NONE, vgpr: [0, 32], widensBooleans: 'always', widensShorts: true, fileOf: () => 'vgpr' },
};
const FAMILIES: readonly (readonly [RegExp, Family])[] = [
  [/^amdgpu_kernel$/, 'kernel'],
  [/^amdgpu_[vgphlec]s$/, 'shader'],
  [/^amdgpu_cs_chain/, 'chain'],
  [/^amdgpu_gfx/, 'graphics'],
  [/^(?:ccc|fastcc|coldcc)$/, 'function'],
];
const SLOT_BYTES = 4;

export function familyOf(convention: string): Family {
  const family = FAMILIES.find(([pattern]) => pattern.test(convention))?.[1];
  if (!family) throw new NotModelled(`the calling convention ${convention}`);
  return family;
}

/** One for each leaf. */
export function passedAs(type: IrType, attributes: Pick<Attributes, 'get'>): Passed[] {
  const has = (keyword: string): boolean => attributes.get(keyword) !== undefined;
  const unusual = ['swiftself', 'swifterror', 'swiftasync', 'nest', 'inalloca', 'preallocated'].find(has);
  if (unusual) throw new NotModelled(`an argument that is marked ${unusual}`);
  const pointee = attributes.get('byval');
  const copied =
    typeof pointee === 'object'
      ? {
          size: allocationSize(pointee),
          alignment: Number(attributes.get('alignstack') ?? attributes.get('align') ?? abiAlignment(pointee)),
        }
      : undefined;
  const extension = has('signext') ? 'G_SEXT' : has('zeroext') ? 'G_ZEXT' : 'G_ANYEXT';
  return leavesOf(type).map((leaf) => ({
    type: leaf.type,
    isAddress: scalarOf(type).kind === 'pointer',
    isInRegister: has('inreg'),
    extension,
    copied,
  }));
}

/** Values travel in parts of up to 32 bits. */
function partsOf(type: IrType, target: Subtarget): { part: LowLevelType; count: number; isFloat: boolean } {
  const element = scalarOf(type);
  const { bufferFatPointer, bufferStridedPointer } = AddressSpace;
  const isFat =
    element.kind === 'pointer' &&
    [bufferFatPointer, bufferStridedPointer].some((space) => space === element.addressSpace);
  if (isFat || bitsOf(element) === 0) throw new NotModelled(`an argument or a result of type ${type.text}`);
  const [bits, length] = [bitsOf(element), type.kind === 'vector' ? type.length : 1];
  const [isFloat, hasHalves] = [element.kind === 'float', target.has('16-bit-insts')];
  if (bits > 16) return { part: S32, count: length * Math.ceil(bits / 32), isFloat: isFloat && bits === 32 };
  if (type.kind === 'vector' && bits === 16 && hasHalves) {
    const isBfloat = element.text === 'bfloat';
    return { part: isBfloat ? S32 : V2S16, count: Math.ceil(length / 2), isFloat: isFloat && !isBfloat };
  }
  return { part: type.text === 'i1' ? S1 : hasHalves ? S16 : S32, count: length, isFloat };
}

/** Hands out registers in order, and then places on the stack. */
export class Assigner {
  stackSize = 0;
  private readonly taken = new Set<PhysicalRegister>();
  private readonly rules: Rules;

  constructor(
    family: Family,
    role: 'arguments' | 'results',
    private readonly target: Subtarget,
  ) {
    if (family === 'kernel') throw new NotModelled('a call of a kernel');
    this.rules = (role === 'arguments' ? ARGUMENTS : RESULTS)[family];
  }

  reserve({ file, first, count }: PhysicalRegister): void {
    for (let index = first; index < first + count; index++) this.taken.add(tuple(file, index));
  }

  firstFree(file: File, from = 0): number {
    while (this.taken.has(tuple(file, from))) from++;
    return from;
  }

  /** Undefined if there is no room. */
  tryPlace(values: readonly Passed[]): Placement[] | undefined {
    const placements = values.map((value) => this.placeOne(value));
    return placements.includes(undefined) ? undefined : (placements as Placement[]);
  }

  place(values: readonly Passed[]): Placement[] {
    const placements = this.tryPlace(values);
    if (!placements) throw new NotModelled('arguments or results for which the calling convention has no place');
    return placements;
  }

  private placeOne(value: Passed): Placement | undefined {
    const { rules } = this;
    if (value.copied) {
      if (rules !== ARGUMENTS.function) throw new NotModelled('byval in this calling convention');
      const { size, alignment } = value.copied;
      return { ...value, part: S32, widened: S32, locations: [this.onStack(Math.max(size, 1), alignment)] };
    }
    const { part, count, isFloat } = partsOf(value.type, this.target);
    const asks = value.extension !== 'G_ANYEXT';
    const widensBoolean = rules.widensBooleans === 'always' || (rules.widensBooleans === 'on request' && asks);
    const widened = (part === S1 ? widensBoolean : part === S16 && !isFloat && asks && rules.widensShorts) ? S32 : part;
    const wanted = rules.fileOf?.(isFloat) ?? (value.isInRegister ? 'sgpr' : 'vgpr');
    // Only the usual convention lets an `inreg` argument go on to a VGPR.
    const files: File[] = widened === S1 ? [] : rules === ARGUMENTS.function ? [wanted, 'vgpr'] : [wanted];
    const locations: Location[] = [];
    while (locations.length < count) {
      const location = this.inRegister(files) ?? (rules.hasStack ? this.onStack(SLOT_BYTES, SLOT_BYTES) : undefined);
      if (!location) return undefined;
      locations.push(location);
    }
    return { ...value, part, widened, locations };
  }

  private inRegister(files: readonly File[]): Location | undefined {
    for (const file of files) {
      const [first, end] = this.rules[file];
      const index = this.firstFree(file, first);
      if (index >= end) continue;
      this.taken.add(tuple(file, index));
      return { register: tuple(file, index), offset: 0 };
    }
    return undefined;
  }

  private onStack(size: number, alignment: number): Location {
    const offset = roundUp(this.stackSize, Math.max(alignment, SLOT_BYTES));
    this.stackSize = offset + roundUp(size, SLOT_BYTES);
    return { register: undefined, offset };
  }
}

/** A result that needs more registers than there are goes through memory. */
export function placeResult(
  family: Family,
  type: IrType,
  attributes: Pick<Attributes, 'get'>,
  target: Subtarget,
): Placement[] | undefined {
  return type.kind === 'void' ? [] : new Assigner(family, 'results', target).tryPlace(passedAs(type, attributes));
}

export function stackSlotsIn(placements: readonly Placement[]): number {
  return placements.flatMap(({ locations }) => locations).filter(({ register }) => !register).length;
}

export function stackAlignmentOf(placements: readonly Placement[]): number {
  const least = stackSlotsIn(placements) > 0 ? SLOT_BYTES : 1;
  return placements.reduce((most, { copied }) => Math.max(most, copied?.alignment ?? 1), least);
}
