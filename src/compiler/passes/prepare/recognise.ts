// Tells IR that is ready for Translate, and IR that Prepare cannot make ready.
import { intrinsicOf } from '../../analysis/ir-calls.ts';
import type { IrDefinition } from '../../ir/definition.ts';
import type { IrInstruction } from '../../ir/instruction.ts';
import type { IrModule } from '../../ir/module.ts';
import type { IrValue } from '../../ir/values.ts';
import { UNIFORM } from './marks.ts';

const SWITCHES_LANES = /^llvm\.amdgcn\.(if|else|loop|end\.cf)$/;
const PLAIN_TERMINATORS = ['br', 'switch', 'ret', 'unreachable'];
const FAT_POINTER = /addrspace\([79]\)/;

export function switchesLanes(value: IrValue): boolean {
  return value.kind === 'instruction' && SWITCHES_LANES.test(intrinsicOf(value)?.name ?? '');
}

function isLeftByPreparing(instruction: IrInstruction): boolean {
  return switchesLanes(instruction) || !!instruction.attached(UNIFORM) || instruction.name.endsWith('kernarg.segment');
}

const showsPreparing = new WeakMap<IrModule, boolean>();

function isSettled(branch: IrInstruction): boolean {
  if (branch.opcode === 'switch') return false;
  if (branch.blocks.length < 2 || branch.attached(UNIFORM)) return true;
  const [condition] = branch.operands;
  return switchesLanes(
    condition.kind === 'instruction' && condition.opcode === 'extractvalue' ? condition.operands[0] : condition,
  );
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
