import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { afterEach, expect, onTestFinished, test, vi } from 'vitest';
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
      expect.stringMatching(
        /: Zoë Example, 1 of 3 exercises passed\n {2}not tried: banks\/\S+, banks\/\S+\n {2}saw the solution: doubling\/add$/,
      ),
    ],
    status: 1,
  });
});

/** Each file is the sample of answers with some fields changed, or else the text given. */
function folderOf(files) {
  const folder = mkdtempSync(join(tmpdir(), 'hand-ins-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    const sample = JSON.parse(readFileSync(ANSWERS, 'utf8'));
    writeFileSync(
      join(folder, name),
      typeof content === 'string' ? content : JSON.stringify({ ...sample, ...content }),
    );
  }
  return folder;
}

async function spreadsheetOf(files) {
  const folder = folderOf(files);
  const { lines, status } = await run(gradeCommand, '--csv', '--lesson', LESSON, '--only', 'doubling', folder);
  return { rows: lines[0].replaceAll(`${folder}/`, '').split('\n'), status };
}

test('answers to a lesson that was not given are named', async () => {
  const { lines } = await run(gradeCommand, '--only', 'banks', ANSWERS);
  expect(lines[0]).toContain('not graded, since the lesson or step was not given: doubling/guess, doubling/add');
});

test('a folder gives a row for each student, from the latest export', async () => {
  const { rows, status } = await spreadsheetOf({
    'a/first.json': { student: 'zoë  example', exportedAt: '2026-03-01T09:00:00.000Z', answers: [] },
    'b/second.JSON': {},
    'b/._second.JSON': 'left by macOS',
    'cut.json': '{',
    'notes.txt': 'not an answer',
    'unnamed-1.json': { student: '', answers: [{ lesson: 'other', step: 'one', choice: 1 }] },
    'unnamed-2.json': { student: '', answers: [] },
  });
  const exported = `"'2026-03-02T10:30:00.000Z"`;
  expect(rows).toEqual([
    '\uFEFF"student","file","exported","passed","total","not tried","solutions seen","notes","doubling/add"',
    `"Zoë Example","'b/second.JSON",${exported},1,1,0,1,"replaces a/first.json, which has the same name","passed (saw the solution)"`,
    `,"'cut.json",,,,,,"not graded: cut.json: it is not JSON. It may have been cut short, or be some other file",`,
    `"","'unnamed-1.json",${exported},0,1,1,0,"answers not graded: other/one","not tried"`,
    `"","'unnamed-2.json",${exported},0,1,1,0,"","not tried"`,
  ]);
  expect(status).toBe(1);
});

test('names stay text in a spreadsheet', async () => {
  const cells = {
    '=SUM(A1)': `"'=SUM(A1)"`,
    '\t@cmd': `"' @cmd"`,
    '007': `"'007"`,
    'May 5': `"'May 5"`,
    TRUE: `"'TRUE"`,
    'a";=1\nb': '"a"";=1 b"',
    'May Example': '"May Example"',
  };
  const files = Object.keys(cells).map((student, index) => [`${index}.json`, { student, answers: [] }]);
  const { rows } = await spreadsheetOf(Object.fromEntries(files));
  expect(rows.slice(1).map((row) => row.split(',')[0])).toEqual(Object.values(cells));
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
  [['src/lessons/course'], /the folder src.lessons.course has no .json file/],
  [['--only', 'bank', ANSWERS], /no lesson 'bank'. There are: reading-mir/],
  [['--lesson', ANSWERS, ANSWERS], /answers-1.json: it is not a lesson/],
  [['--lesson', LESSON, '--lesson', LESSON, ANSWERS], /another lesson has the id 'doubling'/],
])('grade %j is refused', (args, message) => expect(run(gradeCommand, ...args)).rejects.toThrow(message));

test('link packs a lesson into its address', async () => {
  const { lines } = await run(linkCommand, '--site', 'https://example.org/course/', LESSON);
  const [site, fragment] = lines[0].split('#');
  expect([site, decodeLessonLink(fragment)]).toEqual(['https://example.org/course/', { text: SAMPLE }]);
});
