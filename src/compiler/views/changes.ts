// What a pass changed, in words that claim no rule.
import { longestRise } from '../timeline/longest-rise.ts';
import type { Snapshot, Timeline } from '../timeline/timeline.ts';
import { translates } from '../timeline/timeline.ts';
import { figuresAfter } from './pass-figures.ts';
import type { CodeFigures } from './pass-figures.ts';
import type { Link, Listing, StageView } from './types.ts';

type Sides = Pick<StageView, 'before' | 'after' | 'links'>;

const NAMED_OPCODES = 3;

/** A few short sentences. */
export function changesOf(snapshot: Snapshot, timeline: Timeline, view: Sides): string[] {
  const { previous } = snapshot;
  if (!previous) return [];
  const [before, after] = [previous, snapshot].map((each) => figuresAfter(each, timeline));
  if (snapshot.stop() && snapshot.isIdle())
    return ['The compiler stopped in this pass, so this is the code that it was given.'];
  if (snapshot.isIdle()) return ['Nothing changed.'];
  if (translates(snapshot))
    return [`${counted(before.instructions, 'instruction')} of LLVM IR became ${after.instructions} of machine code.`];
  const sentences = [...linkSentences(view), ...figureSentences(before, after)];
  return sentences.length > 0
    ? sentences
    : ['No instruction changed: only blocks, live-ins, classes or the stack frame did.'];
}

export function counted(count: number, noun: string): string {
  return `${count.toLocaleString('en-US')} ${noun}${count === 1 ? '' : 's'}`;
}

function linkSentences({ links, before, after }: Sides): string[] {
  const idsOf = (side: 'before' | 'after', ...kinds: Link['kind'][]): Set<number> =>
    new Set(links.flatMap((link) => (kinds.includes(link.kind) ? link[side]! : [])));
  const [removed, added] = [idsOf('before', 'removed', 'folded'), idsOf('after', 'added')];
  const [replaced, replacements] = [idsOf('before', 'rewritten'), idsOf('after', 'rewritten')];
  const [changed, moved] = [idsOf('after', 'changed').size, movedCount(links, before, after)];
  return [
    removed.size > 0 && `Removed ${describe(removed, before)}.`,
    added.size > 0 && `Added ${describe(added, after)}.`,
    replaced.size > 0 && `Replaced ${describe(replaced, before)} with ${describe(replacements, after)}.`,
    changed > 0 && `Changed the operands, flags or form of ${counted(changed, 'instruction')}.`,
    moved > 0 && `Moved ${counted(moved, 'instruction')}.`,
  ].filter((sentence) => typeof sentence === 'string');
}

/** `12 instructions (8 COPY, 4 KILL)`. */
function describe(ids: ReadonlySet<number>, { rows }: Listing): string {
  const counts = new Map<string, number>();
  for (const { id, text } of rows) {
    if (!ids.has(id!)) continue;
    const code = text.replace(/^[^"]*? = |^\S+:$/, '');
    const opcode = /^(?:[a-z-]+ )*([A-Z]\w*)/.exec(code)?.[1] ?? /^(?:tail )?([a-z]\w*)/.exec(code)?.[1] ?? 'label';
    counts.set(opcode, (counts.get(opcode) ?? 0) + 1);
  }
  const commonest = [...counts].sort((a, b) => b[1] - a[1]).map(([opcode, count]) => `${count} ${opcode}`);
  if (commonest.length === 1) return commonest[0];
  const rest = commonest.length > NAMED_OPCODES ? ', …' : '';
  return `${counted(ids.size, 'instruction')} (${commonest.slice(0, NAMED_OPCODES).join(', ')}${rest})`;
}

/** The fewest moves that give the new order. */
function movedCount(links: readonly Link[], before: Listing, after: Listing): number {
  const rowOf = new Map(before.rows.map(({ id }, row) => [id, row]));
  const kept = links.filter(({ kind }) => kind === 'same' || kind === 'changed');
  const earlierRows = new Map(kept.map((link) => [link.after, rowOf.get(link.before)!]));
  const order = after.rows.flatMap(({ id }) => earlierRows.get(id) ?? []);
  return order.length - longestRise(order).length;
}

function figureSentences(before: CodeFigures, after: CodeFigures): string[] {
  const change = (what: string, from: number | undefined, to: number | undefined): string[] =>
    from === undefined || to === undefined || from === to
      ? []
      : [`${what} ${to > from ? 'rose' : 'fell'} from ${from} to ${to}.`];
  return [
    ...change('The peak of live VGPRs', before.live?.vgprs, after.live?.vgprs),
    ...change('The peak of live AGPRs', before.live?.agprs, after.live?.agprs),
    ...change('The peak of live SGPRs', before.live?.sgprs, after.live?.sgprs),
    ...change('Spills', before.spills?.spills, after.spills?.spills),
    ...change('Reloads', before.spills?.reloads, after.spills?.reloads),
    ...change('Bytes of scratch', before.scratchBytes, after.scratchBytes),
  ];
}
