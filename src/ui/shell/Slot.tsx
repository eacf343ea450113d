// The place of one pane, with the buttons that fold it and that fill the window with it.
import { ChevronsDownUp, ChevronsUpDown, Maximize2, Minimize2 } from 'lucide-react';
import { type ReactNode, useEffect, useRef } from 'react';
import type { PaneName } from '../../link/arrangement.ts';
import { toggleFilled, toggleFolded } from '../../state/arrangement.ts';
import { useLessonPlace } from '../../state/lesson-place.ts';
import { useStore } from '../../state/store.ts';
import { classes } from '../classes.ts';
import { IconButton } from '../controls/IconButton.tsx';

const NAMES: Readonly<Record<PaneName, string>> = {
  lesson: 'the lesson',
  source: 'Source',
  why: 'Why',
  instructions: 'the instructions',
  diagrams: 'the diagrams',
};

/** A link may name a pane that this page does not have. */
export function useFilledPane(): PaneName | undefined {
  const hasLessons = useLessonPlace(({ place }) => place !== undefined);
  return useStore(({ filled, isEmbedded }) =>
    (filled === 'lesson' && !hasLessons) || (filled === 'source' && isEmbedded) ? undefined : filled,
  );
}

export function Slot({ pane, children }: { readonly pane: PaneName; readonly children: ReactNode }): ReactNode {
  const filled = useFilledPane();
  const isFilled = filled === pane;
  const isFolded = useStore(({ folded }) => folded.includes(pane)) && !isFilled;
  const element = useRef<HTMLDivElement>(null);
  const wasFilled = useRef(isFilled);
  useEffect(() => {
    // On a phone the page scrolls, and its length has just changed.
    if (isFilled !== wasFilled.current) element.current!.scrollIntoView({ block: 'nearest' });
    wasFilled.current = isFilled;
  }, [isFilled]);
  return (
    <div
      ref={element}
      className={classes('slot', isFilled && 'is-filled', isFolded && 'is-folded')}
      data-pane={pane}
      inert={filled !== undefined && !isFilled}
    >
      {children}
      <div className="slot-buttons">
        {pane !== 'lesson' && !isFilled && (
          <IconButton
            icon={isFolded ? ChevronsUpDown : ChevronsDownUp}
            label={`${isFolded ? 'Unfold' : 'Fold'} ${NAMES[pane]}`}
            shortcut={pane === 'why' ? 'W' : undefined}
            onClick={() => toggleFolded(pane)}
          />
        )}
        <IconButton
          icon={isFilled ? Minimize2 : Maximize2}
          label={isFilled ? 'Show all panes' : `Fill the window with ${NAMES[pane]}`}
          shortcut={pane === 'source' ? 'Alt+Enter' : 'F'}
          onClick={() => toggleFilled(pane)}
        />
      </div>
    </div>
  );
}
