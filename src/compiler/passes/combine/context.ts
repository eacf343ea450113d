import type { Instruction } from '../../mir/instruction.ts';
import type { OpcodeName } from '../../mir/names.ts';
import type { Register } from '../../mir/registers.ts';
import type { LowLevelType } from '../../mir/types.ts';
import { guard } from '../../rewrite/guards.ts';
import type { Found } from '../../rewrite/matcher.ts';
import type { Pattern } from '../../rewrite/patterns.ts';
import { ruleMakers } from '../../rewrite/rule-makers.ts';
import type { Guard, Rule, RuleContext } from '../../rewrite/rule.ts';
import type { Subtarget } from '../../target/subtarget.ts';
import { canStandFor } from './builder.ts';
import type { CombineBuilder } from './builder.ts';

/** Whether the legalizer would leave such an instruction alone. For a load, `root` is a model of it. */
export type Legality = (query: {
  readonly opcode: OpcodeName;
  readonly types: readonly LowLevelType[];
  readonly target: Subtarget;
  readonly root?: Instruction;
}) => boolean;

export interface CombineContext extends RuleContext {
  readonly build: CombineBuilder;
  readonly isBeforeLegalizer: boolean;
  readonly legality: Legality;
}

export type CombineRule = Rule<CombineContext> & {
  /** LLVM makes this change while it tries a combine that then fails, and does not tidy up after it. */
  readonly isFalseStart?: boolean;
};
type CombineGuard<Match> = Guard<Match, CombineContext>;
type Test<Match> = (match: Match, context: CombineContext, root: Instruction) => boolean;

/** A guard, or what `need` or `emits` makes one of. Written in place, those take their types from the pattern. */
export type Condition<Match> =
  | CombineGuard<Match>
  | { readonly needs: Test<Match>; readonly otherwise: string }
  | { readonly emits: (match: Match, context: CombineContext) => Form };

/** A guard whose reason is the same sentence every time. */
export function need<Match>(holds: Test<Match>, whyNot: string): CombineGuard<Match> {
  return guard(holds, () => whyNot);
}

/** An opcode, with its types in the order of its type indices. */
export type Form = readonly [OpcodeName, ...LowLevelType[]];

export function isLegal({ legality, target }: CombineContext, [opcode, ...types]: Form): boolean {
  if (opcode === 'G_CONSTANT' && types[0].isVector) {
    const { element } = types[0];
    const parts = legality({ opcode, types: [element], target });
    return parts && legality({ opcode: 'G_BUILD_VECTOR', types: [types[0], element], target });
  }
  return legality({ opcode, types, target });
}

export function mayEmit(context: CombineContext, form: Form): boolean {
  return context.isBeforeLegalizer || isLegal(context, form);
}

/** After the legalizer, a combine may make only what is legal. */
export function emits<Match>(formOf: (match: Match, context: CombineContext) => Form): CombineGuard<Match> {
  return guard(
    (match, context) => mayEmit(context, formOf(match, context)),
    (match, context) => {
      const [opcode, ...types] = formOf(match, context);
      return `${opcode} on ${[...new Set(types)].join(' and ')} is not legal, and the legalizer has already run.`;
    },
  );
}

interface Body<Match> extends Pick<CombineRule, 'id' | 'isFalseStart'> {
  readonly guards?: readonly Condition<Match>[];
  emit(build: CombineBuilder, match: Match, context: CombineContext, root: Instruction): void;
  why(match: Match, context: CombineContext, root: Instruction): string;
}

interface Matching<Match> extends Pick<CombineRule, 'opcodes' | 'shape'> {
  match(root: Instruction, context: CombineContext): Match | undefined;
}

const makers = ruleMakers<CombineContext, Pick<CombineRule, 'isFalseStart'>>();

function guardOf<Match>(condition: Condition<Match>): CombineGuard<Match> {
  if ('needs' in condition) return need(condition.needs, condition.otherwise);
  return 'emits' in condition ? emits(condition.emits) : condition;
}

export function rule<Match>(definition: Matching<Match> & Body<NoInfer<Match>>): CombineRule {
  return makers.rule<Match>({ ...definition, guards: definition.guards?.map(guardOf) });
}

export function patternRule<Captures>(
  definition: { readonly pattern: Pattern<Captures> } & Body<Found<NoInfer<Captures>>>,
): CombineRule {
  return makers.patternRule<Captures>({ ...definition, guards: definition.guards?.map(guardOf) });
}

interface Identity<Captures> {
  readonly id: string;
  /** The register that it captures as `same` holds the root's value already. */
  readonly pattern: Pattern<Captures>;
  readonly guards?: readonly Condition<Found<NoInfer<Captures>>>[];
  /** It applies even where a copy has to bridge two banks or classes. */
  readonly mayCopy?: boolean;
  /** A clause, which the rule's reason goes on from with "so". */
  because(found: Found<NoInfer<Captures>>): string;
}

const isInterchangeable = guard<Found<{ same: Register }>>(
  ({ same, result }) => canStandFor(same, result),
  ({ same, result }) => `${same} and ${result} differ in type, bank or class, or one is a physical register.`,
);

/** A rule that drops the root, whose readers then read another register. */
export function identity<Captures extends { same: Register }>(definition: Identity<Captures>): CombineRule {
  const { id, pattern, guards = [], mayCopy, because } = definition;
  return patternRule<Captures>({
    id,
    pattern,
    guards: mayCopy ? guards : [isInterchangeable, ...guards],
    emit: (build, { result, same }) => build.forward(result, same),
    why: (found) => `${because(found)}, so ${found.same} takes the place of ${found.result}.`,
  });
}
