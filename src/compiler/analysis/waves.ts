// How many waves fit on one SIMD: what llc prints as "Occupancy".
import type { IrFunction } from '../mir/function-info.ts';
import { roundDown, roundUp } from '../mir/rounding.ts';
import type { Subtarget } from '../target/subtarget.ts';
import { launchOf } from './launch.ts';
import type { Launch } from './launch.ts';
import type { RegisterCounts, RegisterFile } from './pressure.ts';
import { FIXED_SGPRS, maxWavesOf, reservedSgprs } from './wave-capacity.ts';
import { wavesForGroups, wavesOn } from './wave-capacity.ts';
import type { Step } from './wave-capacity.ts';

export interface Usage extends RegisterCounts {
  readonly usesVcc: boolean;
  readonly usesFlatScratch: boolean;
  readonly makesCalls: boolean;
  /** As `machineFunctionInfo` states it. */
  readonly ldsBytes: number;
  /** See `StatedUsage`. */
  readonly claimed?: Readonly<Record<'sgpr' | 'vgpr', number>>;
}

export type Limit = RegisterFile | 'fixed-sgprs' | 'lds' | 'group-size' | 'waves-per-eu' | 'descriptor';

export interface Waves {
  readonly waves: number;
  readonly maxWaves: number;
  /** What is charged: `sgpr` includes VCC and other reserved SGPRs, and `vgpr` includes the AGPRs' share. */
  readonly counts: RegisterCounts;
  /** Everything that allows no more waves than these. Empty at the most that the GPU runs. */
  readonly limits: readonly Limit[];
  /** How many fewer registers, of all these files at once, would gain a wave. Undefined if none would. */
  readonly toGain: Partial<RegisterCounts> | undefined;
  /** llc also charges for the registers of the functions that it calls, which these figures leave out. */
  readonly makesCalls: boolean;
  /** From most waves to fewest. */
  readonly curves: Readonly<Record<'sgpr' | 'vgpr', readonly Step[]>>;
}

/** Where the two share a file, AGPRs start at a multiple of this. */
const AGPR_ALIGNMENT = 4;

const sharesFile = ({ agpr }: Usage, target: Subtarget): boolean => target.has('gfx90a-insts') && agpr > 0;

function chargedCounts(usage: Usage, target: Subtarget): RegisterCounts {
  const { sgpr, vgpr, agpr, usesVcc, usesFlatScratch } = usage;
  const scalars = sgpr + reservedSgprs(target, usesVcc, usesFlatScratch);
  return {
    sgpr: target.has('sgpr-init-bug') ? FIXED_SGPRS : scalars,
    vgpr: sharesFile(usage, target) ? roundUp(vgpr, AGPR_ALIGNMENT) + agpr : Math.max(vgpr, agpr),
    agpr,
  };
}

/** The waves that each limit allows, of those that no choice of registers lifts. */
function ceilingsOf(usage: Usage, launch: Launch, target: Subtarget): [Limit, number][] {
  const { files, groupSizes, requestedWaves } = launch;
  const hasFixedSgprs = target.has('sgpr-init-bug');
  // llc keeps to what the attributes allow by claiming registers, and so can land beside the number that it aims at.
  const heldTo = (waves: number): number =>
    Math.min(
      wavesOn(files.vgpr, files.vgpr.leastFor(waves)),
      hasFixedSgprs ? Infinity : wavesOn(files.sgpr, files.sgpr.leastFor(waves)),
    );
  const withLds = (bytes: number): number => wavesForGroups(groupSizes, bytes, target);
  const byGroups = Math.min(withLds(0), heldTo(withLds(0)));
  const byLds = Math.min(withLds(Math.max(usage.ldsBytes, launch.ldsBytes)), heldTo(withLds(launch.ldsBytes)));
  const ceilings: [Limit, number][] = [
    ['fixed-sgprs', hasFixedSgprs ? wavesOn(files.sgpr, FIXED_SGPRS) : Infinity],
    ['lds', byLds < byGroups ? byLds : Infinity],
    ['group-size', byGroups],
    ['waves-per-eu', requestedWaves ? heldTo(requestedWaves[1]) : Infinity],
  ];
  if (!usage.claimed) return ceilings;
  const wavesWith = (counts: Usage['claimed'] & object): number =>
    Math.min(wavesOn(files.vgpr, counts.vgpr), wavesOn(files.sgpr, counts.sgpr));
  const reserved = reservedSgprs(target, usage.usesVcc, usage.usesFlatScratch);
  const byClaim = wavesWith({ ...usage.claimed, sgpr: usage.claimed.sgpr + reserved });
  const otherwise = Math.min(wavesWith(chargedCounts(usage, target)), ...ceilings.map(([, most]) => most));
  return byClaim < otherwise ? [...ceilings, ['descriptor', byClaim]] : ceilings;
}

/** What must go for the charge of vector registers to come down to `allowed`. */
function vectorSavings(usage: Usage, allowed: number, target: Subtarget): Partial<RegisterCounts> {
  const { vgpr, agpr } = usage;
  if (!sharesFile(usage, target)) return { vgpr: vgpr - allowed, agpr: agpr - allowed };
  const [keptVgprs, keptAgprs] = [roundDown(allowed - agpr, AGPR_ALIGNMENT), allowed - roundUp(vgpr, AGPR_ALIGNMENT)];
  if (keptVgprs > 0) return { vgpr: vgpr - keptVgprs };
  return keptAgprs > 0 ? { agpr: agpr - keptAgprs } : { vgpr: vgpr - allowed, agpr };
}

export function wavesFor(usage: Usage, ir: IrFunction, target: Subtarget): Waves {
  const launch = launchOf(ir, target);
  const { files } = launch;
  const counts = chargedCounts(usage, target);
  const ceilings = ceilingsOf(usage, launch, target);
  const allowedBy = (file: 'sgpr' | 'vgpr'): number => wavesOn(files[file], counts[file]);
  const waves = Math.min(allowedBy('vgpr'), allowedBy('sgpr'), ...ceilings.map(([, most]) => most));
  const maxWaves = maxWavesOf(target);
  const common = {
    waves,
    maxWaves,
    counts,
    makesCalls: usage.makesCalls,
    curves: { sgpr: files.sgpr.curve, vgpr: files.vgpr.curve },
  };
  if (waves === maxWaves) return { ...common, limits: [], toGain: undefined };

  const nextStep = (file: 'sgpr' | 'vgpr'): number =>
    files[file].curve.findLast((step) => step.waves > waves)!.registers;
  const savings = Object.entries({
    ...(allowedBy('vgpr') === waves && vectorSavings(usage, nextStep('vgpr'), target)),
    ...(allowedBy('sgpr') === waves && !target.has('sgpr-init-bug') && { sgpr: counts.sgpr - nextStep('sgpr') }),
  }).filter(([, count]) => count > 0);
  const fixed = ceilings.filter(([, most]) => most === waves).map(([limit]) => limit);
  const shared: Limit[] = allowedBy('vgpr') === waves && sharesFile(usage, target) ? ['vgpr', 'agpr'] : [];
  return {
    ...common,
    limits: [...new Set([...shared, ...savings.map(([file]) => file as RegisterFile), ...fixed])],
    toGain: fixed.length > 0 ? undefined : Object.fromEntries(savings),
  };
}
