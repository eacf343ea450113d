// What the page asks of the library: stages, and a view of one.
import assert from 'node:assert/strict';
import { median } from 'd3-array';
import type * as Library from '../../src/compiler/index.ts';
import { longLivedValues, nestedLoops } from './control-flow.ts';
import { millisecondsFor, timeLlc } from './llc.ts';
import { programOf } from './program.ts';
import { amount, type Row } from './rows.ts';

const SIZES = [
  { instructions: 900, warmUps: 40, turns: 21, limit: 0.7 },
  { instructions: 9000, warmUps: 4, turns: 15, limit: 2.5 },
];

const SHAPES = [
  { what: 'the depth of nested loops', textOf: nestedLoops, size: 100 },
  { what: 'the live values and the blocks', textOf: longLivedValues, size: 300 },
];
const GROWTH = { factor: 10, limit: 15, warmUps: 2, turns: 7 };

export function viewRows({ compile }: typeof Library): Row[] {
  const againstLlc = SIZES.map(({ instructions, warmUps, turns, limit }): Row => {
    const source = programOf(instructions);
    const work = (): void => assert.equal(compile({ source }).view('select').stage.outcome.kind, 'done');
    for (let round = 0; round < warmUps; round++) work();
    const pairs = Array.from({ length: turns }, () => [timeLlc(source), millisecondsFor(work)]);
    const [theirs, ours] = [0, 1].map((side) => median(pairs, (pair) => pair[side])!);
    return {
      work: `\`compile()\` and the view of Select, ${instructions.toLocaleString('en')} instructions`,
      measured: amount(ours, 'ms'),
      reference: `llc, ${amount(theirs, 'ms')}`,
      ratio: ours / theirs,
      limit,
    };
  });

  const growth = SHAPES.map(({ what, textOf, size }): Row => {
    const { factor, limit, warmUps, turns } = GROWTH;
    const timeOf = (source: string): number =>
      millisecondsFor(() => {
        const compilation = compile({ source });
        assert.equal(compilation.result.stages.at(-1)!.id, 'expand');
        compilation.view('select');
      });
    const [small, large] = [textOf(size), textOf(factor * size)];
    const rounds = Array.from({ length: warmUps + turns }, () => [
      median(Array.from({ length: factor }, () => timeOf(small)))!,
      timeOf(large),
    ]).slice(warmUps);
    const [short, long] = [0, 1].map((side) => median(rounds, (round) => round[side])!);
    return {
      work: `Ten times ${what}, all stages and a view`,
      measured: amount(long, 'ms'),
      reference: `${amount(short, 'ms')} for ${size}`,
      ratio: long / short,
      limit,
    };
  });
  return [...againstLlc, ...growth];
}
