import type { MachineFunction } from '../mir/function.ts';
import { START_OF_TEXT } from '../syntax/diagnostics.ts';
import type { Diagnostic } from '../syntax/diagnostics.ts';
import { opcodeInfo } from '../target/opcodes.ts';
import type { Subtarget } from '../target/subtarget.ts';

export function verifyFunction(fn: MachineFunction, _target: Subtarget): Diagnostic[] {
  return fn.instructions
    .filter(({ opcode, operands }) => operands.length < (opcodeInfo(opcode)?.operands.length ?? 0))
    .map(({ opcode, span = START_OF_TEXT }) => ({
      severity: 'error',
      message: `${opcode} has too few operands`,
      span,
      functionName: fn.name,
    }));
}
