import type { MachineFunction } from '../mir/function.ts';
import { NotModelled } from '../rewrite/failures.ts';

/**
 * MIR text gives no type to a live-in that nothing reads. The legalizer may bring one back into use, and llc then
 * crashes in bank selection.
 */
export function declineLostTypes({ registers }: MachineFunction): void {
  const lost = registers.find(
    ({ definition, type, bank, registerClass }) => definition && !(type ?? bank ?? registerClass),
  );
  if (!lost) return;
  const remedy = 'make the MIR with -stop-after=irtranslator or -stop-before=regbankselect';
  throw new NotModelled(`a bank for ${lost}, a live-in whose type the text has lost; ${remedy}`, lost.definition);
}
