import { describe, expect, test } from 'vitest';
import { decodeLessonLink, encodeLessonLink, isLessonText } from '../link/lesson-link.ts';
import SAMPLE from './fixtures/lesson-1.yaml?raw';
import LINK from './fixtures/lesson-link-1.txt?raw';
import { readLesson } from './read-lesson.ts';

test('a link to a lesson in format 1 opens it whole', () => {
  expect(decodeLessonLink(`${LINK.trim()}&at=add`)).toEqual({ text: SAMPLE, step: 'add' });
});

test('format 1 reads as it always has', () => {
  const source = expect.stringContaining('G_MUL %x, %two');
  expect(readLesson(SAMPLE)).toEqual({
    mirscopeLesson: '1',
    id: 'doubling',
    title: 'Doubling',
    summary: 'Two ways to get 2x.',
    minutes: 5,
    steps: [
      {
        id: 'guess',
        title: '2024',
        text: 'Look at `%y`, and at <img src=x onerror="alert(1)">.',
        source,
        view: { cpu: 'gfx1030', banks: 'classic', stage: 'input', panel: 'waves', line: 7 },
        predict: {
          question: 'Is a repair copy needed?',
          choices: ['no', 'yes'],
          answer: 2,
          explanation: 'The constant is on the `sgpr` bank.',
          reveal: { stage: 'banks', compare: 'tahiti' },
        },
      },
      {
        id: 'add',
        title: 'Add it',
        text: 'Do without the constant.',
        source,
        view: { stage: 'banks' },
        exercise: {
          sameResultsAs: 'start',
          trials: 3,
          inputs: { v0: 'lane', s1: 7, v2: [1, 2] },
          checks: [
            { count: 'repairCopies', atMost: 0, after: 'banks' },
            {
              count: 'instructions',
              of: ['V_*'],
              except: ['V_NOP'],
              atLeast: 1,
              atMost: 1,
              after: 'select',
              cpu: 'tahiti',
              goal: 'One add',
            },
            { register: '%y', is: 'divergent', after: 'input' },
          ],
          hints: ['What is x + x?'],
          solution: expect.stringContaining('G_ADD %x, %x'),
          explanation: 'Well done.',
        },
      },
    ],
  });
});

test.each([
  ['a byte order mark and CRLF', `\uFEFF${SAMPLE.replaceAll('\n', '\r\n')}`],
  ['document markers', `---\n${SAMPLE}...\n`],
])('a file with %s reads the same', (_, text) => {
  expect(isLessonText(text)).toBe(true);
  expect(readLesson(text)).toEqual(readLesson(SAMPLE));
});

describe('an error names its line and its cause', () => {
  test.each([
    ['id: doubling', 'id: Doubling!', /^line 3: “id” must be at most 60 lower-case/],
    ['minutes: 5', 'minutes: five', /^line 6: “minutes” must be a whole number/],
    ['minutes: 5', 'title: Again', /^line 6: “title” is given twice/],
    ['title: 2024', 'title: Banks: a start', /^line 9: Put quotes around text that has a colon/],
    ['title: 2024', 'title: `G_ADD`', /^line 9: Put quotes/],
    ['    title: 2024', '\ttitle: 2024', /^line 9: Tabs/],
    ['    title: 2024\n', '', /^line 8: “title” is missing/],
    ['      name: double', '---\n      name: double', /^line 12: a file holds one lesson/],
    ['gfx1030', 'gfx9000', /^line 21: “cpu” must be a GPU/],
    ['[no, yes]', '[no, yes: always]', /^line 24: item 2 of “choices” must be text/],
    ['answer: 2', 'answer: 3', /^line 25: “answer” must be the number of a choice/],
    ['id: add', 'id: guess', /^line 28: item 2 of “steps” has the id of an earlier step/],
    ['*double', '*triple', /^line 31: \*triple has no &triple/],
    ['view: { stage: banks }', 'view: banks', /^line 32: “view” must be a mapping/],
    ['trials: 3', 'trials: 0', /^line 35: “trials” must be from 1 to 50/],
    ['atMost: 0, ', '', /^line 38: item 1 of “checks” needs atLeast, atMost or both/],
    ['atMost: 0', 'atmost: 0', /^line 38: “atmost” is not a key that belongs here. Those that do: count, .*atMost/],
    ['is: divergent', 'is: fast', /^line 40: “is” must be one of: sgpr/],
    ['mirscopeLesson: 1', 'mirscopeLesson: 3', /format 3, for a newer MIRscope/],
    ['mirscopeLesson: 1', 'name: f', /it is not a lesson/],
  ])('%j written as %j', (right, wrong, message) => {
    expect(() => readLesson(SAMPLE.replace(right, wrong))).toThrow(message);
  });
});

test.each([
  ['length', SAMPLE + ' '.repeat(250_000), /limit of 250000 characters/],
  ['nesting', `${SAMPLE}x: ${'['.repeat(50)}${']'.repeat(50)}`, /nested too deeply/],
  ['nesting beyond the stack', `${SAMPLE}x: ${'['.repeat(100_000)}${']'.repeat(100_000)}`, /nested too deeply/],
  ['aliases', `${SAMPLE}x: [${'*double,'.repeat(100)}]`, /limit of 100 aliases/],
  ['an alias inside its anchor', SAMPLE.replace('hints: [What', 'hints: &a [*a, What'), /must be text/],
  ['encoding', [...SAMPLE].join('\0'), /not UTF-8/],
])('a lesson is refused for its %s', (_, text, message) => {
  expect(() => readLesson(text)).toThrow(message);
});

test('the addresses of lessons read as they always have', () => {
  expect(decodeLessonLink('lesson=banks&at=repair')).toEqual({ id: 'banks', step: 'repair' });
  expect(decodeLessonLink('lesson')).toEqual({});
  expect(decodeLessonLink('lessonsrc=y8gEAA&at=add')).toEqual({ text: 'hi', step: 'add' });
  expect(decodeLessonLink('example=tour')).toBeUndefined();
  expect(decodeLessonLink(encodeLessonLink({ text: SAMPLE }))).toEqual({ text: SAMPLE });
});
