// A method is one way to make an instruction work on its banks. The rows of table.ts say where each is used.
import type { Uniformity } from '../../../analysis/uniformity.ts';
import type { Instruction } from '../../../mir/instruction.ts';
import type { Operation } from '../../../mir/names.ts';
import { isRegisterOperand } from '../../../mir/operands.ts';
import type { Register } from '../../../mir/registers.ts';
import type { Builder } from '../../../rewrite/builder.ts';
import type { Guard, Rule, RuleContext } from '../../../rewrite/rule.ts';

export interface BankContext extends RuleContext {
  readonly uniformity: Uniformity;
}

export type BankRule = Rule<BankContext>;
export type BankGuard = Guard<unknown, BankContext>;

export interface Method {
  /** Ends the id of each rule that uses it. */
  readonly name: string;
  readonly guards?: readonly BankGuard[];
  /** Puts the operands on the banks that the method needs. */
  place?(build: Builder, root: Instruction, context: BankContext): void;
  /** Emits what replaces the root. */
  expand?(build: Builder, root: Instruction): void;
  why(root: Instruction, context: BankContext): string;
}

/** An instruction goes by its first register operand: its result, if it has one. */
function decidingRegister(root: Instruction): Register | undefined {
  return root.operands.find(isRegisterOperand)?.register;
}

export function isUniform(root: Instruction, uniformity: Uniformity): boolean {
  const register = decidingRegister(root);
  return !register || !uniformity.isDivergent(register);
}

export const UNIFORM: BankGuard = {
  holds: (root, { uniformity }) => isUniform(root, uniformity),
  whyNot: (root) => `${decidingRegister(root)} is divergent; this form is for a value that all lanes share.`,
};

export const DIVERGENT: BankGuard = {
  holds: (root, { uniformity }) => !isUniform(root, uniformity),
  whyNot: (root) => `${decidingRegister(root)} is uniform; this form is for a value that may differ between lanes.`,
};

/** "a uniform G_ADD of s32" */
export function describeCase(root: Instruction, context: BankContext): string {
  const types = new Set([...root.results, ...root.sources].flatMap(({ type }) => type ?? []));
  const kind = `${isUniform(root, context.uniformity) ? 'uniform' : 'divergent'} ${root.operation}`;
  return types.size > 0 ? `a ${kind} of ${[...types].join(', ')}` : root.operation;
}

export function onlyIf(guard: BankGuard, method: Method): Method {
  return { ...method, guards: [guard, ...(method.guards ?? [])] };
}

export function methodRule(family: string, opcodes: readonly Operation[], method: Method): BankRule {
  const { name, guards, place, expand, why } = method;
  return {
    id: `bank-legalize.${family}.${name}`,
    opcodes,
    guards,
    emit(build, _match, context, root) {
      place?.(build, root, context);
      if (!expand) return;
      expand(build.before(root), root);
      build.erase(root);
    },
    why: (_match, context, root) => why(root, context),
  };
}
