// Seeded shaders of LLVM IR with branches, switches, loops and early exits. Each ends, and returns a hash of its path.
import { DominatorTree } from '../analysis/control-flow.ts';
import { noiseOf } from '../run/draws.ts';

export interface Shape {
  readonly blockCount?: number;
  /** A loop may have several entries. */
  readonly isIrreducible?: boolean;
}

/** With what each starts. `x` and `y` differ between lanes, and `u` and `v` do not. */
const START = { a: '%x', b: '%y', s: '%u', t: '%v', sum: '%x', trips: '0', flag: 'false' };
const NUMBERS = ['a', 'b', 's', 't'] as const;
const MOST_TRIPS = 5;

type Variables = Record<keyof typeof START, string>;
type Below = (limit: number) => number;

/** Where each block may go. Every block leads to a later one, if to any, and can be reached that way. */
function graphOf(below: Below, { blockCount = 10, isIrreducible = false }: Shape): number[][] {
  const ahead = (from: number): number => from + 1 + below(Math.min(below(4) ? 4 : blockCount, blockCount - 1 - from));
  const graph: number[][] = [];
  const sources = Array.from({ length: blockCount }, (): number[] => []);
  for (let block = 0; block < blockCount - 1; block++) {
    const targets = Array.from({ length: [0, 1, 1, 1, 1, 2, 2, 2, 2, 4][below(10)] }, () => ahead(block));
    if (sources[block + 1].length === 0) targets[below(targets.length || 1)] = block + 1;
    for (const target of targets) sources[target].push(block);
    graph.push(targets);
  }
  graph.push([]);
  const dominators = new DominatorTree([...graph.keys()], (block) => sources[block]);
  for (const [block, targets] of graph.entries()) {
    if (block === 0 || targets.length !== 1 || below(3) === 0) continue;
    let header = isIrreducible ? 1 + below(block) : block;
    while (below(3) > 0 && dominators.immediateDominator(header)) header = dominators.immediateDominator(header)!;
    targets.unshift(header);
  }
  return graph;
}

export function branchingIr(seed: number, shape: Shape = {}): string {
  let draws = 0;
  const below: Below = (limit) => noiseOf(seed, draws++) % limit;
  const pick = <Item>(items: readonly Item[]): Item => items[below(items.length)];
  const graph = graphOf(below, shape);
  const sources = graph.map((): number[] => []);
  graph.forEach((targets, block) => targets.forEach((target) => sources[target].push(block)));

  let count = 0;
  const ends: Variables[] = [];
  const bodies = graph.map((targets, block) => {
    const lines: string[] = [];
    const make = (text: string): string => (lines.push(`%r${++count} = ${text}`), `%r${count}`);
    const phis = Object.fromEntries(Object.keys(START).map((name) => [name, `%${name}.${block}`])) as Variables;
    const now = (ends[block] = { ...(sources[block].length > 1 ? phis : (ends[sources[block][0]] ?? START)) });
    const number = (): string => now[pick(NUMBERS)];
    const test = (): string =>
      make(`icmp ${pick(['eq', 'ne', 'ult', 'sgt'])} i32 ${make(`and i32 ${number()}, 3`)}, ${1 + below(2)}`);

    for (let left = below(3); left > 0; left--) {
      const [name, constant] = [pick(NUMBERS), `${below(9)}`];
      if (below(5) === 0) now.flag = pick([test, () => 'true', () => 'false'])();
      else if (below(4) === 0) now[name] = constant;
      else now[name] = make(`${pick(['add', 'sub', 'xor'])} i32 ${now[name]}, ${below(3) ? constant : number()}`);
    }
    if (below(4) > 0) now.sum = make(`add i32 ${make(`mul i32 ${now.sum}, ${3 + 2 * block}`)}, ${number()}`);

    const labels = targets.map((target) => `label %b${target}`);
    const condition = (): string => (below(5) === 0 ? now.flag : test());
    if (targets.length === 0) {
      const hash = make(`xor i32 ${now.sum}, ${make(`select i1 ${now.flag}, i32 ${number()}, i32 ${block}`)}`);
      lines.push(`ret float ${make(`bitcast i32 ${hash} to float`)}`);
    } else if (targets.length === 1) lines.push(`br ${labels[0]}`);
    else if (targets.length > 2) {
      const cases = labels.slice(1).map((label, value) => `i32 ${value}, ${label}`);
      lines.push(`switch i32 ${make(`and i32 ${number()}, 3`)}, ${labels[0]} [ ${cases.join(' ')} ]`);
    } else if (targets[0] > block) lines.push(`br i1 ${condition()}, ${labels.join(', ')}`);
    else {
      now.trips = make(`add i32 ${now.trips}, 1`);
      const again = make(`and i1 ${condition()}, ${make(`icmp ult i32 ${now.trips}, ${MOST_TRIPS}`)}`);
      lines.push(`br i1 ${again}, ${labels.join(', ')}`);
    }
    return lines;
  });

  const blocks = bodies.flatMap((body, block) => {
    const phis = (sources[block].length > 1 ? (Object.keys(START) as (keyof Variables)[]) : []).map((name) => {
      const inputs = sources[block].map((source) => `[ ${ends[source][name]}, %b${source} ]`);
      return `%${name}.${block} = phi ${name === 'flag' ? 'i1' : 'i32'} ${inputs.join(', ')}`;
    });
    return [`b${block}:`, ...[...phis, ...body].map((line) => `  ${line}`)];
  });
  return [
    `define amdgpu_ps float @paths${seed}(i32 %x, i32 %y, i32 inreg %u, i32 inreg %v) {`,
    ...blocks,
    '}',
    '',
  ].join('\n');
}
