import { describe, expect, it } from 'vitest';
import { DEFAULT_IR_FUNCTION } from '../mir/function-info.ts';
import { createSubtarget } from '../target/subtarget.ts';
import { budgetOf } from './budget.ts';
import table from './fixtures/waves.json';
import { REGISTER_FILES } from './pressure.ts';
import { wavesFor } from './waves.ts';

const irOf = (attributes, callingConvention = 'amdgpu_kernel') => ({
  ...DEFAULT_IR_FUNCTION,
  callingConvention,
  attributes: new Map(Object.entries(attributes).map(([name, value]) => [`amdgpu-${name}`, String(value)])),
});

const SMALL_GROUPS = { 'flat-work-group-size': '1,256' };

function wavesOf(probe, target) {
  const { attributes = SMALL_GROUPS, convention, ...counts } = probe;
  const usage = { sgpr: 16, vgpr: 4, agpr: 0, usesVcc: true, usesFlatScratch: false, ldsBytes: 0, ...counts };
  return wavesFor(usage, irOf(attributes, convention), target);
}

const targetOf = (cpu, features = '', os = 'unknown') => createSubtarget({ cpu, features, triple: `amdgcn--${os}` });

describe('waves per SIMD', () => {
  it.each(table.rows)("equal llc's occupancy on %s %s %s", (cpu, features, os, digits) => {
    const target = targetOf(cpu, features, os);
    const differences = table.probes.flatMap((probe, index) => {
      const [llc, ours] = [parseInt(digits[index], 36), wavesOf(probe, target).waves];
      return Number.isNaN(llc) || llc === ours ? [] : `${JSON.stringify(probe)}: llc ${llc}, ours ${ours}`;
    });
    expect(differences).toEqual([]);
  });

  it.each([
    ['gfx900', { vgpr: 35 }, 7, ['vgpr'], { vgpr: 3 }],
    ['gfx900', { vgpr: 30, sgpr: 90 }, 8, ['vgpr', 'sgpr'], { vgpr: 2, sgpr: 6 }],
    ['gfx802', { vgpr: 30 }, 8, ['vgpr', 'fixed-sgprs'], undefined],
    ['gfx908', { vgpr: 8, agpr: 35 }, 7, ['agpr'], { agpr: 3 }],
    ['gfx942', { vgpr: 33, agpr: 30 }, 7, ['vgpr', 'agpr'], { vgpr: 1 }],
    ['gfx900', { ldsBytes: 32768 }, 2, ['lds'], undefined],
    ['gfx900', { vgpr: 100, attributes: { ...SMALL_GROUPS, 'lds-size': 32768 } }, 2, ['vgpr', 'lds'], undefined],
    ['gfx942', { attributes: { ...SMALL_GROUPS, 'waves-per-eu': '2,2' } }, 2, ['waves-per-eu'], undefined],
    ['gfx900', { attributes: { 'flat-work-group-size': '1024,1024' } }, 8, ['group-size'], undefined],
    ['gfx900', {}, 10, [], undefined],
  ])('name every limit on %s with %j', (cpu, probe, waves, limits, toGain) => {
    expect(wavesOf(probe, targetOf(cpu))).toMatchObject({ waves, limits, toGain });
  });

  it.each(['gfx600', 'gfx802', 'gfx900', 'gfx908', 'gfx942', 'gfx1010', 'gfx1100'])(
    'gain a wave on %s by just the savings that they name, and by none where they name none',
    (cpu) => {
      const target = targetOf(cpu);
      const probes = table.probes
        .filter(({ agpr }) => agpr === 0 || target.has('mai-insts'))
        .flatMap((probe) => [probe, { ...probe, vgpr: 30 }, { ...probe, sgpr: 90 }]);
      for (const probe of probes) {
        const { waves, maxWaves, limits, toGain } = wavesOf(probe, target);
        const saving = (counts) =>
          wavesOf(
            { ...probe, ...Object.fromEntries(REGISTER_FILES.map((f) => [f, probe[f] - (counts[f] ?? 0)])) },
            target,
          ).waves;
        const label = JSON.stringify(probe);
        expect(limits.length > 0, label).toBe(waves < maxWaves);
        expect(saving(toGain ?? probe) > waves, label).toBe(toGain !== undefined);
        for (const file of Object.keys(toGain ?? {}))
          expect(saving({ ...toGain, [file]: toGain[file] - 1 }), label).toBe(waves);
      }
    },
  );
});

it.each(table.budgetRows)("register budgets equal llc's on %s %s %s", (cpu, features, os, row) => {
  const target = targetOf(cpu, features, os);
  // The last VGPR of the budget is set aside for copies to AGPRs.
  const keepsOne = cpu === 'gfx908';
  const differences = row.split(' ').flatMap((llc, index) => {
    const ir = irOf(table.budgetProbes[index], 'ccc');
    const budget = budgetOf(ir, target);
    const ours = REGISTER_FILES.map((file) => budget[file].registers - Number(file === 'vgpr' && keepsOne)).join('/');
    return ours === llc ? [] : `${JSON.stringify(table.budgetProbes[index])}: llc ${llc}, ours ${ours}`;
  });
  expect(differences).toEqual([]);
});
