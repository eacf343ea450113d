// A long function's scene is half a million objects. Receiving and keeping those would hold up the page's main thread.
import type { Listing, TupleCopy, TupleSlice } from '../compiler/views/types.ts';
import { REGISTER_FILES } from '../link/selection.ts';
import {
  choiceAt,
  type Choices,
  countAt,
  type Lists,
  packChoices,
  packCounts,
  packLists,
  recordsAt,
  tabulate,
} from './columns.ts';
import { type PackedListing, packListing, unpackListing } from './packed-listing.ts';
import type { Pane, Picture, RowLink, Scene, Sides } from './scene.ts';

export interface PackedScene extends Omit<Scene, 'picture'> {
  readonly picture: PackedPicture | undefined;
}

interface PackedPicture extends Omit<Picture, 'panes' | 'links' | 'copies'> {
  readonly panes: Sides<PackedPane>;
  readonly links: Readonly<Record<'before' | 'after' | 'step', Int32Array>> & {
    readonly kind: Choices<RowLink['kind']>;
  };
  /** For each copy, itself and then its moves. */
  readonly copies: Lists;
}

interface PackedPane extends Omit<Pane, 'listing'> {
  readonly listing: PackedListing;
}

/** While stepping, one side stays the same, and the other has been prepared. */
const packed = new WeakMap<Listing, PackedListing>();

function packedOnce(listing: Listing): PackedListing {
  return packed.get(listing) ?? packed.set(listing, packListing(listing)).get(listing)!;
}

export function packScene({ picture, ...rest }: Scene): PackedScene {
  if (!picture) return { ...rest, picture };
  const { panes, links, copies } = picture;
  return {
    ...rest,
    picture: {
      ...picture,
      panes: mapPanes(panes, (pane) => ({ ...pane, listing: packedOnce(pane.listing) })),
      links: {
        before: packCounts(links.map(({ before }) => before)),
        after: packCounts(links.map(({ after }) => after)),
        step: packCounts(links.map(({ step }) => step)),
        kind: packChoices(links.map(({ kind }) => kind)),
      },
      copies: packLists(copies.map((copy) => [copy, ...copy.moves].flatMap(moveNumbers))),
    },
  };
}

export function unpackScene({ picture, ...rest }: PackedScene): Scene {
  if (!picture) return { ...rest, picture };
  const { panes, links, copies } = picture;
  return {
    ...rest,
    picture: {
      ...picture,
      panes: mapPanes(panes, (pane) => ({ ...pane, listing: unpackListing(pane.listing) })),
      links: tabulate(links.step.length, (index) => ({
        before: countAt(links.before, index),
        after: countAt(links.after, index),
        kind: choiceAt(links.kind, index),
        step: countAt(links.step, index),
      })),
      copies: tabulate(copies.ends.length, (index): TupleCopy => {
        const [copy, ...moves] = recordsAt(copies, index, MOVE_WIDTH, moveAt);
        return { ...copy, moves };
      }),
    },
  };
}

/** The input's picture has one pane on both sides. */
function mapPanes<From, To>({ before, after }: Sides<From>, convert: (pane: From) => To): Sides<To> {
  const converted = convert(after);
  return { before: before === after ? converted : convert(before), after: converted };
}

type Move = TupleCopy['moves'][number];

const MOVE_WIDTH = 7;

function moveNumbers({ instruction, from, to }: Move): number[] {
  return [instruction, ...[from, to].flatMap(({ file, first, count }) => [REGISTER_FILES.indexOf(file), first, count])];
}

function moveAt(numbers: Int32Array, start: number): Move {
  const sliceAt = (at: number): TupleSlice => ({
    file: REGISTER_FILES[numbers[at]],
    first: numbers[at + 1],
    count: numbers[at + 2],
  });
  return { instruction: numbers[start], from: sliceAt(start + 1), to: sliceAt(start + 4) };
}
