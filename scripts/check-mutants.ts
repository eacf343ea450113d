// Prints the share of mutants that `mirscope check` catches, and fails below 99%.
import { program } from 'commander';
import { generatedSubjects, lessonSubjects, measure } from './mutation/measure.ts';
import type { Outcome } from './mutation/measure.ts';

const WANTED_SHARE = 0.99;

program
  .option('--programs <count>', 'how many programs to generate', Number, 100)
  .option('--each <count>', 'how many mutants of each kind to take from each program', Number, 2)
  .option('--seed <number>', 'picks the programs and the mutants', Number, 1)
  .option('--no-lessons', "leave out the lessons' solutions")
  .option('--survivors', 'also list the mutants that seem to change nothing')
  .parse();
const options = program.opts<{ programs: number; each: number; seed: number; lessons: boolean; survivors?: true }>();

const groups = {
  generated: generatedSubjects(options.programs, options.seed),
  lessons: options.lessons ? lessonSubjects() : [],
};
const count = (outcomes: readonly Outcome[], wanted: Outcome['fate']): number =>
  outcomes.filter(({ fate }) => fate === wanted).length;

const all = Object.entries(groups).flatMap(([group, subjects]) => {
  const outcomes = subjects.flatMap((subject, index) => {
    const found = measure(subject, options.each, options.seed + index);
    for (const { fate, description, evidence } of found) {
      if (fate === 'missed' || fate === 'unconfirmed')
        console.log(`${fate}, ${subject.name}: ${description}\n  ${evidence}`);
      if (fate === 'unchanged' && options.survivors) console.log(`unchanged, ${subject.name}: ${description}`);
    }
    return found;
  });
  const fates = (['caught', 'missed', 'unchanged', 'unconfirmed', 'invalid'] as const).map(
    (fate) => `${count(outcomes, fate)} ${fate}`,
  );
  console.log(`${subjects.length} ${group}: ${fates.join(', ')}`);
  return outcomes;
});
const share = count(all, 'caught') / (count(all, 'caught') + count(all, 'missed'));
console.log(`caught ${(Math.floor(1000 * share) / 10).toFixed(1)}% of those that change behaviour`);
process.exitCode = share >= WANTED_SHARE ? 0 : 1;
