// How many mutants that change behaviour `check` catches at its default settings. docs/checking.md has the method.
import { readdirSync, readFileSync } from 'node:fs';
import fc from 'fast-check';
import { check } from '../../src/compiler/index.ts';
import { INPUTS_PER_WAVE } from '../../src/compiler/run/check.ts';
import { gpuOf } from '../../src/lessons/goals.ts';
import { readLesson } from '../../src/lessons/read-lesson.ts';
import { programOf, STEPS } from '../bench/program.ts';
import type { Step } from '../bench/program.ts';
import { mutantsOf } from './mutants.ts';
import type { Mutant } from './mutants.ts';
import { refereeDifference } from './referee.ts';

export interface Subject {
  readonly name: string;
  readonly text: string;
  readonly cpu: string;
  /** A lesson's exercise runs fewer inputs than `check` does. */
  readonly count?: number;
}

export interface Outcome extends Mutant {
  readonly subject: Subject;
  /** The second opinion finds no difference in `unchanged`, which `check` passes, and `unconfirmed`, which it fails. */
  readonly fate: 'caught' | 'missed' | 'unchanged' | 'unconfirmed' | 'invalid';
  /** How a difference was shown. */
  readonly evidence?: string;
}

const REFEREE_INPUTS = 20_000;
/** For code that the referee cannot read: ten times a lesson's default, from other seeds. */
const LONG_CHECK = { count: 600, given: { seed: 7000 } };

const compared =
  (comparison: string, constant: Step): Step =>
  (to) => {
    const condition = to.define('s1', `${comparison},`, ...to.operands(1), constant(to));
    return to.apply('SELECT', condition, ...to.operands(2));
  };

/** A load reads no earlier value, which would leave the code above it dead. */
const keptLive =
  (step: Step): Step =>
  (to) => {
    const value = step(to);
    return to.lines.at(-1)!.includes('G_LOAD') ? to.apply('ADD XOR', value, ...to.operands(1)) : value;
  };

const THRESHOLDS = [
  compared('G_ICMP intpred(ult)', (to) => to.constant(32, 10, 256, 70_000)),
  compared('G_ICMP intpred(sgt)', (to) => to.constant(32, -5, 0, 1000)),
  compared('G_FCMP floatpred(olt)', (to) =>
    to.define('s32', `G_FCONSTANT float ${to.choose(['0.5', '-3.0', '255.0'])}`),
  ),
];

/** Of 14 to 33 instructions. */
export function generatedSubjects(count: number, seed: number): Subject[] {
  return Array.from({ length: count }, (_, index) => ({
    name: `program ${seed + index}`,
    text: programOf(14 + (index % 16), seed + index, [...STEPS.map(keptLive), ...THRESHOLDS]),
    cpu: 'gfx900',
  }));
}

export function lessonSubjects(): Subject[] {
  const folder = new URL('../../src/lessons/course/', import.meta.url);
  return readdirSync(folder).flatMap((file) => {
    const { id, steps } = readLesson(readFileSync(new URL(file, folder), 'utf8'));
    return steps.flatMap((step) =>
      step.exercise && 'trials' in step.exercise
        ? {
            name: `${id}/${step.id}`,
            text: step.exercise.solution,
            cpu: gpuOf(step),
            count: step.exercise.trials * INPUTS_PER_WAVE,
          }
        : [],
    );
  });
}

function fateOf({ text, cpu, count }: Subject, mutant: Mutant): Pick<Outcome, 'fate' | 'evidence'> {
  const files = [text, mutant.text].map((each) => ({ name: 'program', text: each }));
  const { stdout, stderr } = check([`-mcpu=${cpu}`], files, { count });
  if (stdout.includes('differs')) {
    const isConfirmed = refereeDifference(text, mutant.text, REFEREE_INPUTS) !== false;
    return { fate: isConfirmed ? 'caught' : 'unconfirmed', evidence: stdout.split('\n')[0] };
  }
  if (stderr || stdout.includes('not modelled')) return { fate: 'invalid' };
  const evidence =
    refereeDifference(text, mutant.text, REFEREE_INPUTS) ??
    /differs.*/.exec(check([`-mcpu=${cpu}`], files, LONG_CHECK).stdout)?.[0];
  return evidence ? { fate: 'missed', evidence } : { fate: 'unchanged' };
}

/** Takes up to `perChange` mutants of each kind of change. */
export function measure(subject: Subject, perChange: number, seed: number): Outcome[] {
  const all = mutantsOf(subject.text);
  const [shuffled] = fc.sample(fc.shuffledSubarray(all, { minLength: all.length }), { seed, numRuns: 1 });
  return [...new Set(all.map(({ change }) => change))]
    .flatMap((change) => shuffled.filter((mutant) => mutant.change === change).slice(0, perChange))
    .map((mutant) => ({ ...mutant, subject, ...fateOf(subject, mutant) }));
}
