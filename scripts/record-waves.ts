// Records llc's "Occupancy" and register budgets for functions with chosen registers and attributes, for waves.test.ts.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { GPUS } from '../src/compiler/target/gpus.ts';
import { createSubtarget } from '../src/compiler/target/subtarget.ts';
import type { Subtarget } from '../src/compiler/target/subtarget.ts';
import { runInstalledLlc } from './fixtures/installed-llc.ts';

/** Without `amdgpu-` before their names. */
type Attributes = Readonly<Record<string, string | number>>;

interface Probe {
  readonly sgpr: number;
  readonly vgpr: number;
  readonly agpr: number;
  readonly attributes: Attributes;
  readonly usesFlatScratch?: boolean;
  readonly convention?: string;
}

const TABLE = join(import.meta.dirname, '../src/compiler/analysis/fixtures/waves.json');

function range(from: number, to: number, step = 1): number[] {
  return Array.from({ length: (to - from) / step + 1 }, (_, index) => from + index * step);
}

/** Both sides of each multiple of `step`. */
const edges = (from: number, to: number, step: number): number[] =>
  range(from, to, step).flatMap((count) => [count, count + 1]);

const group = (sizes: string): Attributes => ({ 'flat-work-group-size': sizes });
const probe = (fields: Partial<Probe>): Probe => ({
  sgpr: 16,
  vgpr: 4,
  agpr: 0,
  attributes: group('1,256'),
  ...fields,
});

const GROUPS = ['1,256', '1,1024', '64,64', '128,128', '192,192', '65,700', '1024,1024'].map(group);
const WAVE_REQUESTS: readonly Attributes[] = [
  ...range(1, 21).map((most) => ({ ...group('1,64'), 'waves-per-eu': `1,${most}` })),
  ...['2,2', '4,4', '8,8', '3,2', '0,2', '2,0', '3', '7', '9', '10', '16'].flatMap((waves) =>
    GROUPS.slice(0, 2).map((sizes) => ({ ...sizes, 'waves-per-eu': waves })),
  ),
  ...['1,1', '2,3', '5,6'].map((waves) => ({ ...group('1,256'), 'waves-per-eu': waves, 'lds-size': 20_000 })),
];

const PROBES: readonly Probe[] = [
  ...[...edges(24, 172, 4), 256].map((vgpr) => probe({ vgpr })),
  ...[...edges(44, 88, 2), 94, 95, 96, 97, 98, 99, 102].map((sgpr) => probe({ sgpr })),
  ...[44, 45, 74, 75, 82, 83].map((sgpr) => probe({ sgpr, usesFlatScratch: true })),
  ...[3, 28, 29, 64, 200].flatMap((agpr) => [33, 61].map((vgpr) => probe({ vgpr, agpr }))),
  ...[0, 1024, 5000, 7000, 10_000, 13_000, '20000,30000', 32_768].flatMap((bytes) =>
    GROUPS.map((sizes) => probe({ attributes: { ...sizes, 'lds-size': bytes } })),
  ),
  ...WAVE_REQUESTS.map((attributes) => probe({ attributes })),
  ...['amdgpu_ps', 'amdgpu_cs'].map((convention) => probe({ convention, attributes: { 'waves-per-eu': '1,3' } })),
  ...Object.entries({ 'num-vgpr': 64, 'num-sgpr': 96, 'agpr-alloc': 128 }).map(([name, count]) =>
    probe({ attributes: { [name]: count } }),
  ),
  ...[16, 32].flatMap((size) =>
    [97, 113, 128].map((vgpr) =>
      probe({ vgpr, sgpr: 40, convention: 'amdgpu_cs', attributes: { 'dynamic-vgpr-block-size': size } }),
    ),
  ),
];

const BUDGET_PROBES: readonly Attributes[] = [
  {},
  ...GROUPS,
  ...WAVE_REQUESTS.slice(21),
  ...[24, 32, 65, 100, 128, 300].flatMap((count): Attributes[] => [
    { 'num-vgpr': count },
    { ...group('1,256'), 'num-vgpr': count },
    { ...group('1,256'), 'num-vgpr': count, 'waves-per-eu': '2,4' },
  ]),
  ...[2, 48, 80, 104, 200].flatMap((count): Attributes[] => [
    { 'num-sgpr': count },
    { 'num-sgpr': count, 'waves-per-eu': '8,8' },
  ]),
  ...['0', '6', '0,16', '32,64', '300'].flatMap((count) => [
    { 'agpr-alloc': count },
    { ...group('1,256'), 'agpr-alloc': count },
  ]),
];

function clobbering(registers: readonly string[], convention: string, attributes: Attributes, index: number): string {
  const spelt = Object.entries(attributes).map(([name, value]) => `"amdgpu-${name}"="${value}"`);
  return `define ${convention} void @probe${index}() noreturn nounwind ${spelt.join(' ')} {
  call void asm sideeffect "; probe${index}", "${registers.map((name) => `~{${name}}`).join(',')}"()
  unreachable
}`;
}

