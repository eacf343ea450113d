import type { Dump, DumpedClass } from './dump-types.ts';
import { deltas, Pool } from './pool.ts';

const FILE_BY_FLAGS: Record<number, string> = { 4: 'vgpr', 8: 'agpr', 12: 'av', 16: 'sgpr', 20: 'vs' };
const FILE_FLAGS = 28;

/** Evenly spaced tuples become `file:count:half:first:stride:length`; special registers keep their names. */
function memberRuns(members: readonly string[]): string {
  const specials: string[] = [];
  const shapes = new Map<string, number[]>();
  for (const member of members.map((name) => name.toLowerCase())) {
    const [, file, first, half] = /^([sva]gpr|ttmp)(\d+)(?:_(lo16|hi16))?/.exec(member) ?? [];
    if (!file) {
      specials.push(member);
      continue;
    }
    const shape = [file, half ? 1 : member.split('_').length, half].join(':');
    if (!shapes.has(shape)) shapes.set(shape, []);
    shapes.get(shape)!.push(Number(first));
  }
  const runs = [...shapes].flatMap(([shape, firsts]) => evenRuns(firsts).map((run) => `${shape}:${run}`));
  return [...runs, ...specials].join(' ');
}

function evenRuns(numbers: readonly number[]): string[] {
  const runs: string[] = [];
  for (let start = 0, end = 1; start < numbers.length; start = end++) {
    const stride = Math.max((numbers[end] ?? 0) - numbers[start], 1);
    while (numbers[end] === numbers[end - 1] + stride) end++;
    runs.push(`${numbers[start]}:${stride}:${end - start}`);
  }
  return runs;
}

/** The offset and size of an index. LLVM spells some runs of dwords half by half: `sub1_lo16_sub1_hi16_sub2_lo16…`. */
function spanOf(index: string): [number, number] {
  const offset = 32 * Number(/^sub(\d+)/.exec(index)?.[1] ?? 0);
  const halves = index.match(/(lo|hi)16/g);
  return halves
    ? [offset + (halves[0] === 'hi16' ? 16 : 0), 16 * halves.length]
    : [offset, 32 * index.split('_').length];
}

/** The tables that src/compiler/target/class-table.ts decodes. */
export function compactClasses(dump: Dump): Record<string, string[]> {
  const spans = dump.subRegisterIndices.map(spanOf);
  const order = [...spans.keys()].sort((a, b) => spans[a][1] - spans[b][1] || spans[a][0] - spans[b][0]);
  const [members, byIndex] = [new Pool(), new Pool()];
  // A class for each index that has one, by width and then offset, given only where it changes.
  const changes = (ids: readonly number[], self: number): number => {
    const entries = order.flatMap((index, position) => {
      const [id, previous] = [ids[index], position > 0 ? ids[order[position - 1]] : -1];
      return id === previous ? [] : [`${spans[index][1] / 16}:${spans[index][0] / 16}:${id === self ? '' : id}`];
    });
    return byIndex.add(entries.join(' '));
  };
  const row = (each: DumpedClass, id: number): string =>
    [
      each.bits,
      FILE_BY_FLAGS[each.targetFlags & FILE_FLAGS] ?? 'other',
      Number(each.isAllocatable),
      Number(each.isBase),
      deltas(each.subclasses.map((subclass) => subclass - id)),
    ].join();
  const { classes } = dump;
  // The classes that LLVM derives for low VGPRs would triple the data. A wider class for their parts is still true.
  const plainTwin = (each: DumpedClass): DumpedClass =>
    /_with_.*Lo(128|256)/.test(each.name)
      ? classes.find(({ name }) => name === each.name.split(/_with_|_and_/)[0])!
      : each;
  return {
    spellings: classes.map(({ name }) => name),
    classes: classes.map(row),
    links: [
      deltas(classes.map((each) => members.add(memberRuns(each.members)))),
      deltas(classes.map((each, id) => changes(each.withSubRegister, id))),
      deltas(classes.map((each, id) => changes(plainTwin(each).ofSubRegister, id))),
    ],
    members: members.rows,
    byIndex: byIndex.rows,
    subRegisterIndices: spans.map((span, index) =>
      [...span, Number(/(lo|hi)16/.test(dump.subRegisterIndices[index]))].join(':'),
    ),
  };
}
