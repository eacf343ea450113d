import { expect, test } from 'vitest';
import { readHandIn } from './answers.ts';
import ANSWERS from './fixtures/answers-to-lesson-2.json?raw';
import SAMPLE from './fixtures/lesson-2.yaml?raw';
import { gradeHandIn } from './grading.ts';
import { markAnswer } from './marking.ts';
import { readLesson } from './read-lesson.ts';
import { faultsOf } from './self-test.ts';
import { showingOf } from './step-view.ts';

const lesson = readLesson(SAMPLE);
const [divide, search] = lesson.steps;

test('format 2 reads as it always has', () => {
  expect(divide.view).toEqual({
    stage: 'select',
    optimize: 'off',
    vgprs: 8,
    sel: 'line.2',
    panes: ['source', 'instructions'],
    show: 'SI_RETURN',
  });
  expect(divide.exercise.checks.slice(1)).toEqual([
    { count: 'spills', atMost: 0, after: 'allocate' },
    { count: 'reloads', atMost: 0, after: 'allocate' },
  ]);
  expect(search).toEqual({
    id: 'search',
    title: 'From a recorded log',
    text: 'Look at [the peak](#sel=peak.before.vgpr).',
    example: 'run-scheduler',
    view: { stage: 'machine-scheduler', panel: 'passes', sel: 'source.8.scheduler.cl' },
    exercise: {
      find: [
        { goal: 'The pass', pass: 'machine-scheduler' },
        { goal: 'The line', number: 8 },
      ],
      hints: ['It loads.'],
      explanation: 'Well done.',
      solution: 'machine-scheduler\n8',
    },
  });
});

test('answers to it are graded as they always were', () => {
  expect(gradeHandIn(readHandIn(ANSWERS), [lesson])).toMatchObject({
    passed: 1,
    exercises: [{ status: 'missing' }, { status: 'passed', goals: [{ goal: 'The pass' }, { goal: 'The line' }] }],
  });
});

test('a link changes the step’s view, and unfolds the diagram that it names', () => {
  const shown = (query) => showingOf(divide, false, query);
  expect(shown('')).toMatchObject({ arrangement: { folded: ['why', 'diagrams'] }, sought: 'SI_RETURN' });
  expect(shown('panel=run').arrangement).toEqual({ panel: 'run', folded: ['why'] });
  expect(shown('fold=').arrangement.folded).toEqual([]);
  expect(shown('stage=banks')).toMatchObject({ options: { stage: 'banks', vgprBudget: 8 }, sought: undefined });
});

test('an exercise is checked with Optimize as its step sets it', () => {
  const statusWith = (optimize) => markAnswer({ ...divide, view: { optimize } }, divide.source).status;
  expect(['off', 'on', undefined].map(statusWith)).toEqual(['failed', 'passed', 'passed']);
});

test.each([
  ['', ['No answer yet.', 'No answer yet.']],
  ['machine-scheduler\n 08 ', ['That is the pass.', 'That is the number.']],
  ['machine\n18', ['It is another pass.', 'It is another number.']],
  ['greedy machine-scheduler\n7 8 9\n8', ['It is another pass.', 'Give one whole number.']],
])('the replies %j are judged one by one', (answer, details) => {
  const { status, goals } = markAnswer(search, answer);
  expect(goals.map(({ detail }) => detail)).toEqual(details);
  expect(status).toBe(details[0].startsWith('That') ? 'passed' : 'failed');
});

test.each([
  ['optimize: off', 'optimize: no', /“optimize” must be one of: on, off/],
  ['sel: line.2', 'sel: row.2', /“sel” must be a selection/],
  ['[source,', '[editor,', /“panes” must be one of: source/],
  ['stage: select', 'stage: greedy', /“stage” must be one of: input/],
  ['    example: run-scheduler\n', '    example: run-scheduler\n    source: x\n', /source or example, but not both/],
  ['number: 8', 'number: eight', /“number” must be a whole number/],
  ['find:', 'checks:', /“find” is missing/],
])('%j written as %j is refused at its line', (right, wrong, message) => {
  expect(() => readLesson(SAMPLE.replace(right, wrong))).toThrow(new RegExp(`^line \\d+: .*${message.source}`));
});

test('a self-test finds what a log or the gallery lacks', async () => {
  const faults = (from, to) => faultsOf(readLesson(SAMPLE.replace(from, to)));
  expect(await faultsOf(lesson)).toEqual([]);
  expect(await faults('run-scheduler', 'run-away')).toEqual(['step “search”: the gallery has no example “run-away”.']);
  expect(await faults('pass: machine-scheduler', 'pass: greedy.9')).toEqual([expect.stringContaining('“greedy.9”')]);
  expect(await faults('source.8.', 'source.2.')).toEqual([expect.stringContaining('comes from scheduler.cl:2')]);
  expect(await faults('SI_RETURN', 'S_NOP')).toEqual(['step “divide”: no row on show has “S_NOP”.']);
  expect(await faults('line.2', 'register.%z')).toEqual(['step “divide”: the code on show has no %z.']);
});
