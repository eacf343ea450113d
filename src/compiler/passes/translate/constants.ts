import { isZero, memberOf } from '../../ir/constants.ts';
import type { Constant } from '../../ir/constants.ts';
import type { IrGlobal } from '../../ir/global.ts';
import { memberCount } from '../../ir/types.ts';
import type { Operand } from '../../mir/operands.ts';
import type { Register } from '../../mir/registers.ts';
import { NotModelled } from '../../rewrite/failures.ts';
import type { Translation } from './context.ts';
import { ADDRESS_RULES } from './rules/addresses.ts';
import { ARITHMETIC_RULES } from './rules/arithmetic.ts';
import { VECTOR_RULES } from './rules/vectors.ts';

const EXPRESSION_RULES = [...ARITHMETIC_RULES, ...ADDRESS_RULES, ...VECTOR_RULES];

export function globalOperand({ spelling }: IrGlobal): Operand {
  return { kind: 'global', name: spelling.slice(1), offset: 0n };
}

/** It is neither a struct nor an array. */
export function emitConstant(translation: Translation, constant: Constant, result: Register): void {
  const { build } = translation;
  if (constant.kind === 'undef' || constant.kind === 'poison') build.undefined(result);
  else if (constant.kind === 'expression') {
    const rule = EXPRESSION_RULES.find(
      (each) => each.for.includes(constant.opcode) && (each.takes?.(constant, translation) ?? true),
    );
    rule!.emit(translation, constant);
  } else if (constant.type.kind === 'vector') {
    const members = Array.from({ length: memberCount(constant.type) }, (_, index) => memberOf(constant, index)!);
    const elements = members.map((member) => translation.registerOf(member));
    build.emit(elements.length > 1 ? 'G_BUILD_VECTOR' : 'COPY', [result], elements);
  } else if (constant.kind === 'float') {
    build.value('G_FCONSTANT', result, { kind: 'float', format: constant.type.format, pattern: constant.pattern });
  } else if (constant.kind === 'integer') build.constant(result, constant.value);
  else if (constant.kind === 'global') build.value('G_GLOBAL_VALUE', result, globalOperand(constant));
  else if (isZero(constant)) build.constant(result, 0);
  else throw new NotModelled('the address of a block, or of a function in a special form');
}
