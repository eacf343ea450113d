// The ways in which an instruction can be made to work on its banks, and the rule for each.
import type { Uniformity } from '../../../analysis/uniformity.ts';
import type { Instruction } from '../../../mir/instruction.ts';
import type { Builder } from '../../../rewrite/builder.ts';
import type { Guard, Rule, RuleContext } from '../../../rewrite/rule.ts';
import { isUniform, methodFor, opcodesUsing } from './table.ts';
import type { Method } from './table.ts';

export interface BankContext extends RuleContext {
  readonly uniformity: Uniformity;
}

export type BankRule = Rule<BankContext>;

interface MethodSteps {
  /** Puts the operands on the banks that the method needs. */
  place?(build: Builder, root: Instruction, context: BankContext): void;
  /** Emits what replaces the root. */
  expand?(build: Builder, root: Instruction): void;
  why(root: Instruction, context: BankContext): string;
}

/** "a uniform G_ADD of s32" */
export function describeCase(root: Instruction, context: BankContext): string {
  const types = new Set([...root.results, ...root.sources].flatMap(({ type }) => type ?? []));
  const kind = `${isUniform(root, context.uniformity) ? 'uniform' : 'divergent'} ${root.operation}`;
  return types.size > 0 ? `a ${kind} of ${[...types].join(', ')}` : root.operation;
}

function isChosen(method: Method): Guard<unknown, BankContext> {
  return {
    holds: (root, context) => methodFor(root, context) === method,
    whyNot: (root, context) => `On ${context.target.name}, ${describeCase(root, context)} takes another form.`,
  };
}

export function emitter({
  place,
  expand,
}: Omit<MethodSteps, 'why'>): (build: Builder, match: unknown, context: BankContext, root: Instruction) => void {
  return (build, _match, context, root) => {
    place?.(build, root, context);
    if (!expand) return;
    expand(build.before(root), root);
    build.erase(root);
  };
}

export function methodRule(method: Method, steps: MethodSteps): BankRule {
  return {
    id: `bank-legalize.${method}`,
    opcodes: opcodesUsing(method),
    guards: [isChosen(method)],
    emit: emitter(steps),
    why: (_match, context, root) => steps.why(root, context),
  };
}
