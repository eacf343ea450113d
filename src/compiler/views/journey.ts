// Answers questions about one function's way through its stages.
import { translationAdvice } from '../command/messages.ts';
import type { MachineFunction } from '../mir/function.ts';
import { STAGE_LABELS } from '../pipeline.ts';
import { NotModelled } from '../rewrite/failures.ts';
import type { Rewrite } from '../rewrite/trace.ts';
import type { Source, SourceFunction } from '../source.ts';
import { printInstruction } from '../syntax/mir/print.ts';
import type { Subtarget } from '../target/subtarget.ts';
import { accountOf } from './account.ts';
import { linksOf, sourceLinesOf } from './ancestry.ts';
import type { SourceLines } from './ancestry.ts';
import { copiesOf } from './copies.ts';
import { divergenceChain, uniformitySubject } from './divergence.ts';
import { historyOf } from './history.ts';
import { irListingOf, listingOf } from './listing.ts';
import { explainRewrite, replay } from './stages.ts';
import type { Stage } from './stages.ts';
import type { Compilation, DivergenceStep, ExplanationView, History, Link, Listing, Outcome } from './types.ts';
import type { Account, AccountRequest, Exports, Row, StageId, StageSummary, StageView } from './types.ts';

export interface Origin {
  readonly text: string;
  readonly source: Source;
  readonly entry: SourceFunction | undefined;
  readonly target: Subtarget;
}

/** A snapshot, with how it descends from the stage before. */
interface Descent {
  readonly fn: MachineFunction;
  readonly links: readonly Link[];
  readonly lines: SourceLines;
}

export class Journey implements Omit<Compilation, 'result' | 'runs' | keyof Exports> {
  private readonly descents = new Map<number, Descent>();
  private readonly listings = new Map<number, Listing>();

  constructor(
    private readonly stages: readonly Stage[],
    private readonly origin: Origin,
  ) {}

  /** Lane masks are left out where they change nothing. */
  summaries(): StageSummary[] {
    return this.stages.flatMap(({ id, steps, failure }, index) =>
      id === 'lanemasks' && steps.length === 0 && !failure ? [] : [this.summary(index)],
    );
  }

  view(id: StageId, stepCount = Infinity): StageView {
    const index = this.indexOf(id);
    const stage = this.stages[index];
    const partial = this.partialDescent(index, stepCount);
    const { fn, links } = partial ?? this.descent(index);
    const before = this.listing(Math.max(0, index - 1));
    const after = partial
      ? listingOf(fn, partial.lines, this.origin.target, uniformitySubject(stage, fn))
      : this.listing(index);
    const copies = id === 'expand' ? copiesOf(stage.before, fn, stage.steps.slice(0, stepCount)) : [];
    return {
      stage: this.summary(index),
      before,
      after,
      links: markChanges(links, before, after),
      steps: stage.steps,
      copies,
    };
  }

  explain(id: StageId, step: number): ExplanationView | undefined {
    return explainRewrite(this.stages[this.indexOf(id)], step, this.origin.target);
  }

  account(id: StageId, request: AccountRequest): Account {
    const index = this.indexOf(id);
    const linksAfter = (stepCount = Infinity): readonly Link[] =>
      (this.partialDescent(index, stepCount) ?? this.descent(index)).links;
    return accountOf(this.stages[index], request, linksAfter, this.origin.target);
  }

  history(id: StageId, instruction: number): History {
    const shown = new Set(this.summaries().map((summary) => summary.id));
    const chapters = this.stages.map((stage, index) => ({
      stage,
      links: this.descent(index).links,
      rowsOf: (ids: ReadonlySet<number>) => this.rowsOf(index, ids),
    }));
    return { stages: historyOf(chapters, this.indexOf(id), instruction).filter(({ stage }) => shown.has(stage)) };
  }

