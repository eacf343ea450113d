// gfx908 copies to an AGPR by way of a VGPR, and keeps one free for that.
import type { IrFunction } from '../mir/function-info.ts';
import type { MachineFunction } from '../mir/function.ts';
import type { PhysicalRegister } from '../mir/registers.ts';
import { tuple } from '../target/physical-registers.ts';
import type { Subtarget } from '../target/subtarget.ts';
import { budgetOf } from './budget.ts';

export function lastVgpr(ir: IrFunction, target: Subtarget): PhysicalRegister {
  return tuple('vgpr', Math.max(0, budgetOf(ir, target).vgpr.registers - 1));
}

export function agprCopyVgpr(fn: MachineFunction, target: Subtarget): PhysicalRegister {
  return fn.info.vgprForAGPRCopy ?? lastVgpr(fn.ir, target);
}
