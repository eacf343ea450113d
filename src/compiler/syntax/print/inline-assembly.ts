// The comments with which llc explains the bit fields among the operands of INLINEASM.
import type { Operand } from '../../mir/operands.ts';
import { REGISTER_CLASS_SPELLINGS } from '../../target/class-table.ts';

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
