// What the compiler hands to its hosts. All of it is plain data that survives `structuredClone`.
import type { Allowance } from '../analysis/budget.ts';
import type { CalleeNeeds } from '../analysis/callee-needs.ts';
import type { Pool, RegisterFile } from '../analysis/pressure.ts';
import type { Spill } from '../analysis/spills.ts';
import type { Waves } from '../analysis/waves.ts';
import type { BankSelector, Choices, StageTraits } from '../driver/entries.ts';
import type { Bank } from '../mir/registers.ts';
import type { Candidate } from '../rewrite/explanation.ts';
import type { OutlineChange, Rewrite } from '../rewrite/trace.ts';
import type { Diagnostic } from '../syntax/diagnostics.ts';
import type { ExplanationView, Link, RewriteView, Stop } from '../timeline/data.ts';
import type { Course } from './pass-figures.ts';
import type { Runs } from './run-types.ts';

export type { BankSelector, Candidate, Diagnostic, ExplanationView, Link, Pool, RegisterFile, Rewrite, RewriteView };
export type { OutlineChange, Spill, Stop, Waves };

/** A stage's key: `input`, `legalize`, `select` and so on. A stage that recurs is `combine`, then `combine.2`. */
export type StageId = string;

/** Whatever is left out comes from the source's RUN line, or else from its content. */
export interface CompileRequest {
  readonly source: string;
  readonly cpu?: string;
  /** As `-mattr` takes them. */
  readonly features?: string;
  readonly functionName?: string;
  /** An index into `CompileResult.runLines`. */
  readonly runLine?: number;
  readonly banks?: BankSelector;
  /** Whether the combiners run. Left out, they do for LLVM IR and for MIR that llc wrote. `early` is only the first. */
  readonly optimizes?: Choices['optimizes'];
  /** Allocate uses no more VGPRs than this, if that is fewer than llc would allow. */
  readonly vgprBudget?: number;
  /** The first stage to run. */
  readonly from?: StageId;
}

export interface RunLineView {
  readonly line: number;
  /** Its GPU, features and passes, for a picker. */
  readonly summary: string;
}

/** What the compiler used, once the request, the RUN line and the defaults are put together. */
export interface Settings {
  readonly cpu: string;
  readonly features: string;
  readonly triple: string;
  readonly waveSize: number;
  readonly functionName: string | undefined;
  readonly runLine: number | undefined;
  readonly banks: BankSelector;
  readonly optimizes: Choices['optimizes'];
  readonly vgprBudget?: number;
  readonly from: StageId | undefined;
}

export interface CompileResult {
  readonly settings: Settings;
  readonly diagnostics: readonly Diagnostic[];
  readonly runLines: readonly RunLineView[];
  readonly functions: readonly { readonly name: string; readonly line: number }[];
  /** The input, then each stage up to the first that stops. Empty when the function cannot be read. */
  readonly stages: readonly StageSummary[];
  /** The stage that the RUN line is about, or else the first that changes something. */
  readonly suggestedStage: StageId | undefined;
}

export interface StageSummary extends Pick<StageTraits, 'label' | 'purpose' | 'author' | 'choice'> {
  readonly id: StageId;
  /** Of its output. */
  readonly language: StageTraits['language'] | 'assembly';
  /** The names that `-run-pass` takes. */
  readonly passes: readonly string[];
  /** False for a stage of our own, such as `allocate`. */
  readonly isLlvm: boolean;
  /** Our allocator has chosen registers, in this stage or an earlier one. */
  readonly hasOurRegisters: boolean;
  /** The number of rewrites that change something. */
  readonly stepCount: number;
  readonly outcome: Outcome;
}

export type Outcome = { readonly kind: 'done' } | Stop;

export interface StageView {
  readonly stage: StageSummary;
  readonly before: Listing;
  readonly after: Listing;
  readonly links: readonly Link[];
  /** The rewrites that change something, in order. */
  readonly steps: readonly Rewrite[];
  /** What the rewrites that are no steps have changed so far: blocks, live-ins or the frame. */
  readonly outline: readonly OutlineChange[];
  /** The moves that each copy of a physical tuple became. */
  readonly copies: readonly TupleCopy[];
}