function compile(functions: readonly string[], target: Subtarget): { stdout: string; stderr: string } {
  const flags = [`-mtriple=amdgcn--${target.os}`, `-mcpu=${target.gpu}`, `-mattr=${target.features}`];
  const run = runInstalledLlc(flags, functions.join('\n'), 'ir');
  if (run.status !== 0) throw new Error(`${flags.join(' ')}\n${run.stderr.replace(/^(warning|note).*\n/gm, '')}`);
  return run;
}

function suits({ sgpr, agpr, usesFlatScratch, convention, attributes }: Probe, target: Subtarget): boolean {
  if (sgpr > (target.has('sgpr-init-bug') ? 90 : 102) || (agpr > 0 && !target.has('mai-insts'))) return false;
  if ((usesFlatScratch && target.generation < 7) || (convention && target.os === 'amdhsa')) return false;
  return !('dynamic-vgpr-block-size' in attributes) || (target.generation >= 12 && target.waveSize === 32);
}

/** One base-36 digit for each probe, or `-` where it does not suit the GPU. */
function recordWaves(target: Subtarget): string {
  const probes = PROBES.filter((each) => suits(each, target));
  const functions = probes.map(({ sgpr, vgpr, agpr, usesFlatScratch, convention, attributes }, index) => {
    const extras = [...(agpr ? [`a${agpr - 1}`] : []), ...(usesFlatScratch ? ['flat_scratch'] : [])];
    const registers = [`s${sgpr - 1}`, `v${vgpr - 1}`, 'vcc', ...extras];
    return clobbering(registers, convention ?? 'amdgpu_kernel', attributes, index);
  });
  const waves = [...compile(functions, target).stdout.matchAll(/^; Occupancy: (\d+)/gm)].map(([, count]) => count);
  if (waves.length !== probes.length) throw new Error(`llc gives no number for some probe on ${target.gpu}`);
  return PROBES.map((each) => (probes.includes(each) ? Number(waves[probes.indexOf(each)]).toString(36) : '-')).join(
    '',
  );
}

const FILE_SIZES = { s: 106, v: 256, a: 256 };

/** SGPRs/VGPRs/AGPRs for each probe. llc lists the reserved registers that are clobbered, and so all past the budget. */
function recordBudgets(target: Subtarget): string {
  const files = Object.entries(FILE_SIZES);
  const all = files.flatMap(([letter, size]) => range(0, size - 1).map((number) => letter + number));
  const functions = BUDGET_PROBES.map((attributes, index) => clobbering(all, 'ccc', attributes, index));
  const lists = [...compile(functions, target).stderr.matchAll(/contains reserved registers: (.*)/g)];
  if (lists.length !== functions.length) throw new Error(`llc reserves nothing in some probe on ${target.gpu}`);
  const budgets = lists.map(([, list]) => {
    const reserved = new Set(list.match(/\w+/g));
    return files.map(([letter, size]) => range(0, size - 1).findLastIndex((each) => !reserved.has(letter + each)) + 1);
  });
  return budgets.map((counts) => counts.join('/')).join(' ');
}

const everyGpu = GPUS.flatMap(({ name, generation }) =>
  (generation < 10 ? [''] : ['', '+wavefrontsize64']).map((features) => createSubtarget({ cpu: name, features })),
);
/** Between them, they have every shape of register file, and the features that change how one is shared. */
const variants = [
  ...[
    'gfx600',
    'gfx700',
    'gfx802',
    'gfx803',
    'gfx900',
    'gfx908',
    'gfx90a',
    'gfx942',
    'gfx1010',
    'gfx1030',
    'gfx1100',
  ].map((cpu) => ({ cpu, triple: cpu === 'gfx600' ? 'amdgcn' : 'amdgcn--amdhsa' })),
  { cpu: 'gfx900', features: '-xnack' },
  { cpu: 'gfx1030', features: '+cumode' },
  { cpu: 'gfx1200', features: '+wavefrontsize64' },
].map(createSubtarget);

const lines = (rows: readonly unknown[]): string => `[\n${rows.map((row) => JSON.stringify(row)).join(',\n')}\n]`;
const rowsOf = (targets: readonly Subtarget[], record: (target: Subtarget) => string): string =>
  lines(targets.map((target) => [target.gpu, target.features, target.os, record(target)]));
writeFileSync(
  TABLE,
  `{"probes":${JSON.stringify(PROBES)},\n"rows":${rowsOf([...everyGpu, ...variants], recordWaves)},
"budgetProbes":${JSON.stringify(BUDGET_PROBES)},\n"budgetRows":${rowsOf(variants, recordBudgets)}}\n`,
);
