// Find in the lists. Going to a match selects it, so that Why and the diagrams follow. Loaded on demand.
import { ChevronDown, ChevronUp, X } from 'lucide-react';
import { type KeyboardEvent, type ReactNode, useEffect, useMemo, useRef } from 'react';
import { useFocus } from '../../state/current-focus.ts';
import { find, useFinding } from '../../state/finding.ts';
import { type Place, selectionAt, sidesOf } from '../../state/focus.ts';
import { select } from '../../state/store.ts';
import type { Picture } from '../../worker/scene.ts';
import { IconButton } from '../controls/IconButton.tsx';
import type { ListLayout } from './list-layout.ts';
import { matches, patternOf } from './matches.ts';

interface Props {
  readonly picture: Picture;
  readonly tops: ListLayout['tops'];
  onClose(): void;
}

/** A page's cursor is taken only when Find is called, and not when it is drawn for another document. */
let answeredCalls = 0;

export default function FindBar({ picture, tops, onClose }: Props): ReactNode {
  const { query = '', callCount } = useFinding();
  const { primary } = useFocus();
  const field = useRef<HTMLInputElement>(null);
  useEffect(() => {
    if (answeredCalls === callCount) return;
    answeredCalls = callCount;
    field.current!.focus();
    field.current!.select();
  }, [callCount]);

  const found = useMemo(() => placesOf(picture, query), [picture, query]);
  // Down the page, and from left to right.
  const compare = (a: Place, b: Place): number =>
    tops[a.side][a.row] - tops[b.side][b.row] || b.side.localeCompare(a.side);
  const ordered = found.toSorted(compare);
  const current = primary ? ordered.findIndex((place) => compare(place, primary) === 0) : -1;
  const goTo = (place: Place | undefined): void => place && select(selectionAt(picture, place));
  const next = (): void => goTo(ordered.find((place) => primary && compare(place, primary) > 0) ?? ordered[0]);
  const previous = (): void =>
    goTo(ordered.findLast((place) => primary && compare(place, primary) < 0) ?? ordered.at(-1));

  function type(text: string): void {
    find(text);
    goTo(placesOf(picture, text).sort(compare)[0]);
  }

  function close(): void {
    find(undefined);
    onClose();
  }

  function onKeyDown(event: KeyboardEvent): void {
    const { key, shiftKey, altKey } = event;
    if (key === 'Escape') close();
    else if (event.target !== field.current || altKey) return;
    else if (key === 'ArrowUp' || (key === 'Enter' && shiftKey)) previous();
    else if (key === 'ArrowDown' || key === 'Enter') next();
    else return;
    event.preventDefault();
    event.stopPropagation();
  }

  const count =
    found.length === 0 ? 'none' : current < 0 ? `${found.length} found` : `${current + 1} of ${found.length}`;
  return (
    <div className="find-bar" role="search" onKeyDown={onKeyDown}>
      <input
        ref={field}
        className="field"
        aria-label="Find in the lists"
        placeholder="Opcode, register…"
        spellCheck={false}
        autoCapitalize="off"
        value={query}
        onChange={({ target }) => type(target.value)}
      />
      <output aria-label="Matches">{query.trim() && count}</output>
      <IconButton icon={ChevronUp} label="Previous match" shortcut="Shift+Enter" onClick={previous} />
      <IconButton icon={ChevronDown} label="Next match" shortcut="Enter" onClick={next} />
      <IconButton icon={X} label="Close Find" shortcut="Escape" onClick={close} />
    </div>
  );
}

function placesOf(picture: Picture, query: string): Place[] {
  const pattern = patternOf(query);
  if (!pattern) return [];
  return sidesOf(picture).flatMap((side) =>
    picture.panes[side].listing.rows.flatMap(({ text }, row) => (matches(text, pattern) ? { side, row } : [])),
  );
}
