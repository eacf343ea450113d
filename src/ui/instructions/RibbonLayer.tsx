import type { ReactNode } from 'react';
import { type Side, SIDES } from '../../link/selection.ts';
import { bothSides, type Focus } from '../../state/focus.ts';
import type { RowLink, Sides } from '../../worker/scene.ts';
import { classes } from '../classes.ts';
import { extentOf, LINE_HEIGHT, type ListLayout, ROW_PADDING } from './list-layout.ts';
import { type Extent, type Ribbon, ribbonPath, ribbonsOf, type Run } from './ribbons.ts';

/** One constant can feed thousands of instructions; beyond this, more ribbons only darken the picture. */
const MOST_RIBBONS = 1500;

interface Props {
  readonly links: readonly RowLink[];
  readonly layout: ListLayout;
  readonly focus: Focus;
  /** The first row drawn, and the end, on each side. */
  readonly visible: Sides<readonly [number, number]>;
}

export function RibbonLayer({ links, layout, focus, visible }: Props): ReactNode {
  const { before, after } = layout.columns;
  const isInView = (side: Side, row = -1): boolean => row >= visible[side][0] && row < visible[side][1];
  const isLit = (ribbon: Ribbon): boolean =>
    SIDES.every((side) => !ribbon[side] || touches(ribbon[side], focus.rows[side]));
  const endOf = (ribbon: Ribbon, side: Side): Extent | undefined => {
    const extent = ribbon[side] && extentOf(layout, side, ribbon[side]);
    // An unchanged instruction gets only a thread, which leaves the eye to the changes.
    if (!extent || ribbon.kind !== 'same' || isLit(ribbon)) return extent;
    const middle = extent[0] + ROW_PADDING + LINE_HEIGHT / 2;
    return [middle, middle];
  };
  const drawn = ribbonsOf(
    links.filter((link) => isInView('before', link.before) || isInView('after', link.after)),
  ).slice(0, MOST_RIBBONS);
  return (
    <g aria-hidden>
      {[...drawn.filter((ribbon) => !isLit(ribbon)), ...drawn.filter(isLit)].map((ribbon, index) => (
        <path
          key={index}
          className={classes('ribbon', `change-${ribbon.kind}`, isLit(ribbon) && 'is-lit')}
          data-side={ribbon.before ? 'before' : 'after'}
          data-row={(ribbon.before ?? ribbon.after)?.first}
          d={ribbonPath(
            before.x + before.width,
            after.x,
            bothSides((side) => endOf(ribbon, side)),
          )}
        />
      ))}
    </g>
  );
}

function touches({ first, last }: Run, rows: ReadonlySet<number>): boolean {
  for (let row = first; row <= last; row++) if (rows.has(row)) return true;
  return false;
}
