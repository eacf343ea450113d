import { alignmentOf } from '../../mir/memory.ts';
import type { MemoryOperand } from '../../mir/memory.ts';
import { MEMORY_FLAGS, MEMORY_METADATA, MEMORY_TARGET_FLAGS, prepositionOf } from '../read/memory.ts';

export function printMemoryOperand(memory: MemoryOperand): string {
  const { type, base, offset } = memory;
  let text = '(';
  for (const [name, field] of MEMORY_FLAGS) if (memory[field]) text += `${name} `;
  for (const flag of MEMORY_TARGET_FLAGS) if (memory.targetFlags.includes(flag)) text += `"${flag}" `;
  if (memory.isLoad) text += 'load ';
  if (memory.isStore) text += 'store ';
  if (memory.syncScope) text += `syncscope("${memory.syncScope}") `;
  if (memory.ordering) text += `${memory.ordering} `;
  if (memory.failureOrdering) text += `${memory.failureOrdering} `;
  text += type ? `(${type.text})` : 'unknown-size';
  if (base || offset) text += ` ${prepositionOf(memory)} ${base?.text ?? 'unknown-address'}${printOffset(offset)}`;

  const alignment = alignmentOf(memory);
  if (!type || (type.bits > 0 && alignment !== Math.ceil(type.bits / 8))) text += `, align ${alignment}`;
  if (alignment !== memory.baseAlignment) text += `, basealign ${memory.baseAlignment}`;
  for (const kind of MEMORY_METADATA) if (memory.metadata[kind]) text += `, !${kind} ${memory.metadata[kind]}`;
  if (memory.addressSpace) text += `, addrspace ${memory.addressSpace}`;
  return `${text})`;
}

export function printOffset(offset: number | bigint): string {
  if (offset > 0) return ` + ${offset}`;
  return offset < 0 ? ` - ${-offset}` : '';
}
