import { useMemo, useState } from 'react';
import type { Row } from '../../compiler/views/types.ts';
import { bothSides, type Place } from '../../state/focus.ts';
import type { Picture, Sides } from '../../worker/scene.ts';
import type { Column } from './list-layout.ts';
import { matches } from './matches.ts';
import { contentOf } from './row-lines.ts';
import type { ShortRow } from './short-rows.ts';

interface OpenRows {
  readonly open: Sides<ReadonlySet<number>>;
  toggle(place: Place): void;
}

/** The rows that the user has opened in this stage, and the `current` one if it hides its match for `pattern`. */
export function useOpenRows(
  picture: Picture,
  columns: Sides<Column>,
  current: Place | undefined,
  pattern: RegExp | undefined,
): OpenRows {
  const [toggled, setToggled] = useState<ReadonlySet<string>>(new Set());
  const shortOf = ({ side, row }: Place): ShortRow =>
    contentOf(rowAt(picture, { side, row }).text, columns[side].form, columns[side].characters);
  const hidesMatch =
    current && pattern && matches(rowAt(picture, current).text, pattern) && !matches(shortOf(current).text, pattern);
  const forced = hidesMatch ? keyOf(picture, current) : undefined;
  const open = useMemo(
    () =>
      bothSides((side) => {
        const rows = toggled.size > 0 || forced ? picture.panes[side].listing.rows : [];
        const isOpen = (key: string): boolean => toggled.has(key) !== (key === forced);
        return new Set(rows.flatMap((_, row) => (isOpen(keyOf(picture, { side, row })) ? row : [])));
      }),
    [picture, toggled, forced],
  );
  function toggle(place: Place): void {
    const [key, next] = [keyOf(picture, place), new Set(toggled)];
    if (!next.delete(key)) next.add(key);
    setToggled(next);
  }
  return { open, toggle };
}

function rowAt({ panes }: Picture, { side, row }: Place): Row {
  return panes[side].listing.rows[row];
}

/** It outlasts a step, which moves the rows. */
function keyOf(picture: Picture, place: Place): string {
  const { id, block } = rowAt(picture, place);
  return `${picture.stage.id} ${place.side} ${id ?? `bb.${block}`}`;
}
