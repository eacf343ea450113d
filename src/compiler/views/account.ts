// What a stage does to one instruction: the rewrite that explains it, the chain around that, and what is still to come.
import type { Rewrite } from '../rewrite/trace.ts';
import { translates } from '../timeline/timeline.ts';
import type { Snapshot, Trace } from '../timeline/timeline.ts';
import { textsOf } from './history.ts';
import { actsOn, consumes, rewritesFrom, rewritesToward } from './lineage.ts';
import type { Account, AccountRequest, Chain, Fate, Link, Relation } from './types.ts';

const MOST_IN_CHAIN = 10;

const NO_ACCOUNT: Account = { explanation: undefined, relation: undefined, chain: undefined, fate: undefined };

export function accountOf(
  snapshot: Snapshot,
  { instruction: id, side, stepCount = Infinity, step: wanted }: AccountRequest,
): Account {
  const trace = snapshot.trace();
  if (id === undefined)
    return { ...NO_ACCOUNT, explanation: wanted === undefined ? undefined : trace?.explain(wanted) };
  if (!trace) return { ...NO_ACCOUNT, fate: snapshot.isIdle() ? { kind: 'kept' } : undefined };
  const done = trace.rewrites.slice(0, trace.steps[stepCount]?.step);
  const doneSteps = trace.steps.slice(0, stepCount);
  // A line of LLVM IR is no instruction, and the trace knows only what was made of it.
  const isIrLine = side === 'before' && translates(snapshot);
  const madeOfLine = new Set(
    isIrLine ? snapshot.links().flatMap((link) => (link.before === id ? link.after! : [])) : [],
  );
  const concerns = (rewrite: Rewrite): boolean =>
    isIrLine ? rewrite.created.some((each) => madeOfLine.has(each)) : actsOn(rewrite, id);

  const line = isIrLine
    ? doneSteps.filter(concerns)
    : (side === 'before' ? rewritesFrom : rewritesToward)(doneSteps, id);
  const linksSoFar = (): readonly Link[] => (trace.partway(stepCount) ?? snapshot).links();
  const main = wanted !== undefined ? done[wanted] : isIrLine ? line.at(-1) : bestFor(id, side, done, linksSoFar);
  const next = trace.steps.findIndex((rewrite, index) => index >= stepCount && concerns(rewrite));
  const untouched = (): Fate => ({
    kind: snapshot.stop() ? 'unfinished' : isIrLine ? 'no code' : keptOrRespelled(snapshot, id),
  });
  return {
    explanation: main && trace.explain(main.step),
    relation: main && (isIrLine ? 'own' : relationOf(main, id)),
    chain: main && chainOf(trace, line, main),
    fate: next >= 0 ? { kind: 'later', stepCount: next + 1 } : main ? undefined : untouched(),
  };
}

/** An instruction's own rewrite says more than that of a helper made for it, or of another that only touched it. */
function bestFor(
  id: number,
  side: AccountRequest['side'],
  done: readonly Rewrite[],
  links: () => readonly Link[],
): Rewrite | undefined {
  const creation = done.find(({ created }) => created.includes(id));
  if (creation) return creation;
  const removal = done.find(({ removed }) => removed.includes(id));
  const fold = removal && side === 'before' && links().find(({ before, kind }) => before === id && kind === 'folded');
  if (fold) return done[fold.step!];
  const own = done.filter(({ root }) => root === id);
  return (
    (removal?.root === id ? removal : undefined) ??
    own.findLast((rewrite) => actsOn(rewrite, id)) ??
    removal ??
    own.at(-1) ??
    done.findLast((rewrite) => actsOn(rewrite, id))
  );
}

function relationOf(rewrite: Rewrite, id: number): Relation {
  if (rewrite.root === id) return 'own';
  if (rewrite.created.includes(id)) return 'made';
  if (consumes(rewrite, id)) return 'removed';
  if (actsOn(rewrite, id)) return 'changed';
  return rewrite.read.includes(id) ? 'folded' : 'descendant';
}

function chainOf(trace: Trace, line: readonly Rewrite[], main: Rewrite): Chain | undefined {
  const members = new Set([...line, main]);
  const all = trace.steps.flatMap((rewrite, index) => (members.has(rewrite) ? { rewrite, stepCount: index + 1 } : []));
  if (all.every(({ rewrite }) => rewrite === main)) return undefined;
  const earlier = Math.max(0, all.findIndex(({ rewrite }) => rewrite === main) + 1 - MOST_IN_CHAIN);
  const shown = all.slice(earlier, earlier + MOST_IN_CHAIN);
  const described = trace.describe(shown.map(({ rewrite }) => rewrite.step));
  return {
    rewrites: shown.map(({ rewrite, stepCount }, index) => ({
      ...described[index],
      stepCount,
      isExplained: rewrite === main,
    })),
    earlier,
    later: all.length - earlier - shown.length,
  };
}

function keptOrRespelled(snapshot: Snapshot, id: number): 'kept' | 'respelled' {
  const [old, current] = [snapshot.previous!, snapshot].map((each) => textsOf(each, new Set([id]))[0]?.text);
  return old !== undefined && old === current ? 'kept' : 'respelled';
}
