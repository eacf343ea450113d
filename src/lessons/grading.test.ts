import { describe, expect, test } from 'vitest';
import GUIDE from '../../docs/teachers-guide.md?raw';
import { readHandIn, writeHandIn } from './answers.ts';
import { COURSE } from './course.ts';
import ANSWERS from './fixtures/answers-1.json?raw';
import SAMPLE from './fixtures/lesson-1.yaml?raw';
import { gradeHandIn } from './grading.ts';
import { markAnswer } from './marking.ts';
import { readLesson } from './read-lesson.ts';
import { faultsOf } from './self-test.ts';

const lesson = readLesson(SAMPLE);
const step = lesson.steps[1];
const { solution } = step.exercise;
const stepOf = (id) => COURSE.flatMap(({ steps }) => steps).find((each) => each.id === id);

describe('marking', () => {
  test('each goal says what was found', () => {
    expect(markAnswer(step, step.source).goals).toEqual([
      { goal: 'Same results as the starting code', status: 'passed', detail: 'All 252 values agree.' },
      { goal: 'No repair copy after Banks on gfx900', status: 'failed', detail: 'It has 1.' },
      { goal: 'One add', status: 'passed', detail: 'It has 1.' },
      { goal: '`%y` is divergent in your code', status: 'passed', detail: 'It is divergent.' },
    ]);
  });

  test('meeting the counts by breaking the program gives a counterexample', () => {
    const { status, goals } = markAnswer(step, solution.replace('G_ADD', 'G_MUL'));
    expect([status, ...goals.map((goal) => goal.status)]).toEqual(['failed', 'failed', 'passed', 'passed', 'passed']);
    expect(goals[0]).toMatchObject({
      detail: 'It goes wrong at v0 in lane 1.',
      counterexample: { inputs: [{ name: 'v0', value: '0x00000001' }], expected: '0x00000002', actual: '0x00000001' },
    });
  });

  test.each([
    ['a RUN line that skips the stage', `# RUN: llc -mcpu=gfx1200 -run-pass=none %s\n${step.source}`],
    ['a header that claims the stage is done', step.source.replace('body:', 'legalized: true\nselected: true\nbody:')],
    ['failedISel', step.source.replace('body:', 'failedISel: true\nbody:')],
    [
      'a constant copied by hand',
      step.source.replace('%two:_', '%k:sgpr').replace('%y:_', '%two:vgpr(s32) = COPY %k\n    %y:_'),
    ],
    ['a second function', `---\n${solution}...\n---\n${solution.replace('double', 'other')}`],
    ['an answer past the limit', solution + '#'.repeat(30_000)],
  ])('%s does not pass', (_, answer) => expect(markAnswer(step, answer).status).toBe('failed'));

  test('an error in the answer is given with its line', () => {
    expect(markAnswer(step, solution.replace('G_ADD', 'G_ADDD')).problem).toMatch(/^Line 6: /);
  });

  test('what MIRscope cannot run is left for a person to judge', () => {
    const sine = solution.replace('G_ADD %x, %x', 'G_INTRINSIC intrinsic(@llvm.amdgcn.cubeid), %x, %x, %x');
    expect(markAnswer(step, sine).goals[0]).toMatchObject({
      status: 'undecided',
      detail: expect.stringContaining('cubeid'),
    });
  });

  test.each([
    [
      'swap',
      'source',
      /( +\$vgpr\d = V_MOV.*\n)+/,
      '    $vgpr0, $vgpr1 = V_SWAP_B32 $vgpr1, $vgpr0, implicit $exec\n',
      'passed',
    ],
    ['dmask', 'source', 'i32 15', 'i32 10', 'passed'],
    ['dmask', 'source', 'i32 15', 'i32 5', 'failed'],
    ['else', 'solution', '$exec = S_MOV_B64 $sgpr0_sgpr1', '', 'failed'],
    ['eight-waves', 'source', /.*G_STORE %b.*/, '', 'failed'],
    ['free-offset', 'solution', '%x, %j', '%x, %i', 'failed'],
    ['lookup', 'solution', 'i32 15', 'i32 7', 'failed'],
  ])('%s: its %s with %s as %j has %s', (id, base, from, to, status) => {
    const each = stepOf(id);
    expect(markAnswer(each, (base === 'source' ? each.source : each.exercise.solution).replace(from, to)).status).toBe(
      status,
    );
  });
});

