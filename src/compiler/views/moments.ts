// Lines up two runs in time, so that an instruction is shown beside the one that it was made from.
import type { Moment } from './run-types.ts';
import type { Link } from './types.ts';

/** For each instruction, the steps at which it ran, counting from 1. */
function stepsOf(run: readonly number[]): Map<number | undefined, number[]> {
  const steps = new Map<number | undefined, number[]>();
  run.forEach((id, index) => (steps.get(id) ?? steps.set(id, []).get(id)!).push(index + 1));
  return steps;
}

/** Pairs the nth run of an instruction with the nth run of its ancestor, unless a pass has put it in a loop of its own. */
function pairsOf(
  before: readonly number[],
  after: readonly number[],
  links: readonly Link[],
  areWhole: boolean,
): Moment[] {
  const [earlier, later] = [stepsOf(before), stepsOf(after)];
  const partners = new Map<number, number>();
  for (const link of links) {
    const [from, to] = [earlier.get(link.before), later.get(link.after)];
    if (!from || !to || link.kind === 'folded' || (areWhole && from.length !== to.length)) continue;
    to.slice(0, from.length).forEach((step, trip) => partners.set(step, Math.max(partners.get(step) ?? 0, from[trip])));
  }
  return [...partners].map(([step, partner]) => ({ before: partner, after: step })).sort((a, b) => a.after - b.after);
}

interface Chain {
  readonly last: Moment;
  readonly rest: Chain | undefined;
}

/** The most pairs in which neither run goes back in time. That leaves out instructions that were hoisted or sunk. */
function longestInOrder(pairs: readonly Moment[]): Moment[] {
  const chains: Chain[] = [];
  for (const last of pairs) {
    const length = chains.findLastIndex((chain) => chain.last.before <= last.before) + 1;
    chains[length] = { last, rest: chains[length - 1] };
  }
  const kept: Moment[] = [];
  for (let chain = chains.at(-1); chain; chain = chain.rest) kept.push(chain.last);
  return kept.reverse();
}

/** `before` and `after` are the ids of the instructions that ran. `areWhole` is false if either run was cut short. */
export function momentsOf(
  before: readonly number[],
  after: readonly number[],
  links: readonly Link[],
  areWhole = true,
): Moment[] {
  let now: Moment = { before: 0, after: 0 };
  const moments = [now];
  const advanceTo = (goal: Moment): void => {
    while (now.before < goal.before || now.after < goal.after) {
      now = {
        before: now.before + Number(now.before < goal.before),
        after: now.after + Number(now.after < goal.after),
      };
      moments.push(now);
    }
  };
  const ends = { before: before.length, after: after.length };
  for (const pair of [...longestInOrder(pairsOf(before, after, links, areWhole)), ends]) {
    advanceTo({ before: pair.before - 1, after: pair.after - 1 });
    advanceTo(pair);
  }
  return moments;
}
