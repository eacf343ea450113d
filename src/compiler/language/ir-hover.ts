// What to say about a word in one line of LLVM IR.
import { intrinsicInfo } from '../target/intrinsics.ts';
import { describeIntrinsic, describeIrOpcode, IR_WORDS } from './glossary/ir-words.ts';
import { describeAddressSpace, describePredicate, INSTRUCTION_FLAGS, MEMORY_WORDS } from './glossary/words.ts';
import type { Hover } from './hover.ts';
import { IR_OPCODES } from './ir-text.ts';

const WORD = /;.*|[%@]?"[^"]*"|addrspace\(\d+\)|[%@!#]?[\w.$-]+/g;
const MOST_NAME_PARTS = 16;

function describeCallee(name: string): string | undefined {
  const parts = name.split('.', MOST_NAME_PARTS);
  while (parts.length > 1 && !intrinsicInfo(parts.join('.'))) parts.pop();
  if (parts.length < 2) return undefined;
  const bare = parts.join('.');
  const owner = parts[1] === 'amdgcn' ? 'for AMD GPUs' : 'of LLVM';
  return describeIntrinsic(bare) ?? `The intrinsic ${bare}: an operation ${owner} that is written as a call.`;
}

function describeWord(word: string, before: string): string | undefined {
  if (word.startsWith('@llvm.')) return describeCallee(word.slice(1));
  if (word.startsWith('addrspace(')) return describeAddressSpace(Number(/\d+/.exec(word)![0]));
  if (word === 'i1') return 'A boolean.';
  if (/^i\d+$/.test(word)) return `An integer of ${word.slice(1)} bits. The instruction decides whether it is signed.`;
  const comparison = /\b([if])cmp [a-z ]*$/.exec(before)?.[1];
  if (comparison && /^(?:[osu]?(?:eq|ne|[lg][te])|ord|uno)$/.test(word))
    return describePredicate(word, comparison === 'f');
  if (IR_OPCODES.includes(word))
    return /\batomicrmw (?:volatile )?$/.test(before) ? describeIrOpcode('atomicrmw') : describeIrOpcode(word);
  return IR_WORDS.get(word) ?? INSTRUCTION_FLAGS.get(word) ?? MEMORY_WORDS.get(word);
}

export function irHoverAt(line: string, offset: number): Hover | undefined {
  const word = [...line.matchAll(WORD)].find(({ 0: text, index }) => index <= offset && offset < index + text.length);
  const text = word && describeWord(word[0], line.slice(0, word.index));
  return text ? { from: word.index, to: word.index + word[0].length, notes: [{ title: word[0], text }] } : undefined;
}
