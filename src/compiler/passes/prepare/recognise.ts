// Tells IR that is ready for Translate, and IR that Prepare cannot make ready.
import { isMasked, switchesLanes } from '../../analysis/ir-divergence.ts';
import type { IrDefinition } from '../../ir/definition.ts';
import type { IrInstruction } from '../../ir/instruction.ts';
import type { IrModule } from '../../ir/module.ts';
import { UNIFORM } from './marks.ts';

const PLAIN_TERMINATORS = ['br', 'switch', 'ret', 'unreachable'];
const FAT_POINTER = /addrspace\([79]\)/;

function isLeftByPreparing(instruction: IrInstruction): boolean {
  return switchesLanes(instruction) || !!instruction.attached(UNIFORM) || instruction.name.endsWith('kernarg.segment');
}

const showsPreparing = new WeakMap<IrModule, boolean>();

function isSettled(branch: IrInstruction): boolean {
  return branch.opcode !== 'switch' && (branch.blocks.length < 2 || !!branch.attached(UNIFORM) || isMasked(branch));
}

/** llc prepares whole modules, and a simple function shows no sign of it. So a sign anywhere counts. */
export function isPrepared({ module, blocks }: IrDefinition): boolean {
  if (!showsPreparing.has(module)) {
    const hasSign = ({ instructions }: IrDefinition): boolean => instructions.some(isLeftByPreparing);
    showsPreparing.set(module, module.definitions.some(hasSign));
  }
  return showsPreparing.get(module)! && blocks.every(({ terminator }) => isSettled(terminator!));
}

/** As a noun phrase. */
export function whatCannotBePrepared(instruction: IrInstruction): string | undefined {
  const { opcode, type, operands, isTerminator } = instruction;
  if (isTerminator && !PLAIN_TERMINATORS.includes(opcode)) return `the instruction ${opcode}`;
  if (switchesLanes(instruction)) return 'control flow of which only a part has been made structured';
  const isFat = FAT_POINTER.test(type.text) || operands.some((operand) => FAT_POINTER.test(operand.type.text));
  return isFat ? 'buffer fat pointers, of address space 7 or 9' : undefined;
}
