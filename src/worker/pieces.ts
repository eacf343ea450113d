// Receiving a large scene in one message would hold up the page's main thread, so its long lists travel in pieces.
import { range } from 'd3-array';
import type { Pane, Scene } from './scene.ts';

const PIECE_LENGTH = 1000;

/** A scene with only the first piece of each list, and the lists' full lengths. */
export interface Outline {
  readonly scene: Scene;
  readonly lengths: readonly number[];
}

function listsOf({ picture }: Scene): (readonly unknown[])[] {
  if (!picture) return [];
  const listings = [picture.panes.before.listing, picture.panes.after.listing];
  return [picture.links, picture.copies, ...listings.flatMap(({ rows, values }) => [rows, values])];
}

export function outlineOf(scene: Scene): Outline {
  const first = <Item>(list: readonly Item[]): Item[] => list.slice(0, PIECE_LENGTH);
  const shorten = ({ listing, ...pane }: Pane): Pane => ({
    ...pane,
    listing: { ...listing, rows: first(listing.rows), values: first(listing.values) },
  });
  const picture = scene.picture && {
    ...scene.picture,
    links: first(scene.picture.links),
    copies: first(scene.picture.copies),
    panes: { before: shorten(scene.picture.panes.before), after: shorten(scene.picture.panes.after) },
  };
  return { scene: { ...scene, picture }, lengths: listsOf(scene).map(({ length }) => length) };
}

export function pieceOf(scene: Scene, list: number, start: number): unknown[] {
  return listsOf(scene)[list].slice(start, start + PIECE_LENGTH);
}

/** Completes the outline's scene in place. */
export async function assemble(
  { scene, lengths }: Outline,
  fetchPiece: (list: number, start: number) => Promise<unknown[]>,
): Promise<Scene> {
  for (const [index, list] of listsOf(scene).entries()) {
    const pieces = await Promise.all(
      range(PIECE_LENGTH, lengths[index], PIECE_LENGTH).map((start) => fetchPiece(index, start)),
    );
    for (const piece of pieces) (list as unknown[]).push(...piece);
  }
  return scene;
}
