import type { Instruction } from '../mir/instruction.ts';
import type { Operation } from '../mir/names.ts';
import type { Bank } from '../mir/registers.ts';
import type { TypeTest } from '../mir/type-tests.ts';
import type { Builder } from './builder.ts';
import type { PassInput, RuleSummary } from './pass.ts';
import type { Origins } from './skeleton.ts';

/** What rules see. A pass may extend it with its analyses, or with a builder of its own. */
export interface RuleContext extends PassInput {
  readonly build: Builder;
}

/** Written out, since a spread gives each context a shape of its own, and every rule reads it. */
export function ruleContext<Build extends Builder>(
  { fn, target, tracer }: PassInput,
  build: Build,
): PassInput & { build: Build } {
  return { fn, target, tracer, build };
}

/** A condition that can say why it does not hold. */
export interface Guard<Match = unknown, Context = RuleContext> {
  holds(root: Instruction, context: Context, match: Match): boolean;
  whyNot(root: Instruction, context: Context, match: Match): string;
}

export function failingGuard<Match, Context>(
  guards: readonly Guard<Match, Context>[],
  root: Instruction,
  context: Context,
  match: Match,
): Guard<Match, Context> | undefined {
  for (let index = 0; index < guards.length; index++)
    if (!guards[index].holds(root, context, match)) return guards[index];
  return undefined;
}

/** The bank of a rule's result and, if any are listed, the types that it may have. */
export type ResultPlace = readonly [Bank, ...TypeTest[]];

/** What a rule has, however it finds its instructions. */
export type RuleBody<Context extends RuleContext, Match> = {
  readonly id: string;
  /** Guards that come first. The driver skips the rule for other results, which saves a costly match. */
  readonly on?: ResultPlace;
  readonly guards?: readonly Guard<Match, Context>[];
} & (Rewriting<Match, Context> | Rejecting<Match, Context>);

interface Matching<Match, Context> extends RuleSummary {
  /** Takes the root apart, without changing anything. Left out, the match is the root itself. */
  match?(root: Instruction, context: Context): Match | undefined;
  /** False where `match` must fail, which the driver remembers. */
  allows?(operation: Operation, origins: Origins): boolean;
  /** What `match` looks for, if it can fail, as a noun phrase: "an add with a shift as one operand". */
  readonly shape?: string;
  /** A clause on what it found instead: "%3 comes from G_MUL". */
  mismatch?(root: Instruction, context: Context): string;
}

interface Rewriting<Match, Context extends RuleContext> {
  /**
   * The builder stands before the root. Afterwards the root is erased, unless it was edited or kept.
   * Left out, the rule accepts the root as it is.
   */
  emit?(build: Context['build'], match: Match, context: Context, root: Instruction): void;
  /** New machine instructions get no flags (not even `nofpexcept`) and no memory operands from the root. */
  readonly inheritsNothing?: boolean;
  why(match: Match, context: Context, root: Instruction): string;
  reject?: undefined;
}

interface Rejecting<Match, Context> {
  /** Why LLVM fails on this instruction. */
  reject(match: Match, context: Context, root: Instruction): string;
}

export type Rule<Context extends RuleContext = RuleContext, Match = unknown> = Matching<Match, Context> &
  RuleBody<Context, NoInfer<Match>>;
