// What instructions do to physical registers, which have no lists of definitions and readers.
import type { Instruction } from '../../mir/instruction.ts';
import { isRegisterOperand } from '../../mir/operands.ts';
import type { RegisterOperand } from '../../mir/operands.ts';
import { SCC } from '../../target/physical-registers.ts';

/** A search along a block gives up after this many instructions, which keeps the pass linear. */
const SEARCH_LIMIT = 64;

function names({ operands }: Instruction, file: string, isDef: boolean): boolean {
  return operands.some(
    (each) =>
      isRegisterOperand(each) && each.isDef === isDef && !each.register.isVirtual && each.register.file === file,
  );
}

export function writesFile(instruction: Instruction, file: string): boolean {
  return names(instruction, file, true);
}

export function readsFile(instruction: Instruction, file: string): boolean {
  return names(instruction, file, false);
}

/** Calls and inline assembly need not list all that they write. */
export function mayClobber(instruction: Instruction, file: string): boolean {
  return instruction.description.isCall || instruction.opcode.startsWith('INLINEASM') || writesFile(instruction, file);
}

/** The nearest instructions of the block on one side, leaving out debug ones so that they change no code. */
export function* neighboursOf(
  instruction: Instruction,
  side: 'previous' | 'next',
  limit = SEARCH_LIMIT,
): Generator<Instruction, void> {
  let count = 0;
  for (let each = instruction[side]; each && count < limit; each = each[side]) {
    if (each.isDebug) continue;
    count++;
    yield each;
  }
}

/** Whether nothing reads what the instruction writes to SCC or VCC. Any other physical register counts as read. */
export function isUnread(instruction: Instruction, { register, isDead }: RegisterOperand): boolean {
  if (register !== SCC) return isDead && !register.isVirtual && register.file === 'vcc';
  if (isDead) return true;
  let last = instruction;
  for (last of neighboursOf(instruction, 'next')) {
    if (readsFile(last, 'scc')) return false;
    if (writesFile(last, 'scc')) return true;
  }
  const { successors, parent } = instruction.block!;
  const isHandedOn = successors.some(({ liveIns }) => liveIns.some((liveIn) => liveIn.register === register));
  return !last.next && parent.properties.tracksRegLiveness && !isHandedOn;
}
