// What the lessons' text says of the screen, held against what the compiler shows.
import { expect, test } from 'vitest';
import { compile } from '../compiler/index.ts';
import { decodeOptions } from '../link/permalink.ts';
import { COURSE } from './course.ts';
import { sourceOf } from './self-test.ts';
import { optionsOf } from './step-view.ts';

const STEPS = new Map(COURSE.flatMap(({ id, steps }) => steps.map((step) => [`${id}/${step.id}`, step])));
const SOURCES = new Map(await Promise.all([...STEPS.values()].map(async (step) => [step, await sourceOf(step)])));

/** `place` is `LESSON/STEP`, or `LESSON/STEP/solution`. A prediction is revealed. */
function shownAt(place, query = '') {
  const step = STEPS.get(place.replace(/\/solution$/, ''));
  const { stage, compare, selection, ...request } = { ...optionsOf(step, true), ...decodeOptions(query) };
  const compilation = compile({ source: STEPS.has(place) ? SOURCES.get(step) : step.exercise.solution, ...request });
  return { compilation, ...compilation.view(stage) };
}

const listingOf = (place, query) => shownAt(place, query).after;

// What the lessons tell the student to look for: text that is there, and how often.
test.each([
  ['reading-mir/stages', '', { V_MUL_LO_U32_e64: 1 }],
  ['reading-mir/types', '', { 'V_ADD_U32_e64 %x, %x': 1, V_ADD_F32_e64: 1 }],
  ['uniformity/waves', '', { S_MUL_I32: 1, V_ADD: 1 }],
  ['uniformity/spread', '', { '%square:sgpr': 1, '%zero:vgpr': 1, '%sum:vgpr': 1 }],
  ['legalization/narrow', '', { G_UNMERGE_VALUES: 2, G_UADDO: 1, G_UADDE: 1, G_MERGE_VALUES: 1 }],
  ['legalization/widen', '', { G_AND: 1, s16: 0 }],
  ['legalization/widen', 'cpu=gfx900', { '(s16) = G_ADD': 1, G_AND: 0 }],
  ['legalization/division', '', { G_AMDGPU_RCP_IFLAG: 2, G_ICMP: 4 }],
  ['legalization/image', '', { '(<4 x s32>) = G_AMDGPU_INTRIN_IMAGE': 1, G_AND: 4, G_SHL: 2, G_OR: 2 }],
  ['legalization/image', 'cpu=gfx900', { '(<4 x s16>) = G_AMDGPU_INTRIN_IMAGE': 1, G_AND: 0 }],
  ['legalization/dmask', '', { IMAGE_LOAD_V4_V2: 1 }],
  ['legalization/dmask/solution', 'cpu=gfx900', { IMAGE_LOAD_V1_V2: 1 }],
  ['banks/repair', '', { 'vgpr(s32) = COPY %': 2 }],
  ['banks/uniform-float', '', { '%product:vgpr': 1, '%sum:vgpr': 1, 'vgpr(s32) = COPY %': 3 }],
  ['banks/uniform-float', 'cpu=gfx1200', { 'vgpr(s32)': 0 }],
  ['banks/uniform-float', 'banks=uniformity', { G_AMDGPU_READANYLANE: 1, '%sum:sgpr': 1 }],
  ['banks/booleans', '', { '%each:vcc': 1, 'sgpr(s32) = G_ICMP': 1 }],
  ['banks/booleans', 'stage=select', { S_CMP_LT_U32: 1, S_CSELECT_B32: 1, V_CMP_LT_U32_e64: 1, V_CNDMASK_B32_e64: 1 }],
  ['banks/copy-once', '', { 'COPY %k': 3 }],
  ['selection/folding', '', { V_LSHL_ADD_U32_e64: 1, ' V_': 1 }],
  ['selection/folding', 'cpu=gfx803', { ' V_': 2 }],
  ['selection/scalar-offsets', '', { 'S_MOV_B32 1024': 1, S_LOAD_DWORD_SGPR: 1 }],
  ['selection/scalar-offsets', 'cpu=hawaii', { 'S_LOAD_DWORD_IMM_ci %table, 256': 1 }],
  ['selection/scalar-offsets', 'cpu=gfx900', { 'S_LOAD_DWORD_IMM %table, 1024': 1 }],
  ['selection/newer', '', { '%record, 3000': 1 }],
  ['selection/newer', 'cpu=gfx1030', { V_ADD_CO_U32_e64: 1, V_ADDC_U32_e64: 1, '%at, 0': 1 }],
  ['indexing/uniform-index', '', { '$m0 = COPY %i': 1, V_MOVRELS_B32_e32: 1 }],
  ['indexing/uniform-index', 'cpu=gfx900&stage=expand', { S_SET_GPR_IDX_ON: 1, S_SET_GPR_IDX_OFF: 1 }],
  ['indexing/divergent-index', '', { G_ICMP: 3, G_SELECT: 3 }],
  ['indexing/free-offset', '', { S_SUB_I32: 1 }],
  ['indexing/free-offset/solution', 'stage=expand', { '$m0 = S_MOV_B32 $sgpr0': 1, V_MOVRELD_B32_e32: 1 }],
  ['indexing/lookup', '', { V_CMP_EQ: 15, V_CNDMASK: 15 }],
  ['indexing/lookup/solution', '', { GLOBAL_LOAD_DWORD_SADDR: 1, V_ADD: 0 }],
  ['waves/tuples', '', { '$sgpr4_sgpr5_sgpr6_sgpr7 = S_LOAD': 1 }],
  ['copies/moves', '', { V_MOV_B32: 4 }],
  ['copies/moves', 'cpu=gfx942', { V_MOV: 2 }],
  ['copies/direction', '', { 'vgpr3\n$vgpr5 = V_MOV_B32_e32 $vgpr3': 1 }],
  ['exec/cost', '', { '$exec = S_AND_B64': 1, '$exec = S_OR_B64': 1, S_ANDN2_B64: 1, S_CBRANCH_EXECZ: 1 }],
  ['from-c/kernel', 'stage=prepare', { 'load ptr addrspace(1), ptr addrspace(4)': 1, 'load i32, ptr addrspace(4)': 1 }],
  ['from-c/kernel', '', { 'G_CONSTANT i64 4\n': 1, '(s64) = G_MUL': 1, '(p1) = G_PTR_ADD': 1 }],
  [
    'from-c/which-branch',
    '',
    { 'amdgcn.if.i64(i1 %past)': 1, 'amdgcn.if': 1, 'Flow:\ncall void @llvm.amdgcn.end.cf': 1 },
  ],
  ['from-c/which-branch', 'stage=select', { SI_IF: 1 }],
  ['from-c/one-if', 'stage=select', { SI_IF: 2 }],
  ['from-c/one-if/solution', 'stage=select', { SI_IF: 1, S_AND_B64: 1 }],
  ['from-c/escape', '', { 'Latch:': 1, 'llvm.amdgcn.if.break': 1, 'llvm.amdgcn.loop': 1 }],
  ['from-c/together', '', { 'llvm.amdgcn.if.break': 1 }],
  ['from-c/together/solution', '', { 'llvm.amdgcn': 0, 'label %loop, !amdgpu.uniform': 1 }],
  ['combining/combine', '', { 'i32 -858993459': 1, G_UMULH: 1, 'G_CONSTANT i32 3\n': 1, G_LSHR: 1, G_UDIV: 0 }],
  ['combining/combine', 'stage=select', { ' V_': 2 }],
  ['combining/combine', 'opt=0&stage=select', { ' V_': 17 }],
  ['combining/order', '', { G_UDIVREM: 1, G_LSHR: 0, G_AND: 0 }],
  ['combining/order', 'stage=legalize', { G_AMDGPU_RCP_IFLAG: 1 }],
  ['combining/clamp', '', { G_SMAX: 1, G_SMIN: 0, G_SELECT: 1 }],
  ['combining/clamp/solution', 'stage=banks', { G_SMAX: 1, G_SMIN: 1 }],
  ['combining/clamp/solution', 'stage=select', { V_MED3_I32: 1 }],
  ['combining/bus', 'stage=select', { 'COPY %a': 1, 'COPY %b': 1 }],
  ['combining/bus', '', { 'COPY %a': 0, 'COPY %b': 1 }],
  ['combining/bus', 'cpu=gfx1030', { 'COPY %a': 0, 'COPY %b': 0 }],
  ['combining/inline', '', { 'S_MOV_B32 65': 1, _MOV_: 1 }],
  ['combining/inline/solution', '', { '%x, 64': 1, '%x, 6, %x': 1, _MOV_: 0 }],
  ['spilling/budget', '', { _SAVE: 3, _RESTORE: 3 }],
  ['logs/price', 'stage=greedy.3', { SI_SPILL_V64_SAVE: 1, SI_SPILL_V128_SAVE: 1 }],
  ['logs/price', '', { BUFFER_STORE_DWORD_OFFSET: 6, SI_SPILL: 0 }],
])('%s with “%s” shows what its text says', (place, query, counts) => {
  const text = listingOf(place, query)
    .rows.map((row) => row.text)
    .join('\n');
  expect(Object.fromEntries(Object.keys(counts).map((part) => [part, text.split(part).length - 1])), text).toEqual(
    counts,
  );
});

