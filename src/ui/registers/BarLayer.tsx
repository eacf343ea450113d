// One bar for each value: as wide as its tuple, and as long as it is live.
import { greatest, min, sum } from 'd3-array';
import type { ReactNode } from 'react';
import type { ValueView } from '../../compiler/views/types.ts';
import { usePreferences } from '../../state/preferences.ts';
import { select } from '../../state/store.ts';
import { classes } from '../classes.ts';
import { plural } from '../plural.ts';
import { patchesOf } from './bar-shape.ts';
import { crowdPaths } from './crowd.ts';
import { LABEL_CHARACTER_WIDTH, middleOf, type Plot, rectanglePath } from './plot.ts';
import type { Bar } from './register-layout.ts';

/** With more in view than this, bars are too small to tell apart, and each bank is drawn as one shape. */
const MOST_BARS = 300;
const LABEL_HEIGHT = 10;

interface Box {
  readonly x: number;
  readonly y: number;
  readonly width: number;
  readonly height: number;
}

export function BarLayer({ plot, lit }: { readonly plot: Plot; readonly lit: ReadonlySet<ValueView> }): ReactNode {
  const [left, right] = plot.x.domain();
  const [first, end] = plot.visible;
  const inView = plot.layout.bars.filter(
    ({ from, to, column, value }) => to >= first && from < end && column < right && column + value.dwords >= left,
  );
  const isCrowded = inView.length > MOST_BARS;
  const drawn = isCrowded ? inView.filter(({ value }) => lit.has(value)).slice(0, MOST_BARS) : inView;
  return (
    <>
      {isCrowded &&
        [...crowdPaths(plot, inView)].map(([bank, path]) => (
          <path key={bank} className={`crowd bank-${bank}`} d={path} />
        ))}
      {drawn.map((bar, index) => (
        <ValueBar key={index} plot={plot} bar={bar} isLit={lit.has(bar.value)} />
      ))}
    </>
  );
}

function ValueBar({
  plot,
  bar,
  isLit,
}: {
  readonly plot: Plot;
  readonly bar: Bar;
  readonly isLit: boolean;
}): ReactNode {
  const { value } = bar;
  const marksDivergence = usePreferences((preferences) => preferences.marksDivergence);
  const boxes = boxesOf(plot, bar);
  const capHeight = Math.min(2, plot.rowHeight / 3);
  const main = labelBox(boxes);
  const uniformity = value.isDivergent === undefined ? '' : value.isDivergent ? ', divergent' : ', uniform';
  return (
    <g
      className={classes('bar', `bank-${value.bank ?? 'none'}`, isLit && 'is-lit')}
      data-value={value.shortName}
      data-dwords={value.dwords}
      onClick={() => select({ kind: 'register', name: value.name })}
    >
      <title>{`${value.shortName}: ${value.type}, ${plural(value.dwords, 'register')}${uniformity}`}</title>
      {boxes.length === 1 ? (
        <rect className="bar-body" rx={Math.min(2.5, boxes[0].width / 4)} {...boxes[0]} />
      ) : (
        <path
          className="bar-body"
          d={boxes.map(({ x, y, width, height }) => rectanglePath(x, y, width, height)).join('')}
        />
      )}
      <path className="bar-cap" d={boxes.map(({ x, y, width }) => rectanglePath(x, y, width, capHeight)).join('')} />
      {main && (
        <BarLabel text={value.shortName + (marksDivergence && value.isDivergent ? ' D' : '')} box={main} plot={plot} />
      )}
    </g>
  );
}

function boxesOf(plot: Plot, { value, column }: Bar): Box[] {
  const inset = Math.min(1, plot.columnWidth / 8);
  const gap = Math.min(1, plot.rowHeight / 8);
  return patchesOf(value, (row) => plot.listing.rows[row].id === undefined).map(({ lane, lanes, from, to }) => {
    const x = plot.x(column + lane) + (lane === 0 ? inset : 0);
    const right = plot.x(column + lane + lanes) - (lane + lanes >= value.dwords ? inset : 0);
    const y = middleOf(plot, from) + gap;
    return { x, y, width: right - x, height: Math.max(middleOf(plot, to) - gap - y, plot.rowHeight * 0.35, 1) };
  });
}

/** The largest rectangle; or, of a tuple whose lanes die one by one, the part where all are live. */
function labelBox(boxes: readonly Box[]): Box | undefined {
  const largest = greatest(boxes, ({ width, height }) => width * height);
  const isStaircase = boxes.every(
    ({ x, y }, index) =>
      index === 0 || (y === boxes[0].y && Math.abs(x - boxes[index - 1].x - boxes[index - 1].width) < 0.1),
  );
  const height = min(boxes, (box) => box.height) ?? 0;
  return isStaircase && height >= LABEL_HEIGHT
    ? { ...boxes[0], width: sum(boxes, ({ width }) => width), height }
    : largest;
}

/** Across the bar if it fits, or else along it. */
function BarLabel({ text, box, plot }: { readonly text: string; readonly box: Box; readonly plot: Plot }): ReactNode {
  const length = text.length * LABEL_CHARACTER_WIDTH;
  const top = Math.max(box.y, plot.frame.top);
  const height = Math.min(box.y + box.height, plot.bottom) - top;
  const x = box.x + box.width / 2;
  if (box.width >= length && height >= LABEL_HEIGHT) {
    return (
      <text className="bar-label" x={x} y={top + Math.min(9, height / 2 + 1)}>
        {text}
      </text>
    );
  }
  if (box.width < 9 || height < length + 5) return null;
  return (
    <text className="bar-label" transform={`translate(${x},${top + 4 + length / 2}) rotate(90)`}>
      {text}
    </text>
  );
}
