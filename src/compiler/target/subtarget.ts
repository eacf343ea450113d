import { closest, distance } from 'fastest-levenshtein';
import type { PhysicalRegister, RegisterClass } from '../mir/registers.ts';
import { registerClass } from './class-table.ts';
import { disableFeature, enableFeature, isFeature, readRequests } from './features.ts';
import type { Feature } from './features.ts';
import { mayDiffer } from './followed-features.ts';
import { findProcessor, isKnownToLlvm, PROCESSOR_NAMES, waveSizesOf } from './gpus.ts';
import type { Processor } from './gpus.ts';
import { EXEC, EXEC_LO, VCC, VCC_LO } from './physical-registers.ts';
import type { Switches } from './switches.ts';

export type { Feature };
export type OperatingSystem = 'amdhsa' | 'amdpal' | 'mesa3d' | 'unknown';

export interface TargetOptions extends Switches {
  readonly cpu?: string;
  /** As `-mattr` takes them: `+wavefrontsize64,-xnack`. */
  readonly features?: string;
  readonly triple?: string;
  /** The digit of `-O`. */
  readonly optimizationLevel?: number;
}

export class UnknownTarget extends Error {}

/** llc has this GPU, so naming it is no mistake. */
export class UnmodelledTarget extends UnknownTarget {}

const MODELLED_GPUS = 'MIRscope has the GPUs from gfx600 (tahiti) to gfx1201.';

export const DEFAULT_OPTIMIZATION_LEVEL = 2;

/** Newest first. */
const GENERATIONS: readonly (readonly [Feature, number])[] = [
  ['gfx12', 12],
  ['gfx11', 11],
  ['gfx10', 10],
  ['gfx9', 9],
  ['volcanic-islands', 8],
  ['sea-islands', 7],
  ['southern-islands', 6],
];

const DEFAULT_FEATURES: readonly Feature[] = [
  'promote-alloca',
  'load-store-opt',
  'enable-ds128',
  'enable-prt-strict-null',
];
const HSA_FEATURES: readonly Feature[] = ['flat-for-global', 'unaligned-access-mode', 'trap-handler'];
const WAVE_SIZES: readonly Feature[] = ['wavefrontsize16', 'wavefrontsize32', 'wavefrontsize64'];

// These keep the limit of one even where other instructions may read two scalar values.
const WIDE_SHIFT = /^V_(LSHL|LSHR|ASHR)(REV)?_[BI]64/;

/** One GPU with its features settled. */
export class Subtarget {
  /** Canonical: `gfx600`, or `generic` with no `-mcpu`. */
  readonly gpu: string;
  /** 6 to 12. With no `-mcpu` it is 6, or 7 on amdhsa. */
  readonly generation: number;
  readonly waveSize: 32 | 64;
  readonly encodingProfile: number;
  readonly needsAlignedVgprs: boolean;
  readonly usesRealTrue16: boolean;
  /** A mask that may also be EXEC: `sreg_32` or `sreg_64`. */
  readonly booleanClass: RegisterClass;
  /** The class of a value on the vcc bank. */
  readonly laneMaskClass: RegisterClass;
  /** Names in `-mattr` that llc warns of and ignores. */
  readonly unknownFeatures: readonly string[];
  /** The requests of `-mattr`, in the spelling that llc gives them. */
  readonly features: string;
  /** A noun phrase, if the features make a GPU that the passes do not model. It is then fit only for reading MIR. */
  readonly notModelled: string | undefined;
  private readonly requests: readonly string[];
  private readonly enabled = new Set<Feature>();

  constructor(
    /** As the user gave it: `tahiti`. */
    readonly name: string,
    processor: Processor,
    readonly os: OperatingSystem,
    features: string,
    readonly optimizationLevel: number,
    readonly switches: Switches,
  ) {
    this.requests = readRequests(features);
    this.features = this.requests.join(',');
    this.gpu = processor.gpu;
    this.encodingProfile = processor.encodingProfile;
    for (const feature of [...processor.features, ...DEFAULT_FEATURES, ...(os === 'amdhsa' ? HSA_FEATURES : [])]) {
      enableFeature(this.enabled, feature);
    }
    this.unknownFeatures = this.applyRequests();

    const generation = GENERATIONS.find(([feature]) => this.has(feature))?.[1];
    this.generation = generation ?? (os === 'amdhsa' ? 7 : 6);
    this.waveSize = this.has('wavefrontsize32') || (generation && !this.has('wavefrontsize64')) ? 32 : 64;
    this.enabled.add(`wavefrontsize${this.waveSize}`);
    this.needsAlignedVgprs = this.has('vgpr-align2');
    this.usesRealTrue16 = this.has('true16') && this.has('real-true16');
    this.booleanClass = registerClass(this.waveSize === 32 ? 'sreg_32' : 'sreg_64');
    this.laneMaskClass = registerClass(this.waveSize === 32 ? 'sreg_32_xm0_xexec' : 'sreg_64_xexec');

    if (!this.features.includes('flat-for-global')) {
      if (!this.hasAddr64) this.enabled.add('flat-for-global');
      if (!this.has('flat-address-space')) this.enabled.delete('flat-for-global');
    }
    if (this.features)
      this.notModelled = this.departureFrom(new Subtarget(name, processor, os, '', optimizationLevel, {}));
  }

