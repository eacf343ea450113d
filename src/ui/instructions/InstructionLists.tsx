// The instructions before and after, joined by ribbons. Only the rows in view are drawn.
import { range } from 'd3-array';
import { type KeyboardEvent, memo, type MouseEvent, type ReactNode, type RefObject, useMemo, useRef } from 'react';
import type { Selection, Side } from '../../link/selection.ts';
import { useFocus } from '../../state/current-focus.ts';
import { useFinding } from '../../state/finding.ts';
import { bothSides, NO_FOCUS, type Place, selectionAt, sidesOf } from '../../state/focus.ts';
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
import { copyText } from '../share/clipboard.ts';
import { EXPORT_HEIGHT, useExporting } from '../share/exporting.ts';
import { characterWidth } from './character-width.ts';
import { InstructionRow, rowElementId } from './InstructionRow.tsx';
import { labelWidth, lineLabel } from './line-labels.ts';
import { placeAfterKey } from './list-keys.ts';
import { fitToPhone, formOf, layOutLists, listColumns, type ListLayout, listLayoutSteps } from './list-layout.ts';
import { ListHover } from './ListHover.tsx';
import { ListsHead } from './ListsHead.tsx';
import { patternOf, placeOfSought } from './matches.ts';
import { RibbonLayer } from './RibbonLayer.tsx';
import { changesByRow } from './ribbons.ts';
import { withRowsHeld } from './scrolling.ts';
import { useOpenRows } from './use-open-rows.ts';
import { useScrolling } from './use-scrolling.ts';
import './instructions.css';

const BOTTOM_MARGIN = 6;
/** Rows wrap, so they can be magnified further than a diagram. */
const NARROWEST_WINDOW = 260;

export const InstructionLists = memo(function InstructionLists({
  picture: newest,
}: {
  readonly picture: Picture;
}): ReactNode {
  const picture = useDrawnPicture(newest);
  const scroller = useRef<HTMLDivElement>(null);
  const size = fitToPhone(useSize(scroller, NARROWEST_WINDOW));
  const isExact = usePreferences((preferences) => preferences.showsExactText);
  const isLesson = useStore(({ origin }) => origin.kind === 'lesson');
  const reserved = useMemo(() => labelWidth(picture), [picture]);
  const columns = useMemo(
    () => listColumns(picture.kind, size.width, characterWidth(), reserved, isExact, isLesson),
    [picture.kind, size.width, reserved, isExact, isLesson],
  );
  return (
    <>
      <Ahead steps={listLayoutSteps(picture, columns)} />
      <Lists {...{ picture, newest, scroller, size, columns }} />
    </>
  );
});

interface ListsProps {
  readonly picture: Picture;
  readonly newest: Picture;
  readonly scroller: RefObject<HTMLDivElement | null>;
  readonly size: Size;
  readonly columns: ListLayout['columns'];
}

function Lists({ picture, newest, scroller, size, columns }: ListsProps): ReactNode {
  const { width, scale } = size;
  const focus = useFocus();
  const { primary } = focus;
  // The focus is that of the newest picture, which a long one lags behind.
  const settled = picture === newest ? focus : NO_FOCUS;
  const pickedRegister = useStore(({ selection }) => (selection?.kind === 'register' ? selection.name : undefined));
  const isExporting = useExporting();
  const wanted = useStore((state) => state.sought);
  const sought = useMemo(() => wanted && placeOfSought(picture, wanted), [picture, wanted]);
  const query = useFinding((finding) => finding.query);
  const pattern = useMemo(() => patternOf(wanted?.text ?? query ?? ''), [wanted, query]);
  const { open, toggle } = useOpenRows(picture, columns, sought ?? settled.primary, pattern);
  const aligned = useMemo(() => layOutLists(picture, columns, open), [picture, columns, open]);
  const changes = useMemo(
    () => bothSides((side) => changesByRow(picture.links, side, picture.panes[side].listing.rows.length)),
    [picture],
  );
  const { drawn, heldAt, onScroll, holdStill } = useScrolling(scroller, aligned, size, settled, sought);
  const layout = heldAt === undefined || isExporting ? aligned : withRowsHeld(aligned, heldAt);

  const [top, bottom] = isExporting ? [0, EXPORT_HEIGHT] : drawn;
  const visible = bothSides((side) => rowsBetween(aligned.tops[side], top, bottom));
  const isPrimaryDrawn = primary && primary.row >= visible[primary.side][0] && primary.row < visible[primary.side][1];

  const isSought = (side: Side, row: number): boolean => sought?.side === side && sought.row === row;

  function labelOf(side: Side, row: number): string | undefined {
    const line = lineOfRow(picture.panes[side].listing, row);
    return line && lineLabel(line, picture);
  }

  function onKeyDown(event: KeyboardEvent): void {
    if (primary && event.key === 'c' && (event.ctrlKey || event.metaKey)) {
      return void copyText(newest.panes[primary.side].listing.rows[primary.row].text, 'the instruction');
    }
    if (settled.primary && ['Enter', ' '].includes(event.key) && !event.altKey) {
      event.preventDefault();
      return toggle(settled.primary);
    }
    const place = placeAfterKey(event.key, picture, aligned, primary);
    if (!place) return;
    event.preventDefault();
    select(selectionAt(picture, place));
  }

  function onClick({ target }: MouseEvent): void {
    const element = target as SVGElement;
    const at = element.closest<SVGElement>('[data-row]')?.dataset;
    const place = at && { side: at.side as Side, row: Number(at.row) };
    if (place && element.closest('.row-fold')) toggle(place);
    else select(place && selectionOf(element, place, picture));
    holdStill();
  }

  return (
    <div className="lists" data-step={picture.step}>
      <ListsHead picture={picture} layout={aligned} scale={scale} onCloseFind={() => scroller.current?.focus()} />
      <div
        ref={scroller}
        className="lists-scroller"
        role="listbox"
        aria-label="Instructions"
        aria-multiselectable
        aria-activedescendant={isPrimaryDrawn ? rowElementId(primary.side, primary.row) : undefined}
        tabIndex={0}
        onScroll={onScroll}
        onClick={onClick}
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
                  form={formOf(columns[side], open[side].has(row))}
                  pattern={!wanted || isSought(side, row) ? pattern : undefined}
                  isSought={isSought(side, row)}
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

function selectionOf({ dataset }: SVGElement, place: Place, picture: Picture): Selection | undefined {
  const { register, written } = dataset;
  if (!register) return selectionAt(picture, place);
  return selectName(picture.panes[place.side].listing, place.side, place.row, register, written !== undefined);
}
