// Which passes a function goes through, given llc's flags or, failing those, its content.
import type { Flags } from './command/flags.ts';
import type { MachineFunction } from './mir/function.ts';
import { passesFor, STAGE_ORDER, TRANSLATOR } from './pipeline.ts';
import type { SourceFunction } from './source.ts';
import type { BankSelector, StageId } from './views/types.ts';

export function bankSelectorOf({ runPasses, usesNewBankSelect }: Flags): BankSelector {
  return usesNewBankSelect || runPasses?.some((name) => name.startsWith('amdgpu-regbank')) ? 'uniformity' : 'classic';
}

/** The first stage that the function has not been through. */
export function impliedStage({ fn, translator }: SourceFunction): StageId {
  if (translator || !fn) return 'translate';
  const { legalized, regBankSelected, selected } = fn.properties;
  if (selected || !needsSelection(fn)) return fn.registers.some(({ definition }) => definition) ? 'allocate' : 'expand';
  if (regBankSelected) return 'select';
  return legalized ? 'lanemasks' : 'legalize';
}

/** A type says nothing by itself: SelectionDAG leaves one on the registers of a kernel's inputs, beside their class. */
function needsSelection(fn: MachineFunction): boolean {
  return (
    fn.registers.some(({ definition, registerClass }) => definition && !registerClass) ||
    fn.instructions.some((instruction) => instruction.isGeneric)
  );
}

export function passNamesBetween(first: StageId, last: StageId, banks: BankSelector): string[] {
  const isInRange = (stage: StageId): boolean =>
    STAGE_ORDER.indexOf(first) <= STAGE_ORDER.indexOf(stage) && STAGE_ORDER.indexOf(stage) <= STAGE_ORDER.indexOf(last);
  const names = passesFor(banks).flatMap(({ pass, stage }) => (isInRange(stage) ? [pass.name] : []));
  return isInRange('translate') ? [TRANSLATOR, ...names] : names;
}

/**
 * The passes that the flags ask for; the names are not checked. With no such flags, generic code goes as far as
 * LLVM's passes take it, and selected code goes on to real moves.
 */
export function requestedPasses(flags: Flags, source: SourceFunction): string[] {
  if (flags.runPasses) return flags.runPasses.filter((name) => name !== 'none');
  const banks = bankSelectorOf(flags);
  const first = impliedStage(source);
  const start = flags.startBefore ?? flags.startAfter;
  const stop = flags.stopBefore ?? flags.stopAfter;
  const all = passNamesBetween(start ? 'translate' : first, 'expand', banks);
  const unknown = [start, stop].find((name) => name !== undefined && !all.includes(name));
  if (unknown) return [unknown];

  const from = start ? all.indexOf(start) + (flags.startAfter ? 1 : 0) : 0;
  if (stop) return all.slice(from, all.indexOf(stop) + (flags.stopAfter ? 1 : 0));
  const ownPasses = all.indexOf('allocate');
  return all.slice(from, ownPasses > from ? ownPasses : undefined);
}
