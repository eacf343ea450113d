// What Why says of a block. Loaded on demand.
import type { ReactNode } from 'react';
import type { BlockView } from '../../compiler/views/types.ts';
import { POOLS } from '../../link/selection.ts';
import { type Place, selectionAt } from '../../state/focus.ts';
import { select } from '../../state/store.ts';
import type { Picture } from '../../worker/scene.ts';
import { MirText } from '../mir-text/MirText.tsx';
import { describeLive } from '../registers/pressure-curve.ts';
import { ownerOf } from '../waves/owner.ts';

interface Props {
  readonly picture: Picture;
  readonly header: Place;
  /** In place of the header's bare text. */
  readonly children: ReactNode;
}

export default function BlockFacts({ picture, header, children }: Props): ReactNode {
  const { side, row } = header;
  const pane = picture.panes[side];
  const { rows, blocks, pressure } = pane.listing;
  const block = blocks.find(({ number }) => number === rows[row].block)!;
  const peaks = POOLS.flatMap((file) => {
    const most = pressure[file].slice(block.firstRow, block.lastRow + 1).reduce((a, b) => Math.max(a, b), 0);
    return most > 0 ? describeLive(most, file) : [];
  });
  const links = (label: string, others: readonly BlockView[]): ReactNode =>
    others.length > 0 && (
      <p className="why-blocks">
        {label}
        {others.map(({ number, name = `bb.${number}` }) => (
          <button key={number} className="chip" onClick={() => select({ kind: 'block', side, number })}>
            <code>{name}</code>
          </button>
        ))}
      </p>
    );
  return (
    <>
      {children || (
        <p className="why-subject">
          <MirText text={rows[row].text} place={{ listing: pane.listing, ...header }} />
        </p>
      )}
      <p className="why-reason">
        {pane.title}: {block === blocks[0] ? 'the function starts in this block' : 'the whole block is selected'}.
        {peaks.length > 0 && ` It peaks at ${peaks.join(', and at ')} (${ownerOf(pane).label}).`}
      </p>
      {links(
        'Comes after',
        blocks.filter(({ successors }) => successors.includes(block.number)),
      )}
      {links(
        'Goes on to',
        blocks.filter(({ number }) => block.successors.includes(number)),
      )}
      {block.hasDivergentBranch && (
        <p className="why-reason">
          It ends in a divergent branch: lanes may go different ways.{' '}
          <button className="line-link" onClick={() => select(selectionAt(picture, { side, row: block.lastRow }))}>
            Go to its end
          </button>
        </p>
      )}
    </>
  );
}
