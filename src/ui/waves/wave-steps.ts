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
  return `A wave can have ${most} ${file.toUpperCase()}s, and this code needs ${counts[file]}.`;
}

const LIMIT_NAMES: Readonly<Record<Waves['limits'][number], string>> = {
  sgpr: 'SGPRs',
  vgpr: 'VGPRs',
  agpr: 'AGPRs',
  'fixed-sgprs': 'the fixed number of SGPRs that this GPU gives every wave',
  lds: 'LDS',
  'group-size': 'the size of its work-groups',
  'waves-per-eu': 'the maximum of amdgpu-waves-per-eu',
  descriptor: 'the unused registers that its kernel descriptor claims, as llc’s does to obey amdgpu-waves-per-eu',
};

const listed = (items: readonly string[]): string => new Intl.ListFormat('en-GB').format(items);

export function describeLimit({ limits, toGain }: Waves): string {
  if (limits.length === 0) return 'The most that this GPU runs: registers are not the limit.';
  const limited = `Limited by ${listed(limits.map((limit) => LIMIT_NAMES[limit]))}`;
  if (!toGain) return `${limited}: fewer registers would gain nothing.`;
  const savings = Object.entries(toGain).map(([file, count]) => plural(count, file.toUpperCase()));
  return `${limited}: ${listed(savings)} fewer would gain a wave.`;
}

export function describeOverruns(overruns: readonly string[]): string {
  return `Over budget: ${overruns.join('; ')}.`;
}
