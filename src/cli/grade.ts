import { Command, Option } from 'commander';
import { readHandIn } from '../lessons/answers.ts';
import { gradeHandIn } from '../lessons/grading.ts';
import { readLesson } from '../lessons/read-lesson.ts';
import type { Lesson } from '../lessons/schema.ts';
import { filesAt, readAs } from './files.ts';
import { csvOf, type Result, summaryOf } from './gradebook.ts';
import { print } from './output.ts';

const REPORT_VERSION = 1;

interface GradeOptions {
  readonly lesson?: readonly string[];
  readonly only?: readonly string[];
  readonly json?: boolean;
  readonly csv?: boolean;
  readonly selfTest?: boolean;
}

export const gradeCommand = new Command('grade')
  .description('check handed-in answers to the lessons again, and report on each')
  .argument('[files...]', 'files that students exported, or folders of them')
  .option(
    '--lesson <file>',
    'a lesson of your own, to grade beside the course (repeatable)',
    (file, files: string[] = []) => [...files, file],
  )
  .option('--only <ids>', 'the lessons to grade, with commas between', (ids) => ids.split(',').map((id) => id.trim()))
  .option('--json', 'print every goal of every exercise as JSON')
  .addOption(new Option('--csv', 'print a spreadsheet, with a row for each student').conflicts('json'))
  .option('--self-test', "try each lesson's own code: solutions must pass, and starting code must not")
  .addHelpText(
    'after',
    '\nExit status: 0 if every file could be read, whatever the marks. Otherwise, or if a self-test fails, 1.',
  )
  .action(async (files: string[], options: GradeOptions) => {
    if (files.length > 0 === Boolean(options.selfTest))
      throw new Error('grade takes either files of answers or --self-test');
    const lessons = await lessonsFor(options);
    if (options.selfTest) return selfTest(lessons);
    const results: Result[] = [];
    for (const file of (await Promise.all(files.map((path) => filesAt(path, '.json')))).flat()) {
      const result = await gradeFile(file, lessons);
      results.push(result);
      if (!options.json && !options.csv) print(`${summaryOf(result)}\n`);
    }
    if (options.json) print(`${JSON.stringify({ mirscopeGrades: REPORT_VERSION, results }, undefined, 2)}\n`);
    if (options.csv) print(csvOf(results));
    if (results.some((result) => 'error' in result)) process.exitCode = 1;
  });

async function lessonsFor({ lesson: files = [], only }: GradeOptions): Promise<Lesson[]> {
  // Only a bundler can load the course, and the other commands do without one.
  const lessons = [...(await import('../lessons/course.ts')).COURSE];
  for (const file of files) {
    const lesson = await readAs(file, readLesson);
    if (lessons.some(({ id }) => id === lesson.id))
      throw new Error(`${file}: another lesson has the id '${lesson.id}'`);
    lessons.push(lesson);
  }
  const ids = lessons.map(({ id }) => id);
  const unknown = only?.find((id) => !ids.includes(id));
  if (unknown !== undefined) throw new Error(`there is no lesson '${unknown}'. There are: ${ids.join(', ')}`);
  return lessons.filter(({ id }) => only?.includes(id) ?? true);
}

/** One unreadable file must not stop the batch. */
async function gradeFile(file: string, lessons: readonly Lesson[]): Promise<Result> {
  try {
    return { file, ...gradeHandIn(await readAs(file, readHandIn), lessons) };
  } catch (error) {
    return { file, error: (error as Error).message };
  }
}

async function selfTest(lessons: readonly Lesson[]): Promise<void> {
  // Like the course, the gallery needs a bundler.
  const { faultsOf } = await import('../lessons/self-test.ts');
  for (const lesson of lessons) {
    const faults = await faultsOf(lesson);
    for (const line of faults.length > 0 ? faults : ['ok']) print(`${lesson.id}: ${line}\n`);
    if (faults.length > 0) process.exitCode = 1;
  }
}
