// The control-flow graph. Loaded on demand, with its layout library.
import { curveBasis, line } from 'd3-shape';
import { type ReactNode, useCallback, useEffect, useMemo, useRef, useState } from 'react';
import type { BlockView } from '../../compiler/views/types.ts';
import type { Side } from '../../link/selection.ts';
import { useFocus } from '../../state/current-focus.ts';
import { selectionAt, sidesOf } from '../../state/focus.ts';
import { select } from '../../state/store.ts';
import type { Picture } from '../../worker/scene.ts';
import { classes } from '../classes.ts';
import { Figure } from '../diagram/Figure.tsx';
import { headingOf } from '../diagram/heading.ts';
import { useSize } from '../diagram/use-size.ts';
import { ZoomButtons } from '../diagram/ZoomButtons.tsx';
import { plural } from '../plural.ts';
import { layOutGraph, NODE_HEIGHT, NODE_WIDTH } from './graph-layout.ts';
import './graph.css';

const MOST_BLOCKS = 300;
const LONGEST_NAME = 15;

/** Of a fitted graph, and of one that is zoomed in. */
const LARGEST_FIT = 1.5;
const LARGEST_SCALE = 2;

const edgePath = line<{ x: number; y: number }>(
  ({ x }) => x,
  ({ y }) => y,
).curve(curveBasis);

interface Props {
  readonly picture: Picture;
  /** Where the zoom buttons go. */
  readonly toolbar: HTMLElement | null;
}

export default function GraphPanel({ picture, toolbar }: Props): ReactNode {
  const [zoom, setZoom] = useState(1);
  const [fits, setFits] = useState({ before: LARGEST_FIT, after: LARGEST_FIT });
  const onFit = useCallback((side: Side, fit: number) => setFits((all) => ({ ...all, [side]: fit })), []);
  return (
    <div className="halves">
      <ZoomButtons
        toolbar={toolbar}
        isZoomed={zoom > 1}
        isAtMost={sidesOf(picture).every((side) => zoom * fits[side] >= LARGEST_SCALE)}
        onZoom={(factor) => setZoom(Math.max(1, zoom * factor))}
        onFit={() => setZoom(1)}
      />
      {sidesOf(picture).map((side) => {
        const { title, listing } = picture.panes[side];
        return (
          <div key={side} className="half">
            <h3 className="graph-title" title={title}>
              {headingOf(picture, side)}
            </h3>
            {listing.blocks.length > MOST_BLOCKS ? (
              <p className="empty">
                This function has {plural(listing.blocks.length, 'block')}; the graph is drawn for up to {MOST_BLOCKS}.
              </p>
            ) : (
              <BlockGraph {...{ picture, side, zoom, onFit }} />
            )}
          </div>
        );
      })}
    </div>
  );
}

interface GraphProps {
  readonly picture: Picture;
  readonly side: Side;
  /** 1 fits the whole graph. */
  readonly zoom: number;
  onFit(side: Side, fit: number): void;
}

function BlockGraph({ picture, side, zoom, onFit }: GraphProps): ReactNode {
  const { title, listing } = picture.panes[side];
  const host = useRef<HTMLDivElement>(null);
  const size = useSize(host);
  // Most edits leave the blocks as they were, and laying them out is slow.
  const shape = JSON.stringify(listing.blocks.map(({ number, successors }) => ({ number, successors })));
  const { width, height, centres, edges } = useMemo(() => layOutGraph(JSON.parse(shape)), [shape]);
  const { rows, primary } = useFocus();
  const litBlocks = new Set([...rows[side]].map((row) => listing.rows[row]?.block));
  const divergent = new Set(listing.blocks.filter((block) => block.hasDivergentBranch).map(({ number }) => number));
  const fit = Math.max(0, Math.min(LARGEST_FIT, (size.width - 2) / width, (size.height - 2) / height));
  useEffect(() => onFit(side, fit), [onFit, side, fit]);
  const scale = size.scale * Math.min(LARGEST_SCALE, fit * zoom);
  const [firstLit] = primary?.side === side ? [listing.rows[primary.row]?.block] : litBlocks;
  const lit = centres.get(firstLit);
  useEffect(() => {
    if (!lit) return;
    const { scrollLeft, scrollTop, clientWidth, clientHeight } = host.current!;
    const showing = (centre: number, extent: number, start: number, room: number): number =>
      Math.abs(centre * scale - start - room / 2) > (room - extent * scale) / 2 ? centre * scale - room / 2 : start;
    host.current!.scrollTo(
      showing(lit.x, NODE_WIDTH, scrollLeft, clientWidth),
      showing(lit.y, NODE_HEIGHT, scrollTop, clientHeight),
    );
  }, [lit, scale]);
  // The branch is what a graph is about, so a block stands for its last instruction.
  const pick = ({ lastRow }: BlockView): void => select(selectionAt(picture, { side, row: lastRow }));
  return (
    <div className={classes('graph-host', zoom > 1 && 'is-zoomed')} ref={host}>
      <Figure
        name="graph"
        caption={title}
        size={{ width, height, scale }}
        role="group"
        aria-label={`Control flow: ${title}`}
      >
        <defs>
          <marker
            id={`arrow-${side}`}
            viewBox="0 0 8 8"
            refX={7}
            refY={4}
            markerWidth={8}
            markerHeight={8}
            markerUnits="userSpaceOnUse"
            orient="auto"
          >
            <path className="edge-head" d="M0,0.5L8,4L0,7.5z" />
          </marker>
        </defs>
        {edges.map(({ from, to, points }) => (
          <path
            key={`${from} ${to}`}
            className={classes('edge', divergent.has(from) && 'is-divergent')}
            d={edgePath(points) ?? ''}
            markerEnd={`url(#arrow-${side})`}
          />
        ))}
        {listing.blocks.map((block) => {
          const { number, name = `bb.${number}`, firstRow, lastRow, hasDivergentBranch } = block;
          const note = hasDivergentBranch ? 'divergent branch' : plural(lastRow - firstRow, 'instruction');
          return (
            <g
              key={number}
              role="button"
              tabIndex={0}
              aria-label={`${name}, ${note}`}
              aria-pressed={litBlocks.has(number)}
              className={classes('block', hasDivergentBranch && 'is-divergent', litBlocks.has(number) && 'is-lit')}
              transform={`translate(${centres.get(number)?.x},${centres.get(number)?.y})`}
              onClick={() => pick(block)}
              onKeyDown={({ key }) => (key === 'Enter' || key === ' ') && pick(block)}
            >
              <rect x={-NODE_WIDTH / 2} y={-NODE_HEIGHT / 2} width={NODE_WIDTH} height={NODE_HEIGHT} rx={6} />
              <text className="block-name" y={-2}>
                {name.length > LONGEST_NAME ? `…${name.slice(1 - LONGEST_NAME)}` : name}
              </text>
              <text className="block-note" y={11}>
                {note}
              </text>
            </g>
          );
        })}
      </Figure>
    </div>
  );
}
