// Records llc's "Occupancy" for kernels with chosen register counts, for waves.test.ts.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { GPUS } from '../src/compiler/target/gpus.ts';
import { createSubtarget } from '../src/compiler/target/subtarget.ts';
import type { Subtarget } from '../src/compiler/target/subtarget.ts';
import { runInstalledLlc } from './fixtures/installed-llc.ts';

type Probe = readonly [sgpr: number, vgpr: number, agpr: number, ldsBytes: number, least: number, most: number];

const TABLE = join(import.meta.dirname, '../src/compiler/analysis/fixtures/waves.json');

/** Both sides of each multiple of `step`. */
function edges(step: number, from: number, to: number): number[] {
  const multiples = Array.from({ length: (to - from) / step + 1 }, (_, index) => from + index * step);
  return multiples.flatMap((count) => [count, count + 1]);
}

const PROBES: readonly Probe[] = [
  ...[...edges(4, 24, 172), 256].map((vgpr): Probe => [16, vgpr, 0, 0, 1, 256]),
  ...edges(2, 44, 88).map((sgpr): Probe => [sgpr, 4, 0, 0, 1, 256]),
  ...[94, 95, 96, 97, 98, 99, 102].map((sgpr): Probe => [sgpr, 4, 0, 0, 1, 256]),
  ...[3, 28, 29, 64, 200].flatMap((agpr) => [33, 61].map((vgpr): Probe => [16, vgpr, agpr, 0, 1, 256])),
  ...[0, 1024, 5000, 13_000, 32_768].flatMap((lds): Probe[] => [
    [16, 4, 0, lds, 1, 256],
    [16, 4, 0, lds, 1, 1024],
    [16, 4, 0, lds, 64, 64],
    [16, 4, 0, lds, 128, 128],
    [16, 4, 0, lds, 192, 192],
    [16, 4, 0, lds, 1024, 1024],
  ]),
];

function kernel([sgpr, vgpr, agpr, lds, least, most]: Probe, index: number): string {
  const clobbers = [`~{s${sgpr - 1}}`, `~{v${vgpr - 1}}`, '~{vcc}', ...(agpr ? [`~{a${agpr - 1}}`] : [])];
  return `define amdgpu_kernel void @probe${index}() "amdgpu-flat-work-group-size"="${least},${most}" "amdgpu-lds-size"="${lds}" {
  call void asm sideeffect "", "${clobbers.join(',')}"()
  ret void
}`;
}

/** One base-36 digit for each probe, or `-` where the GPU does not have those registers. */
function record(target: Subtarget): string {
  const sgprLimit = target.has('sgpr-init-bug') ? 90 : 102;
  const probes = PROBES.filter(([sgpr, , agpr]) => sgpr <= sgprLimit && (agpr === 0 || target.has('mai-insts')));
  const flags = ['-mtriple=amdgcn', `-mcpu=${target.gpu}`, `-mattr=${target.features}`];
  const { stdout, stderr, status } = runInstalledLlc(flags, probes.map(kernel).join('\n'), 'ir');
  if (status !== 0) throw new Error(stderr);
  const waves = [...stdout.matchAll(/^; Occupancy: (\d+)/gm)].map((match) => Number(match[1]).toString(36));
  return PROBES.map((probe) => waves[probes.indexOf(probe)] ?? '-').join('');
}

const targets = GPUS.flatMap(({ name, generation }) =>
  (generation < 10 ? [''] : ['', '+wavefrontsize64']).map((features) => createSubtarget({ cpu: name, features })),
);
const rows = targets.map((target) => JSON.stringify([target.gpu, target.features, record(target)]));
writeFileSync(TABLE, `{"probes":${JSON.stringify(PROBES)},\n"rows":[\n${rows.join(',\n')}\n]}\n`);
