// What an instruction's opcode and operands say of its effects.
import type { Block } from '../mir/block.ts';
import type { Instruction } from '../mir/instruction.ts';
import { opcodeInfo } from './opcodes.ts';

/** The bits of an inline assembly's second operand. */
const ASSEMBLY_EFFECTS = { mayLoad: 8n, mayStore: 16n } as const;

/** These do nothing that the descriptors mention, yet must stay. */
const MARKERS = /^(DBG_|LIFETIME_|LOCAL_ESCAPE$|FAKE_USE$|CFI_INSTRUCTION$|(EH|GC|ANNOTATION)_LABEL$|INLINEASM)/;

function hasEffect(instruction: Instruction, effect: keyof typeof ASSEMBLY_EFFECTS): boolean {
  if (opcodeInfo(instruction.opcode)?.[effect]) return true;
  return instruction.opcode.startsWith('INLINEASM') && (instruction.immediate(1) & ASSEMBLY_EFFECTS[effect]) !== 0n;
}

function mayLoad(instruction: Instruction): boolean {
  return hasEffect(instruction, 'mayLoad');
}

function mayStore(instruction: Instruction): boolean {
  return hasEffect(instruction, 'mayStore');
}

function mayRaiseFPException(instruction: Instruction): boolean {
  return opcodeInfo(instruction.opcode)?.mayRaiseFPException === true && !instruction.has('nofpexcept');
}

export function isTerminator(instruction: Instruction): boolean {
  return opcodeInfo(instruction.opcode)?.isTerminator ?? false;
}

export function firstTerminator(block: Block): Instruction | undefined {
  let first: Instruction | undefined;
  for (let instruction = block.last; instruction; instruction = instruction.previous) {
    if (isTerminator(instruction)) first = instruction;
    else if (!instruction.isDebug) break;
  }
  return first;
}

/** A volatile or ordered access, or one that has no memory operand to say otherwise. */
function hasOrderedAccess(instruction: Instruction): boolean {
  if (!mayLoad(instruction) && !mayStore(instruction)) return false;
  const { memory } = instruction;
  return (
    memory.length === 0 ||
    memory.some(({ isVolatile, ordering }) => isVolatile || (ordering ?? 'unordered') !== 'unordered')
  );
}

/** Nothing reads its results, and it does nothing else. Writing a physical register counts as doing something. */
export function isTriviallyDead(instruction: Instruction): boolean {
  for (const operand of instruction.operands) {
    if (operand.kind !== 'register' || !operand.isDef) continue;
    if (!operand.register.isVirtual || operand.register.useCount > 0) return false;
  }
  const info = opcodeInfo(instruction.opcode);
  if (!info || info.isCall || info.isTerminator || info.mayStore || info.hasSideEffects) return false;
  return !MARKERS.test(info.name) && !hasOrderedAccess(instruction) && !mayRaiseFPException(instruction);
}
