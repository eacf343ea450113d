// The instructions before and after, joined by ribbons. Only the rows in view are drawn.
import { range } from 'd3-array';
import {
  type KeyboardEvent,
  memo,
  type MouseEvent,
  type ReactNode,
  type RefObject,
  useLayoutEffect,
  useMemo,
  useRef,
  useState,
} from 'react';
import type { Side } from '../../link/selection.ts';
import { useFocus } from '../../state/current-focus.ts';
import { bothSides, type Focus, selectionAt, sidesOf } from '../../state/focus.ts';
import { selectName } from '../../state/picked-values.ts';
import { usePreferences } from '../../state/preferences.ts';
import { lineOfRow } from '../../state/source-files.ts';
import { select, useStore } from '../../state/store.ts';
import type { Picture } from '../../worker/scene.ts';
import { Ahead } from '../diagram/Ahead.tsx';
import { rowsBetween } from '../diagram/align-rows.ts';
import { Figure } from '../diagram/Figure.tsx';
import { useDrawnPicture } from '../diagram/use-drawn-picture.ts';
import { type Size, useSize } from '../diagram/use-size.ts';
import { plural } from '../plural.ts';
import { copyText } from '../share/clipboard.ts';
import { EXPORT_HEIGHT, useExporting } from '../share/exporting.ts';
import { characterWidth } from './character-width.ts';
import { InstructionRow, rowElementId } from './InstructionRow.tsx';
import { labelWidth, lineLabel } from './line-labels.ts';
import { placeAfterKey } from './list-keys.ts';
import { fitToPhone, layOutLists, listColumns, type ListLayout, listLayoutSteps } from './list-layout.ts';
import { ListHover } from './ListHover.tsx';
import { RibbonLayer } from './RibbonLayer.tsx';
import { changesByRow } from './ribbons.ts';
import './instructions.css';

/** Scrolling redraws once in this distance, and this much is drawn beyond each edge. */
const SCROLL_STRIDE = 120;
const BOTTOM_MARGIN = 6;

export const InstructionLists = memo(function InstructionLists({
  picture: newest,
}: {
  readonly picture: Picture;
}): ReactNode {
  const picture = useDrawnPicture(newest);
  const scroller = useRef<HTMLDivElement>(null);
  const size = fitToPhone(useSize(scroller));
  const isExact = usePreferences((preferences) => preferences.showsExactText);
  const reserved = useMemo(() => labelWidth(picture), [picture]);
  const columns = useMemo(
    () => listColumns(picture.kind, size.width, characterWidth(), reserved),
    [picture.kind, size.width, reserved],
  );
  return (
    <>
      <Ahead steps={listLayoutSteps(picture, columns, isExact)} />
      <Lists {...{ picture, newest, scroller, size, columns, isExact }} />
    </>
  );
});

interface ListsProps {
  readonly picture: Picture;
  readonly newest: Picture;
  readonly scroller: RefObject<HTMLDivElement | null>;
  readonly size: Size;
  readonly columns: ListLayout['columns'];
  readonly isExact: boolean;
}

