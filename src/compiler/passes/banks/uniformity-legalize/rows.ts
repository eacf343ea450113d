// How a row of the table becomes rules: one for each of its methods.
import type { Instruction } from '../../../mir/instruction.ts';
import type { Operation } from '../../../mir/names.ts';
import type { Register } from '../../../mir/registers.ts';
import { describeTests, describeType, isOfType } from '../../../mir/type-tests.ts';
import type { TypeTest } from '../../../mir/type-tests.ts';
import { DIVERGENT, methodRule, UNIFORM } from './methods.ts';
import type { BankGuard, BankRule, Method } from './methods.ts';

/** Of several methods, the first whose guards hold is taken. Undefined where LLVM has no rule. */
type Choice = Method | readonly Method[] | undefined;

/** `types` has the alternatives for each of the first register operands, results first. */
export type Row = readonly [
  name: string,
  operations: readonly Operation[],
  types: readonly (readonly TypeTest[])[],
  uniform: Choice,
  divergent: Choice,
];

function registerTyped(tests: readonly TypeTest[], position: number): BankGuard {
  const registerOf = (root: Instruction): Register | undefined =>
    position < root.defCount ? root.register(position) : root.sources[position - root.defCount];
  return {
    holds(root) {
      const type = registerOf(root)?.type;
      return type !== undefined && isOfType(type, tests);
    },
    whyNot(root) {
      const register = registerOf(root);
      const found = register ? `${register} is ${describeType(register)}` : 'An operand is missing';
      return `${found}; this form needs ${describeTests(tests)}.`;
    },
  };
}

export function rulesOfRow([name, operations, types, uniform, divergent]: Row): BankRule[] {
  const rulesOf = (choice: Choice, ...side: BankGuard[]): BankRule[] =>
    [choice ?? []].flat().map((method) => {
      const guards = [...types.map(registerTyped), ...side, ...(method.guards ?? [])];
      return methodRule(name, operations, { ...method, guards });
    });
  return uniform === divergent ? rulesOf(uniform) : [...rulesOf(uniform, UNIFORM), ...rulesOf(divergent, DIVERGENT)];
}