test('the counts of registers and waves in the text are those on the page', () => {
  expect(listingOf('indexing/lookup', 'stage=allocate').allocated.vgpr).toBe(17);
  expect(listingOf('waves/tuples')).toMatchObject({ peak: { sgpr: { count: 7 } }, allocated: { sgpr: 8 } });
  expect(listingOf('waves/pack').allocated.sgpr).toBe(13);
  const { allocated, waves } = listingOf('waves/occupancy');
  expect([allocated.vgpr, waves.waves]).toEqual([38, 6]);
  expect(waves.curves.vgpr.slice(0, 4).map((step) => `${step.registers}: ${step.waves}`)).toEqual([
    '24: 10',
    '28: 9',
    '32: 8',
    '36: 7',
  ]);
});

test('the graph marks the branch of an if as divergent, and not its join', () => {
  expect(listingOf('exec/mask').blocks.map((block) => block.hasDivergentBranch)).toEqual([true, false, false]);
});

test('the graph marks the branches that lesson 11 says it does', () => {
  const divergentIn = (place) => listingOf(place).blocks.filter((block) => block.hasDivergentBranch).length;
  const places = ['which-branch', 'one-if', 'one-if/solution', 'together', 'together/solution'];
  expect(places.map((place) => divergentIn(`from-c/${place}`))).toEqual([1, 2, 1, 1, 0]);
});

