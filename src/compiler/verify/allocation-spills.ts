// For the allocation checker: what spills and reloads move, and the rules for the places that they use.
import type { MachineFunction } from '../mir/function.ts';
import type { Instruction } from '../mir/instruction.ts';
import { isRegisterOperand } from '../mir/operands.ts';
import type { Register } from '../mir/registers.ts';
import { cellsOf } from './allocation-origins.ts';

/** Both lists name half-dwords, in the same order. */
export interface Transfer {
  readonly isSave: boolean;
  readonly register: readonly string[];
  readonly shelter: readonly string[];
  /** The VGPR whose lane the shelter is, if any. */
  readonly holder: readonly string[];
}

const TO_MEMORY = /^SI_SPILL_(?:[SVA]|WWM_V)(\d+)_(SAVE|RESTORE)$/;

const cellsIn = (register: Register): string[] => (register.isVirtual ? [] : cellsOf(register));

const offsetOf = ({ operands: [, , , offset] }: Instruction): number =>
  offset?.kind === 'immediate' ? Number(offset.value) : 0;

/** Where the VGPR that holds SGPRs stands among the operands. */
const holderIndexOf = ({ opcode }: Instruction): number | undefined =>
  opcode === 'SI_SPILL_S32_TO_VGPR' ? 0 : opcode === 'SI_RESTORE_S32_FROM_VGPR' ? 1 : undefined;

export function transferOf(instruction: Instruction): Transfer | undefined {
  const holderAt = holderIndexOf(instruction);
  if (holderAt !== undefined) {
    const lane = `${instruction.register(holderAt)} lane ${instruction.immediate(2)}`;
    const register = cellsIn(instruction.register(1 - holderAt));
    return {
      isSave: holderAt === 0,
      register,
      shelter: [`${lane} low`, `${lane} high`],
      holder: cellsIn(instruction.register(holderAt)),
    };
  }
  const [, bits, direction] = TO_MEMORY.exec(instruction.opcode) ?? [];
  if (!bits) return undefined;
  const [{ index }, offset] = [instruction.operand(1, 'frameIndex'), offsetOf(instruction)];
  const shelter = Array.from({ length: Number(bits) / 16 }, (_, half) => `slot ${index} ${offset + 2 * half}`);
  return { isSave: direction === 'SAVE', register: cellsIn(instruction.register(0)), shelter, holder: [] };
}

/** `added` are the instructions that allocation made. */
export function slotFaults({ frame }: MachineFunction, added: readonly Instruction[]): string[] {
  const slots = frame.objects.filter(({ kind, isFixed }) => kind === 'spill-slot' && !isFixed);
  const sizes = new Map(slots.map(({ id, size }) => [id, size]));
  return added.flatMap((instruction) => {
    const bits = TO_MEMORY.exec(instruction.opcode)?.[1];
    if (!bits) return [];
    const end = offsetOf(instruction) + Number(bits) / 8;
    const isWithin = end <= (sizes.get(instruction.operand(1, 'frameIndex').index) ?? 0);
    return isWithin ? [] : `${instruction.opcode} in ${instruction.block} reaches outside its spill slot.`;
  });
}

/** A lane is written even while it is switched off, so a VGPR that holds SGPRs can hold no vector value, ever. */
export function laneFaults(fn: MachineFunction, added: readonly Instruction[]): string[] {
  const laneMoves = new Set(added.filter((each) => holderIndexOf(each) !== undefined));
  const holders = new Set([...laneMoves].flatMap((each) => cellsIn(each.register(holderIndexOf(each)!))));
  if (holders.size === 0) return [];
  const isHolder = (register: Register): boolean => cellsIn(register).some((cell) => holders.has(cell));
  return fn.instructions.flatMap((instruction) => {
    if (laneMoves.has(instruction) || /^IMPLICIT_DEF|^SI_SPILL_WWM/.test(instruction.opcode) || instruction.isDebug)
      return [];
    const misused = instruction.operands.filter(isRegisterOperand).find(({ register }) => isHolder(register));
    return misused
      ? `${instruction.opcode} in ${instruction.block} uses ${misused.register}, whose lanes hold SGPRs.`
      : [];
  });
}