  /** Goes by the outcome, so a request may restate what the GPU has, but not drag in or knock out another feature. */
  private departureFrom(plain: Subtarget): string | undefined {
    const { name } = this;
    if (!waveSizesOf(name).includes(this.waveSize) && this.requests.includes('+wavefrontsize32')) {
      return `wave32 on ${name}, which has only waves of 64 lanes (remove +wavefrontsize32, or pick gfx1010 or later)`;
    }
    if (this.has('wavefrontsize32') && this.has('wavefrontsize64')) {
      return '+wavefrontsize32 together with +wavefrontsize64 (keep one of them)';
    }
    const departures = [...this.enabled, ...plain.enabled].filter(
      (feature) => this.has(feature) !== plain.has(feature) && !mayDiffer(feature, plain),
    );
    if (departures.length === 0) return undefined;
    const named = this.requests.filter((request) => departures.includes(request.slice(1) as Feature));
    return `${name} with ${[...new Set(named)].join(',') || this.features} (MIRscope does not follow this change to the GPU)`;
  }

  /** Returns the names that mean nothing. */
  private applyRequests(): string[] {
    if (this.features.includes('+wavefrontsize')) {
      for (const size of WAVE_SIZES) if (!this.features.includes(size)) disableFeature(this.enabled, size);
    }
    const unknown: string[] = [];
    for (const request of this.requests) {
      const name = request.slice(1);
      if (isFeature(name)) (request.startsWith('-') ? disableFeature : enableFeature)(this.enabled, name);
      else if (name) unknown.push(name);
    }
    return unknown;
  }

  has(feature: Feature): boolean {
    return this.enabled.has(feature);
  }

  /** `-O0` limits the reuse of instructions and the search for known bits. The attribute `optnone` limits neither. */
  get optimizes(): boolean {
    return this.optimizationLevel > 0;
  }

  /** A load may be replayed after a page fault. Where the GPU can do that, code allows for it unless told otherwise. */
  get allowsForXnack(): boolean {
    return this.has('xnack-support') && (this.has('xnack') || !this.requests.includes('-xnack'));
  }

  /** Buffer instructions can take a 64-bit address in VGPRs. */
  get hasAddr64(): boolean {
    return this.generation < 8;
  }

  /** Private memory is reached by scratch instructions, and not through a buffer descriptor. */
  get usesFlatScratch(): boolean {
    return this.has('architected-flat-scratch') || (this.has('enable-flat-scratch') && this.has('flat-scratch-insts'));
  }

  get exec(): PhysicalRegister {
    return this.waveSize === 32 ? EXEC_LO : EXEC;
  }

  get vcc(): PhysicalRegister {
    return this.waveSize === 32 ? VCC_LO : VCC;
  }

  /** Which of an operand's classes applies. */
  get hardwareMode(): number {
    return Number(this.waveSize === 32) + 2 * Number(this.needsAlignedVgprs);
  }

  /** How many SGPRs and literals one vector instruction may read. */
  constantBusLimit(opcode: string): number {
    return this.generation < 10 || WIDE_SHIFT.test(opcode) ? 1 : 2;
  }
}

export function createSubtarget(options: TargetOptions = {}): Subtarget {
  const { cpu, features = '', triple = 'amdgcn', optimizationLevel = DEFAULT_OPTIMIZATION_LEVEL } = options;
  const [architecture, ...rest] = triple.split('-');
  if (architecture !== 'amdgcn') {
    throw new UnknownTarget(`MIRscope models only the amdgcn target, and '${triple}' is another.`);
  }
  const os =
    (['amdhsa', 'amdpal', 'mesa3d'] as const).find((known) => rest.some((part) => part.startsWith(known))) ?? 'unknown';
  const name = cpu || (os === 'amdhsa' ? 'generic-hsa' : 'generic');
  const processor = findProcessor(name);
  if (processor) return new Subtarget(name, processor, os, features, optimizationLevel, options);
  if (isKnownToLlvm(name)) throw new UnmodelledTarget(`The GPU '${name}' is not modelled. ${MODELLED_GPUS}`);
  const nearest = closest(name.toLowerCase(), PROCESSOR_NAMES);
  const advice = distance(name.toLowerCase(), nearest) <= 2 ? `Did you mean '${nearest}'?` : MODELLED_GPUS;
  throw new UnknownTarget(`'${name}' is not a known GPU. ${advice}`);
}
