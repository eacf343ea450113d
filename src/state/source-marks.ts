// What the one selection means for a source file.
import type { Pool } from '../compiler/views/types.ts';
import { SIDES } from '../link/selection.ts';
import { currentFocus } from './current-focus.ts';
import { lineOfRow } from './source-files.ts';
import type { State } from './store.ts';

export interface SourceMarks {
  /** The line to scroll to comes first. */
  readonly lit: readonly number[];
  /** By line: how many registers of the peak it holds. The peak is the one that was picked, or else that of VGPRs. */
  readonly shares: ReadonlyMap<number, number>;
  readonly pool: Pool;
}

export function sourceMarksOf(state: State, file: string): SourceMarks {
  const { shown, selection } = state;
  const panes = shown?.picture?.panes;
  const { side, file: pool } = selection?.kind === 'peak' ? selection : ({ side: 'after', file: 'vgpr' } as const);
  const shares = new Map<number, number>();
  for (const { line, registers } of panes?.[side].listing.source?.peak[pool] ?? [])
    if (line?.file === file) shares.set(line.line, (shares.get(line.line) ?? 0) + registers);
  if (selection?.kind === 'peak') return { lit: [...shares.keys()], shares, pool };
  if (selection?.kind === 'source') return { lit: selection.file === file ? [selection.line] : [], shares, pool };

  const { primary, rows } = currentFocus(state);
  const places = [
    ...(primary ? [primary] : []),
    ...SIDES.flatMap((each) => [...rows[each]].map((row) => ({ side: each, row }))),
  ];
  const lines = places.map((place) => panes && lineOfRow(panes[place.side].listing, place.row));
  return { lit: [...new Set(lines.flatMap((each) => (each?.file === file ? each.line : [])))], shares, pool };
}
