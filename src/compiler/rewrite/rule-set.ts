import type { Instruction } from '../mir/instruction.ts';
import type { Operation } from '../mir/names.ts';
import { memoized } from '../target/decode.ts';
import { perOpcode } from '../target/opcodes.ts';
import type { Candidate } from './explanation.ts';
import { NotModelled, PassFailure, Rejection } from './failures.ts';
import { placeGuards } from './guards.ts';
import { ANY_OPCODE } from './pass.ts';
import { failingGuard } from './rule.ts';
import type { Guard, Rule, RuleContext } from './rule.ts';
import { Shortlist } from './shortlist.ts';

export interface RuleSetOptions {
  /** For a pass that annotates instructions rather than replacing them: roots are erased only on request. */
  readonly keepsRoots?: boolean;
}

type Rewriter<Context extends RuleContext> = Rule<Context> & { reject?: undefined };

/** The parts of a rule that every attempt reads. Rules come in many shapes, and reading them directly is slow. */
interface Entry<Context extends RuleContext> {
  readonly rule: Rule<Context>;
  readonly matchOf: (root: Instruction, context: Context) => unknown;
  readonly guards: readonly Guard<unknown, Context>[];
  readonly id: string;
  readonly rejects: boolean;
  readonly emit: Rewriter<Context>['emit'];
  readonly keepsRoot: boolean;
  readonly inheritsNothing: boolean;
}

const wholeRoot = (root: Instruction): Instruction => root;

/** The driver: finds the first rule, in array order, that fits an instruction, and runs it as one rewrite. */
export class RuleSet<Context extends RuleContext, Member extends Rule<Context> = Rule<Context>> {
  private readonly byOpcode = perOpcode((opcode) => new Shortlist(this.entriesNaming([opcode])));
  private readonly byIntrinsic = perOpcode((opcode) =>
    memoized((intrinsic: Operation) => new Shortlist(this.entriesNaming([opcode, intrinsic]))),
  );

  constructor(
    readonly rules: readonly (Member & Rule<Context>)[],
    private readonly options: RuleSetOptions = {},
  ) {}

  /** Applies a rule, or throws `NotModelled`. */
  apply(root: Instruction, context: Context): Member {
    const rule = this.tryApply(root, context);
    if (rule) return rule;
    const failure = new NotModelled(describe(root), root);
    failure.candidates = this.judge(root, context);
    throw failure;
  }

  /** Applies a rule if one fits, and returns it. */
  tryApply(root: Instruction, context: Context): Member | undefined {
    const { tracer } = context;
    let lastMatchOf: unknown;
    let match: unknown;
    const entries = this.shortlistFor(root).entriesFor(root);
    for (let index = 0; index < entries.length; index++) {
      const entry = entries[index];
      const { rule, matchOf, guards } = entry;
      // The rows of a table share their match, which is made again only for the sake of what it looks at.
      if (tracer.forgetReads() || matchOf !== lastMatchOf) match = matchOf(root, context);
      lastMatchOf = matchOf;
      if (match === undefined || failingGuard(guards, root, context, match)) continue;
      if (entry.rejects) this.reject(rule.id, rule.reject!(match, context, root), root, context);
      if (tracer.wantsCause) this.explain(rule as Rewriter<Context>, root, context, match);
      this.fire(entry, root, context, match);
      return rule as Member;
    }
    tracer.forgetReads();
    return undefined;
  }

  /** How each rule for this instruction fares on it. */
  judge(root: Instruction, context: Context): Candidate[] {
    let winner: string | undefined;
    return this.shortlistFor(root).all.flatMap(({ rule, matchOf, guards }): Candidate[] => {
      const match = matchOf(root, context);
      const guard = match === undefined ? undefined : failingGuard(guards, root, context, match);
      const fits = match !== undefined && !guard;
      // Rejections that were never reached would be noise in each list, and so would rules for every opcode, unless
      // they found something and a guard stopped them.
      const isNoise = rule.reject || (rule.opcodes.includes(ANY_OPCODE) && !(rule.match && guard));
      if ((!fits || winner) && isNoise) return [];
      if (match === undefined) {
        const instead = rule.mismatch ? `, but ${rule.mismatch(root, context)}` : '';
        const reason = `It needs ${rule.shape ?? 'other operands'}${instead}.`;
        return [{ rule: rule.id, verdict: 'wrong shape', reason }];
      }
      if (guard) return [{ rule: rule.id, verdict: 'guard failed', reason: guard.whyNot(root, context, match) }];
      if (winner) return [{ rule: rule.id, verdict: 'outranked', reason: `It takes only what ${winner} leaves.` }];
      winner = rule.id;
      const reason = rule.reject ? rule.reject(match, context, root) : rule.why(match, context, root);
      return [{ rule: rule.id, verdict: 'chosen', reason }];
    });
  }

  private fire(entry: Entry<Context>, root: Instruction, context: Context, match: unknown): void {
    const { id, emit } = entry;
    const { build, tracer } = context;
    const isNested = tracer.isOpen;
    if (!isNested) tracer.open(id, root);
    try {
      if (emit) build.replacing(root, entry, emit, match, context);
    } catch (error) {
      if (error instanceof PassFailure) error.instruction ??= root;
      throw error;
    } finally {
      if (!isNested) tracer.close();
    }
  }

  private explain(rule: Rewriter<Context>, root: Instruction, context: Context, match: unknown): void {
    const why = (): string => rule.why(match, context, root);
    context.tracer.explain({ rule: rule.id, root, why, candidates: () => this.judge(root, context) });
  }

  private reject(rule: string, reason: string, root: Instruction, context: Context): never {
    const failure = new Rejection(reason, root);
    failure.candidates = this.judge(root, context);
    context.tracer.rewrite({ rule, root, why: () => reason, candidates: () => failure.candidates }, () => undefined);
    throw failure;
  }

  private shortlistFor(root: Instruction): Shortlist<Entry<Context>> {
    const { opcode, operation } = root;
    return opcode === operation ? this.byOpcode(root) : this.byIntrinsic(root)(operation);
  }

  private entriesNaming(names: readonly Operation[]): readonly Entry<Context>[] {
    return this.rules
      .filter((rule) => rule.opcodes.some((name) => name === ANY_OPCODE || names.includes(name)))
      .map((rule) => ({
        rule,
        matchOf: rule.match ?? wholeRoot,
        guards: [...placeGuards(rule.on), ...(rule.guards ?? [])],
        id: rule.id,
        rejects: rule.reject !== undefined,
        emit: rule.reject ? undefined : rule.emit,
        keepsRoot: this.options.keepsRoots ?? false,
        inheritsNothing: !rule.reject && rule.inheritsNothing === true,
      }));
  }
}

function describe(root: Instruction): string {
  const types = new Set([...root.results, ...root.sources].flatMap(({ type }) => type ?? []));
  return types.size ? `${root.operation} with ${[...types].join(', ')}` : root.operation;
}
