import { describe, expect, test } from 'vitest';
import { check, compile } from '../compiler/index.ts';
import { describeOpcode } from '../compiler/language/hover.ts';
import { decodeOptions } from '../link/permalink.ts';
import { COURSE } from './course.ts';
import { gpuOf } from './goals.ts';
import { markAnswer } from './marking.ts';
import { faultsOf, linksOf } from './self-test.ts';

const viewOf = (step, query = '') => ({
  cpu: gpuOf(step),
  ...step.view,
  ...step.predict?.reveal,
  ...decodeOptions(query),
});

/** The header, and a return that lists the same results. */
function emptied(source) {
  if (source.startsWith('define')) return source.replace(/ +%pixel = call[^]*?\)\n/, '').replace('%pixel', 'poison');
  const lines = source.split('\n').filter((line) => /^\S|bb\.0:|liveins:/.test(line));
  return `${lines.filter((line) => !line.startsWith('tracks')).join('\n')}\n    S_ENDPGM 0\n`;
}

test('the course fills two labs of 90 minutes', () => {
  const minutes = (lessons) => lessons.reduce((sum, lesson) => sum + lesson.minutes, 0);
  expect([minutes(COURSE.slice(0, 5)), minutes(COURSE.slice(5))]).toEqual([85, 85]);
  expect(new Set(COURSE.map(({ id }) => id)).size).toBe(10);
});

describe.each(COURSE)('$id', (lesson) => {
  const exercises = lesson.steps.filter(({ exercise }) => exercise);

  test('has a prediction, and exercises with hints', () => {
    expect(lesson.steps.some(({ predict }) => predict)).toBe(true);
    expect(exercises.length).toBeGreaterThanOrEqual(2);
    expect(exercises.filter(({ exercise }) => exercise.hints.length === 0)).toEqual([]);
  });

  test('every opcode at every stage has a hover', () => {
    const texts = lesson.steps.flatMap((step) =>
      [step.source, step.exercise?.solution ?? ''].flatMap((source) => {
        const compilation = compile({ source, cpu: gpuOf(step) });
        return compilation.result.stages.flatMap(({ id }) => compilation.view(id).after.rows.map(({ text }) => text));
      }),
    );
    const opcodes = new Set(texts.flatMap((text) => /(?<![%@.\w])[A-Z][A-Z0-9_]\w*/.exec(text)?.[0] ?? []));
    expect(opcodes.size).toBeGreaterThan(0);
    expect([...opcodes].filter((opcode) => !describeOpcode(opcode))).toEqual([]);
  });

  test('its solutions pass', async () => expect(await faultsOf(lesson)).toEqual([]));

  test.each(exercises)('$id: the starting text, an emptied function and no text all fail', (step) => {
    expect(markAnswer(step, step.source).status).toBe('failed');
    expect(markAnswer(step, emptied(step.exercise.solution)).goals[0].status).toBe('failed');
    expect(markAnswer(step, '').status).toBe('failed');
  });

  test.each(lesson.steps)(
    '$id: every stage runs, with the same results, in every view that the text offers',
    (step) => {
      const views = ['', ...linksOf(step)].map((query) => viewOf(step, query));
      const flags = views.flatMap(({ cpu, compare, banks }) =>
        [cpu, compare ?? cpu].map((gpu) => `-mcpu=${gpu}${banks === 'uniformity' ? ' -new-reg-bank-select' : ''}`),
      );
      const texts = [...(step.id === 'mend' ? [] : [step.source]), ...(step.exercise ? [step.exercise.solution] : [])];
      for (const text of texts) {
        for (const each of new Set(flags)) {
          const { status, stdout, stderr } = check(each.split(' '), [{ name: step.id, text }], { count: 1 });
          expect(status, `${each}: ${stdout}${stderr}`).toBe(0);
        }
        expect(compile({ source: text, cpu: gpuOf(step) }).result.diagnostics).toEqual([]);
      }
    },
  );
});

function listingOf(place, query) {
  const [lessonId, stepId, part] = place.split('/');
  const step = COURSE.find(({ id }) => id === lessonId).steps.find(({ id }) => id === stepId);
  const { stage, cpu, banks } = viewOf(step, query);
  return compile({ source: part ? step.exercise.solution : step.source, cpu, banks }).view(stage).after;
}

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
