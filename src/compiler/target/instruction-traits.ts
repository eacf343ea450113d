// What an instruction's opcode and operands say of its effects.
import type { Block } from '../mir/block.ts';
import type { Instruction } from '../mir/instruction.ts';
import { isRegisterOperand } from '../mir/operands.ts';
import { infoOf, perOpcode } from './opcodes.ts';

/** The bits of an inline assembly's second operand. */
const ASSEMBLY_EFFECTS = { mayLoad: 8n, mayStore: 16n } as const;

/** These do nothing that the descriptors mention, yet must stay. */
export const isMarker = perOpcode((name) =>
  /^(DBG_|LIFETIME_|LOCAL_ESCAPE$|FAKE_USE$|CFI_INSTRUCTION$|(EH|GC|ANNOTATION)_LABEL$|INLINEASM)/.test(name),
);

function hasEffect(instruction: Instruction, effect: keyof typeof ASSEMBLY_EFFECTS): boolean {
  if (infoOf(instruction)[effect]) return true;
  return instruction.opcode.startsWith('INLINEASM') && (instruction.immediate(1) & ASSEMBLY_EFFECTS[effect]) !== 0n;
}

function mayLoad(instruction: Instruction): boolean {
  return hasEffect(instruction, 'mayLoad');
}

function mayStore(instruction: Instruction): boolean {
  return hasEffect(instruction, 'mayStore');
}

export function mayRaiseFPException(instruction: Instruction): boolean {
  return infoOf(instruction).mayRaiseFPException && !instruction.has('nofpexcept');
}

export function isTerminator(instruction: Instruction): boolean {
  return infoOf(instruction).isTerminator;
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
export function hasOrderedAccess(instruction: Instruction): boolean {
  if (!mayLoad(instruction) && !mayStore(instruction)) return false;
  const { memory } = instruction;
  return (
    memory.length === 0 ||
    memory.some(({ isVolatile, ordering }) => isVolatile || (ordering ?? 'unordered') !== 'unordered')
  );
}

/** Nothing reads its results, and it does nothing else. Writing a physical register counts as doing something. */
export function isTriviallyDead(instruction: Instruction): boolean {
  const { operands } = instruction;
  for (let index = 0; index < operands.length; index++) {
    const operand = operands[index];
    if (!isRegisterOperand(operand) || !operand.isDef) continue;
    if (!operand.register.isVirtual || operand.register.useCount > 0) return false;
  }
  return hasOnlyResults(instruction);
}

/** It does nothing but write its registers, though it may read memory. */
export function hasOnlyResults(instruction: Instruction): boolean {
  const info = infoOf(instruction);
  if (info.isCall || info.isTerminator || info.mayStore || info.hasSideEffects) return false;
  return !isMarker(instruction) && !hasOrderedAccess(instruction) && !mayRaiseFPException(instruction);
}
