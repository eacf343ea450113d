// What a logged function's callees need, by the last dump of each.
import { needsBelow, uncounted } from '../../analysis/callee-needs.ts';
import type { CalleeNeeds } from '../../analysis/callee-needs.ts';
import { ownNeedsOf } from '../../analysis/figures.ts';
import type { MachineFunction } from '../../mir/function.ts';
import { quote } from '../../syntax/diagnostics.ts';
import type { LoggedFunction } from '../../syntax/log/log.ts';
import { readMachineDump } from '../../syntax/log/machine-dump.ts';
import type { DumpSetting } from '../../syntax/log/machine-dump.ts';

export function calleesOf(
  caller: MachineFunction,
  { run, symbol }: LoggedFunction,
  settingOf: (logged: LoggedFunction) => DumpSetting,
): CalleeNeeds {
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
