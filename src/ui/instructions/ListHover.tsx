// The glossary's note on the word under the pointer, in either list.
import { type ReactNode, type RefObject, useEffect, useState } from 'react';
import type { Note } from '../../compiler/language/hover.ts';
import type { Side } from '../../link/selection.ts';
import { askHover } from '../../state/language.ts';
import { usePreferences } from '../../state/preferences.ts';
import type { Picture } from '../../worker/scene.ts';

const DELAY_MS = 350;

interface Shown {
  readonly notes: readonly Note[];
  readonly x: number;
  readonly y: number;
}

/** The row's text as drawn, and the offset in it of the character under the pointer. */
function placeOf({ target, clientX }: PointerEvent): { text: string; offset: number; side: string } | undefined {
  const line = (target as Element).closest('.row-text');
  const row = line?.closest<SVGElement>('[data-row]');
  if (!line || !row) return undefined;
  const lines = [...row.querySelectorAll('.row-text')];
  const texts = lines.map(({ textContent }) => textContent);
  const { left, width } = line.getBoundingClientRect();
  const earlier = texts.slice(0, lines.indexOf(line)).join('').length;
  return {
    text: texts.join(''),
    offset: earlier + Math.floor(((clientX - left) / width) * line.textContent.length),
    side: row.dataset.side!,
  };
}

export function ListHover({
  within,
  picture,
}: {
  readonly within: RefObject<HTMLElement | null>;
  readonly picture: Picture;
}): ReactNode {
  const [shown, setShown] = useState<Shown>();
  const isExact = usePreferences((preferences) => preferences.showsExactText);
  useEffect(() => {
    const listening = new AbortController();
    let timer: number | undefined;
    const hide = (): void => {
      clearTimeout(timer);
      timer = undefined;
      setShown(undefined);
    };
    const follow = (event: PointerEvent): void => {
      hide();
      const place = placeOf(event);
      if (!place) return;
      const own = (timer = window.setTimeout(async () => {
        const hover = await askHover(
          place.text,
          place.offset,
          !isExact,
          picture.panes[place.side as Side].overrides?.cpu,
        );
        if (hover && timer === own) setShown({ notes: hover.notes, x: event.clientX, y: event.clientY });
      }, DELAY_MS));
    };
    const { signal } = listening;
    within.current?.addEventListener('pointermove', follow, { signal });
    for (const type of ['pointerleave', 'pointerdown', 'scroll', 'keydown'])
      within.current?.addEventListener(type, hide, { signal });
    return () => {
      listening.abort();
      hide();
    };
  }, [within, picture, isExact]);

  if (!shown) return null;
  return (
    <dl role="tooltip" className="list-hover" style={{ left: `min(${shown.x}px, 100vw - 23rem)`, top: shown.y + 16 }}>
      {shown.notes.map(({ title, text }) => (
        <div key={title}>
          <dt>{title}</dt>
          <dd>{text}</dd>
        </div>
      ))}
    </dl>
  );
}
