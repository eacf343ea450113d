// What registers and memory hold when a wave starts.
import type { MachineFunction } from '../mir/function.ts';
import type { PhysicalRegister } from '../mir/registers.ts';
import { tuple } from '../target/physical-registers.ts';
import { ones } from './bits.ts';
import * as style from './draws.ts';
import { Draw, noiseOf } from './draws.ts';
import type { Style } from './draws.ts';
import { Launch, packFields, shiftOf } from './launch.ts';
import { readingOf } from './opcode-kinds.ts';
import type { Reading } from './opcode-kinds.ts';
import type { Pointer, Signature, Slot } from './signature.ts';
import { Variables } from './variables.ts';

/** A list repeats over the lanes. A scalar register takes the value of lane 0. */
export type InputValue = 'lane' | number | readonly number[];

/** Plain data, from which the same inputs can be made again. */
export interface InputChoice {
  readonly seed: number;
  /** By the short names of single registers, and the dwords of a kernel's arguments: `v0`, `s4`, `scc`, `arg n`. */
  readonly registers?: Readonly<Record<string, InputValue>>;
  /** What global memory holds from each pointer on, apart from a kernel's arguments. Here `lane` is the dword's index. */
  readonly memory?: InputValue;
  /** The LDS variables that have no place yet, by their numbers in the signature, in the order in which they lie. */
  readonly ldsOrder?: readonly number[];
}

/** The code of a function that may be called, at any stage. */
export type Callees = (name: string) => MachineFunction | undefined;

export type Space = 'global' | 'lds' | 'scratch';

interface Recipe {
  readonly uniform: Style;
  readonly varying: Style;
  /** Each value is drawn as what it is mainly used for, and not as any of its uses. */
  readonly isReadable?: boolean;
  /** Within a lane, most values are equal to each other. */
  readonly isTied?: boolean;
  /** Pointers that may alias are equal, or differ by one of the function's constants. */
  readonly overlap?: 'equal' | 'shifted';
  readonly hasLanesOff?: boolean;
}

/** By the seed's last digit. Uniform values are often loop counts and indices, so several keep them small. */
const RECIPES: readonly Recipe[] = [
  { uniform: style.small, varying: style.modest, isReadable: true },
  { uniform: style.small, varying: style.signed, isReadable: true },
  { uniform: style.thresholdInTurn, varying: style.mixed, overlap: 'equal' },
  { uniform: style.mixed, varying: style.mixed, hasLanesOff: true },
  { uniform: style.any, varying: style.any },
  { uniform: style.tiny, varying: style.tiny, isReadable: true },
  { uniform: style.thresholdInTurn, varying: style.nearConstant, overlap: 'shifted' },
  { uniform: style.mixed, varying: style.mixed, isTied: true },
  { uniform: style.edge, varying: style.edge },
  { uniform: style.ordinary, varying: style.ordinary },
];

/** For narrow inputs, whose job is to try many uniform values. */
const NARROW_RECIPES: readonly Recipe[] = [
  { uniform: style.mixed, varying: style.mixed },
  { uniform: style.thresholdInTurn, varying: style.mixed, overlap: 'shifted' },
  { uniform: style.edge, varying: style.mixed },
  { uniform: style.thresholdInTurn, varying: style.sparse },
  { uniform: style.mixed, varying: style.mixed, isTied: true },
  { uniform: style.sparse, varying: style.sparse },
];

export const STYLE_COUNT = RECIPES.length;

/** Their numbers are easy to follow by eye. */
export const READABLE_SEEDS = RECIPES.flatMap(({ isReadable }, seed) => (isReadable ? seed : []));

/** From this seed on, all but a few lanes are off, which makes a run cheap. A kernel keeps all its lanes. */
export const FIRST_NARROW_SEED = 500_000;
const NARROW_LANES = 4;

function pick(value: InputValue, index: number): number {
  if (value === 'lane') return index;
  return (typeof value === 'number' ? value : (value[index % value.length] ?? 0)) >>> 0;
}

/** Each pointer has a region of 2^36 bytes to itself, in whose middle it points. */
const REGION_BITS = 36n;
const BYTES_PER_LANE = 1 << 24;
const TYPED_BYTES_PER_LANE = 0x100;
const LDS_BYTES_PER_POINTER = 0x4000;
const MOST_LDS_BYTES = 0x4_0000;
const LDS_BYTES_PER_LANE = 0x100;
/** This close below a multiple of 4 GB, an offset carries into the high dword. */
const CARRY_MARGIN = 16;

