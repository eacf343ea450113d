// What the rules that cancel artifacts have in common.
import { eraseWithInputs } from '../../../lowering/dead-code.ts';
import type { Instruction } from '../../../mir/instruction.ts';
import type { GenericOpcode, OpcodeName } from '../../../mir/names.ts';
import type { Register } from '../../../mir/registers.ts';
import type { LowLevelType } from '../../../mir/types.ts';
import type { CseBuilder } from '../../../rewrite/cse-builder.ts';
import type { Found } from '../../../rewrite/matcher.ts';
import type { Pattern } from '../../../rewrite/patterns.ts';
import { behindCopies, tree } from '../../../rewrite/patterns.ts';
import { ruleMakers } from '../../../rewrite/rule-makers.ts';
import type { Guard, Rule, RuleBody } from '../../../rewrite/rule.ts';
import { bankOf } from '../../../target/register-classes.ts';
import type { LegalizeContext } from '../context.ts';

export interface CombineContext extends LegalizeContext {
  /** Registers with a new definition or new readers. The artifacts that read them get another try. */
  readonly renewed: Register[];
}

export type CombineRule = Rule<CombineContext>;

interface Combine<Match> {
  readonly name: string;
  readonly guards?: readonly Guard<Match, CombineContext>[];
  /** Replaces the root, which is then erased with all that only it kept alive, unless the rule `keepsRoot`. */
  emit(build: CseBuilder, match: Match, context: CombineContext, root: Instruction): void;
  readonly keepsRoot?: boolean;
  why(match: Match, context: CombineContext, root: Instruction): string;
}

interface Search<Match> {
  readonly opcodes: readonly GenericOpcode[];
  readonly shape: string;
  match(root: Instruction, context: CombineContext): Match | undefined;
  mismatch(root: Instruction, context: CombineContext): string;
}

const { rule, patternRule } = ruleMakers<CombineContext>();

function bodyOf<Match>({ name, guards, emit, keepsRoot, why }: Combine<Match>): RuleBody<CombineContext, Match> {
  return {
    id: `legalize.combine.${name}`,
    guards,
    emit(build, match, context, root) {
      emit(build, match, context, root);
      if (keepsRoot) build.keepRoot();
      else eraseWithInputs(build, root);
    },
    why,
  };
}

export function combine<Captures>(
  parts: { readonly pattern: Pattern<Captures> } & Combine<Found<NoInfer<Captures>>>,
): CombineRule {
  return patternRule<Captures>({ pattern: parts.pattern, ...bodyOf(parts) });
}

/** For a rule that follows bits back through any number of artifacts, which no pattern of fixed depth can. */
export function combineBySearch<Match>(parts: Search<Match> & Combine<NoInfer<Match>>): CombineRule {
  const { opcodes, shape, match, mismatch } = parts;
  return rule<Match>({ opcodes, shape, match, mismatch, ...bodyOf(parts) });
}

export const UNDEFINED = behindCopies(tree('G_IMPLICIT_DEF'));
export const TRUNCATED = behindCopies(tree('G_TRUNC', 'wide'));

/** Makes the readers of `from` read `to`; or, if that would lose a bank or class, defines `from` as a copy. */
export function forward({ build, renewed }: CombineContext, from: Register, to: Register): void {
  const keepsPlace = from.registerClass
    ? from.registerClass === to.registerClass
    : !from.bank || from.bank === bankOf(to);
  if (from.isVirtual && from.type === to.type && keepsPlace) {
    build.replaceUses(from, to);
    renewed.push(to);
  } else {
    renewed.push(build.value('COPY', from, to));
  }
}

type Question<Match> = (root: Instruction, match: Match) => [opcode: OpcodeName, ...types: LowLevelType[]];

function asking<Match>(
  question: Question<Match>,
  accepts: (action: string) => boolean,
  problem: string,
): Guard<Match, CombineContext> {
  return {
    holds: (root, context, match) => accepts(context.verdictOn(...question(root, match)).action),
    whyNot(root, _context, match) {
      const [opcode, ...types] = question(root, match);
      return `It would make a ${opcode} of ${types.join(' with ')}, which ${problem}.`;
    },
  };
}

/** The instruction that the rule would make is legal as it stands. */
export function makesLegal<Match>(question: Question<Match>): Guard<Match, CombineContext> {
  return asking(question, (action) => action === 'legal', 'is not legal');
}

/** The instruction that the rule would make can be legalized. */
export function makesSupported<Match>(question: Question<Match>): Guard<Match, CombineContext> {
  return asking(question, (action) => action !== 'unsupported', 'cannot be legalized');
}
