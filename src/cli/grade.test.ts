import { afterEach, expect, test, vi } from 'vitest';
import { decodeLessonLink } from '../link/lesson-link.ts';
import GRADES from '../lessons/fixtures/grades-1.json?raw';
import SAMPLE from '../lessons/fixtures/lesson-1.yaml?raw';
import { gradeCommand } from './grade.ts';
import { linkCommand } from './link.ts';
import * as output from './output.ts';

const LESSON = 'src/lessons/fixtures/lesson-1.yaml';
const ANSWERS = 'src/lessons/fixtures/answers-1.json';

async function run(command, ...args) {
  const log = vi.spyOn(output, 'print').mockImplementation(() => undefined);
  await command.parseAsync(args, { from: 'user' });
  return { lines: log.mock.calls.map(([text]) => text.trimEnd()), status: process.exitCode ?? 0 };
}

afterEach(() => {
  vi.restoreAllMocks();
  process.exitCode = undefined;
});

test('a batch goes on past a file that cannot be read', async () => {
  expect(await run(gradeCommand, '--lesson', LESSON, '--only', 'doubling,banks', LESSON, ANSWERS)).toEqual({
    lines: [
      expect.stringMatching(/^not graded: .*lesson-1.yaml: it is not JSON/),
      `${ANSWERS}: Zoë Example, 1 of 3 exercises passed`,
    ],
    status: 1,
  });
});

test('the JSON report is in format 1', async () => {
  const { lines, status } = await run(gradeCommand, '--json', '--lesson', LESSON, '--only', 'doubling', ANSWERS);
  // Sentences may be reworded, and keys added.
  const frozen = JSON.parse(GRADES, (key, value) => (['goal', 'detail'].includes(key) ? expect.any(String) : value));
  expect(JSON.parse(lines[0])).toMatchObject(frozen);
  expect(status).toBe(0);
});

test('a self-test needs no answers', async () => {
  expect(await run(gradeCommand, '--self-test', '--lesson', LESSON, '--only', 'doubling')).toEqual({
    lines: ['doubling: ok'],
    status: 0,
  });
});

test.each([
  [[], /either files of answers or --self-test/],
  [['--only', 'bank', ANSWERS], /no lesson 'bank'. There are: reading-mir/],
  [['--lesson', ANSWERS, ANSWERS], /answers-1.json: it is not a lesson/],
  [['--lesson', LESSON, '--lesson', LESSON, ANSWERS], /another lesson has the id 'doubling'/],
])('grade %j is refused', (args, message) => expect(run(gradeCommand, ...args)).rejects.toThrow(message));

test('link packs a lesson into its address', async () => {
  const { lines } = await run(linkCommand, '--site', 'https://example.org/course/', LESSON);
  const [site, fragment] = lines[0].split('#');
  expect([site, decodeLessonLink(fragment)]).toEqual(['https://example.org/course/', { text: SAMPLE }]);
});
