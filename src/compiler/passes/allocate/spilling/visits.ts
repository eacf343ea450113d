// What each instruction needs of a group that has no registers of its own, and which groups cannot do without.
import { appended } from '../../../analysis/short-lists.ts';
import type { Instruction } from '../../../mir/instruction.ts';
import { isRegisterOperand } from '../../../mir/operands.ts';
import type { RegisterOperand } from '../../../mir/operands.ts';
import type { VirtualRegister } from '../../../mir/registers.ts';
import { isTerminator } from '../../../target/instruction-traits.ts';
import { perOpcode } from '../../../target/opcodes.ts';
import type { Subtarget } from '../../../target/subtarget.ts';
import type { Group } from '../groups.ts';
import { widthOf } from '../pieces.ts';

/** Operands of one instruction that name the same part of the same register. */
export interface Mention {
  readonly operand: RegisterOperand;
  readonly register: VirtualRegister;
  readonly indices: number[];
}

export interface Visit {
  readonly instruction: Instruction;
  readonly reads: readonly Mention[];
  readonly writes: readonly Mention[];
}

/** Those that write come first. Debug notes are left out. */
export function visitsTo(registers: ReadonlySet<VirtualRegister>): Visit[] {
  const instructions = new Set<Instruction>();
  for (const { definitions } of registers) for (const each of definitions) instructions.add(each);
  for (const { users } of registers) for (const each of users) if (!each.isDebug) instructions.add(each);
  const visits: Visit[] = [];
  for (const instruction of instructions) visits.push(visitAt(instruction, registers));
  return visits;
}

function visitAt(instruction: Instruction, registers: ReadonlySet<VirtualRegister>): Visit {
  let reads: Mention[] | undefined;
  let writes: Mention[] | undefined;
  const { operands } = instruction;
  for (let index = 0; index < operands.length; index++) {
    const operand = operands[index];
    if (!isRegisterOperand(operand) || !operand.register.isVirtual || !registers.has(operand.register)) continue;
    const { register, subRegister, isDef, isUndef } = operand;
    const isSame = ({ operand: other }: Mention): boolean =>
      other.register === register && other.subRegister === subRegister && other.isUndef === isUndef;
    const twin = isDef ? undefined : reads?.find(isSame);
    if (twin) twin.indices.push(index);
    else if (isDef) writes = appended(writes, { operand, register, indices: [index] });
    else reads = appended(reads, { operand, register, indices: [index] });
  }
  return { instruction, reads: reads ?? [], writes: writes ?? [] };
}

/** From the start of the group. */
export function bitOffsetOf({ members }: Group, { register, operand }: Mention): number {
  return 32 * members.get(register)! + (operand.subRegister?.offset ?? 0);
}

/** It leaves every bit of the group as it is, or as undefined as it likes. */
export function movesNothing(group: Group, { instruction, reads: [from], writes: [to] }: Visit): boolean {
  if (instruction.isPhi || instruction.opcode === 'IMPLICIT_DEF') return true;
  if (instruction.opcode !== 'COPY' || !from || !to) return false;
  return bitOffsetOf(group, from) === bitOffsetOf(group, to) && widthOf(from.operand) === widthOf(to.operand);
}

const reachesIdleLanes = perOpcode((opcode) => /READLANE|WRITELANE|PERMLANE|_dpp8?$|_DPP_|_VGPR$/.test(opcode));

/** Whether an instruction would do something else with a short-lived copy of its operands. */
export function needsOwnRegister({ file }: Group, { instruction, reads, writes }: Visit, target: Subtarget): boolean {
  // Nothing may follow a terminator, and a vector spill or reload moves only the active lanes.
  if ((writes.length > 0 && isTerminator(instruction)) || (file !== 'sgpr' && reachesIdleLanes(instruction)))
    return true;
  const mentions = [...reads, ...writes];
  const spillsHalves = file === 'vgpr' && target.usesRealTrue16;
  if (!spillsHalves && mentions.some(({ operand }) => widthOf(operand) < 32)) return true;
  // An implicit tuple beside one of its parts says where that part lies.
  return mentions.some(
    ({ operand, register }) =>
      operand.isImplicit &&
      mentions.some(
        (other) =>
          other.register === register && !other.operand.isImplicit && other.operand.subRegister !== operand.subRegister,
      ),
  );
}
