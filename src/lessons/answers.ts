// A student's work on one step, and the file of answers that is handed in. Both are in format 1.
import * as v from 'valibot';
import { FormatError, LIMITS, refuseIfNewer, refuseUnlessText } from './limits.ts';

const VERSION = 1;

const Count = v.pipe(v.number(), v.integer(), v.minValue(0));
const Name = v.pipe(v.string(), v.maxLength(LIMITS.lineCharacters));

export const WORK_FIELDS = {
  /** The step's code, once it has been edited. */
  source: v.optional(v.string()),
  /** The prediction, counting from 1. */
  choice: v.optional(Count),
  hintsSeen: v.optional(Count),
  sawSolution: v.optional(v.boolean()),
};

const Answer = v.object({ lesson: Name, step: Name, ...WORK_FIELDS });

const HandIn = v.object({
  mirscopeAnswers: v.literal(VERSION),
  student: Name,
  exportedAt: Name,
  answers: v.pipe(v.array(Answer), v.maxLength(LIMITS.answers)),
});

export type Answer = v.InferOutput<typeof Answer>;
export type HandIn = Omit<v.InferOutput<typeof HandIn>, 'mirscopeAnswers'>;

/** It holds no marks: whoever grades it works them out again. */
export function writeHandIn(handIn: HandIn): string {
  return `${JSON.stringify({ mirscopeAnswers: VERSION, ...handIn }, undefined, 2)}\n`;
}

/** Throws `FormatError`, and nothing else. Keys that the format does not have are dropped. */
export function readHandIn(text: string): HandIn {
  refuseUnlessText(text, LIMITS.handInCharacters);
  const data = parseJson(text.replace(/^\uFEFF/, ''));
  if (!v.is(v.object({ mirscopeAnswers: v.number() }), data))
    throw new FormatError('it is not a file of MIRscope answers');
  refuseIfNewer(data.mirscopeAnswers, VERSION);
  const parsed = v.safeParse(HandIn, data, { abortEarly: true });
  if (!parsed.success) {
    const [issue] = parsed.issues;
    throw new FormatError(
      `“${v.getDotPath(issue)}” ${issue.input === undefined ? 'is missing' : `must be ${issue.expected ?? 'a whole number'}`}`,
    );
  }
  const { mirscopeAnswers, ...handIn } = parsed.output;
  return handIn;
}

function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    throw new FormatError('it is not JSON. It may have been cut short, or be some other file');
  }
}
