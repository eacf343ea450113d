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
  const { createdAt } = new Lives(rewrites, after.nextInstructionId);
  const rowOf = new Map(rows.map(({ id, span }) => [span, id]));
  const firstRowAt = new Map<number | undefined, number>(rows.toReversed().map(({ id, line }) => [line, id]));
  return after.instructions.map(({ id, span }) => {
    const step = createdAt.get(id);
    const before = span && (rowOf.get(rewrites[step!]?.origin ?? span) ?? firstRowAt.get(span.line));
    return { before, after: id, kind: before === undefined ? 'added' : 'rewritten', step };
  });
}

/** A step for each instruction id. */
class Steps {
  /** One more than the step, so that 0 is none. */
  private readonly byId: Int32Array;

  constructor(idCount: number) {
    this.byId = new Int32Array(idCount);
  }

  get(id: number): number | undefined {
    return this.byId[id] > 0 ? this.byId[id] - 1 : undefined;
  }

  set(id: number, step: number): void {
    this.byId[id] = step + 1;
  }
}

/** What the trace says of each instruction, by its id. */
class Lives {
  /** The instructions that rewrites of it made. */
  readonly children: (number[] | undefined)[];
  /** The rewrites that looked at it. */
  readonly readers: (Rewrite[] | undefined)[];
  readonly createdAt: Steps;
  readonly removedAt: Steps;
  /** The rewrite that best explains it: the last that changed it as its root, or failing that any that touched it. */
  readonly explainedAt: Steps;
  private readonly explanationRanks: Uint8Array;

  constructor(rewrites: readonly Rewrite[], idCount: number) {
    this.children = new Array<number[] | undefined>(idCount);
    this.readers = new Array<Rewrite[] | undefined>(idCount);
    [this.createdAt, this.removedAt, this.explainedAt] = [new Steps(idCount), new Steps(idCount), new Steps(idCount)];
    this.explanationRanks = new Uint8Array(idCount);
    for (const rewrite of rewrites) this.note(rewrite);
  }

  private note(rewrite: Rewrite): void {
    const { step, root, read, removed, created, changed, retyped } = rewrite;
    const { children, readers } = this;
    for (const child of created) {
      if (root !== undefined) children[root] = appended(children[root], child);
      for (const id of removed) if (id !== root) children[id] = appended(children[id], child);
      this.createdAt.set(child, step);
    }
    for (const id of removed) this.removedAt.set(id, step);
    for (const id of read) readers[id] = appended(readers[id], rewrite);
    for (const id of changed) this.mention(id, step, 1);
    for (const id of retyped) this.mention(id, step, 1);
    if (root !== undefined) this.mention(root, step, changesSomething(rewrite) ? 3 : 2);
  }

  private mention(id: number, step: number, rank: number): void {
    if (rank < this.explanationRanks[id]) return;
    this.explainedAt.set(id, step);
    this.explanationRanks[id] = rank;
  }
}

function idCountOf(code: Code): number {
  return (code.language === 'ir' ? code.definition! : code.fn).nextInstructionId;
}

function idsOf(code: Code): number[] {
  if (code.language === 'ir') return code.rows.map(({ id }) => id);
  const ids: number[] = [];
  for (const block of code.fn.blocks) for (let each = block.first; each; each = each.next) ids.push(each.id);
  return ids;
}

/** `same` here means only that the instruction is still there; its text may differ. */
function linksOf(before: Code, after: Code, rewrites: readonly Rewrite[]): Link[] {
  const idCount = idCountOf(after);
  const { children, readers, createdAt, removedAt, explainedAt } = new Lives(rewrites, idCount);
  const survivors = idsOf(after);
  const survives = new Uint8Array(idCount);
  for (const id of survivors) survives[id] = 1;
  const isFinal = (id: number): boolean => survives[id] === 1 && !children[id];
  const survivingFrom = (ids: readonly number[]): readonly number[] => {
    if (ids.every(isFinal)) return ids;
    const family = new Set(ids);
    for (const id of family) for (const child of children[id] ?? []) family.add(child);
    return [...family].filter((id) => survives[id]);
  };

  const links: Link[] = [];
  const isLinked = new Uint8Array(idCount);
  const link = (id: number, heir: number, kind: Link['kind'], step: number | undefined): void => {
    links.push({ before: id, after: heir, kind, step });
    isLinked[heir] = 1;
  };
  const linkGone = (id: number): void => {
    const folds = new Map<number, number>();
    for (const { step, root, created } of readers[id] ?? [])
      for (const heir of survivingFrom(root === undefined ? created : [root, ...created])) folds.set(heir, step);
    for (const [heir, step] of folds) link(id, heir, 'folded', step);
    if (folds.size === 0) links.push({ before: id, after: undefined, kind: 'removed', step: removedAt.get(id) });
  };
  for (const id of idsOf(before)) {
    if (survives[id]) link(id, id, 'same', explainedAt.get(id));
    const heirs = children[id] ? survivingFrom(children[id]) : NO_IDS;
    for (const heir of heirs) link(id, heir, 'rewritten', createdAt.get(heir));
    if (!survives[id] && heirs.length === 0) linkGone(id);
  }
  for (const id of survivors) {
    if (!isLinked[id]) links.push({ before: undefined, after: id, kind: 'added', step: createdAt.get(id) });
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
const NO_IDS: readonly number[] = [];

// An instruction at the end of a long chain of folds is not better explained by all of them.
const MAX_LINES = 16;
