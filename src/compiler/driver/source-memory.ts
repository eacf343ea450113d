// What a host that reads one text again and again, as it is edited, keeps from one reading to the next.
import type { MachineFunction } from '../mir/function.ts';
import type { ReadFunction } from '../syntax/mir/read.ts';
import { Recall } from '../syntax/mir/read/recall.ts';
import type { CheckedFunction, Source } from './source.ts';

/** Enough for both columns of a comparison. */
const KEPT = 2;

/** All of it holds for one set of options. */
export class Readings {
  last: { readonly text: string; readonly source: Source } | undefined;
  readonly recall = new Recall<ReadFunction>();
  readonly checked = new WeakMap<MachineFunction, CheckedFunction>();
}

/** The functions that come through it are shared, so nothing may change them. */
export class SourceMemory {
  private readonly byOptions = new Map<string, Readings>();

  under(options: object): Readings {
    const key = JSON.stringify(options);
    const readings = this.byOptions.get(key) ?? new Readings();
    this.byOptions.delete(key);
    this.byOptions.set(key, readings);
    if (this.byOptions.size > KEPT) this.byOptions.delete([...this.byOptions.keys()][0]);
    return readings;
  }
}
