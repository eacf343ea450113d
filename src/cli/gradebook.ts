// Grades for a teacher to read: as lines of text, or as a spreadsheet.
import { stringify } from 'csv-stringify/sync';
import type { ExerciseGrade, Grade, Place } from '../lessons/grading.ts';

type Graded = { readonly file: string } & Grade;

export type Result = Graded | { readonly file: string; readonly error: string };

const nameOf = ({ lesson, step }: Place): string => `${lesson}/${step}`;

/** What the count of passes leaves unsaid, as a label and the steps that it is true of. */
function remarksOn({ exercises, ungraded }: Grade): [label: string, steps: string][] {
  const having = (status: ExerciseGrade['status']): Place[] => exercises.filter((each) => each.status === status);
  const remarks: [string, readonly Place[]][] = [
    ['failed', having('failed')],
    ['undecided', having('undecided')],
    ['not tried', having('missing')],
    ['saw the solution', exercises.filter(({ sawSolution }) => sawSolution)],
    ['not graded, since the lesson or step was not given', ungraded],
  ];
  return remarks.map(([label, places]) => [label, places.map(nameOf).join(', ')]);
}

export function summaryOf(result: Result): string {
  if ('error' in result) return printable(`not graded: ${result.error}`);
  const { file, student, passed, total } = result;
  const heading = `${file}: ${student || '(no name)'}, ${passed} of ${total} exercises passed`;
  const remarks = remarksOn(result).flatMap(([label, steps]) => (steps ? [`  ${label}: ${steps}`] : []));
  return [heading, ...remarks].map(printable).join('\n');
}

/** What a student wrote must not be able to steer the terminal, or fake a line of the report. */
function printable(text: string): string {
  return text.replace(/\p{Cc}/gu, ' ');
}

/** A spreadsheet would read these as a formula, a number, a truth value or a date. */
const NOT_TAKEN_AS_TEXT =
  /^\P{L}|^(true|false)$|^(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)\p{L}*\P{L}*\d\P{L}*$/iu;

function asText(text: string): string {
  return printable(text).replace(NOT_TAKEN_AS_TEXT, "'$&");
}

/** Each student's results, the latest export first. A file with no name stands alone. */
function byStudent(results: readonly Result[]): Result[][] {
  const groups = new Map<unknown, Result[]>();
  for (const result of results) {
    const name = 'error' in result ? '' : result.student.normalize().trim().replace(/\s+/g, ' ').toLowerCase();
    groups.set(name || result, [...(groups.get(name || result) ?? []), result]);
  }
  const timeOf = (result: Result): number => ('error' in result ? 0 : Date.parse(result.exportedAt) || 0);
  return [...groups.values()].map((group) => group.sort((a, b) => timeOf(b) - timeOf(a)));
}

function rowOf([result, ...earlier]: readonly Result[]): Record<string, string | number> {
  if ('error' in result) return { file: result.file, notes: `not graded: ${result.error}` };
  const { student, file, exportedAt, passed, total, exercises, ungraded } = result;
  const notes = [
    ...(ungraded.length > 0 ? [`answers not graded: ${ungraded.map(nameOf).join(', ')}`] : []),
    ...earlier.map((other) => `replaces ${other.file}, which has the same name`),
  ];
  return {
    student,
    file,
    exported: exportedAt,
    passed,
    total,
    'not tried': exercises.filter(({ status }) => status === 'missing').length,
    'solutions seen': exercises.filter(({ sawSolution }) => sawSolution).length,
    notes: notes.join('; '),
    ...Object.fromEntries(exercises.map((exercise) => [nameOf(exercise), cellOf(exercise)])),
  };
}

function cellOf({ status, sawSolution }: ExerciseGrade): string {
  return `${status === 'missing' ? 'not tried' : status}${sawSolution ? ' (saw the solution)' : ''}`;
}

export function csvOf(results: readonly Result[]): string {
  const rows = byStudent(results).map(rowOf);
  const first = ['student', 'file', 'exported', 'passed', 'total', 'not tried', 'solutions seen', 'notes'];
  const columns = [...new Set([...first, ...rows.flatMap(Object.keys)])];
  // Excel needs the byte order mark to read UTF-8, and the quotes where it splits at semicolons.
  return stringify(rows, { columns, header: true, bom: true, quoted_string: true, cast: { string: asText } });
}