export class Inputs {
  /** The lanes that are on at the start. */
  readonly exec: bigint;
  readonly hasLanesOff: boolean;
  readonly hasOverlap: boolean;
  readonly variables: Variables;
  private readonly launch: Launch;
  private readonly recipe: Recipe;
  private readonly turn: number;
  /** Every stage reads the same registers. */
  private readonly drawnBefore = new Map<number, number>();
  private readonly sharers: readonly Pointer[];
  private readonly segmentAddress: bigint | undefined;

  constructor(
    readonly signature: Signature,
    readonly choice: InputChoice,
    readonly calleeNamed: Callees = () => undefined,
  ) {
    const { seed, memory } = choice;
    const isNarrow = seed >= FIRST_NARROW_SEED;
    const recipes = isNarrow ? NARROW_RECIPES : RECIPES;
    this.recipe = recipes[seed % recipes.length];
    const takesTurn = ({ uniform }: Recipe): boolean => uniform === style.thresholdInTurn;
    const rounds = Math.floor((seed % FIRST_NARROW_SEED) / recipes.length);
    this.turn =
      rounds * recipes.filter(takesTurn).length + recipes.slice(0, seed % recipes.length).filter(takesTurn).length;

    const { isKernel, waveSize, pointers, segment } = signature;
    const { fn, target, preloaded, unplacedVariables, placedLds } = signature;
    this.launch = new Launch(fn, target, preloaded, seed, this.recipe.isReadable === true);
    this.variables = new Variables(
      choice.ldsOrder?.map((index) => unplacedVariables[index]) ?? unplacedVariables,
      placedLds,
    );
    this.hasLanesOff = !isKernel && (isNarrow || this.recipe.hasLanesOff === true);
    const lanes = Array.from({ length: isNarrow ? NARROW_LANES : waveSize }, (_, each) => noiseOf(seed, each));
    this.exec = this.hasLanesOff
      ? lanes.reduce((mask, noise) => mask | (1n << BigInt(noise % waveSize)), 0n)
      : ones(isKernel ? Math.min(waveSize, this.launch.workItems) : waveSize);

    const mayOverlap = this.recipe.overlap && memory === undefined;
    this.sharers = mayOverlap ? pointers.filter((pointer) => !pointer.isApart && pointer !== segment) : [];
    this.hasOverlap = this.sharers.length > 1;
    this.segmentAddress = segment && this.addressOf(segment, 0);
  }

  register(register: PhysicalRegister, lane: number): number {
    const slot = this.signature.slots.get(register)!;
    const key = slot.number * this.signature.waveSize + lane;
    return this.drawnBefore.get(key) ?? this.drawnBefore.set(key, this.valueOf(slot, lane)).get(key)!;
  }

  /** By its key in `argumentInfo`. What was typed in for its register counts. */
  preloaded(name: string, lane: number): bigint {
    const { register, mask = -1 } = this.signature.locations[name] ?? {};
    const singles = Array.from({ length: register?.count ?? 0 }, (_, dword) =>
      tuple(register!.file, register!.first + dword),
    );
    if (!register || !singles.every((single) => this.signature.slots.has(single)))
      return this.launch.valueOf(name, lane);
    const words = singles.map(
      (single) => (this.register(single, single.file === 'vgpr' ? Math.max(lane, 0) : 0) & mask) >>> shiftOf(mask),
    );
    return words.reduceRight((whole, word) => (whole << 32n) | BigInt(word), 0n);
  }

  get hasOtherWaves(): boolean {
    return this.launch.workItems > this.signature.waveSize;
  }

  isAlwaysZero(name: string): boolean {
    return this.launch.isOneWide(name);
  }

  valueOf(slot: Slot, lane: number): number {
    const given = this.choice.registers?.[slot.name];
    if (given !== undefined) return pick(given, lane);
    if (slot.fields.length > 0) return packFields(slot.fields, (name) => this.launch.valueOf(name, lane));
    const implicit = slot.offset === undefined ? undefined : this.implicitArgument(slot.offset);
    if (implicit !== undefined) return implicit;
    const { reading, readings } = slot.dword;
    const pointer =
      reading?.kind === 'address' && this.signature.pointers.find(({ low, high }) => low === slot || high === slot);
    if (pointer) return Number(BigInt.asUintN(32, this.addressOf(pointer, lane) >> (slot === pointer.low ? 0n : 32n)));
    if (slot.name === 'scc' || slot.name.startsWith('vcc')) return noiseOf(this.choice.seed, slot.number);
    const meant = this.recipe.isReadable && reading ? [reading] : readings;
    return this.drawn(slot.hasLanes ? this.recipe.varying : this.recipe.uniform, meant, slot.number, lane);
  }

