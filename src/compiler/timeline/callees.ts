import type { Source } from '../driver/source.ts';
import type { Callees } from '../run/inputs.ts';
import { runnableOf } from './checks.ts';
import { once } from './once.ts';

/** The functions of a file as it gives them. One in LLVM IR is translated when it is first called. */
export function calleesIn({ functions }: Source): Callees {
  const byName = new Map(functions.map((entry) => [entry.name, once(() => runnableOf(entry))]));
  return (name) => byName.get(name.replaceAll('"', ''))?.();
}
