// Inline assembly whose text is empty, or only comments. Programs use it to pin values and to keep an order.
import type { Instruction } from '../../mir/instruction.ts';
import { isRegisterOperand } from '../../mir/operands.ts';
import { undefinedBits } from '../bits.ts';
import type { Meaning } from './meaning.ts';

/** MIR spells a line break `\0A`, and a tab `\09`. */
export function isSilentAssembly({ opcode, operands: [text] }: Instruction): boolean {
  if (opcode !== 'INLINEASM' || text?.kind !== 'symbol') return false;
  const lines = text.name
    .replace(/^"|"$/g, '')
    .replaceAll('\\09', ' ')
    .split(/\\0[AD]/);
  return lines.every((line) => /^\s*(?:$|;|\/\/)/.test(line));
}

/** A result that is tied to an operand keeps its value. Nothing writes the others, and so they hold anything. */
export const silentAssembly: Meaning = (wave, { operands }) => {
  const registers = operands.filter(isRegisterOperand);
  const writes = registers
    .filter(({ isDef, register }) => isDef && (register.isVirtual || /^(?:[sva]gpr|vcc|scc|m0)$/.test(register.file)))
    .map((result) => {
      const width = wave.widthOf(result);
      const source = registers.find(({ tiedTo }) => tiedTo !== undefined && operands[tiedTo] === result);
      const read = source ? wave.reader(source, width) : () => undefinedBits(width);
      const lanes = wave.lanesFor(result);
      const values = new Map(lanes.map((lane) => [lane, read(lane)]));
      return () => wave.write(result, (lane) => values.get(lane)!, lanes);
    });
  for (const write of writes) write();
};
