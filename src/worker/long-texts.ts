// A long source crosses to a worker once. After that, messages in both directions carry a number in its place.

const LONG = 2 ** 20;

/** The text on show, and the one that it is compared with. */
const KEPT = 2;

/** The fields of a message that may lead to a `source`. */
const WAYS = ['request', 'rival', 'picture', 'panes', 'after', 'overrides'];

type Source = string | number;

function mapSources<Message>(message: Message, convert: (source: Source) => Source): Message {
  if (typeof message !== 'object' || message === null) return message;
  const fields = message as Record<string, unknown>;
  const changes = [...WAYS, 'source'].flatMap((key) => {
    const value = fields[key];
    const isSource = key === 'source' && (typeof value === 'string' || typeof value === 'number');
    const converted = isSource ? convert(value) : mapSources(value, convert);
    return Object.is(converted, value) ? [] : [[key, converted]];
  });
  return changes.length === 0 ? message : { ...message, ...Object.fromEntries(changes) };
}

export interface Parcel {
  readonly args: readonly unknown[];
  /** The texts to keep, by number. Null for one that the worker has. */
  readonly texts: readonly (readonly [number, string | null])[];
}

/** The page's end, for one worker. */
export function sender(): <Answer>(args: unknown[], post: (parcel: Parcel) => Promise<Answer>) => Promise<Answer> {
  let sent: (readonly [number, string])[] = [];
  let count = 0;
  return async (args, post) => {
    const earlier = sent;
    const shorten = (source: Source): Source => {
      if (typeof source !== 'string' || source.length < LONG) return source;
      const entry = sent.find(([, text]) => text === source) ?? ([++count, source] as const);
      sent = [entry, ...sent.filter((each) => each !== entry)].slice(0, KEPT);
      return entry[0];
    };
    const shortened = args.map((each) => mapSources(each, shorten));
    const texts = sent.map((entry) => [entry[0], earlier.includes(entry) ? null : entry[1]] as const);
    const known = new Map<Source, string>(sent);
    return mapSources(await post({ args: shortened, texts }), (source) => known.get(source) ?? source);
  };
}

/** The worker's end. */
export function receiver(): <Answer>(parcel: Parcel, call: (args: unknown[]) => Promise<Answer>) => Promise<Answer> {
  let held = new Map<number, string>();
  return async ({ args, texts }, call) => {
    held = new Map(texts.map(([number, text]) => [number, text ?? held.get(number)!]));
    const known: ReadonlyMap<Source, string> = held;
    const answer = await call(args.map((each) => mapSources(each, (source) => known.get(source) ?? source)));
    return mapSources(answer, (source) => [...known].find(([, text]) => text === source)?.[0] ?? source);
  };
}