export interface Listing {
  readonly rows: readonly Row[];
  /** Leaves out headers, debug values and the heads of bundles. */
  readonly instructionCount: number;
  readonly blocks: readonly BlockView[];
  readonly values: readonly ValueView[];
  /** The live 32-bit registers that each row needs. Parallel to `rows`. */
  readonly pressure: Readonly<Record<Pool, readonly number[]>>;
  readonly peak: Readonly<Record<Pool, PeakView>>;
  /** The highest register used, plus one. Undefined while virtual registers remain. */
  readonly allocated: Readonly<Record<RegisterFile, number>> | undefined;
  /** Undefined until values have banks, and an estimate until `allocated` is known. */
  readonly waves: Waves | undefined;
  /** A phrase for each file of which the code needs more than llc would let it use. */
  readonly overruns: readonly string[];
  /** How many VGPRs llc would let it use, and why no more. Absent for LLVM IR. */
  readonly vgprAllowance?: Allowance;
  /** Absent for code with no debug information. */
  readonly source?: SourceView;
  readonly spills: readonly Spill[];
  /** For each lane, with the stack of what it calls. */
  readonly scratchBytes: number;
  /** What its calls need, which `waves` allows for. Absent if it makes none. */
  readonly callees?: CalleeNeeds;
}

/** A line of the program that was compiled. */
export interface SourceLine {
  /** As the compiler recorded it. */
  readonly file: string;
  readonly line: number;
}

export interface SourceView {
  readonly lines: readonly SourceLine[];
  /** An index into `lines`, or -1 for a row that has none. Parallel to `rows`. */
  readonly ofRows: readonly number[];
  /** The largest first, and what has neither a line nor a variable last. */
  readonly peak: Readonly<Record<Pool, readonly PeakGroup[]>>;
}

/** The part of a peak that belongs to one line, and to one variable where debug information names it. */
export interface PeakGroup {
  /** The line that wrote the values. For those that no line wrote, one that needs them. */
  readonly line?: SourceLine;
  readonly variable?: string;
  readonly registers: number;
  /** Indices into the peak's `holders`. */
  readonly holders: readonly number[];
}

export interface PeakView {
  readonly count: number;
  readonly row: number;
  /** What makes up the count: indices into `values`, with how many registers of each are live. */
  readonly holders: readonly { readonly value: number; readonly registers: number }[];
}

export interface Row {
  /** Undefined for a block's header. */
  readonly id: number | undefined;
  readonly block: number;
  /** Exactly as llc prints it, without indentation. A header has its successors and live-ins on further lines. */
  readonly text: string;
  /** The source lines that it descends from. */
  readonly lines: readonly number[];
}

export interface BlockView {
  readonly number: number;
  /** In LLVM IR, where blocks do not go by their numbers. */
  readonly name?: string;
  /** The row of its header, and its last row. */
  readonly firstRow: number;
  readonly lastRow: number;
  readonly successors: readonly number[];
  readonly hasDivergentBranch: boolean;
}

/** A virtual register, or what a physical tuple holds from one write to the next. */
export interface ValueView {
  /** As MIR spells it: `%3`, `$sgpr4_sgpr5`. Several values may share a physical name. */
  readonly name: string;
  /** `%3`, `s[4:5]`. */
  readonly shortName: string;
  /** Its type or class. */
  readonly type: string;
  /** Undefined before bank selection. */
  readonly bank: Bank | undefined;
  readonly dwords: number;
  /** The first register's number, for a physical tuple. */
  readonly first: number | undefined;
  /** Undefined where the analysis does not apply. */
  readonly isDivergent: boolean | undefined;
  readonly definitionRows: readonly number[];
  readonly useRows: readonly number[];
  /** Live from row `from` to row `to` in the dwords of the bit mask `lanes`. */
  readonly segments: readonly { readonly from: number; readonly to: number; readonly lanes: number }[];
}

export interface TupleSlice {
  readonly file: RegisterFile;
  readonly first: number;
  readonly count: number;
}

