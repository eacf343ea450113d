// For a long run: MIRSCOPE_FUZZ_ROUNDS=50000 npx vitest run src/lessons/fuzz --testTimeout=0
import { expect, test } from 'vitest';
import { mutate, seededRandom } from '../../scripts/fuzz/mutate.ts';
import { readHandIn } from './answers.ts';
import ANSWERS from './fixtures/answers-1.json?raw';
import SAMPLE from './fixtures/lesson-1.yaml?raw';
import { gradeHandIn } from './grading.ts';
import { faultsOf } from './self-test.ts';
import { FormatError } from './limits.ts';
import { readMarkup } from './markup.ts';
import { readLesson } from './read-lesson.ts';

const ROUNDS = Number(process.env.MIRSCOPE_FUZZ_ROUNDS ?? 200);
const lesson = readLesson(SAMPLE);

async function useLesson(text) {
  const read = readLesson(text);
  return [read.steps.map((step) => readMarkup(step.text)), await faultsOf(read)];
}

test.each([
  ['lesson', SAMPLE, useLesson],
  ['file of answers', ANSWERS, (text) => gradeHandIn(readHandIn(text), [lesson])],
])('a damaged %s is read or refused, with no internal error', async (_, sample, use) => {
  const random = seededRandom(1);
  let refusals = 0;
  for (let round = 0; round < ROUNDS; round++) {
    const text = Array.from({ length: 1 + random(3) }).reduce((damaged) => mutate(damaged, random), sample);
    let outcome;
    try {
      outcome = JSON.stringify(await use(text));
    } catch (error) {
      expect(error, text).toBeInstanceOf(FormatError);
      outcome = error.message;
      refusals++;
    }
    expect(outcome, text).not.toMatch(/“undefined”|\[object|Invalid (type|key|length)|is not a function|Cannot read/);
  }
  expect(refusals).toBeGreaterThan(0);
  expect(refusals).toBeLessThan(ROUNDS);
});
