// What registers and memory hold when a wave starts.
import { Liveness, singleRegistersOf } from '../analysis/liveness.ts';
import { encodeFloat } from '../mir/floats.ts';
import type { MachineFunction } from '../mir/function.ts';
import type { PhysicalRegister } from '../mir/registers.ts';
import { shortName } from '../target/physical-registers.ts';
import type { Subtarget } from '../target/subtarget.ts';

/** A list repeats over the lanes. A scalar register takes the value of lane 0. */
export type InputValue = 'lane' | number | readonly number[];

/** Plain data, from which the same inputs can be made again. */
export interface InputChoice {
  readonly seed: number;
  /** By the short names of single registers: `v0`, `s4`, `scc`. */
  readonly registers?: Readonly<Record<string, InputValue>>;
  /** What global memory holds, apart from a kernel's arguments. Here `lane` is the dword's index. */
  readonly memory?: InputValue;
}

export type Space = 'global' | 'lds';

type Style = (noise: number) => number;

const tiny: Style = (noise) => noise % 4;
const small: Style = (noise) => noise % 8;
const negative: Style = (noise) => (-1 - (noise % 8)) >>> 0;
const modest: Style = (noise) => noise % 100;
const float: Style = (noise) => Number(encodeFloat('float', ((noise % 200_001) - 100_000) / 1000));
const roundFloat: Style = (noise) => Number(encodeFloat('float', ((noise % 41) - 20) / 2));
const any: Style = (noise) => noise;
const EDGES = [0, 1, 0x7fffffff, 0x80000000, 0xffffffff, 0xfffffffe, 31, 0xffff];
const edge: Style = (noise) => EDGES[noise % EDGES.length];
const mixed: Style = (noise) => [small, float, any, edge][noise % 4](scramble(noise));

/** The seed picks one. Uniform values are often loop counts and indices, so several keep them small. */
const STYLES: readonly { uniform: Style; varying: Style; table?: Style }[] = [
  { uniform: small, varying: modest },
  { uniform: float, varying: float },
  { uniform: mixed, varying: mixed },
  { uniform: small, varying: float },
  { uniform: any, varying: any },
  { uniform: tiny, varying: tiny },
  { uniform: small, varying: any },
  { uniform: small, varying: small },
  { uniform: negative, varying: mixed },
  { uniform: tiny, varying: roundFloat, table: roundFloat },
];

export const STYLE_COUNT = STYLES.length;

/** Its floats are easy to follow by eye, and its scalar registers can index a table. */
export const READABLE_FLOAT_SEED = STYLES.length - 1;

function scramble(word: number): number {
  word = Math.imul(word ^ (word >>> 16), 0x45d9f3b);
  word = Math.imul(word ^ (word >>> 16), 0x45d9f3b);
  return (word ^ (word >>> 16)) >>> 0;
}

export function noiseOf(...words: number[]): number {
  return words.reduce((state, word) => scramble(state + scramble(word) + 0x9e3779b9), 1);
}

function pick(value: InputValue, index: number): number {
  if (value === 'lane') return index;
  return (typeof value === 'number' ? value : (value[index % value.length] ?? 0)) >>> 0;
}

type Role = (lane: number, noise: number) => number;

/** Where scalar pointers point. What lies there, such as kernel arguments, counts as uniform. */
const UNIFORM_REGION = 0x7000;
const BYTES_PER_LANE = 256;

function pointerRoles(register: PhysicalRegister): Role[] {
  const base = 0x10_0000 * (register.first + 1);
  if (register.count === 1) return [(lane) => 0x100 * register.first + 16 * lane];
  // The low word is near its top, so that offsets carry into the high one.
  if (register.file === 'vgpr')
    return [(lane) => (BYTES_PER_LANE * (lane - 32)) >>> 0, (lane) => base + Number(lane >= 32)];
  return [(_, noise) => (noise % 2 ? base : 2 ** 32 - 16), () => UNIFORM_REGION + 2 * register.first];
}

/** The registers that a function reads before it writes them, and what is known of their purpose. */
export class Signature {
  readonly registers: readonly PhysicalRegister[];
  readonly roles = new Map<PhysicalRegister, Role>();
  readonly hasKernelArguments: boolean;

  constructor(fn: MachineFunction, target: Subtarget) {
    const live = fn.blocks.length > 0 ? [...new Liveness(fn, target).liveIn(fn.blocks[0]).keys()] : [];
    this.registers = live
      .filter((register) => !register.isVirtual)
      .sort((a, b) => a.file.localeCompare(b.file) || a.first - b.first);

    for (const { opcode, results, sources } of fn.blocks[0]?.instructions ?? []) {
      if (opcode === 'COPY' && results[0].type?.isPointer && !sources[0].isVirtual) this.addPointer(sources[0]);
    }
    const { kernargSegmentPtr, workItemIDX } = fn.info.arguments;
    this.hasKernelArguments = kernargSegmentPtr?.register !== undefined;
    if (kernargSegmentPtr?.register) this.addPointer(kernargSegmentPtr.register);
    if (workItemIDX?.register && fn.info.isEntryFunction) this.roles.set(workItemIDX.register, (lane) => lane);
  }

  private addPointer(register: PhysicalRegister): void {
    const roles = pointerRoles(register);
    singleRegistersOf(register).forEach((single, dword) => roles[dword] && this.roles.set(single, roles[dword]));
  }
}

export class Inputs {
  private readonly style: (typeof STYLES)[number];

  constructor(
    readonly signature: Signature,
    readonly choice: InputChoice,
  ) {
    this.style = STYLES[choice.seed % STYLES.length];
  }

  register(register: PhysicalRegister, lane: number): number {
    const name = shortName(register);
    const given = this.choice.registers?.[name];
    if (given !== undefined) return pick(given, lane);
    const noise = noiseOf(this.choice.seed, name.charCodeAt(0), register.first, lane);
    const role = this.signature.roles.get(register);
    if (role) return role(lane, noise);
    if (register.file === 'vcc' || register.file === 'scc') return noise;
    return (register.file === 'vgpr' || register.file === 'agpr' ? this.style.varying : this.style.uniform)(noise);
  }

  /** The dword with this index, counted from address 0. */
  memory(space: Space, dword: bigint): number {
    const [low, high] = [Number(dword & 0x3fff_ffffn), Number(dword >> 30n)];
    const isUniform = high >= UNIFORM_REGION && high < UNIFORM_REGION + 0x100;
    const isArgument = isUniform && this.signature.hasKernelArguments;
    if (this.choice.memory !== undefined && space === 'global' && !isArgument) return pick(this.choice.memory, low);
    return (isUniform ? (this.style.table ?? this.style.uniform) : this.style.varying)(
      noiseOf(this.choice.seed, space.length, low, high),
    );
  }
}
