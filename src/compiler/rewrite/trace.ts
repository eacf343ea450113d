import type { IrDefinition } from '../ir/definition.ts';
import { appended } from '../analysis/short-lists.ts';
import type { MachineFunction } from '../mir/function.ts';
import type { Instruction, Span } from '../mir/instruction.ts';
import type { Candidate } from './explanation.ts';
import { NotModelled } from './failures.ts';

/** A change to something other than an instruction. */
export interface OutlineChange {
  readonly kind:
    | 'added block'
    | 'removed block'
    | 'split block'
    | 'successors'
    | 'live-ins'
    | 'added stack object'
    | 'frame'
    | 'machine info';
  /** `%bb.3`, `%stack.0` or `the function`. */
  readonly subject: string;
}

/** One transaction, by instruction ids. If only `root` and `read` are set, a rule accepted the root as it was. */
export interface Rewrite {
  readonly step: number;
  readonly rule: string;
  readonly root: number | undefined;
  /** Definitions that the rule looked at. */
  readonly read: number[];
  readonly removed: number[];
  readonly created: number[];
  /** Instructions that were moved, or whose opcode or operands were edited. */
  readonly changed: number[];
  /** Instructions whose result got another type, bank or class. */
  readonly retyped: number[];
  outline?: OutlineChange[];
  /** As in `Cause`. */
  origin?: Span;
}

/** A rewrite that changes only the outline is no step: the lists would look the same. */
export function changesSomething({ removed, created, changed, retyped }: Rewrite): boolean {
  return removed.length + created.length + changed.length + retyped.length > 0;
}

/** An instruction of either language, or in LLVM IR a label or the function's first line. */
export interface Traced {
  readonly id: number;
}

export type TracedFunction = MachineFunction | (IrDefinition & { readLog?: Traced[] });

/** What a rewrite is for. The prose is built only when someone asks about that step. */
export interface Cause<Root extends Traced = Instruction> {
  readonly rule: string;
  readonly root?: Root;
  /** Of the row of LLVM IR that it translates: the very object, since several rows may have one place. */
  readonly origin?: Span;
  /** Called before the change is made. */
  why(): string;
  candidates?(): readonly Candidate[];
}

export interface TraceOptions {
  readonly records?: boolean;
  /** Ends the pass, by throwing `ReplayStop`, just before this step. */
  readonly stopAt?: number;
  /** Hears the cause of each of these steps, just before it is taken. */
  readonly listener?: {
    readonly steps: ReadonlySet<number>;
    hear(cause: Cause<Traced>, step: number, fn: TracedFunction): void;
  };
}

export class ReplayStop extends Error {}

/** A pass may do this many rewrites, and create this many instructions, beyond its share for each one it is given. */
const WORK_LIMIT = { base: 200_000, perInstruction: 100 };

type OpenRewrite = { -readonly [Field in keyof Rewrite]: Rewrite[Field] };

const NO_IDS: number[] = [];

/** A trace has several rewrites for each instruction, so their empty lists are all one. */
function withId(ids: number[], id: number): number[] {
  return ids === NO_IDS ? [id] : appended(ids, id);
}

export class Tracer {
  readonly rewrites: Rewrite[] = [];
  private steps = 0;
  private creations = 0;
  isOpen = false;
  private current: OpenRewrite | undefined = undefined;
  private firstNewId = 0;
  private readonly limit: number;
  private readonly records: boolean;
  private readonly stopAt: number;
  private readonly listener: TraceOptions['listener'];

  constructor(
    private readonly fn: TracedFunction,
    { records, stopAt, listener }: TraceOptions = {},
  ) {
    fn.readLog = records ? [] : undefined;
    this.records = records ?? false;
    this.stopAt = stopAt ?? -1;
    this.listener = listener;
    this.limit = WORK_LIMIT.base + WORK_LIMIT.perInstruction * fn.nextInstructionId;
  }

  get isRecording(): boolean {
    return this.current !== undefined;
  }

  /** A replay wants the next transaction explained: call `explain` before it. */
  get wantsCause(): boolean {
    return (this.steps === this.stopAt || this.listener?.steps.has(this.steps) === true) && !this.isOpen;
  }

  explain(cause: Cause<Traced>): void {
    if (this.listener?.steps.has(this.steps)) this.listener.hear(cause, this.steps, this.fn);
    if (this.steps !== this.stopAt) return;
    throw new ReplayStop('The replay reached its step.');
  }

  /** Runs `change` as one transaction. Inside another transaction, it becomes part of that one. */
  rewrite<Result>(cause: Cause<Traced>, change: () => Result): Result {
    if (this.isOpen) return change();
    if (this.wantsCause) this.explain(cause);
    this.open(cause.rule, cause.root);
    if (this.current && cause.origin) this.current.origin = cause.origin;
    try {
      return change();
    } finally {
      this.close();
    }
  }

  /** Drops what was looked at by a match that came to nothing. Returns whether there was anything. */
  forgetReads(): boolean {
    if (!this.fn.readLog?.length || this.isOpen) return false;
    this.fn.readLog.length = 0;
    return true;
  }

  noteCreated(instruction: Traced): void {
    if (++this.creations > this.limit) throw new NotModelled(`a pass that makes more than ${this.limit} instructions`);
    const rewrite = this.transaction();
    if (rewrite) rewrite.created = withId(rewrite.created, instruction.id);
  }

  noteRemoved({ id }: Traced): void {
    const rewrite = this.transaction();
    if (!rewrite) return;
    if (id >= this.firstNewId) rewrite.created.splice(rewrite.created.lastIndexOf(id), 1);
    else rewrite.removed = withId(rewrite.removed, id);
  }

  noteEdit(kind: 'changed' | 'retyped', { id }: Traced): void {
    const rewrite = this.transaction();
    if (rewrite && id < this.firstNewId && rewrite[kind].at(-1) !== id) rewrite[kind] = withId(rewrite[kind], id);
  }

  noteOutline(kind: OutlineChange['kind'], subject: string): void {
    const rewrite = this.transaction();
    if (rewrite) (rewrite.outline ??= []).push({ kind, subject });
  }

  private transaction(): OpenRewrite | undefined {
    if (!this.isOpen) throw new Error('A pass changed the function outside a rewrite.');
    return this.current;
  }

  /** With `close`, what `rewrite` does, for the driver, which cannot afford closures for every instruction. */
  open(rule: string, root: Traced | undefined): void {
    const step = this.steps++;
    if (step > this.limit) throw new NotModelled(`a pass of more than ${this.limit} rewrites`);
    this.isOpen = true;
    this.firstNewId = this.fn.nextInstructionId;
    if (!this.records) return;
    this.current = {
      step,
      rule,
      root: root?.id,
      read: NO_IDS,
      removed: NO_IDS,
      created: NO_IDS,
      changed: NO_IDS,
      retyped: NO_IDS,
      outline: undefined,
    };
  }

  close(): void {
    this.isOpen = false;
    const rewrite = this.current;
    if (!rewrite) return;
    for (const { id } of this.fn.readLog?.length ? new Set(this.fn.readLog) : []) {
      if (id < this.firstNewId && id !== rewrite.root) rewrite.read = withId(rewrite.read, id);
    }
    this.rewrites.push(rewrite);
    this.current = undefined;
    this.forgetReads();
  }
}
