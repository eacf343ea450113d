import { describe, expect, it } from 'vitest';
import { createSubtarget } from '../target/subtarget.ts';
import table from './fixtures/waves.json';
import { wavesFor } from './waves.ts';

const usage = ([sgpr, vgpr, agpr, ldsBytes, ...groupSizes]) => ({
  sgpr,
  vgpr,
  agpr,
  ldsBytes,
  groupSizes,
  usesVcc: true,
});

describe('waves per SIMD', () => {
  it.each(table.rows)("equal llc's occupancy on %s %s", (cpu, features, digits) => {
    const target = createSubtarget({ cpu, features });
    const differences = table.probes
      .map((probe, index) => ({
        probe: probe.join(),
        llc: parseInt(digits[index], 36),
        ours: wavesFor(usage(probe), target).waves,
      }))
      .filter(({ llc, ours }) => !Number.isNaN(llc) && llc !== ours);
    expect(differences).toEqual([]);
  });

  it('name the limit, and the fewest registers to give up for a wave', () => {
    const target = createSubtarget({ cpu: 'gfx900' });
    expect(wavesFor(usage([16, 35, 0, 0, 1, 256]), target)).toMatchObject({ waves: 7, limitedBy: 'vgpr', toGain: 3 });
    expect(wavesFor(usage([16, 32, 0, 0, 1, 256]), target).waves).toBe(8);
    expect(wavesFor(usage([16, 4, 0, 32768, 1, 256]), target)).toMatchObject({ limitedBy: 'lds', toGain: undefined });
    expect(wavesFor(usage([16, 4, 0, 0, 1, 256]), target).limitedBy).toBeUndefined();
  });
});
