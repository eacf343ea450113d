// What one SIMD can hold: how its registers, LDS and barriers are shared among waves.
import { roundDown } from '../mir/rounding.ts';
import type { Subtarget } from '../target/subtarget.ts';

/** llc gives every wave this many on the GPUs with `sgpr-init-bug`, to work around a hardware fault. */
export const FIXED_SGPRS = 96;

/** The most registers that allow this many waves. */
export interface Step {
  readonly waves: number;
  readonly registers: number;
}

/** A register file as waves share it. Counts of SGPRs include the reserved ones, and those of VGPRs the AGPRs' share. */
export interface SharedFile {
  /** From most waves to fewest. */
  readonly curve: readonly Step[];
  /** The most that a function may use if this many waves are to fit. */
  mostFor(waves: number): number;
  /** What llc claims for a function, used or not, so that no more than this many waves fit. */
  leastFor(waves: number): number;
}

export function maxWavesOf(target: Subtarget): number {
  if (target.has('gfx90a-insts')) return 8;
  if (target.generation < 10) return 10;
  return target.has('gfx10-3-insts') ? 16 : 20;
}

/** A count past the end of the curve gets its last step, as in llc. */
export function wavesOn({ curve }: SharedFile, count: number): number {
  return (curve.find(({ registers }) => count <= registers) ?? curve.at(-1)!).waves;
}

const MOST_DYNAMIC_BLOCKS = 8;

function vectorShapeOf(target: Subtarget, blockSize: number): { size: number; granule: number; addressable: number } {
  if (target.has('gfx90a-insts')) return { size: 512, granule: 8, addressable: 512 };
  if (target.generation < 10) return { size: 256, granule: 4, addressable: 256 };
  // A wave of half the width gets twice the registers from the same storage.
  const scale = (64 / target.waveSize) * (target.has('allocate1_5xvgprs') ? 1.5 : 1);
  const size = 512 * scale;
  if (blockSize) return { size, granule: blockSize, addressable: MOST_DYNAMIC_BLOCKS * blockSize };
  return { size, granule: (target.has('gfx10-3-insts') ? 8 : 4) * scale, addressable: 256 };
}

/** `blockSize` is that of dynamic VGPRs, or 0 without them. */
export function vectorFileOf(target: Subtarget, blockSize: number): SharedFile {
  const { size, granule, addressable } = vectorShapeOf(target, blockSize);
  const maxWaves = maxWavesOf(target);
  const byWaves = new Map<number, number>();
  for (let registers = granule; registers < addressable + granule; registers += granule)
    byWaves.set(Math.min(Math.floor(size / registers), maxWaves), Math.min(registers, addressable));
  const curve = [...byWaves].map(([waves, registers]) => ({ waves, registers }));
  const share = (waves: number): number => roundDown(size / waves, granule);
  return {
    curve,
    mostFor: (waves) => Math.min(share(waves), addressable),
    leastFor(wanted) {
      const waves = Math.max(wanted, curve.at(-1)!.waves);
      if (share(waves) <= share(maxWaves)) return 0;
      return Math.min(Math.min(share(waves) - granule, share(waves + 1)) + 1, addressable);
    },
  };
}

const TRAP_HANDLER_SGPRS = 16;

/** The numbered SGPRs that an instruction can name. */
export function addressableSgprs(target: Subtarget): number {
  if (target.has('sgpr-init-bug')) return FIXED_SGPRS;
  return target.generation >= 10 ? 106 : target.generation >= 8 ? 102 : 104;
}

export function scalarFileOf(target: Subtarget): SharedFile {
  const maxWaves = maxWavesOf(target);
  if (target.generation >= 10)
    return { curve: [{ waves: maxWaves, registers: 108 }], mostFor: () => 108, leastFor: () => 0 };
  const [size, granule, most, steps] =
    target.generation >= 8 ? [800, 16, 112, [80, 88, 100, 108]] : [512, 8, 104, [48, 56, 64, 72, 80, 108]];
  const share = (waves: number): number =>
    roundDown(size / waves - (target.has('trap-handler') ? TRAP_HANDLER_SGPRS : 0), granule);
  const curve = steps.map((registers, lost) => ({ waves: 10 - lost, registers }));
  return {
    curve: curve.filter(({ waves }) => waves <= maxWaves),
    mostFor: (waves) => Math.min(share(waves), most),
    leastFor: (waves) => (waves >= maxWaves ? 0 : Math.min(share(waves + 1) + 1, addressableSgprs(target))),
  };
}

/** VCC, the XNACK mask and FLAT_SCRATCH sit above a wave's SGPRs, in that order. */
export function reservedSgprs(target: Subtarget, usesVcc: boolean, usesFlatScratch: boolean): number {
  if (target.generation === 8 || target.generation === 9) {
    if (usesFlatScratch || target.has('architected-flat-scratch')) return 6;
    if (target.has('xnack-support') && !target.features.includes('-xnack')) return 4;
  }
  if (target.generation < 8 && usesFlatScratch) return 4;
  return usesVcc ? 2 : 0;
}

const pairsUnits = (target: Subtarget): boolean => target.generation >= 10 && !target.has('cumode');
const simdsOf = (target: Subtarget): number => (target.generation >= 10 && !pairsUnits(target) ? 2 : 4);

/** A work-group runs on one compute unit, so each of its SIMDs must hold this many waves. */
export function wavesForOneGroup(groupSize: number, target: Subtarget): number {
  return Math.ceil(Math.ceil(groupSize / target.waveSize) / simdsOf(target));
}

/** The waves that LDS and barriers allow. Like llc, takes the better of the smallest and the largest work-group. */
export function wavesForGroups(groupSizes: readonly number[], ldsBytes: number, target: Subtarget): number {
  const [maxWaves, simds] = [maxWavesOf(target), simdsOf(target)];
  const ldsSize = target.has('gfx950-insts')
    ? 163_840
    : (target.generation < 7 ? 32_768 : 65_536) * (pairsUnits(target) ? 2 : 1);
  const groupsByLds = Math.max(1, Math.floor(ldsSize / Math.max(ldsBytes, 1)));
  const wavesWith = (groupSize: number): number => {
    const wavesInGroup = Math.ceil(groupSize / target.waveSize);
    const groupsByBarriers = wavesInGroup === 1 ? Infinity : pairsUnits(target) ? 32 : 16;
    const groups = Math.min(groupsByLds, groupsByBarriers, Math.floor((maxWaves * simds) / wavesInGroup));
    return Math.ceil((groups * wavesInGroup) / simds);
  };
  return Math.max(1, ...groupSizes.map(wavesWith));
}