function Lists({ picture, newest, scroller, size, columns, isExact }: ListsProps): ReactNode {
  const { width, height, scale } = size;
  const [scrolled, setScrolled] = useState(0);
  const focus = useFocus();
  const pickedRegister = useStore(({ selection }) => (selection?.kind === 'register' ? selection.name : undefined));
  const isExporting = useExporting();
  const layout = useMemo(() => layOutLists(picture, columns, isExact), [picture, columns, isExact]);
  const changes = useMemo(
    () => bothSides((side) => changesByRow(picture.links, side, picture.panes[side].listing.rows.length)),
    [picture],
  );
  useRevealed(scroller, layout, picture === newest ? focus : undefined, scale);

  const [top, bottom] = isExporting
    ? [0, EXPORT_HEIGHT]
    : [scrolled - SCROLL_STRIDE, scrolled + height + 2 * SCROLL_STRIDE];
  const visible = bothSides((side) => rowsBetween(layout.tops[side], top, bottom));
  const { primary } = focus;
  const isPrimaryDrawn = primary && primary.row >= visible[primary.side][0] && primary.row < visible[primary.side][1];

  function labelOf(side: Side, row: number): string | undefined {
    const line = lineOfRow(picture.panes[side].listing, row);
    return line && lineLabel(line, picture);
  }

  function onKeyDown(event: KeyboardEvent): void {
    if (primary && event.key === 'c' && (event.ctrlKey || event.metaKey)) {
      return void copyText(newest.panes[primary.side].listing.rows[primary.row].text, 'the instruction');
    }
    const place = placeAfterKey(event.key, picture, layout, primary);
    if (!place) return;
    event.preventDefault();
    select(selectionAt(picture, place));
  }

  return (
    <div className="lists" data-step={picture.step}>
      <div className="lists-head">
        {sidesOf(picture).map((side) => (
          <h2 key={side} style={{ left: columns[side].x * scale, width: columns[side].width * scale }}>
            {picture.panes[side].title}
            <small>{plural(picture.panes[side].listing.instructionCount, 'instruction')}</small>
          </h2>
        ))}
      </div>
      <div
        ref={scroller}
        className="lists-scroller"
        role="listbox"
        aria-label="Instructions"
        aria-multiselectable
        aria-activedescendant={isPrimaryDrawn ? rowElementId(primary.side, primary.row) : undefined}
        tabIndex={0}
        onScroll={({ currentTarget }) =>
          setScrolled(Math.floor(currentTarget.scrollTop / scale / SCROLL_STRIDE) * SCROLL_STRIDE)
        }
        onClick={(event) => pick(event, picture)}
        onKeyDown={onKeyDown}
      >
        <Figure
          name="instructions"
          role="presentation"
          caption={sidesOf(picture)
            .map((side) => picture.panes[side].title)
            .join('  →  ')}
          size={{
            width,
            height: Math.min(layout.height + BOTTOM_MARGIN, isExporting ? EXPORT_HEIGHT : Infinity),
            scale,
          }}
        >
          <RibbonLayer links={picture.links} layout={layout} focus={focus} visible={visible} />
          {sidesOf(picture).map((side) => (
            <g key={side} role="group" aria-label={picture.panes[side].title} data-list={side}>
              {range(...visible[side]).map((row) => (
                <InstructionRow
                  key={row}
                  side={side}
                  row={row}
                  listing={picture.panes[side].listing}
                  column={columns[side]}
                  top={layout.tops[side][row]}
                  height={layout.heights[side][row]}
                  sourceLine={labelOf(side, row)}
                  change={changes[side][row]}
                  emphasis={
                    primary?.side === side && primary.row === row
                      ? 'primary'
                      : focus.rows[side].has(row)
                        ? 'related'
                        : undefined
                  }
                  pickedRegister={focus.rows[side].has(row) ? pickedRegister : undefined}
                />
              ))}
            </g>
          ))}
        </Figure>
      </div>
      <ListHover within={scroller} picture={picture} />
    </div>
  );
}

function pick({ target }: MouseEvent, picture: Picture): void {
  const { register, written } = (target as SVGElement).dataset;
  const place = (target as Element).closest<SVGElement>('[data-row]')?.dataset;
  if (!place) return select(undefined);
  const [side, row] = [place.side as Side, Number(place.row)];
  const { listing } = picture.panes[side];
  select(
    register ? selectName(listing, side, row, register, written !== undefined) : selectionAt(picture, { side, row }),
  );
}

/** Scrolls to the focused row when the focus changes, unless some focused row is in view already. */
function useRevealed(
  scroller: RefObject<HTMLElement | null>,
  layout: ListLayout,
  focus: Focus | undefined,
  scale: number,
): void {
  useLayoutEffect(() => {
    const element = scroller.current;
    if (!element || !focus?.primary || layout.columns.after.width === 0) return;
    const { side, row } = focus.primary;
    const isInView = (each: number): boolean => {
      const top = layout.tops[side][each] * scale - element.scrollTop;
      return top >= 0 && top + layout.heights[side][each] * scale <= element.clientHeight;
    };
    if (![...focus.rows[side]].some(isInView))
      element.scrollTop = layout.tops[side][row] * scale - element.clientHeight / 3;
  }, [scroller, layout, focus, scale]);
}
