// The `legalized:` and `regBankSelected:` that a function should have said.
import type { MachineFunction } from '../mir/function.ts';
import type { Diagnostic } from '../syntax/diagnostics.ts';
import type { StageFlag } from './entries.ts';
import { namesPasses } from './flags.ts';
import type { Flags } from './flags.ts';
import { findPass } from './stages.ts';

const WITH_BANKS: readonly StageFlag[] = ['legalized', 'regBankSelected'];

/**
 * Sets the flags, and says so. Where a function has a header and the passes are named, llc has an answer of its own,
 * in which the flags stay unset.
 */
export function inferStageFlags(fn: MachineFunction, isSnippet: boolean, flags: Flags): Diagnostic[] {
  if (namesPasses(flags) && !isSnippet) return [];
  const firstPass = flags.runPasses?.[0] ?? flags.startBefore;
  const assumed = firstPass ? findPass(firstPass)?.stage.assumes : hasBanks(fn) ? WITH_BANKS : undefined;
  const missing = assumed?.filter((flag) => !fn.properties[flag]) ?? [];
  if (missing.length === 0) return [];
  for (const flag of missing) fn.properties[flag] = true;
  const reason = firstPass ? `${firstPass} comes first` : 'every register has a bank';
  const message = `${reason}, so ${missing.map((flag) => `'${flag}: true'`).join(' and ')} ${missing.length > 1 ? 'are' : 'is'} assumed`;
  return [{ severity: 'note', message, span: fn.span!, functionName: fn.name }];
}

function hasBanks({ registers, properties }: MachineFunction): boolean {
  const isPlaced = registers.every(({ type, bank, registerClass }) => !type || bank || registerClass);
  return isPlaced && !properties.selected && registers.some(({ bank }) => bank);
}
