import { analyzeUniformity } from '../analysis/uniformity.ts';
import type { Uniformity } from '../analysis/uniformity.ts';
import { hasVirtualRegisters } from '../analysis/pressure.ts';
import type { MachineFunction } from '../mir/function.ts';
import type { VirtualRegister } from '../mir/registers.ts';
import { printInstruction } from '../syntax/print.ts';
import type { Subtarget } from '../target/subtarget.ts';
import type { DivergenceStep } from './types.ts';

/** Undefined outside SSA form, where the analysis does not apply. */
export function uniformityOf(fn: MachineFunction, target: Subtarget): Uniformity | undefined {
  const isSsa = hasVirtualRegisters(fn) && !fn.registers.some((register) => register.hasSeveralDefinitions);
  return isSsa ? analyzeUniformity(fn, target) : undefined;
}

export function divergenceChain(fn: MachineFunction, name: string, target: Subtarget): DivergenceStep[] {
  const uniformity = uniformityOf(fn, target);
  const chain = new Map<VirtualRegister, DivergenceStep>();
  let register = fn.registers.find((each) => each.name === name);
  while (register && !chain.has(register)) {
    const cause = uniformity?.causeOf(register);
    if (!cause) break;
    const { instruction, reason, from } = cause;
    chain.set(register, { instruction: instruction.id, text: printInstruction(instruction), reason });
    register = from;
  }
  return [...chain.values()];
}
