// What a stage does to one instruction: the rewrite that explains it, the chain around that, and what is still to come.
import type { Instruction } from '../mir/instruction.ts';
import type { Rewrite } from '../rewrite/trace.ts';
import { printInstruction } from '../syntax/mir/print.ts';
import type { Subtarget } from '../target/subtarget.ts';
import { actsOn, consumes, rewritesFrom, rewritesToward } from './lineage.ts';
import { describeRewrites, explainRewrite } from './stages.ts';
import type { Stage } from './stages.ts';
import type { Account, AccountRequest, Chain, Fate, Link, Relation } from './types.ts';

const MOST_IN_CHAIN = 10;

/** `linksAfter` gives the links once that many steps are done, or all of them. */
export function accountOf(
  stage: Stage,
  { instruction: id, side, stepCount = Infinity, step: wanted }: AccountRequest,
  linksAfter: (stepCount?: number) => readonly Link[],
  target: Subtarget,
): Account {
  const done = stage.rewrites.slice(0, stage.steps[stepCount]?.step);
  const doneSteps = stage.steps.slice(0, stepCount);
  if (id === undefined) {
    const explanation = wanted === undefined ? undefined : explainRewrite(stage, wanted, target);
    return { explanation, relation: undefined, chain: undefined, fate: undefined };
  }
  // A line of LLVM IR is no instruction, and the trace knows only what was made of it.
  const isIrLine = id < 0;
  const madeOfLine = new Set(isIrLine ? linksAfter().flatMap((link) => (link.before === id ? link.after! : [])) : []);
  const concerns = (rewrite: Rewrite): boolean =>
    isIrLine ? rewrite.created.some((each) => madeOfLine.has(each)) : actsOn(rewrite, id);

  const line = isIrLine
    ? doneSteps.filter(concerns)
    : (side === 'before' ? rewritesFrom : rewritesToward)(doneSteps, id);
  const main =
    wanted !== undefined ? done[wanted] : isIrLine ? line.at(-1) : bestFor(id, side, done, () => linksAfter(stepCount));
  const next = stage.steps.findIndex((rewrite, index) => index >= stepCount && concerns(rewrite));
  return {
    explanation: main && explainRewrite(stage, main.step, target),
    relation: main && (isIrLine ? 'own' : relationOf(main, id)),
    chain: main && chainOf(stage, line, main, target),
    fate: next >= 0 ? { kind: 'later', stepCount: next + 1 } : main ? undefined : untouchedFate(stage, id),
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

function chainOf(stage: Stage, line: readonly Rewrite[], main: Rewrite, target: Subtarget): Chain | undefined {
  const members = new Set([...line, main]);
  const all = stage.steps.flatMap((rewrite, index) => (members.has(rewrite) ? { rewrite, stepCount: index + 1 } : []));
  if (all.every(({ rewrite }) => rewrite === main)) return undefined;
  const earlier = Math.max(0, all.findIndex(({ rewrite }) => rewrite === main) + 1 - MOST_IN_CHAIN);
  const shown = all.slice(earlier, earlier + MOST_IN_CHAIN);
  const described = describeRewrites(
    stage,
    shown.map(({ rewrite }) => rewrite.step),
    target,
  );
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

function untouchedFate({ before, after, failure }: Stage, id: number): Fate {
  if (failure) return { kind: 'unfinished' };
  if (id < 0) return { kind: 'no code' };
  const isIt = (instruction: Instruction): boolean => instruction.id === id;
  const [old, current] = [before, after].map((fn) => fn.instructions.find(isIt));
  return { kind: old && current && printInstruction(old) === printInstruction(current) ? 'kept' : 'respelled' };
}
