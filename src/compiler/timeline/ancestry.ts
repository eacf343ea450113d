// Derives from a stage's trace which instructions came from which.
import { partsOf } from '../driver/code.ts';
import type { Code, IrCode } from '../driver/code.ts';
import { appended } from '../analysis/short-lists.ts';
import type { MachineFunction } from '../mir/function.ts';
import { changesSomething } from '../rewrite/trace.ts';
import type { Rewrite } from '../rewrite/trace.ts';
import type { Link } from './data.ts';
import { once } from './once.ts';
import type { SourceLines, State } from './timeline.ts';

/** Code as it was read. */
export function firstState(code: Code): State {
  const lines = once(() =>
    code.language === 'mir'
      ? sourceLinesOf(code, [], new Map())
      : new Map(code.rows.map(({ id, line }) => [id, [line]])),
  );
  const toItself = ({ id }: { readonly id: number }): Link => ({
    before: id,
    after: id,
    kind: 'same',
    step: undefined,
  });
  const links = once(() => partsOf(code).map(toItself));
  return { code: () => code, links, lines };
}

/** What these rewrites have made of an earlier state. */
export function stateAfter(previous: State, code: Code, rewrites: readonly Rewrite[]): State {
  const links = once(() => {
    const before = previous.code();
    return before.language === 'ir' && code.language !== 'ir'
      ? linksFromIr(before, code.fn, rewrites)
      : linksOf(before, code, rewrites);
  });
  const lines = once(() =>
    previous.code().language === code.language && !rewrites.some(changesSomething)
      ? previous.lines()
      : sourceLinesOf(code, links(), previous.lines()),
  );
  return { code: () => code, links, lines };
}

/** The translator says of each rewrite which IR it is for. An argument has no row, and goes with its line. */
function linksFromIr({ rows }: IrCode, after: MachineFunction, rewrites: readonly Rewrite[]): Link[] {
  const lives = livesIn(rewrites, after.nextInstructionId);
  const rowOf = new Map(rows.map(({ id, span }) => [span, id]));
  const firstRowAt = new Map<number | undefined, number>(rows.toReversed().map(({ id, line }) => [line, id]));
  return after.instructions.map(({ id, span }) => {
    const step = lives.get(id)?.createdAt;
    const before = span && (rowOf.get(rewrites[step!]?.origin ?? span) ?? firstRowAt.get(span.line));
    return { before, after: id, kind: before === undefined ? 'added' : 'rewritten', step };
  });
}

/** What the trace says of one instruction. */
class Life {
  /** The instructions that rewrites of this one made. */
  children: number[] | undefined = undefined;
  /** The rewrites that looked at it. */
  readers: Rewrite[] | undefined = undefined;
  createdAt: number | undefined = undefined;
  removedAt: number | undefined = undefined;
  /** The rewrite that best explains it: the last that changed it as its root, or failing that any that touched it. */
  explainedAt: number | undefined = undefined;
  private explanationRank = 0;

  addChild(id: number): void {
    this.children = appended(this.children, id);
  }

  addReader(rewrite: Rewrite): void {
    this.readers = appended(this.readers, rewrite);
  }

  mention(step: number, rank: number): void {
    if (rank < this.explanationRank) return;
    this.explainedAt = step;
    this.explanationRank = rank;
  }
}

class Lives {
  private readonly byId: (Life | undefined)[];

  constructor(idCount: number) {
    this.byId = new Array<Life | undefined>(idCount);
  }

  get(id: number): Life | undefined {
    return this.byId[id];
  }

  of(id: number): Life {
    return (this.byId[id] ??= new Life());
  }
}

