// Constant expressions, folded as far as LLVM folds them when it makes them.
import { integerConstant, isUndefined, isZero, unsignedValue, zeroOf } from './constants.ts';
import type { Constant, ConstantExpression } from './constants.ts';
import { isCast } from './operation.ts';
import type { IrOpcode } from './operation.ts';

const ARITHMETIC: Partial<Record<IrOpcode, (a: bigint, b: bigint) => bigint>> = {
  add: (a, b) => a + b,
  sub: (a, b) => a - b,
  xor: (a, b) => a ^ b,
};

export function expressionOf(operation: Omit<ConstantExpression, 'kind'>): Constant {
  return folded(operation) ?? { kind: 'expression', ...operation };
}

function folded({ opcode, type, operands, details }: Omit<ConstantExpression, 'kind'>): Constant | undefined {
  const [first, ...others] = operands;
  if (opcode === 'getelementptr') {
    const stays = others.every((index) => isZero(index) || isUndefined(index)) && !details.inRange;
    if (first.kind === 'undef' || first.kind === 'poison') return { kind: first.kind, type };
    return stays && type === first.type ? first : undefined;
  }
  if (isCast(opcode)) {
    if (type === first.type) return first;
    if (first.kind === 'undef' || first.kind === 'poison') return { kind: first.kind, type };
    if (isZero(first) && opcode !== 'addrspacecast') return zeroOf(type);
    if (opcode !== 'bitcast' && opcode !== 'trunc') return undefined;
    const bits = first.kind === 'integer' ? unsignedValue(first) : first.kind === 'float' ? first.pattern : undefined;
    if (bits === undefined) return undefined;
    if (type.kind === 'float') return { kind: 'float', type, pattern: bits };
    return type.kind === 'integer' ? integerConstant(type, bits) : undefined;
  }
  const [apply, second] = [ARITHMETIC[opcode], others[0]];
  if (apply && isZero(second)) return first;
  if (!apply || first.kind !== 'integer' || second.kind !== 'integer') return undefined;
  return integerConstant(first.type, apply(first.value, second.value));
}