describe('a file of answers', () => {
  test('in format 1 is graded as it always was', () => {
    expect(gradeHandIn(readHandIn(ANSWERS), [lesson])).toEqual({
      student: 'Zoë Example',
      exportedAt: '2026-03-02T10:30:00.000Z',
      passed: 1,
      total: 1,
      exercises: [
        {
          lesson: 'doubling',
          step: 'add',
          status: 'passed',
          goals: expect.any(Array),
          hintsSeen: 1,
          sawSolution: true,
        },
      ],
      predictions: [{ lesson: 'doubling', step: 'guess', choice: 2, isRight: true }],
      ungraded: [],
    });
    expect(JSON.parse(writeHandIn(readHandIn(`\uFEFF${ANSWERS}`)))).toEqual(JSON.parse(ANSWERS));
  });

  test('gains nothing by claiming a pass, or by repeating an answer', () => {
    const forged = { lesson: 'doubling', step: 'add', source: step.source, status: 'passed', solved: solution };
    const grade = (answers) =>
      gradeHandIn(readHandIn(JSON.stringify({ ...JSON.parse(ANSWERS), passed: 1, answers })), [lesson]);
    expect(grade([forged])).toMatchObject({ passed: 0, exercises: [{ status: 'failed' }] });
    expect(grade([1, 2].map(() => ({ ...forged, source: solution }))).passed).toBe(1);
  });

  test('lists what is missing, and what has no lesson', () => {
    const { exercises, ungraded } = gradeHandIn(readHandIn(ANSWERS), [COURSE[0]]);
    expect(exercises.map(({ status }) => status)).toEqual(['missing', 'missing']);
    expect(ungraded).toEqual([
      { lesson: 'doubling', step: 'guess' },
      { lesson: 'doubling', step: 'add' },
    ]);
  });

  test.each([
    [ANSWERS.slice(0, 100), /not JSON/],
    ['[]', /not a file of MIRscope answers/],
    [ANSWERS.replace('Answers": 1', 'Answers": 2'), /format 2, for a newer MIRscope/],
    [ANSWERS.replace('"choice": 2', '"choice": "2"'), /“answers.0.choice” must be number/],
    [ANSWERS.replace('"student"', '"name"'), /“student” is missing/],
  ])('is refused with a cause (%#)', (text, message) => expect(() => readHandIn(text)).toThrow(message));
});

test('a self-test finds what would go wrong for a student', async () => {
  const faults = (from, to) => faultsOf(readLesson(SAMPLE.replace(from, to)));
  expect(await faultsOf(lesson)).toEqual([]);
  expect(await faults('G_ADD %x, %x', 'G_SUB %x, %x')).toEqual([
    expect.stringContaining('its solution misses the goal “Same results'),
  ]);
  expect(await faults('atMost: 0', 'atMost: 1')).toEqual(['step “add”: its starting code already passes.']);
  expect(await faults('stage: input', 'stage: translate')).toEqual([
    expect.stringContaining('does not go through the stage “translate”'),
  ]);
  expect((await faults('G_MUL', 'G_MULL'))[0]).toMatch(/^step “guess”: line 7 of its source/);
});

test.each([
  ['cpu=gfx9000', 'MIRscope has no cpu “gfx9000”.'],
  ['compare=tahity', 'MIRscope has no compare “tahity”.'],
  ['stage=selct', 'its source does not go through the stage “selct”.'],
  ['panel=wave', 'MIRscope has no panel “wave”.'],
  ['gpu=tahiti', 'MIRscope has no gpu “tahiti”.'],
  ['sel=line.90', 'its source has no code at line 90.'],
])('a self-test finds the link #%s', async (query, fault) => {
  const withLink = (target) => ({ steps: [{ ...lesson.steps[0], text: `- See [this](#${target}).` }] });
  expect(await faultsOf(withLink('cpu=tahiti&compare=uniformity&stage=select&panel=waves&sel=line.5'))).toEqual([]);
  expect(await faultsOf(withLink(query))).toEqual([`step “guess”: in the link #${query}, ${fault}`]);
});

test('a self-test finds a view of a line that is not there', async () => {
  const steps = [{ ...lesson.steps[0], view: { line: 90 }, predict: undefined }];
  expect(await faultsOf({ steps })).toEqual(['step “guess”: its source has no code at line 90.']);
});

test('the lesson in the teacher’s guide passes its self-test', async () => {
  expect(await faultsOf(readLesson(/```yaml\n([^]*?)```/.exec(GUIDE)[1]))).toEqual([]);
});