  divergence(id: StageId, register: string, stepCount = Infinity): DivergenceStep[] {
    const index = this.indexOf(id);
    const partial = this.partialDescent(index, stepCount);
    const fn = partial ? uniformitySubject(this.stages[index], partial.fn) : this.stages[index].after;
    return divergenceChain(fn, register, this.origin.target);
  }

  private indexOf(id: StageId): number {
    const index = this.stages.findIndex((stage) => stage.id === id);
    if (index < 0) throw new RangeError(`This compilation has no stage '${id}'.`);
    return index;
  }

  private summary(index: number): StageSummary {
    const { id, passes, steps } = this.stages[index];
    const names = passes.map(({ pass }) => pass.name);
    return {
      id,
      label: STAGE_LABELS[id],
      passes: names,
      isLlvm: id !== 'allocate',
      stepCount: steps.length,
      outcome: this.outcome(index),
    };
  }

  private outcome(index: number): Outcome {
    const { id, failure } = this.stages[index];
    if (!failure) return { kind: 'done' };
    const { source, target } = this.origin;
    const instruction = failure.instruction?.isErased ? undefined : failure.instruction;
    return {
      kind: failure instanceof NotModelled ? 'not modelled' : 'rejected',
      message: id === 'translate' ? `${failure.message}. ${translationAdvice(source.triple, target)}` : failure.message,
      instruction: instruction?.id,
      text: instruction && printInstruction(instruction),
      line: instruction && this.descent(index).lines.get(instruction.id)?.[0],
      candidates: failure.candidates,
    };
  }

  private descent(index: number): Descent {
    const { after, rewrites } = this.stages[index];
    if (!this.descents.has(index)) this.descents.set(index, this.descend(index, after, rewrites));
    return this.descents.get(index)!;
  }

  /** Undefined once all the steps are done. */
  private partialDescent(index: number, stepCount: number): Descent | undefined {
    const stage = this.stages[index];
    const stopAt = stage.steps[stepCount]?.step;
    if (stopAt === undefined) return undefined;
    return this.descend(index, replay(stage, stopAt, this.origin.target).fn, stage.rewrites.slice(0, stopAt));
  }

  private descend(index: number, fn: MachineFunction, rewrites: readonly Rewrite[]): Descent {
    const { id, before } = this.stages[index];
    const links = linksOf(before, fn, rewrites);
    const lines = sourceLinesOf(fn, links, index > 0 ? this.descent(index - 1).lines : new Map());
    const fromIrLine = (link: Link): Link => {
      const [line] = lines.get(link.after!) ?? [];
      return line ? { ...link, before: -line, kind: 'rewritten' } : link;
    };
    return { fn, lines, links: id === 'translate' ? links.map(fromIrLine) : links };
  }

  /** A whole listing, with its liveness and pressure, would cost far more than a few rows are worth. */
  private rowsOf(index: number, ids: ReadonlySet<number>): Pick<Row, 'id' | 'text'>[] {
    if (index === 0 && this.origin.entry?.isLlvmIr) return this.listing(index).rows.filter(({ id }) => ids.has(id!));
    const members = this.stages[index].after.instructions.filter(({ id }) => ids.has(id));
    return members.map((instruction) => ({ id: instruction.id, text: printInstruction(instruction) }));
  }

  private listing(index: number): Listing {
    const { entry, text, target } = this.origin;
    if (!this.listings.has(index)) {
      const { fn, lines } = this.descent(index);
      this.listings.set(
        index,
        index === 0 && entry?.isLlvmIr ? irListingOf(text, entry.span.line) : listingOf(fn, lines, target),
      );
    }
    return this.listings.get(index)!;
  }
}

function markChanges(links: readonly Link[], before: Listing, after: Listing): Link[] {
  const [old, current] = [before, after].map(({ rows }) => new Map(rows.map(({ id, text }) => [id, text])));
  return links.map((link) =>
    link.kind === 'same' && old.get(link.before) !== current.get(link.after) ? { ...link, kind: 'changed' } : link,
  );
}