  /** The dword with this index, counted from address 0. Each `phase` has other contents. */
  memory(space: Space, dword: bigint, phase = 0): number {
    const { signature, choice, segmentAddress } = this;
    const [low, high] = [Number(dword & 0x3fff_ffffn), Number(dword >> 30n)];
    const pointer = space === 'global' ? signature.pointers[Number((4n * dword) >> REGION_BITS) - 1] : undefined;
    if (pointer && pointer === signature.segment) {
      const offset = Number(4n * dword - segmentAddress!);
      const slot = signature.arguments.get(offset);
      return slot
        ? this.valueOf(slot, 0)
        : (this.implicitArgument(offset) ?? this.drawn(this.recipe.uniform, [], low, high));
    }
    const fixed =
      space === 'global' && !pointer
        ? (this.launch.tableAt(4n * dword) ?? this.variables.dwordAt(4n * dword))
        : undefined;
    if (fixed !== undefined) return fixed;
    if (choice.memory !== undefined && space === 'global') return pick(choice.memory, low);
    const readings = pointer?.readings.length ? pointer.readings : signature.memoryReadings;
    const meant = readings.slice(0, this.recipe.isReadable ? 1 : undefined).map(({ kind }) => readingOf(kind, low));
    return this.drawn(this.recipe.varying, meant, low, noiseOf(space.length + 16 * phase, high));
  }

  private implicitArgument(offset: number): number | undefined {
    const { implicitStart = Infinity } = this.signature;
    return this.launch.fieldOf('implicitArgPtr', offset - implicitStart);
  }

  /** `place` is one more for the upper dword of a value, so that both dwords come from one draw. */
  private drawn(from: Style, readings: readonly Reading[], place: number, lane: number): number {
    const { seed } = this.choice;
    const { kind = 'integer', isHigh = false } = readings[noiseOf(seed, lane) % readings.length] ?? {};
    const own = noiseOf(seed, place - Number(isHigh), lane);
    if (kind === 'mask') return own;
    if (kind === 'address') return isHigh ? own >>> 16 : (own << 8) >>> 0;
    const noise = this.recipe.isTied && own % 4 !== 0 ? noiseOf(seed, lane % 2 ? lane : 0, 0) : own;
    const draw = new Draw(noise, kind, this.signature.constants, this.turn);
    const bits = kind === 'half' ? (from(draw) & 0xffffn) | (from(draw) << 16n) : from(draw);
    return Number(BigInt.asUintN(32, isHigh ? bits >> 32n : bits));
  }

  private addressOf(pointer: Pointer, lane: number): bigint {
    const { pointers, constants } = this.signature;
    const { seed, memory } = this.choice;
    const isSharing = this.sharers.includes(pointer);
    const owner = isSharing ? this.sharers.find(({ high }) => !high === !pointer.high)! : pointer;
    const region = pointers.indexOf(owner) + 1;
    let shift = 0n;
    if (isSharing && this.recipe.overlap === 'shifted') {
      const offsets = [0n, 4n, ...constants.all.filter((value) => value > 0n && value < 2 ** 23 && value % 4n === 0n)];
      shift = offsets[noiseOf(seed, pointer.low.number) % offsets.length];
    }
    // A scalar pointer goes with the first lane that is on.
    const place = pointer.low.hasLanes ? lane : isSharing ? (this.exec & -this.exec).toString(2).length - 1 : 0;
    const { fn } = this.signature;
    // A pointer that comes in leads past the kernel's own variables.
    const start = fn.info.ldsSize > 0 || this.variables.ldsEnd > 0 ? MOST_LDS_BYTES : 0;
    if (!pointer.high) return BigInt(start + LDS_BYTES_PER_POINTER * (region - 1) + LDS_BYTES_PER_LANE * place) + shift;
    const middle = (BigInt(region) << REGION_BITS) + (1n << (REGION_BITS - 1n));
    // Memory that is typed in is a list of dwords, which must start where the pointer does.
    if (memory !== undefined) return middle + BigInt(TYPED_BYTES_PER_LANE * place);
    const margin = this.recipe.isReadable || noiseOf(seed, region) % 3 === 0 ? 0 : CARRY_MARGIN;
    return middle + BigInt(BYTES_PER_LANE * place - margin) + shift;
  }
}
