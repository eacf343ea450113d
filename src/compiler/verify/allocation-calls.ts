// For the allocation checker: what a call destroys, and what a function must hand back to its caller.
import { calleeSavedOf, exitsToCaller, leavesToCaller } from '../analysis/calls.ts';
import type { MachineFunction } from '../mir/function.ts';
import type { Instruction } from '../mir/instruction.ts';
import { isRegisterOperand } from '../mir/operands.ts';
import type { PhysicalRegister } from '../mir/registers.ts';
import { clobberedBy } from '../target/register-masks.ts';
import type { Subtarget } from '../target/subtarget.ts';
import { cellsOf } from './allocation-origins.ts';

function cellsNamed({ operands }: Instruction, isDef: boolean): string[] {
  return operands.flatMap((each) =>
    isRegisterOperand(each) && each.isDef === isDef && !each.register.isVirtual ? cellsOf(each.register) : [],
  );
}

/** Every callee leaves these as they were, by its prologue and epilogue. */
function stackCellsOf({ info }: MachineFunction): string[] {
  return [info.scratchRSrcReg, info.stackPtrOffsetReg, info.frameOffsetReg].flatMap((each) =>
    each ? cellsOf(each) : [],
  );
}

export function cellsDestroyedBy(instruction: Instruction, fn: MachineFunction): string[] {
  const clobbered = clobberedBy(instruction);
  if (clobbered.length === 0 || leavesToCaller(instruction)) return [];
  const kept = stackCellsOf(fn);
  return clobbered.flatMap(cellsOf).filter((cell) => !kept.includes(cell));
}

/** The callee-saved registers that it changes, and returns nothing in. */
export function owedBy(fn: MachineFunction, target: Subtarget): PhysicalRegister[] {
  const changed = new Set(
    fn.instructions.flatMap((each) => [...cellsNamed(each, true), ...cellsDestroyedBy(each, fn)]),
  );
  const exempt = new Set([...stackCellsOf(fn), ...exitsToCaller(fn).flatMap((exit) => cellsNamed(exit, false))]);
  const isOwed = (cell: string): boolean => changed.has(cell) && !exempt.has(cell);
  return [...calleeSavedOf(fn, target)].filter((register) => cellsOf(register).some(isOwed));
}
