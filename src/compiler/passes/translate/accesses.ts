// Memory operands for the accesses that the IR has.
import type { IrInstruction } from '../../ir/instruction.ts';
import { addressSpaceOf } from '../../ir/types.ts';
import type { IrValue } from '../../ir/values.ts';
import type { MemoryOperand } from '../../mir/memory.ts';
import type { Translation } from './context.ts';

const ALIAS_METADATA = ['tbaa', 'alias.scope', 'noalias', 'noalias.addrspace'];
const TARGET_FLAGS = Object.entries({ 'amdgpu.noclobber': 'amdgpu-noclobber', 'amdgpu.last.use': 'amdgpu-last-use' });

export type Access = Partial<MemoryOperand>;

export function through(translation: Translation, address: IrValue): Access {
  return { base: translation.baseOf(address), addressSpace: addressSpaceOf(address.type) };
}

/** What the instruction's metadata says of aliasing, and of these `others`. */
export function aliasFacts(translation: Translation, instruction: IrInstruction, ...others: string[]): Access {
  const metadata: Record<string, string> = {};
  for (const [kind, node] of instruction.metadata) {
    if (ALIAS_METADATA.includes(kind) || others.includes(kind)) metadata[kind] = translation.metadataText(node);
  }
  return { metadata };
}

export function targetFlagsOf(instruction: IrInstruction): string[] {
  return TARGET_FLAGS.filter(([kind]) => instruction.attached(kind)).map(([, flag]) => flag);
}
