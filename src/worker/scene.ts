// What the worker sends to the page for one screenful: two listings and how their rows correspond.
import type { Verdict } from '../compiler/views/run-types.ts';
import type {
  Account,
  AccountRequest,
  CompileRequest,
  CompileResult,
  DivergenceStep,
  History,
  Link,
  Listing,
  OutlineChange,
  StageId,
  StageSummary,
  TupleCopy,
} from '../compiler/views/types.ts';
import type { ViewOptions } from '../link/permalink.ts';
import type { Side } from '../link/selection.ts';

/** A second log or assembly file, to compare with. No link or draft holds it. */
export interface Rival {
  readonly title: string;
  readonly source: string;
}

export type SceneRequest = ViewOptions & { readonly source: string; readonly rival?: Rival };

export type Sides<Value> = Readonly<Record<Side, Value>>;

export type Verdicts = Readonly<Partial<Record<StageId, Verdict>>>;

/** How far the stages have got. */
export interface Progress {
  /** Its stages are those that have run. */
  readonly result: CompileResult;
  readonly pending: readonly PendingStage[];
  /** Set where they need no run, which saves the runner from compiling a very long function a second time. */
  readonly verdicts?: Verdicts;
}

export interface PendingStage extends Pick<StageSummary, 'id' | 'label' | 'author'> {
  readonly hidesWhenIdle: boolean;
}

export interface Scene extends Progress {
  readonly request: CompileRequest;
  /** Undefined when no function could be read. */
  readonly picture: Picture | undefined;
}

export interface Picture {
  /** `input` has nothing to come before it, so both of its panes are the same. */
  readonly kind: 'input' | 'stage' | 'comparison';
  readonly stage: StageSummary;
  /** How many of the stage's rewrites are done, when stepping. */
  readonly step: number | undefined;
  readonly panes: Sides<Pane>;
  readonly links: readonly RowLink[];
  readonly copies: readonly TupleCopy[];
  readonly outline: readonly OutlineChange[];
  /** The rewrite just done when stepping, and otherwise the one with the most to show. */
  readonly featured: Featured | undefined;
  /** The relatives here of an instruction that was selected in another stage, by id. */
  readonly relatives: Sides<readonly number[]>;
  /** Set where the links are inferred from the code, and no rule is known: what differs, in sentences. */
  readonly inferred?: readonly string[];
}

export function isLog(result: Pick<CompileResult, 'stages'> | undefined): boolean {
  return result?.stages[0]?.author === 'llc itself';
}

export interface Featured {
  readonly step: number;
  /** The instructions that it works on, by id, its root first. Where they are new, their ancestors stand on the left. */
  readonly ids: Sides<readonly number[]>;
}

const LONG_LISTING = 500;

/** Too long to take in and draw at once without holding up typing. */
export function isLong({ panes: { before, after } }: Picture): boolean {
  return Math.max(before.listing.rows.length, after.listing.rows.length) > LONG_LISTING;
}

export interface Pane {
  readonly title: string;
  /** The stage whose output it shows. */
  readonly stage: StageSummary;
  readonly listing: Listing;
  /** What its figures take for granted. */
  readonly assumptions: readonly string[];
  /** In the second column of a comparison: what it changes in the request. */
  readonly overrides?: Partial<CompileRequest>;
}

/** A `Link` by row numbers instead of instruction ids. */
export type RowLink = Link;

export interface Question {
  readonly request: CompileRequest;
  readonly account?: AccountRequest & { readonly stage: StageId };
  readonly instruction?: { readonly stage: StageId; readonly id: number };
  readonly register?: { readonly stage: StageId; readonly name: string; readonly stepCount?: number };
}

export interface Details {
  readonly account: Account | undefined;
  readonly history: History | undefined;
  readonly divergence: readonly DivergenceStep[];
}
