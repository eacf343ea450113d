import { alignmentOf, NO_METADATA } from '../../mir/memory.ts';
import type { MemoryOperand } from '../../mir/memory.ts';
import { MEMORY_FLAGS, MEMORY_METADATA, MEMORY_TARGET_FLAGS, prepositionOf } from '../read/memory.ts';
import type { TextWriter } from './text-writer.ts';

export function writeMemoryOperand(out: TextWriter, memory: MemoryOperand): void {
  const { type, base, offset } = memory;
  out.write('(');
  for (const [name, field] of MEMORY_FLAGS) if (memory[field]) out.write(name).write(' ');
  for (const flag of MEMORY_TARGET_FLAGS) if (memory.targetFlags.includes(flag)) out.write(`"${flag}" `);
  if (memory.isLoad) out.write('load ');
  if (memory.isStore) out.write('store ');
  if (memory.syncScope) out.write(`syncscope("${memory.syncScope}") `);
  if (memory.ordering) out.write(`${memory.ordering} `);
  if (memory.failureOrdering) out.write(`${memory.failureOrdering} `);
  out.write(type ? `(${type.text})` : 'unknown-size');
  if (base || offset) out.write(` ${prepositionOf(memory)} ${base?.text ?? 'unknown-address'}${printOffset(offset)}`);

  const alignment = alignmentOf(memory);
  if (!type || (type.bits > 0 && alignment !== Math.ceil(type.bits / 8))) out.write(`, align ${alignment}`);
  if (alignment !== memory.baseAlignment) out.write(`, basealign ${memory.baseAlignment}`);
  for (const kind of memory.metadata === NO_METADATA ? [] : MEMORY_METADATA)
    if (memory.metadata[kind]) out.write(`, !${kind} ${memory.metadata[kind]}`);
  if (memory.addressSpace) out.write(', addrspace ').writeCount(memory.addressSpace);
  out.write(')');
}

export function printOffset(offset: number | bigint): string {
  if (offset > 0) return ` + ${offset}`;
  return offset < 0 ? ` - ${-offset}` : '';
}
