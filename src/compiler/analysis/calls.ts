// The calls that a function makes, and what it owes to its own caller.
import type { MachineFunction } from '../mir/function.ts';
import type { Instruction } from '../mir/instruction.ts';
import { perOpcode } from '../target/opcodes.ts';
import { conventionalMask, preservedUnder } from '../target/register-masks.ts';
import type { RegisterSet } from '../target/register-masks.ts';
import type { Subtarget } from '../target/subtarget.ts';
import { isEntry } from './entry.ts';

export const isCall = perOpcode((opcode) =>
  /^(?:G_)?SI_(?:CALL|TCRETURN|CS_CHAIN)|^S_(?:SWAPPC|CALL)_B64/.test(opcode),
);

/** A return, or a tail call. */
export const leavesToCaller = perOpcode((opcode) =>
  /^(?:SI_RETURN|S_SETPC_B64_return|SI_TCRETURN(_GFX)?)$/.test(opcode),
);

/** Without quotes. Undefined for a call through a pointer. */
export function calleeNameOf({ operands }: Instruction): string | undefined {
  const callee = operands.find(({ kind }) => kind === 'global');
  return callee?.kind === 'global' ? callee.name.replaceAll('"', '') : undefined;
}

/** Empty for a kernel, a shader or a fragment that ends the program. */
export function exitsToCaller(fn: MachineFunction): Instruction[] {
  return isEntry(fn) ? [] : fn.blocks.flatMap(({ last }) => (last && leavesToCaller(last) ? last : []));
}

/** What a function must leave as it found it, unless it returns a value there. */
export function calleeSavedOf(fn: MachineFunction, target: Subtarget): RegisterSet {
  if (exitsToCaller(fn).length === 0) return new Set();
  return preservedUnder(conventionalMask(fn.ir.callingConvention.startsWith('amdgpu_gfx'), target))!;
}
