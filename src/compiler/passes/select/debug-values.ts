// When a dead copy or truncation goes, the debugger can still find its value in the source register.
import type { Instruction } from '../../mir/instruction.ts';
import { withFlags, withRegister } from '../../mir/operands.ts';
import type { Operand } from '../../mir/operands.ts';
import type { SelectBuilder } from './builder.ts';

const EXPRESSION_OPERAND = 3;
const STACK_VALUE = 'DW_OP_stack_value';

/** Puts a narrowing before the expression's steps, and marks the outcome as computed. A fragment stays last. */
function narrowed(expression: Operand, from: number, to: number): Operand {
  const [, steps, fragment] =
    /^!DIExpression\((.*?)(?:,? ?(DW_OP_LLVM_fragment.*))?\)$/.exec(
      expression.kind === 'opaque' ? expression.text : '',
    ) ?? [];
  if (steps === undefined) return expression;
  const conversions = [from, to].map((bits) => `DW_OP_LLVM_convert, ${bits}, DW_ATE_unsigned`);
  const parts = [...conversions, steps, !steps.includes(STACK_VALUE) && STACK_VALUE, fragment];
  return { kind: 'opaque', text: `!DIExpression(${parts.filter(Boolean).join(', ')})` };
}

export function redirectDebugValues(dead: Instruction, build: SelectBuilder): void {
  const isNarrowing = dead.opcode === 'G_TRUNC' && dead.type(1).isScalar;
  if (dead.opcode !== 'COPY' && !isNarrowing) return;
  const result = dead.virtual(0);
  const { register, subRegister } = dead.operand(1, 'register');
  for (const user of result.users) {
    if (user.opcode !== 'DBG_VALUE' || user.operands[1]?.kind !== 'register') continue;
    build.setOperand(user, 0, withFlags(withRegister(user.operand(0, 'register'), register), { subRegister }));
    const expression = user.operands[EXPRESSION_OPERAND];
    if (isNarrowing && expression) {
      build.setOperand(user, EXPRESSION_OPERAND, narrowed(expression, register.bits, result.bits));
    }
  }
}