export interface TupleCopy {
  /** The COPY in `before`. */
  readonly instruction: number;
  readonly from: TupleSlice;
  readonly to: TupleSlice;
  /** In the order in which they run; `instruction` is in `after`. */
  readonly moves: readonly { readonly instruction: number; readonly from: TupleSlice; readonly to: TupleSlice }[];
}

export interface AccountRequest {
  /** An id in the listing on that side of the stage's view. */
  readonly instruction?: number;
  readonly side: 'before' | 'after';
  /** How many of the stage's steps are done, if not all. */
  readonly stepCount?: number;
  /** The rewrite to explain, in place of the one that says most about the instruction. */
  readonly step?: number;
}

/** What a stage does to one instruction. */
export interface Account {
  readonly explanation: ExplanationView | undefined;
  readonly relation: Relation | undefined;
  /** Undefined where the explained rewrite is all that there is. */
  readonly chain: Chain | undefined;
  /** Undefined where the explained rewrite, and its chain, are the last word. */
  readonly fate: Fate | undefined;
}

/** What a rewrite is to an instruction: its `own`, one that did something to it, or that of a `descendant`. */
export type Relation = 'own' | 'made' | 'removed' | 'changed' | 'folded' | 'descendant';

/** The rewrites that lead from an instruction on the left, or to one on the right. */
export interface Chain {
  readonly rewrites: readonly (RewriteView & { readonly stepCount: number; readonly isExplained: boolean })[];
  /** How many are left out at each end. */
  readonly earlier: number;
  readonly later: number;
}

/**
 * `later`: step number `stepCount` is the next to work on it. Otherwise no rule does, and it is `kept` to the letter,
 * or `respelled` because its operands change elsewhere, or the stage is `unfinished`, or it is LLVM IR that gives `no code`.
 */
export type Fate =
  | { readonly kind: 'later'; readonly stepCount: number }
  | { readonly kind: 'kept' | 'respelled' | 'unfinished' | 'no code' };

/** One instruction's ancestors and descendants, stage by stage. */
export interface History {
  readonly stages: readonly {
    readonly stage: StageId;
    readonly instructions: readonly { readonly id: number; readonly text: string; readonly rule?: string }[];
  }[];
  /** The earliest that has it or an ancestor. In a log, links do not cross from LLVM IR to machine code. */
  readonly firstStage: StageId | undefined;
}

/** One link of the chain from a divergent value back to its source of divergence. */
export interface DivergenceStep {
  readonly instruction: number;
  readonly text: string;
  readonly reason: string;
}

/** A compiled function. Its methods work from snapshots, or replay a stage, and change nothing. */
export interface Compilation extends Exports {
  /** Reading it runs every stage. */
  readonly result: CompileResult;
  readonly runs: Runs;
  /** With `stepCount`, `after` shows the function once that many of `steps` are done. */
  view(stage: StageId, stepCount?: number): StageView;
  explain(stage: StageId, step: number): ExplanationView | undefined;
  account(stage: StageId, request: AccountRequest): Account;
  /** What the stage changed, in a few sentences that claim no rule. */
  changes(stage: StageId): string[];
  /** The figures after every pass. It reads all of a log's dumps; `onProgress` hears the share that is done. */
  course(onProgress?: (share: number) => void): Course;
  /** `instruction` is an id in the output of `stage`. */
  history(stage: StageId, instruction: number): History;
  /** `register` is a name in `view(stage, stepCount).after`. Empty for a uniform value. */
  divergence(stage: StageId, register: string, stepCount?: number): DivergenceStep[];
}

/** Text for llc. Each file holds the compiled function alone, whatever else the source had and however it was pasted. */
export interface Exports {
  /** The output of `stage`, as a whole .mir file. */
  mir(stage: StageId): string;
  /** A lit test of `stage`, with RUN and CHECK lines. Undefined for a stage that is not LLVM's, or has no result. */
  litTest(stage: StageId): string | undefined;
  /** The function as it was read: MIR, or LLVM IR if the source is. */
  llcInput(): string;
  /** The flags with which llc takes `llcInput()` to the output of `stage`. Undefined where it cannot. */
  llcArguments(stage: StageId): string[] | undefined;
}
