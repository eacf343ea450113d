import { analyzeUniformity } from '../analysis/uniformity.ts';
import type { Uniformity } from '../analysis/uniformity.ts';
import { hasVirtualRegisters } from '../analysis/pressure.ts';
import { mirOf } from '../driver/code.ts';
import type { Block } from '../mir/block.ts';
import type { MachineFunction } from '../mir/function.ts';
import type { Register, VirtualRegister } from '../mir/registers.ts';
import { printInstruction } from '../syntax/mir/print.ts';
import type { Subtarget } from '../target/subtarget.ts';
import type { Snapshot, State } from '../timeline/timeline.ts';
import type { DivergenceStep } from './types.ts';

/** Undefined outside SSA form, where the analysis does not apply. */
export function uniformityOf(fn: MachineFunction, target: Subtarget): Uniformity | undefined {
  const isSsa = hasVirtualRegisters(fn) && !fn.registers.some((register) => register.hasSeveralDefinitions);
  return isSsa ? analyzeUniformity(fn, target) : undefined;
}

/**
 * The function to analyse for the sake of a snapshot, or of a state on the way to it. The analysis follows only virtual
 * registers, so it would lose its way among those that an allocator has placed.
 */
export function uniformitySubject(snapshot: Snapshot, state: State): MachineFunction | undefined {
  const isPartlyPlaced = state !== snapshot && snapshot.traits.assignsRegisters;
  return mirOf((isPartlyPlaced ? snapshot.previous! : state).code());
}

/** Undefined for a register of which `fn` has no namesake. */
export function divergenceByName(
  fn: MachineFunction,
  uniformity: Uniformity | undefined,
): (register: Register) => boolean | undefined {
  return (register) => {
    const namesake = register.isVirtual ? fn.registers[register.id] : register;
    return namesake && uniformity?.isDivergent(namesake);
  };
}

const BRANCHES_BY_LANE = /^(S_CBRANCH_EXEC|SI_(IF|ELSE|LOOP|WATERFALL_LOOP)$)/;

/** A machine branch shows by its opcode whether lanes can part at it. Only a generic one depends on its condition. */
export function hasDivergentBranch(block: Block, uniformity: Uniformity | undefined): boolean {
  if (block.successors.length < 2) return false;
  const opcodes = block.instructions.map(({ opcode }) => opcode);
  if (opcodes.some((opcode) => BRANCHES_BY_LANE.test(opcode))) return true;
  return !opcodes.some((opcode) => opcode.startsWith('S_CBRANCH_')) && (uniformity?.hasDivergentBranch(block) ?? false);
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
