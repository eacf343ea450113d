import { parse, stringify } from 'yaml';
import type { MachineFunction } from '../../../mir/function.ts';

type Mapping = Record<string, unknown>;

/** Puts the keys that LLVM 22 lacks back in a printed header. Those of a register that is gone go with it. */
export function withUnknownKeys(header: string, { unknownKeys, registers }: MachineFunction): string {
  if (unknownKeys.length === 0) return header;
  const root = parse(header, { schema: 'failsafe' }) as Mapping;
  const entries = new Map<string, Mapping>();
  for (const list of ['registers', 'liveins', 'stack', 'fixedStack'])
    for (const entry of (root[list] ?? []) as Mapping[]) entries.set(`${list} ${entry.id ?? entry.reg}`, entry);

  const entryOf = (list: string, id: string): Mapping | undefined => {
    const register = list === 'registers' && registers[Number(id)];
    if (register && !entries.has(`${list} ${id}`)) {
      const entry = { id, class: register.registerClass?.name ?? register.bank ?? '_' };
      ((root.registers ??= []) as Mapping[]).push(entry);
      entries.set(`${list} ${id}`, entry);
    }
    return entries.get(`${list} ${id}`);
  };
  for (const { parents, entry, key, value } of unknownKeys) {
    const parent =
      entry === undefined
        ? parents.reduce((mapping, step) => (mapping[step] ??= {}) as Mapping, root)
        : entryOf(parents[0], entry);
    if (parent) parent[key] = value;
  }
  return stringify(root, { schema: 'failsafe', lineWidth: 0 });
}