function livesIn(rewrites: readonly Rewrite[], idCount: number): Lives {
  const lives = new Lives(idCount);
  for (const rewrite of rewrites) {
    const { step, root, read, removed, created, changed, retyped } = rewrite;
    for (const child of created) {
      if (root !== undefined) lives.of(root).addChild(child);
      for (const id of removed) if (id !== root) lives.of(id).addChild(child);
      lives.of(child).createdAt = step;
    }
    for (const id of removed) lives.of(id).removedAt = step;
    for (const id of read) lives.of(id).addReader(rewrite);
    for (const id of changed) lives.of(id).mention(step, 1);
    for (const id of retyped) lives.of(id).mention(step, 1);
    if (root !== undefined) lives.of(root).mention(step, changesSomething(rewrite) ? 3 : 2);
  }
  return lives;
}

function idCountOf(code: Code): number {
  return (code.language === 'ir' ? code.definition! : code.fn).nextInstructionId;
}

/** `same` here means only that the instruction is still there; its text may differ. */
function linksOf(before: Code, after: Code, rewrites: readonly Rewrite[]): Link[] {
  const idCount = idCountOf(after);
  const lives = livesIn(rewrites, idCount);
  const survivors = partsOf(after).map(({ id }) => id);
  const survives = new Uint8Array(idCount);
  for (const id of survivors) survives[id] = 1;
  const survivingFrom = (ids: readonly number[]): readonly number[] => {
    if (ids.length === 1 && !lives.get(ids[0])?.children) return survives[ids[0]] ? ids : [];
    const family = new Set(ids);
    for (const id of family) for (const child of lives.get(id)?.children ?? []) family.add(child);
    return [...family].filter((id) => survives[id]);
  };

  const linksFrom = (id: number): Link[] => {
    const life = lives.get(id);
    const isKept = survives[id] && !life?.children;
    if (isKept) return [{ before: id, after: id, kind: 'same', step: life?.explainedAt }];
    const heirs = survivingFrom(life?.children && !survives[id] ? life.children : [id]).map((heir): Link => {
      if (heir === id) return { before: id, after: id, kind: 'same', step: life?.explainedAt };
      return { before: id, after: heir, kind: 'rewritten', step: lives.of(heir).createdAt };
    });
    if (heirs.length > 0) return heirs;
    const folds = (life?.readers ?? []).flatMap(({ step, root, created }) =>
      survivingFrom(root === undefined ? created : [root, ...created]).map((heir) => [heir, step] as const),
    );
    if (folds.length === 0) return [{ before: id, after: undefined, kind: 'removed', step: life?.removedAt }];
    return [...new Map(folds)].map(([heir, step]) => ({ before: id, after: heir, kind: 'folded', step }));
  };

  const links: Link[] = [];
  for (const { id } of partsOf(before)) for (const link of linksFrom(id)) links.push(link);
  const isLinked = new Uint8Array(idCount);
  for (const link of links) if (link.after !== undefined) isLinked[link.after] = 1;
  for (const id of survivors) {
    if (!isLinked[id]) links.push({ before: undefined, after: id, kind: 'added', step: lives.get(id)?.createdAt });
  }
  return links;
}

/** The source lines of each instruction: its own, and those of its ancestors. */
function sourceLinesOf(code: Code, links: readonly Link[], earlier: SourceLines): SourceLines {
  const lines = new Array<readonly number[]>(idCountOf(code));
  for (const { id, span } of partsOf(code)) lines[id] = span ? [span.line] : NO_LINES;
  const inherit = ({ before, after }: Link): void => {
    if (before !== undefined && after !== undefined) lines[after] = joined(lines[after], earlier.get(before));
  };
  for (const link of links) if (link.kind !== 'folded') inherit(link);
  for (const link of links) if (link.kind === 'folded') inherit(link);
  return { get: (id) => lines[id] };
}

/** Most instructions have just the lines of their one parent, and share its list. */
function joined(own: readonly number[], inherited = NO_LINES): readonly number[] {
  if (own.length === 0 || (own.length === 1 && own[0] === inherited[0])) return inherited;
  return own.concat(inherited.filter((line) => !own.includes(line))).slice(0, MAX_LINES);
}

const NO_LINES: readonly number[] = [];

// An instruction at the end of a long chain of folds is not better explained by all of them.
const MAX_LINES = 16;
