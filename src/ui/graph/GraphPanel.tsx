// The control-flow graph. Loaded on demand, with its layout library.
import { curveBasis, line } from 'd3-shape';
import { type ReactNode, useEffect, useMemo, useRef } from 'react';
import type { BlockView } from '../../compiler/views/types.ts';
import type { Side } from '../../link/selection.ts';
import { useFocus } from '../../state/current-focus.ts';
import { selectionAt, sidesOf } from '../../state/focus.ts';
import { select } from '../../state/store.ts';
import type { Picture } from '../../worker/scene.ts';
import { classes } from '../classes.ts';
import { Figure } from '../diagram/Figure.tsx';
import { useSize } from '../diagram/use-size.ts';
import { plural } from '../plural.ts';
import { layOutGraph, NODE_HEIGHT, NODE_WIDTH } from './graph-layout.ts';
import './graph.css';

const MOST_BLOCKS = 300;
const LONGEST_NAME = 15;

/** Rather than shrink further to fit, the graph scrolls. */
const SMALLEST_FIT = 0.85;

const edgePath = line<{ x: number; y: number }>(
  ({ x }) => x,
  ({ y }) => y,
).curve(curveBasis);

export default function GraphPanel({ picture }: { readonly picture: Picture }): ReactNode {
  return (
    <div className="halves">
      {sidesOf(picture).map((side) => {
        const { title, listing } = picture.panes[side];
        return (
          <div key={side} className="half">
            <h3 className="graph-title">{title}</h3>
            {listing.blocks.length > MOST_BLOCKS ? (
              <p className="empty">
                This function has {plural(listing.blocks.length, 'block')}; the graph is drawn for up to {MOST_BLOCKS}.
              </p>
            ) : (
              <BlockGraph picture={picture} side={side} />
            )}
          </div>
        );
      })}
    </div>
  );
}

function BlockGraph({ picture, side }: { readonly picture: Picture; readonly side: Side }): ReactNode {
  const { title, listing } = picture.panes[side];
  const host = useRef<HTMLDivElement>(null);
  const size = useSize(host);
  // Most edits leave the blocks as they were, and laying them out is slow.
  const shape = JSON.stringify(listing.blocks.map(({ number, successors }) => ({ number, successors })));
  const { width, height, centres, edges } = useMemo(() => layOutGraph(JSON.parse(shape)), [shape]);
  const { rows } = useFocus();
  const litBlocks = new Set([...rows[side]].map((row) => listing.rows[row]?.block));
  const divergent = new Set(listing.blocks.filter((block) => block.hasDivergentBranch).map(({ number }) => number));
  const fit = Math.max(SMALLEST_FIT, Math.min(1.15, (size.width - 2) / width, (size.height - 2) / height));
  const [firstLit] = litBlocks;
  const litTop = (centres.get(firstLit)?.y ?? NaN) * size.scale * fit;
  useEffect(() => {
    const { scrollTop, clientHeight } = host.current!;
    if (litTop < scrollTop || litTop > scrollTop + clientHeight) host.current!.scrollTop = litTop - clientHeight / 2;
  }, [litTop]);
  // The branch is what a graph is about, so a block stands for its last instruction.
  const pick = ({ lastRow }: BlockView): void => select(selectionAt(picture, { side, row: lastRow }));
  return (
    <div className="graph-host" ref={host}>
      <Figure
        name="graph"
        caption={title}
        size={{ width, height, scale: size.scale * fit }}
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
