// What a logged function's callees need, by the last dump of each.
import { needsBelow, NO_NEEDS, uncounted } from '../../analysis/callee-needs.ts';
import type { CalleeNeeds } from '../../analysis/callee-needs.ts';
import { ownNeedsOf } from '../../analysis/figures.ts';
import type { MachineFunction } from '../../mir/function.ts';
import { quote } from '../../syntax/diagnostics.ts';
import type { LoggedFunction } from '../../syntax/log/log.ts';
import { readMachineDump } from '../../syntax/log/machine-dump.ts';
import type { DumpSetting } from '../../syntax/log/machine-dump.ts';

/** An excerpt lacks the callees, so it states their needs in this attribute. Links store it. */
export const CALLEE_NEEDS = 'mirscope-callees';

export function spellNeeds({ sgpr, vgpr, agpr, scratchBytes, usesVcc, usesFlatScratch }: CalleeNeeds): string {
  return [sgpr, vgpr, agpr, scratchBytes, usesVcc, usesFlatScratch].map(Number).join();
}

function statedNeedsOf({ ir }: MachineFunction): CalleeNeeds | undefined {
  const text = ir.attributes.get(CALLEE_NEEDS) ?? '';
  if (!/^(?:\d{1,3},){3}\d{1,9},[01],[01]$/.test(text)) return undefined;
  const [sgpr, vgpr, agpr, scratchBytes, vcc, flatScratch] = text.split(',').map(Number);
  return { ...NO_NEEDS, sgpr, vgpr, agpr, scratchBytes, usesVcc: vcc > 0, usesFlatScratch: flatScratch > 0 };
}

export function calleesOf(
  caller: MachineFunction,
  { run, symbol }: LoggedFunction,
  settingOf: (logged: LoggedFunction) => DumpSetting,
): CalleeNeeds {
  const stated = statedNeedsOf(caller);
  if (stated) return stated;
  return needsBelow(caller, symbol, {
    recursion: uncounted('recursive calls'),
    callee(name) {
      if (name === undefined) return { own: uncounted('calls through a pointer') };
      const logged = run.functions.get(name);
      const missing = { own: uncounted(`${quote(name)}, whose final code the log lacks,`) };
      if (logged?.latest.language !== 'mir') return missing;
      const setting = settingOf(logged);
      const { fn } = readMachineDump(logged.latest, setting);
      const own = ownNeedsOf(fn, setting.target);
      return own ? { own, fn } : missing;
    },
  });
}
