import fc from 'fast-check';
import { afterEach, beforeEach, describe, expect, test, vi } from 'vitest';
import { writeHandIn } from '../lessons/answers.ts';
import SAMPLE from '../lessons/fixtures/lesson-1.yaml?raw';
import { gradeHandIn } from '../lessons/grading.ts';
import { markAnswer } from '../lessons/marking.ts';
import { readLesson } from '../lessons/read-lesson.ts';
import { openTab, stubStorage } from './fake-browser.ts';

const KEY = 'doubling.add';
const { source: START, exercise } = readLesson(SAMPLE).steps[1];
const RIGHT = exercise.solution;
const ALSO_RIGHT = RIGHT.replaceAll('%y:', ' %y:');
const WRONG = RIGHT.replace('G_ADD', 'G_SUB');
/** An edition in which the product is three times x. */
const TRIPLING = SAMPLE.replace('G_CONSTANT i32 2', 'G_CONSTANT i32 3');

let storage;

beforeEach(() => {
  storage = stubStorage();
  storage.setItem('mirscope.lesson.doubling', JSON.stringify(SAMPLE));
});
afterEach(() => vi.unstubAllGlobals());

async function loadLessons({ isMarkerStuck = false } = {}) {
  const hear = openTab();
  const { marker } = await import('../worker/engine.ts');
  marker.ask = async (question) => (isMarkerStuck ? new Promise(() => undefined) : question({ markAnswer }));
  const tab = {
    ...(await import('./lesson-answers.ts')),
    ...(await import('./lesson-library.ts')),
    ...(await import('./lesson-marks.ts')),
    ...(await import('./lesson-progress.ts')),
  };
  tab.startProgress();
  tab.startLibrary();
  tab.startMarks();
  return {
    ...tab,
    hear,
    restore: (work) =>
      tab.restoreAnswers(
        writeHandIn({ student: '', exportedAt: '', answers: [{ lesson: 'doubling', step: 'add', ...work }] }),
      ),
    hasTick: () => tab.statusOfKept(tab.allSteps().get(KEY), tab.workOn(KEY).solved) === 'passed',
    async isGradedAsPassed() {
      const answers = await tab.answersSoFar();
      return gradeHandIn({ answers }, [tab.entryAt({ id: 'doubling' }).lesson]).passed === 1;
    },
  };
}

const expectTick = (tab) => expect.poll(tab.hasTick, { timeout: 20_000 }).toBe(true);

describe('restoring', () => {
  test.each([
    ['a stray space', `${START} `, RIGHT],
    ['an attempt that fails', WRONG, WRONG],
  ])('hands in a passed answer in spite of %s', async (_, own, inEditor) => {
    const tab = await loadLessons();
    tab.saveWork(KEY, { source: own });
    expect(await tab.restore({ source: RIGHT })).toEqual({ restored: 1, kept: 0 });
    expect([tab.hasTick(), await tab.isGradedAsPassed(), tab.workOn(KEY).source]).toEqual([true, true, inEditor]);
  });

  test.each([WRONG, ALSO_RIGHT])('leaves an answer that passes here (%#)', async (source) => {
    const tab = await loadLessons();
    tab.saveWork(KEY, { source: RIGHT, solved: RIGHT });
    expect(await tab.restore({ source })).toEqual({ restored: 0, kept: 1 });
    expect(tab.workOn(KEY)).toEqual({ source: RIGHT, solved: RIGHT });
  });

  test.each(['guess', 'add'])('hands in what is written afterwards on the step “%s”', async (step) => {
    const tab = await loadLessons();
    await tab.restore({ step, source: WRONG });
    tab.saveWork(`doubling.${step}`, { source: 'later' });
    expect(await tab.answersSoFar()).toMatchObject([{ step, source: 'later' }]);
  });

  test('keeps the record of help from both computers', async () => {
    const tab = await loadLessons();
    tab.saveWork(KEY, { hintsSeen: 2 });
    await tab.restore({ source: RIGHT, hintsSeen: 1, sawSolution: true });
    expect(tab.workOn(KEY)).toMatchObject({ hintsSeen: 2, sawSolution: true });
  });

  test('gives its ticks after a reload that comes before any mark', async () => {
    void (await loadLessons({ isMarkerStuck: true })).restore({ source: RIGHT });
    await expectTick(await loadLessons());
  });

  test('gives its ticks to a lesson that is opened later', async () => {
    storage.items.clear();
    const tab = await loadLessons();
    await tab.restore({ source: RIGHT });
    tab.entryAt({ text: SAMPLE });
    await expectTick(tab);
  });
});

describe('a tick', () => {
  test('comes for an answer that was typed just before the page closed', async () => {
    (await loadLessons({ isMarkerStuck: true })).saveWork(KEY, { source: RIGHT });
    await expectTick(await loadLessons());
  });

  test('follows the edition of the lesson, in every tab, and the answer stays', async () => {
    const [tab, other] = [await loadLessons(), await loadLessons()];
    await tab.restore({ source: RIGHT });
    other.hear(`mirscope.work.${KEY}`);
    await expectTick(other);
    tab.entryAt({ text: TRIPLING });
    other.hear('mirscope.lesson.doubling');
    expect([await tab.isGradedAsPassed(), tab.hasTick(), other.hasTick()]).toEqual([false, false, false]);
    tab.entryAt({ text: SAMPLE });
    await expectTick(tab);
  });

  test('shows just when the hand-in passes, and restoring never loses one', async () => {
    const tab = await loadLessons();
    const code = fc.constantFrom(`${START} `, RIGHT, ALSO_RIGHT, WRONG);
    const action = fc.oneof(
      code.map((source) => () => tab.saveWork(KEY, { source })),
      fc.constantFrom(SAMPLE, TRIPLING).map((text) => () => tab.entryAt({ text })),
      code.map((source) => async () => {
        const isDue = tab.hasTick() || markAnswer(tab.allSteps().get(KEY), source).status === 'passed';
        await tab.restore({ source });
        expect(tab.hasTick()).toBe(isDue);
      }),
    );
    const property = fc.asyncProperty(fc.array(action, { minLength: 4, maxLength: 6 }), async (actions) => {
      storage.removeItem(`mirscope.work.${KEY}`);
      tab.useProgress.setState({ work: {} });
      for (const act of actions) {
        await act();
        expect(await tab.isGradedAsPassed()).toBe(tab.hasTick());
      }
    });
    await fc.assert(property, { seed: 6, numRuns: 15 });
  });
});

test('a lesson and its work, stored in format 1, open, and the answer that passed is handed in', async () => {
  storage.setItem(
    `mirscope.work.${KEY}`,
    `{"version":1,"source":"later","choice":2,"hintsSeen":1,"sawSolution":true,"solved":${JSON.stringify(RIGHT)}}`,
  );
  const tab = await loadLessons();
  expect(await tab.answersSoFar()).toEqual([
    { lesson: 'doubling', step: 'add', source: RIGHT, choice: 2, hintsSeen: 1, sawSolution: true },
  ]);
  expect(tab.hasTick()).toBe(true);
});
