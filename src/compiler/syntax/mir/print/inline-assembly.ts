// The words for the bit fields among the operands of INLINEASM: comments in LLVM 22, and the operands themselves after it.
import type { Operand } from '../../../mir/operands.ts';
import { REGISTER_CLASS_SPELLINGS } from '../../../target/class-table.ts';

const EFFECTS = [
  [1, 'sideeffect'],
  [8, 'mayload'],
  [16, 'maystore'],
  [32, 'isconvergent'],
  [2, 'alignstack'],
] as const;

const GROUP_KINDS = ['', 'reguse', 'regdef', 'regdef-ec', 'clobber', 'imm', 'mem', 'mem'];
const MEMORY_CONSTRAINTS = ['?', 'es', 'i', 'k', 'm', 'o', 'v'];

/** By operand index. After the text and its effects come groups: a descriptor, then the operands that it counts. */
export function assemblyComments(operands: readonly Operand[]): Map<number, string> {
  const comments = new Map<number, string>();
  for (let index = 1; index < operands.length; index++) {
    const operand = operands[index];
    if (operand.kind !== 'immediate') break;
    const bits = Number(BigInt.asUintN(32, operand.value));
    comments.set(index, ` /* ${index === 1 ? describeEffects(bits) : describeGroup(bits)} */`);
    if (index > 1) index += (bits & 0xffff) >> 3;
  }
  return comments;
}

function describeEffects(bits: number): string {
  const effects = EFFECTS.filter(([bit]) => bits & bit).map(([, name]) => name);
  return [...effects, bits & 4 ? 'inteldialect' : 'attdialect'].join(' ');
}

function describeGroup(bits: number): string {
  const kind = GROUP_KINDS[bits & 7];
  const detail = (bits >> 16) & 0x3fff;
  if (bits >>> 31) return `${kind} tiedto:$${detail}`;
  if (kind === 'mem') return `mem:${MEMORY_CONSTRAINTS[detail] ?? '?'}`;
  const registerClass = kind === 'imm' ? undefined : REGISTER_CLASS_SPELLINGS[detail - 1];
  return `${kind}${registerClass ? `:${registerClass}` : ''}${bits & (1 << 30) ? ' foldable' : ''}`;
}

const OTHER_EFFECTS = [
  [0, 'attdialect'],
  [4, 'inteldialect'],
  [64, 'unwind'],
] as const;

/** The bits that the words describe. A group that is written in words has one operand. */
export function parseAssemblyWords(words: string, areEffects: boolean): number | undefined {
  if (areEffects) {
    const bits = words.split(/ +/).map((word) => [...EFFECTS, ...OTHER_EFFECTS].find(([, name]) => name === word)?.[0]);
    return bits.includes(undefined) ? undefined : bits.reduce<number>((all, bit) => all | bit!, 0);
  }
  const [, kind, detail, tiedTo, foldable] = /^([\w-]+)(?::(\w+)| tiedto:\$(\d{1,4}))?( foldable)?$/.exec(words) ?? [];
  const code = GROUP_KINDS.indexOf(kind);
  const names = kind === 'mem' ? MEMORY_CONSTRAINTS.slice(1) : REGISTER_CLASS_SPELLINGS;
  const number = detail ? names.indexOf(detail) + 1 : Number(tiedTo ?? 0);
  if (code < 1 || (detail && number === 0)) return undefined;
  return (code | (1 << 3) | (number << 16) | (foldable ? 1 << 30 : 0) | (tiedTo ? 1 << 31 : 0)) >>> 0;
}
