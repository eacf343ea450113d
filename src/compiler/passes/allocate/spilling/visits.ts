// What each instruction needs of a group that has no registers of its own, and which groups cannot do without.
import type { Instruction } from '../../../mir/instruction.ts';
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
  const all = [...registers];
  const instructions = new Set([
    ...all.flatMap(({ definitions }) => definitions),
    ...all.flatMap(({ users }) => users),
  ]);
  return [...instructions]
    .filter(({ isDebug }) => !isDebug)
    .map((instruction) => {
      const visit = { instruction, reads: [] as Mention[], writes: [] as Mention[] };
      instruction.operands.forEach((operand, index) => {
        if (operand.kind !== 'register' || !operand.register.isVirtual || !registers.has(operand.register)) return;
        const { register, subRegister, isDef, isUndef } = operand;
        const isSame = ({ operand: other }: Mention): boolean =>
          other.register === register && other.subRegister === subRegister && other.isUndef === isUndef;
        const twin = isDef ? undefined : visit.reads.find(isSame);
        if (twin) twin.indices.push(index);
        else (isDef ? visit.writes : visit.reads).push({ operand, register, indices: [index] });
      });
      return visit;
    });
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
