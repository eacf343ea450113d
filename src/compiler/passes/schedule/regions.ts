// A region is a run of instructions that may be reordered among themselves. Nothing crosses what lies between two.
import { fileOf } from '../../analysis/pressure.ts';
import type { Block } from '../../mir/block.ts';
import type { Instruction } from '../../mir/instruction.ts';
import { isRegisterOperand } from '../../mir/operands.ts';
import type { RegisterOperand } from '../../mir/operands.ts';
import { isMarker } from '../../target/instruction-traits.ts';
import { infoOf, perOpcode } from '../../target/opcodes.ts';

/** Without debug instructions, which must not change the order of the others. */
export type Region = readonly Instruction[];

/** They change how what follows runs, or ask for their place, in ways that no operand shows. */
const isFixedByName = perOpcode((name) =>
  /^(ADJCALLSTACK|BUNDLE$|SCHED_|IGLP_OPT|S_SETREG|S_SETPRIO|S_SET_GPR_IDX|S_SETVSKIP|S_SET_VGPR_MSB|SI_INIT_|SI_DEMOTE|V_SET_INACTIVE)|WWM|WQM$|WHOLE_WAVE/.test(
    name,
  ),
);

function isBoundary(instruction: Instruction): boolean {
  const { isPhi, isTerminator, isCall } = infoOf(instruction);
  if (isPhi || isTerminator || isCall || isMarker(instruction) || isFixedByName(instruction)) return true;
  if (instruction.isBundledWithPrevious || instruction.next?.isBundledWithPrevious) return true;
  return instruction.operands.some((operand) => isRegisterOperand(operand) && pins(instruction, operand));
}

/**
 * A copy depends on EXEC without saying so, so nothing may pass a write to it. Arguments and results stay at their
 * copies, since the allocator cannot move a value out of a register that the code names.
 */
function pins({ opcode }: Instruction, { register, isDef }: RegisterOperand): boolean {
  if (register.isVirtual) return false;
  return register.file === 'exec' ? isDef : fileOf(register) !== undefined && (isDef || opcode === 'COPY');
}

export function regionsOf(block: Block): Region[] {
  const regions: Instruction[][] = [[]];
  for (let instruction = block.first; instruction; instruction = instruction.next) {
    if (instruction.isDebug) continue;
    if (isBoundary(instruction)) regions.push([]);
    else regions.at(-1)!.push(instruction);
  }
  return regions.filter(({ length }) => length > 1);
}