test('the run of the broken rotation has `a` at the start', () => {
  const { after } = shownAt('by-hand/cycle').compilation.runs.playback('input');
  expect(after.inputs.map(({ name }) => name)).toEqual(['v0', 'v1', 'v2']);
});

test('the figures of lesson 13 are those on the page', () => {
  const figuresOf = ({ peak, waves }) => [peak.vgpr.count, waves.waves];
  const { before, after } = shownAt('spilling/schedule');
  expect([before, after].flatMap(figuresOf)).toEqual([32, 8, expect.toSatisfy((peak) => peak <= 24), 10]);

  const isScheduled = (place) => shownAt(place).compilation.result.stages.some(({ id }) => id === 'schedule');
  expect(['alias', 'alias/solution'].map((place) => isScheduled(`spilling/${place}`))).toEqual([false, true]);
  expect(listingOf('spilling/alias')).toMatchObject({ waves: { waves: 7 }, spills: [] });
  expect(listingOf('spilling/budget')).toMatchObject({ waves: { waves: 10 }, allocated: { vgpr: 24 } });

  const victim = shownAt('spilling/victim');
  expect(victim.before.peak.vgpr.count).toBe(8);
  expect(victim.after.spills).toMatchObject([
    { kind: 'spill', loopDepth: 0 },
    { kind: 'reload', loopDepth: 0 },
  ]);
  // `%a` arrives there.
  expect(victim.after.rows.some(({ text }) => /^SI_SPILL_V32_SAVE (killed )?\$vgpr3,/.test(text))).toBe(true);
});

const sharesOf = ({ source }) => source.peak.vgpr.map(({ line, registers }) => `line ${line.line}: ${registers}`);
const answersTo = (place) => STEPS.get(place).exercise.solution.split('\n');

test('the log of the scheduler has the figures and the answers of lesson 14', () => {
  const { compilation, before } = shownAt('logs/line');
  const { passes, moves } = compilation.course();
  const figuresAt = (key) => passes.find(({ stage }) => stage === key);
  expect(passes.length).toBeGreaterThan(150);
  expect(figuresAt('amdgpu-isel')).toMatchObject({ live: { vgprs: 66 }, waves: { waves: 3 } });
  expect(passes.at(-1)).toMatchObject({ live: { vgprs: 18 }, waves: { waves: 10 } });
  expect(moves.filter(({ file }) => file === 'vgprs')).toMatchObject([
    { stage: 'machine-scheduler', from: 65, to: 18 },
    { stage: 'si-fold-operands', from: 66, to: 65 },
  ]);
  const [most, other] = answersTo('logs/line');
  expect(sharesOf(before)).toEqual([`line ${most}: 64`, `line ${other}: 1`]);
});

test('the log of spills has the figures and the answers of lesson 14', () => {
  const [mover, spiller, line] = answersTo('logs/spiller');
  const { compilation, before, after } = shownAt('logs/spiller', `stage=${spiller}`);
  const { passes, moves } = compilation.course();
  expect(moves[0]).toMatchObject({ stage: mover, file: 'vgprs', from: 54, to: 26 });
  expect(passes.find(({ spills }) => spills?.spills)).toMatchObject({ stage: spiller, live: { vgprs: 24 } });
  expect(sharesOf(before)).toEqual([`line ${line}: 24`, 'line 4: 2']);
  expect(sharesOf(after)).toEqual([`line ${line}: 24`]);
  expect(before.waves.waves).toBe(9);
  expect(passes.find(({ stage }) => stage === 'prologepilog')).toMatchObject({
    spills: { spills: 6, reloads: 8, spillsInLoops: 0, reloadsInLoops: 0 },
    waves: { waves: 10 },
  });
});
