// How many waves fit on one SIMD: what llc prints as "Occupancy".
import type { MachineFunction } from '../mir/function.ts';
import type { Subtarget } from '../target/subtarget.ts';
import type { RegisterCounts } from './pressure.ts';

export interface Usage extends RegisterCounts {
  readonly usesVcc: boolean;
  readonly ldsBytes: number;
  /** The least and the most work-items in a work-group. */
  readonly groupSizes: readonly [number, number];
}

/** The most registers that allow this many waves. */
export interface Step {
  readonly waves: number;
  readonly registers: number;
}

export interface Waves {
  readonly waves: number;
  readonly maxWaves: number;
  /** What is charged: `sgpr` includes VCC and other reserved SGPRs, and `vgpr` includes the AGPRs' share. */
  readonly counts: RegisterCounts;
  /** `lds` also covers the limit on work-groups. */
  readonly limitedBy: 'sgpr' | 'vgpr' | 'lds' | undefined;
  /** How many fewer of the limiting registers would gain a wave. */
  readonly toGain: number | undefined;
  /** From most waves to fewest. */
  readonly curves: Readonly<Record<'sgpr' | 'vgpr', readonly Step[]>>;
}

const roundUp = (value: number, granule: number): number => Math.ceil(value / granule) * granule;

function maxWavesOf(target: Subtarget): number {
  if (target.has('gfx90a-insts')) return 8;
  if (target.generation < 10) return 10;
  return target.has('gfx10-3-insts') ? 16 : 20;
}

function vectorFileOf(target: Subtarget): { size: number; granule: number; addressable: number } {
  if (target.has('gfx90a-insts')) return { size: 512, granule: 8, addressable: 512 };
  if (target.generation < 10) return { size: 256, granule: 4, addressable: 256 };
  // A wave of half the width gets twice the registers from the same storage.
  const scale = (64 / target.waveSize) * (target.has('allocate1_5xvgprs') ? 1.5 : 1);
  return { size: 512 * scale, granule: (target.has('gfx10-3-insts') ? 8 : 4) * scale, addressable: 256 };
}

function vgprCurve(target: Subtarget): Step[] {
  const { size, granule, addressable } = vectorFileOf(target);
  const byWaves = new Map<number, number>();
  for (let registers = granule; registers < addressable + granule; registers += granule) {
    byWaves.set(Math.min(Math.floor(size / registers), maxWavesOf(target)), Math.min(registers, addressable));
  }
  return [...byWaves].map(([waves, registers]) => ({ waves, registers }));
}

function sgprCurve(target: Subtarget): Step[] {
  const maxWaves = maxWavesOf(target);
  if (target.generation >= 10) return [{ waves: maxWaves, registers: 108 }];
  const limits = target.generation >= 8 ? [80, 88, 100, 108] : [48, 56, 64, 72, 80, 108];
  return limits.map((registers, lost) => ({ waves: 10 - lost, registers })).filter(({ waves }) => waves <= maxWaves);
}

function chargedCounts({ sgpr, vgpr, agpr, usesVcc }: Usage, target: Subtarget): RegisterCounts {
  const sharesFile = target.has('gfx90a-insts') && agpr > 0;
  const charged = { sgpr: sgpr + reservedSgprs(target, usesVcc), agpr };
  // llc gives every wave on these GPUs the same number of SGPRs, to work around a hardware fault.
  if (target.has('sgpr-init-bug')) charged.sgpr = 96;
  return { ...charged, vgpr: sharesFile ? roundUp(vgpr, 4) + agpr : Math.max(vgpr, agpr) };
}

/** VCC, the XNACK mask and FLAT_SCRATCH sit above a wave's SGPRs, in that order. */
function reservedSgprs(target: Subtarget, usesVcc: boolean): number {
  if (target.generation === 8 || target.generation === 9) {
    if (target.has('architected-flat-scratch')) return 6;
    if (target.has('xnack-support') && !target.features.includes('-xnack')) return 4;
  }
  return usesVcc ? 2 : 0;
}

/** The waves that LDS and barriers allow. Like llc, takes the better of the smallest and the largest work-group. */
function groupLimit({ ldsBytes, groupSizes }: Usage, target: Subtarget): number {
  const maxWaves = maxWavesOf(target);
  const pairsUnits = target.generation >= 10 && !target.has('cumode');
  const simds = target.generation >= 10 && !pairsUnits ? 2 : 4;
  const ldsSize = target.has('gfx950-insts')
    ? 163_840
    : (target.generation < 7 ? 32_768 : 65_536) * (pairsUnits ? 2 : 1);
  const groupsByLds = Math.max(1, Math.floor(ldsSize / Math.max(ldsBytes, 1)));
  const wavesWith = (groupSize: number): number => {
    const wavesInGroup = Math.ceil(groupSize / target.waveSize);
    const groupsByBarriers = wavesInGroup === 1 ? Infinity : pairsUnits ? 32 : 16;
    const groups = Math.min(groupsByLds, groupsByBarriers, Math.floor((maxWaves * simds) / wavesInGroup));
    return Math.ceil((groups * wavesInGroup) / simds);
  };
  return Math.max(1, ...groupSizes.map(wavesWith));
}

export function wavesFor(usage: Usage, target: Subtarget): Waves {
  const counts = chargedCounts(usage, target);
  const curves = { sgpr: sgprCurve(target), vgpr: vgprCurve(target) };
  const allowedBy = (file: 'sgpr' | 'vgpr'): number =>
    (curves[file].find(({ registers }) => counts[file] <= registers) ?? curves[file].at(-1)!).waves;
  const limits = { lds: groupLimit(usage, target), vgpr: allowedBy('vgpr'), sgpr: allowedBy('sgpr') };
  const maxWaves = maxWavesOf(target);
  const waves = Math.min(limits.lds, limits.vgpr, limits.sgpr);
  const limitedBy =
    waves < maxWaves ? (['lds', 'vgpr', 'sgpr'] as const).find((each) => limits[each] === waves) : undefined;
  const common = { waves, maxWaves, counts, limitedBy, curves };
  const isFixed = limitedBy === 'sgpr' && target.has('sgpr-init-bug');
  if (!limitedBy || limitedBy === 'lds' || isFixed) return { ...common, toGain: undefined };
  return { ...common, toGain: counts[limitedBy] - curves[limitedBy].findLast((step) => step.waves > waves)!.registers };
}

const MAX_GROUP_SIZE = 1024;

export function usageOf(fn: MachineFunction, counts: RegisterCounts, target: Subtarget): Usage {
  const usesVcc = fn.instructions.some(({ operands }) =>
    operands.some(
      (operand) => operand.kind === 'register' && !operand.register.isVirtual && operand.register.file === 'vcc',
    ),
  );
  const isGraphics = /^amdgpu_(vs|ls|hs|es|gs|ps)$/.test(fn.ir.callingConvention);
  const [least, most] = (fn.ir.attributes.get('amdgpu-flat-work-group-size') ?? '').split(',').map(Number);
  const isValid = least >= 1 && least <= most && most <= MAX_GROUP_SIZE;
  const groupSizes = isValid ? ([least, most] as const) : ([1, isGraphics ? target.waveSize : MAX_GROUP_SIZE] as const);
  return { ...counts, usesVcc, ldsBytes: fn.info.ldsSize, groupSizes };
}
