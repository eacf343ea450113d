// llc charges a function for the registers and the stack of all that it calls.
import { figuresOf } from '../../analysis/figures.ts';
import { scratchBytesOf } from '../../analysis/spills.ts';
import type { MachineFunction } from '../../mir/function.ts';
import { quote } from '../../syntax/diagnostics.ts';
import type { LoggedFunction } from '../../syntax/log/log.ts';
import { readMachineDump } from '../../syntax/log/machine-dump.ts';
import type { DumpSetting } from '../../syntax/log/machine-dump.ts';
import type { Callees } from '../timeline.ts';

const NONE: Callees = { sgpr: 0, vgpr: 0, agpr: 0, usesVcc: false, scratchBytes: 0, assumptions: [] };
const CALL = /^(?:G_)?SI_(?:CALL|TCRETURN)/;
const DEEPEST_CALLS = 500;

const unknown = (what: string): Callees => ({
  ...NONE,
  assumptions: [`The registers and the stack of ${what} are not counted, so llc's figures may be higher.`],
});

function together(a: Callees, b: Callees): Callees {
  return {
    sgpr: Math.max(a.sgpr, b.sgpr),
    vgpr: Math.max(a.vgpr, b.vgpr),
    agpr: Math.max(a.agpr, b.agpr),
    usesVcc: a.usesVcc || b.usesVcc,
    scratchBytes: Math.max(a.scratchBytes, b.scratchBytes),
    assumptions: [...new Set([...a.assumptions, ...b.assumptions])],
  };
}

/** By the last dump of each function that `fn` reaches. */
export function calleesOf(
  fn: MachineFunction,
  { run, symbol }: LoggedFunction,
  settingOf: (logged: LoggedFunction) => DumpSetting,
): Callees {
  const recursion = unknown('recursive calls');
  const known = new Map<string, Callees>([[symbol, recursion]]);

  function below(caller: MachineFunction, depth: number): Callees {
    const calls = caller.instructions.filter(({ opcode }) => CALL.test(opcode));
    const names = calls.map(({ operands }) => operands.find((each) => each.kind === 'global'));
    return names.reduce((all, callee) => {
      if (callee?.kind !== 'global') return together(all, unknown('calls through a pointer'));
      const name = callee.name.replaceAll('"', '');
      if (!known.has(name)) known.set(name, recursion).set(name, usageOf(name, depth + 1));
      return together(all, known.get(name)!);
    }, NONE);
  }

  function usageOf(name: string, depth: number): Callees {
    const logged = run.functions.get(name);
    const missing = unknown(`${quote(name)}, whose final code the log lacks,`);
    if (logged?.latest.language !== 'mir' || depth > DEEPEST_CALLS) return missing;
    const setting = settingOf(logged);
    const callee = readMachineDump(logged.latest, setting).fn;
    const { allocated, usage } = figuresOf(callee, setting.target);
    if (!allocated) return missing;
    const deeper = below(callee, depth);
    const scratchBytes = scratchBytesOf(callee, usage.makesCalls) + deeper.scratchBytes;
    return together(deeper, { ...NONE, ...allocated, usesVcc: usage.usesVcc, scratchBytes });
  }

  return below(fn, 0);
}
