// The lesson format, version 1. docs/teachers-guide.md describes it.
// The reader takes every YAML scalar as text, so `title: 2024` and a choice of `no` stay as they were written.
import * as v from 'valibot';
import { STAGE_KEYS } from '../compiler/driver/stage-names.ts';
import { GPUS } from '../compiler/target/gpus.ts';
import { BANK_SELECTORS } from '../link/permalink.ts';
import { LIMITS } from './limits.ts';

export const LESSON_VERSION = 1;

export const PANELS = ['registers', 'waves', 'graph', 'run'] as const;

function text(limit: number): v.GenericSchema<string> {
  return v.pipe(
    v.string('must be text. Put quotes around text that has a colon, or that starts with a bracket'),
    v.regex(/\S/, 'is empty'),
    v.maxLength(limit, `is longer than the limit of ${limit} characters`),
  );
}

function word<const Word extends string>(words: readonly Word[]): v.GenericSchema<Word> {
  return v.picklist(words, `must be one of: ${words.join(', ')}`);
}

function list<Item>(
  item: v.GenericSchema<unknown, Item>,
  least: number,
  most: number,
): v.GenericSchema<unknown, Item[]> {
  return v.pipe(
    v.array(item, 'must be a list'),
    v.minLength(least, `must have at least ${least} ${least === 1 ? 'item' : 'items'}`),
    v.maxLength(most, `has more than the limit of ${most} items`),
  );
}

function fields<const Entries extends v.ObjectEntries>(
  entries: Entries,
): v.StrictObjectSchema<Entries, v.ErrorMessage<v.StrictObjectIssue>> {
  const keys = Object.keys(entries).join(', ');
  return v.strictObject(entries, ({ expected, path }) => {
    if (expected === 'never') return `is not a key that belongs here. Those that do: ${keys}`;
    return path ? 'is missing' : `must be a mapping, with some of these keys: ${keys}`;
  });
}

function matching(pattern: RegExp, message: string): v.GenericSchema<string> {
  return v.pipe(v.string(message), v.regex(pattern, message));
}

const Id = matching(/^[a-z0-9][a-z0-9-]{0,59}$/, 'must be at most 60 lower-case letters, digits and hyphens');
const Line = text(LIMITS.lineCharacters);
const Prose = text(LIMITS.textCharacters);
const Source = text(LIMITS.sourceCharacters);
const WholeNumber = v.pipe(matching(/^\d{1,9}$/, 'must be a whole number'), v.transform(Number));
const Stage = word(STAGE_KEYS);
export const GPU_NAMES = GPUS.flatMap(({ name, aliases }) => [name, ...aliases]);
export const COMPARISONS = [...GPU_NAMES, ...BANK_SELECTORS];
const Gpu = v.picklist(GPU_NAMES, 'must be a GPU that MIRscope has, such as gfx900');
const Opcodes = list(matching(/^\w+\*?$/, 'must be an opcode, or the start of one and then *'), 1, LIMITS.listItems);

const View = fields({
  cpu: v.optional(Gpu),
  banks: v.optional(word(BANK_SELECTORS)),
  stage: v.optional(Stage),
  compare: v.optional(v.picklist(COMPARISONS, 'must be a GPU, classic or uniformity')),
  panel: v.optional(word(PANELS)),
  line: v.optional(WholeNumber),
});

const CHECK_FIELDS = { after: Stage, cpu: v.optional(Gpu), goal: v.optional(Line) };

const CountCheck = v.pipe(
  fields({
    count: word(['instructions', 'repairCopies', 'blocks', 'waves', 'sgprs', 'vgprs', 'agprs']),
    of: v.optional(Opcodes),
    except: v.optional(Opcodes),
    atLeast: v.optional(WholeNumber),
    atMost: v.optional(WholeNumber),
    ...CHECK_FIELDS,
  }),
  v.check(({ atLeast, atMost }) => (atLeast ?? atMost) !== undefined, 'needs atLeast, atMost or both'),
  v.check(({ atLeast = 0, atMost = Infinity }) => atLeast <= atMost, 'can never pass: atLeast is above atMost'),
  v.check(
    ({ count, of, except }) => count === 'instructions' || !(of ?? except),
    'may have of and except only when it counts instructions',
  ),
);

const RegisterCheck = fields({
  register: matching(/^%[\w.-]+$/, 'must be a virtual register, such as "%sum"'),
  is: word(['sgpr', 'vgpr', 'agpr', 'vcc', 'uniform', 'divergent']),
  ...CHECK_FIELDS,
});

const Check = v.lazy((input) => (Object.hasOwn(Object(input), 'register') ? RegisterCheck : CountCheck));

const InputValue = v.union(
  [v.literal('lane'), WholeNumber, list(WholeNumber, 1, 64)],
  'must be a whole number, a list of them, or lane',
);

const TRIALS_RANGE = `must be from 1 to ${LIMITS.trials}`;

const Exercise = fields({
  sameResultsAs: v.optional(word(['start', 'solution']), 'start'),
  // The default gives each of the interpreter's styles of input a turn.
  trials: v.optional(v.pipe(WholeNumber, v.minValue(1, TRIALS_RANGE), v.maxValue(LIMITS.trials, TRIALS_RANGE)), '10'),
  inputs: v.optional(
    v.record(
      matching(/^[sva]\d{1,3}$/, 'must be a single register, such as v0 or s4'),
      InputValue,
      'must be a mapping from registers to values',
    ),
  ),
  checks: v.optional(list(Check, 0, LIMITS.listItems), []),
  hints: v.optional(list(Prose, 0, LIMITS.listItems), []),
  solution: Source,
  explanation: v.optional(Prose),
});

const Prediction = v.pipe(
  fields({
    question: Prose,
    choices: list(Line, 2, LIMITS.listItems),
    answer: WholeNumber,
    explanation: Prose,
    reveal: v.optional(View),
  }),
  v.forward(
    v.check(
      ({ answer, choices }) => answer >= 1 && answer <= choices.length,
      'must be the number of a choice, counting from 1',
    ),
    ['answer'],
  ),
);

const Step = v.pipe(
  fields({
    id: Id,
    title: Line,
    text: Prose,
    source: Source,
    view: v.optional(View, {}),
    predict: v.optional(Prediction),
    exercise: v.optional(Exercise),
  }),
  v.check(({ predict, exercise }) => !(predict && exercise), 'may have predict or exercise, but not both'),
);

export const LessonSchema = fields({
  mirscopeLesson: matching(/^1$/, `must be ${LESSON_VERSION}, the version of the format`),
  id: Id,
  title: Line,
  summary: v.optional(Line),
  minutes: v.optional(WholeNumber),
  steps: v.pipe(
    list(Step, 1, LIMITS.steps),
    v.checkItems(
      (step, index, steps) => steps.findIndex(({ id }) => id === step.id) === index,
      'has the id of an earlier step',
    ),
  ),
});

export type Lesson = v.InferOutput<typeof LessonSchema>;
export type Step = v.InferOutput<typeof Step>;
export type View = v.InferOutput<typeof View>;
export type Prediction = v.InferOutput<typeof Prediction>;
export type Exercise = v.InferOutput<typeof Exercise>;
export type Check = v.InferOutput<typeof Check>;
export type CountCheck = v.InferOutput<typeof CountCheck>;
export type RegisterCheck = v.InferOutput<typeof RegisterCheck>;
export type ExerciseStep = Step & { readonly exercise: Exercise };

export function isExercise(step: Step): step is ExerciseStep {
  return step.exercise !== undefined;
}
