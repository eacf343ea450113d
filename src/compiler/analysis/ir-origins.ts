// Which objects an address of LLVM IR may point into, and whether two of those can share memory.
import type { IrGlobal } from '../ir/global.ts';
import type { IrValue } from '../ir/values.ts';
import { intrinsicOf } from './ir-calls.ts';

const MOST_STEPS_BACK = 64;

/** What an address points into: an argument, a variable, or one of these. */
export type Origin = IrValue | 'an argument' | 'anything';

export function originsOf(address: IrValue): Origin[] {
  const origins: Origin[] = [];
  const seen = new Set([address]);
  for (const value of seen) {
    if (seen.size > MOST_STEPS_BACK) return ['anything'];
    if (value.kind === 'argument' || (value.kind === 'global' && value.role === 'variable')) origins.push(value);
    else if (value.kind !== 'instruction' && value.kind !== 'expression') {
      if (value.kind !== 'poison') origins.push('anything');
    } else if (['getelementptr', 'addrspacecast', 'bitcast'].includes(value.opcode)) seen.add(value.operands[0]);
    else if (value.opcode === 'phi') for (const input of value.operands) seen.add(input);
    else if (value.opcode === 'select') seen.add(value.operands[1]).add(value.operands[2]);
    else origins.push(value.opcode === 'load' && isInKernelSegment(value.operands[0]) ? 'an argument' : 'anything');
  }
  return origins;
}

function isInKernelSegment(address: IrValue): boolean {
  const base = address.kind === 'instruction' && address.opcode === 'getelementptr' ? address.operands[0] : address;
  return base.kind === 'instruction' && intrinsicOf(base)?.name === 'llvm.amdgcn.kernarg.segment.ptr';
}

export function isNoaliasArgument({ signature }: IrGlobal, origin: Origin): boolean {
  const isArgument = typeof origin === 'object' && origin.kind === 'argument';
  return isArgument && signature.argumentAttributes[origin.index]?.has('noalias') === true;
}

/** For two origins in the function `symbol`. */
export function mayOverlap(symbol: IrGlobal, a: Origin, b: Origin): boolean {
  if (a === b || a === 'anything' || b === 'anything') return true;
  const isVariable = (origin: Origin): boolean => typeof origin === 'object' && origin.kind === 'global';
  return !isNoaliasArgument(symbol, a) && !isNoaliasArgument(symbol, b) && !(isVariable(a) && isVariable(b));
}
