import type { Waves } from '../../compiler/views/types.ts';
import { plural } from '../plural.ts';

type Curve = Waves['curves']['vgpr'];

/** The corners of the step curve, as registers and waves, from no registers to the most that fit. */
export function stepCorners(curve: Curve): [number, number][] {
  return curve.flatMap(({ waves, registers }, index): [number, number][] => {
    const start = curve[index - 1]?.registers ?? 0;
    return registers > start
      ? [
          [start, waves],
          [registers, waves],
        ]
      : [];
  });
}

/** Zero when they do not fit at all. */
export function wavesWith(curve: Curve, registers: number): number {
  return curve.find((step) => registers <= step.registers)?.waves ?? 0;
}

/** Says by how much a register file is too small for even one wave, if one is. */
export function overflowOf({ counts, curves }: Waves): string | undefined {
  const file = (['vgpr', 'sgpr'] as const).find((each) => wavesWith(curves[each], counts[each]) === 0);
  if (!file) return undefined;
  const most = curves[file].at(-1)!.registers;
  return `A wave can have ${most} ${file.toUpperCase()}s, and this needs ${counts[file]}: LLVM would spill the rest to memory.`;
}

export function describeLimit({ limitedBy, toGain, waves, maxWaves }: Waves): string {
  if (limitedBy === undefined || waves >= maxWaves) return 'The most that this GPU runs: registers are not the limit.';
  if (limitedBy === 'lds') return 'Limited by the LDS or the size of its work-groups.';
  const name = limitedBy.toUpperCase();
  return `Limited by ${name}s${toGain === undefined ? '' : `: ${plural(toGain, name)} fewer would gain a wave`}.`;
}
