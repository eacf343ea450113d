// What the rules that cancel artifacts have in common.
import type { Instruction } from '../../../mir/instruction.ts';
import type { Register } from '../../../mir/registers.ts';
import type { LowLevelType } from '../../../mir/types.ts';
import type { CseBuilder } from '../../../rewrite/cse-builder.ts';
import type { Guard, Rule } from '../../../rewrite/rule.ts';
import { bankOf } from '../../../target/register-classes.ts';
import type { LegalizeContext } from '../context.ts';
import { eraseWithInputs } from '../dead-code.ts';

export interface CombineContext extends LegalizeContext {
  /** Registers with a new definition or new readers. The artifacts that read them get another try. */
  readonly renewed: Register[];
}

export type CombineRule = Rule<CombineContext>;

interface Combine<Match> {
  readonly name: string;
  readonly opcodes: readonly string[];
  readonly shape: string;
  match(root: Instruction, context: CombineContext): Match | undefined;
  readonly guards?: readonly Guard<NoInfer<Match>, CombineContext>[];
  /** Replaces the root, which is then erased with all that only it kept alive, unless the rule `keepsRoot`. */
  emit(build: CseBuilder, match: NoInfer<Match>, context: CombineContext, root: Instruction): void;
  readonly keepsRoot?: boolean;
  why(match: NoInfer<Match>, context: CombineContext, root: Instruction): string;
}

export function combine<Match>({ name, keepsRoot, ...parts }: Combine<Match>): CombineRule {
  const combined: Rule<CombineContext, Match> = {
    ...parts,
    id: `legalize.combine.${name}`,
    emit(build, match, context, root) {
      parts.emit(build, match, context, root);
      if (keepsRoot) build.keepRoot();
      else eraseWithInputs(build, root);
    },
  };
  return combined as CombineRule;
}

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

type Question<Match> = (root: Instruction, match: Match) => [opcode: string, ...types: LowLevelType[]];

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
