import { alignmentOf } from '../../../mir/memory.ts';
import type { MemoryOperand } from '../../../mir/memory.ts';
import { MEMORY_FLAGS, MEMORY_METADATA, MEMORY_TARGET_FLAGS, prepositionOf } from '../read/memory.ts';

/** Instructions share their memory operands, so each is spelt out only once. */
const texts = new WeakMap<MemoryOperand, string>();

export function printMemoryOperand(memory: MemoryOperand): string {
  let text = memory.unread ?? texts.get(memory);
  if (text === undefined) texts.set(memory, (text = wordsOf(memory).join('')));
  return text;
}

function wordsOf(memory: MemoryOperand): string[] {
  const { type, base, offset } = memory;
  const words = ['('];
  for (const [name, field] of MEMORY_FLAGS) if (memory[field]) words.push(`${name} `);
  for (const flag of MEMORY_TARGET_FLAGS) if (memory.targetFlags.includes(flag)) words.push(`"${flag}" `);
  if (memory.isLoad) words.push('load ');
  if (memory.isStore) words.push('store ');
  if (memory.syncScope) words.push(`syncscope("${memory.syncScope}") `);
  if (memory.ordering) words.push(`${memory.ordering} `);
  if (memory.failureOrdering) words.push(`${memory.failureOrdering} `);
  words.push(type ? `(${type.text})` : 'unknown-size');
  if (base || offset) words.push(` ${prepositionOf(memory)} ${base?.text ?? 'unknown-address'}${printOffset(offset)}`);

  const alignment = alignmentOf(memory);
  if (!type || (type.bits > 0 && alignment !== Math.ceil(type.bits / 8))) words.push(`, align ${alignment}`);
  if (alignment !== memory.baseAlignment) words.push(`, basealign ${memory.baseAlignment}`);
  for (const kind of MEMORY_METADATA) if (memory.metadata[kind]) words.push(`, !${kind} ${memory.metadata[kind]}`);
  if (memory.addressSpace) words.push(`, addrspace ${memory.addressSpace}`);
  return [...words, ')'];
}

export function printOffset(offset: number | bigint): string {
  if (offset > 0) return ` + ${offset}`;
  return offset < 0 ? ` - ${-offset}` : '';
}
