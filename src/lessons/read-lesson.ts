// From a lesson's YAML to a lesson, or to an error that names the line.
import * as v from 'valibot';
import { type Document, isMap, isNode, isScalar, isSeq, LineCounter, parseDocument, visit, type YAMLError } from 'yaml';
import { FormatError, LIMITS, refuseIfNewer, refuseUnlessText } from './limits.ts';
import { type Lesson, LESSON_VERSION, LessonSchema } from './schema.ts';

type Fault = (cause: string, offset: number | undefined) => FormatError;

const QUOTING_ADVICE = 'Put quotes around text that has a colon, or that starts with a sign such as ` % or *';

const SYNTAX_CAUSES: Partial<Record<YAMLError['code'], string>> = {
  BAD_SCALAR_START: QUOTING_ADVICE,
  BLOCK_AS_IMPLICIT_KEY: `${QUOTING_ADVICE}, and check the indentation`,
  MULTIPLE_DOCS: 'a file holds one lesson. If this --- belongs to some MIR, indent it with the rest',
  RESOURCE_EXHAUSTION: 'this is nested too deeply',
};

/** Throws `FormatError`, and nothing else. */
export function readLesson(text: string): Lesson {
  refuseUnlessText(text, LIMITS.lessonCharacters);
  const lineCounter = new LineCounter();
  const fault: Fault = (cause, offset = 0) => new FormatError(cause, lineCounter.linePos(offset).line);
  // The library's own test for repeated keys takes quadratic time.
  const options = {
    lineCounter,
    schema: 'failsafe',
    prettyErrors: false,
    uniqueKeys: false,
    logLevel: 'error',
  } as const;
  const document = parseDocument(text.replace(/^\uFEFF/, '').replace(/\r\n?/g, '\n'), options);

  const [error] = document.errors;
  if (error) throw fault(SYNTAX_CAUSES[error.code] ?? error.message.replace(/\.$/, ''), error.pos[0]);
  if (!isMap(document.contents) || !document.has('mirscopeLesson')) {
    throw new FormatError(`it is not a lesson, which starts with “mirscopeLesson: ${LESSON_VERSION}”`);
  }
  refuseIfNewer(document.get('mirscopeLesson'), LESSON_VERSION);
  checkShape(document, fault);

  const parsed = v.safeParse(LessonSchema, document.toJS({ maxAliasCount: -1 }), { abortEarly: true });
  if (parsed.success) return parsed.output;
  const [{ path = [], message }] = parsed.issues;
  const keys = path.map(({ key }) => key as string | number);
  throw fault(`${nameOf(keys)} ${message}`, offsetOf(document, keys));
}

/** Deeper than any key of the format. */
const MOST_NESTING = 20;

function checkShape(document: Document, fault: Fault): void {
  const anchors = new Set<string>();
  let aliases = 0;
  visit(document, {
    Node: (_, node, ancestors) => {
      if (ancestors.length > MOST_NESTING) throw fault(SYNTAX_CAUSES.RESOURCE_EXHAUSTION!, node.range?.[0]);
      if (node.anchor) anchors.add(node.anchor);
      if (isMap(node)) checkKeys(node.items, fault, node.range?.[0]);
    },
    Alias: (_, { source, range }) => {
      if (!anchors.has(source)) throw fault(`*${source} has no &${source} before it. ${QUOTING_ADVICE}`, range?.[0]);
      if (++aliases > LIMITS.aliases)
        throw fault(`there are more than the limit of ${LIMITS.aliases} aliases`, range?.[0]);
    },
  });
}

function checkKeys(pairs: readonly { key: unknown }[], fault: Fault, start: number | undefined): void {
  const seen = new Set<unknown>();
  for (const { key } of pairs) {
    if (!isScalar(key)) throw fault(`a key must be a word. ${QUOTING_ADVICE}`, isNode(key) ? key.range?.[0] : start);
    if (seen.has(key.value)) throw fault(`“${key.value}” is given twice`, key.range?.[0]);
    seen.add(key.value);
  }
}

function nameOf(keys: readonly (string | number)[]): string {
  const last = keys.at(-1);
  return typeof last === 'number' ? `item ${last + 1} of “${keys.at(-2)}”` : `“${last}”`;
}

/** Where the path ends, or else the last part of it that the text has. */
function offsetOf(document: Document, keys: readonly (string | number)[]): number | undefined {
  let node: unknown = document.contents;
  let offset: number | undefined;
  for (const key of keys) {
    const pair = isMap(node) ? node.items.find((each) => isScalar(each.key) && each.key.value === key) : undefined;
    const start = isSeq(node) ? node.items[Number(key)] : pair?.key;
    if (!isNode(start)) break;
    offset = start.range?.[0];
    node = pair ? pair.value : start;
  }
  return offset;
}
