// The pass table with a key for each stage, and ways to look things up in it.
import { suggestionFor } from '../syntax/diagnostics.ts';
import type { Language } from './code.ts';
import type { Limits, PassEntry, StageEntry } from './entries.ts';
import { TABLE } from './table.ts';

export interface Stage extends StageEntry {
  /** Its name in links and in the library: `select`, `combine.2`. */
  readonly key: string;
  /** Its place in the table. */
  readonly rank: number;
  readonly reads: Language;
}

export interface StagePass extends PassEntry, Limits {
  readonly stage: Stage;
}

export const STAGES: readonly Stage[] = TABLE.map((entry, rank) => {
  const turn = TABLE.slice(0, rank + 1).filter(({ id }) => id === entry.id).length;
  return { ...entry, key: turn > 1 ? `${entry.id}.${turn}` : entry.id, rank, reads: entry.reads ?? entry.language };
});

export const [INPUT] = STAGES;

/** In pipeline order. A pass that recurs is here once for each time. */
export const PASSES: readonly StagePass[] = STAGES.flatMap((stage) => stage.passes.map((pass) => ({ ...pass, stage })));

export function findStage(key: string | undefined): Stage | undefined {
  return STAGES.find((stage) => stage.key === key);
}

export function findPass(name: string): StagePass | undefined {
  return PASSES.find((pass) => pass.name === name);
}

/** llc has no such pass. */
export function isOurPass(name: string): boolean {
  return findPass(name)?.stage.author === 'ours';
}

/** Ends a message about a pass that cannot be run. */
export function suggestPass(name: string): string {
  return suggestionFor(
    name,
    PASSES.flatMap((pass) => (pass.stage.reads === 'mir' ? pass.name : [])),
  );
}
