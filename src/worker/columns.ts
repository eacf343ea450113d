// One field of many items, in a form that costs next to nothing to send to the page or to keep there.

/** For a field with few different values. */
export interface Choices<Value> {
  readonly options: readonly Value[];
  readonly picks: Uint32Array;
}

export interface Texts {
  readonly joined: string;
  readonly ends: Uint32Array;
}

export interface Lists {
  readonly joined: Int32Array;
  readonly ends: Uint32Array;
}

export function packChoices<Value>(values: readonly Value[]): Choices<Value> {
  const options = [...new Set(values)];
  const positions = new Map(options.map((option, position) => [option, position]));
  return { options, picks: Uint32Array.from(values.map((value) => positions.get(value)!)) };
}

export function choiceAt<Value>({ options, picks }: Choices<Value>, index: number): Value {
  return options[picks[index]];
}

/** For whole numbers that are never negative. */
export function packCounts(values: readonly (number | undefined)[]): Int32Array {
  return Int32Array.from(values.map((value) => value ?? -1));
}

export function countAt(counts: Int32Array, index: number): number | undefined {
  return counts[index] < 0 ? undefined : counts[index];
}

export function packTexts(texts: readonly string[]): Texts {
  return { joined: texts.join(''), ends: endsOf(texts) };
}

export function textAt({ joined, ends }: Texts, index: number): string {
  return joined.slice(startOf(ends, index), ends[index]);
}

export function packLists(lists: readonly (readonly number[])[]): Lists {
  const ends = endsOf(lists);
  const joined = new Int32Array(ends.at(-1) ?? 0);
  let next = 0;
  for (const list of lists) for (const item of list) joined[next++] = item;
  return { joined, ends };
}

export function listAt(lists: Lists, index: number): number[] {
  return recordsAt(lists, index, 1, numberAt);
}

/** A list of records that each take `width` numbers. */
export function recordsAt<Item>(
  { joined, ends }: Lists,
  index: number,
  width: number,
  read: (numbers: Int32Array, start: number) => Item,
): Item[] {
  const start = startOf(ends, index);
  const items = new Array<Item>((ends[index] - start) / width);
  for (let position = 0; position < items.length; position++) items[position] = read(joined, start + position * width);
  return items;
}

/** Like `Array.from`, but quicker. */
export function tabulate<Item>(length: number, itemAt: (index: number) => Item): Item[] {
  const items = new Array<Item>(length);
  for (let index = 0; index < length; index++) items[index] = itemAt(index);
  return items;
}

function numberAt(numbers: Int32Array, index: number): number {
  return numbers[index];
}

function endsOf(items: readonly { readonly length: number }[]): Uint32Array {
  let end = 0;
  return Uint32Array.from(items.map(({ length }) => (end += length)));
}

function startOf(ends: Uint32Array, index: number): number {
  return index > 0 ? ends[index - 1] : 0;
}
