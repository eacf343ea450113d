import type { MachineFunction } from '../mir/function.ts';
import type { Register } from '../mir/registers.ts';

/** The s32 and s64 values in which structured control flow keeps sets of lanes. They stay scalar whatever happens. */
export function findExecMasks(fn: MachineFunction): Set<Register> {
  const masks = new Set<Register>();
  for (const instruction of fn.instructions) {
    const { operation } = instruction;
    const isBreak = operation === 'llvm.amdgcn.if.break';
    if (isBreak) masks.add(instruction.register(3));
    if (isBreak || operation === 'SI_IF' || operation === 'SI_ELSE') masks.add(instruction.register(0));
  }
  return masks;
}
