import type { Opcode } from './instruction.ts';
import { isRegisterOperand } from './operands.ts';
import type { Operand } from './operands.ts';

/** What most functions lack. A function notes those it has ever held, which saves searching it for them. */
export const Rarity = {
  blockOperand: 1,
  virtualKill: 2,
  /** A definition of part of a virtual register. */
  partialDef: 4,
  /** A definition of a virtual register to the right of `=`. */
  trailingDef: 8,
  framePlaceholder: 16,
  call: 32,
  debug: 64,
} as const;

export function raritiesIn(opcode: Opcode, operands: readonly Operand[]): number {
  let found = opcode.isCall ? Rarity.call : opcode.isDebug ? Rarity.debug : 0;
  let isPastResults = false;
  for (let index = 0; index < operands.length; index++) {
    const operand = operands[index];
    if (!isRegisterOperand(operand)) {
      isPastResults = true;
      if (operand.kind === 'block') found |= Rarity.blockOperand;
      continue;
    }
    isPastResults ||= !operand.isDef || operand.isImplicit;
    if (!operand.register.isVirtual) {
      if (operand.register.isFramePlaceholder) found |= Rarity.framePlaceholder;
      continue;
    }
    if (operand.isKill) found |= Rarity.virtualKill;
    if (operand.isDef && operand.subRegister) found |= Rarity.partialDef;
    if (operand.isDef && isPastResults) found |= Rarity.trailingDef;
  }
  return found;
}
