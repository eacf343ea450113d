// The lesson format. Version 2 only adds keys, so one schema reads both. docs/teachers-guide.md describes it.
// The reader takes every YAML scalar as text, so `title: 2024` and a choice of `no` stay as they were written.
import * as v from 'valibot';
import { STAGE_KEYS } from '../compiler/driver/stage-names.ts';
import { hasSeveralBanners } from '../compiler/syntax/log/recognise.ts';
import { GPUS } from '../compiler/target/gpus.ts';
import { FOLDING_PANES, PANELS } from '../link/arrangement.ts';
import { BANK_SELECTORS } from '../link/permalink.ts';
import { parseSelection, stageKey } from '../link/selection.ts';
import { LIMITS } from './limits.ts';

export const LESSON_VERSION = 2;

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

const PASS_KEY = 'must be the key of a pass, such as greedy.2';
const PassKey = v.pipe(
  v.string(PASS_KEY),
  v.check((key) => stageKey(key) !== undefined, PASS_KEY),
);
const SELECTION = 'must be a selection as a permalink spells it, such as register.%sum or peak.after.vgpr';

const VIEW_FIELDS = {
  cpu: v.optional(Gpu),
  banks: v.optional(word(BANK_SELECTORS)),
  optimize: v.optional(word(['on', 'off'])),
  vgprs: v.optional(v.pipe(WholeNumber, v.minValue(1, 'must be 1 or more'))),
  stage: v.optional<v.GenericSchema<string>>(Stage),
  compare: v.optional(v.picklist(COMPARISONS, 'must be a GPU, classic or uniformity')),
  panel: v.optional(word(PANELS)),
  panes: v.optional(list(word(FOLDING_PANES), 1, FOLDING_PANES.length)),
  show: v.optional(Line),
  line: v.optional(WholeNumber),
  sel: v.optional(
    v.pipe(
      v.string(SELECTION),
      v.check((text) => parseSelection(text) !== undefined, SELECTION),
    ),
  ),
};

const View = fields(VIEW_FIELDS);
/** A log names its own passes. */
const LogView = fields({ ...VIEW_FIELDS, stage: v.optional(PassKey) });

const CHECK_FIELDS = { after: Stage, cpu: v.optional(Gpu), goal: v.optional(Line) };

const CountCheck = v.pipe(
  fields({
    count: word(['instructions', 'repairCopies', 'blocks', 'waves', 'sgprs', 'vgprs', 'agprs', 'spills', 'reloads']),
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

const has = (input: unknown, key: string): boolean => Object.hasOwn(Object(input), key);

const Check = v.lazy((input) => (has(input, 'register') ? RegisterCheck : CountCheck));

const InputValue = v.union(
  [v.literal('lane'), WholeNumber, list(WholeNumber, 1, 64)],
  'must be a whole number, a list of them, or lane',
);

const TRIALS_RANGE = `must be from 1 to ${LIMITS.trials}`;

const HELP_FIELDS = { hints: v.optional(list(Prose, 0, LIMITS.listItems), []), explanation: v.optional(Prose) };

const CodeExercise = fields({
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
  solution: Source,
  ...HELP_FIELDS,
});

const Question = v.lazy((input) =>
  has(input, 'pass') ? fields({ goal: Line, pass: PassKey }) : fields({ goal: Line, number: WholeNumber }),
);

/** Its answer is a text, as code is: a line for each question. */
const Search = v.pipe(
  fields({ find: list(Question, 1, LIMITS.listItems), ...HELP_FIELDS }),
  v.transform((search) => ({
    ...search,
    solution: search.find.map((question) => ('pass' in question ? question.pass : question.number)).join('\n'),
  })),
);

function predictionWith(view: ViewSchema): v.GenericSchema<unknown, Prediction> {
  return v.pipe(
    fields({
      question: Prose,
      choices: list(Line, 2, LIMITS.listItems),
      answer: WholeNumber,
      explanation: Prose,
      reveal: v.optional(view),
    }),
    v.forward(
      v.check(
        ({ answer, choices }) => answer >= 1 && answer <= choices.length,
        'must be the number of a choice, counting from 1',
      ),
      ['answer'],
    ),
  );
}

function stepWith(view: ViewSchema, mayAskForCode: boolean): v.GenericSchema<unknown, Step> {
  return v.pipe(
    fields({
      id: Id,
      title: Line,
      text: Prose,
      source: v.optional(Source),
      example: v.optional(Id),
      view: v.optional(view, {}),
      predict: v.optional(predictionWith(view)),
      exercise: v.optional(v.lazy((input) => (mayAskForCode && !has(input, 'find') ? CodeExercise : Search))),
    }),
    v.forward(
      v.check(({ source, example }) => (source ?? example) !== undefined, 'is missing'),
      ['source'],
    ),
    v.check(({ source, example }) => !(source && example), 'may have source or example, but not both'),
    v.check(({ predict, exercise }) => !(predict && exercise), 'may have predict or exercise, but not both'),
  );
}

const [CodeStep, LogStep] = [stepWith(View, true), stepWith(LogView, false)];

const Step = v.lazy((input) => {
  const isLog = v.is(v.object({ source: v.string() }), input) && hasSeveralBanners(input.source);
  return isLog || has(input, 'example') ? LogStep : CodeStep;
});

export const LessonSchema = fields({
  mirscopeLesson: matching(/^[12]$/, `must be ${LESSON_VERSION}, the version of the format`),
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
export type View = v.InferOutput<typeof View>;
type ViewSchema = v.GenericSchema<unknown, View>;
export type Check = v.InferOutput<typeof Check>;
export type CountCheck = v.InferOutput<typeof CountCheck>;
export type RegisterCheck = v.InferOutput<typeof RegisterCheck>;
export type Question = v.InferOutput<typeof Question>;

export interface Prediction {
  readonly question: string;
  readonly choices: readonly string[];
  readonly answer: number;
  readonly explanation: string;
  readonly reveal?: View;
}

/** It has either `source` or `example`. */
export interface Step {
  readonly id: string;
  readonly title: string;
  readonly text: string;
  readonly source?: string;
  /** An id in the gallery. */
  readonly example?: string;
  readonly view: View;
  readonly predict?: Prediction;
  readonly exercise?: v.InferOutput<typeof CodeExercise | typeof Search>;
}

/** The answer is code. */
export type CodeStep = Step & { readonly source: string; readonly exercise: v.InferOutput<typeof CodeExercise> };
/** The answer is found by looking at what is on show. */
export type SearchStep = Step & { readonly exercise: v.InferOutput<typeof Search> };
export type ExerciseStep = CodeStep | SearchStep;

export function isExercise(step: Step): step is ExerciseStep {
  return step.exercise !== undefined;
}

export function isSearch(step: Step): step is SearchStep {
  return step.exercise !== undefined && 'find' in step.exercise;
}

/** The code that the student's edits are kept for. A step that has none leaves them to the drafts. */
export function editableSource(step: Step): string | undefined {
  return isSearch(step) ? undefined : step.source;
}
