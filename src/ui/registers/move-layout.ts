// A tuple copy as two rows of registers, source above destination, with an arrow for each move.
import { range } from 'd3-array';
import type { TupleCopy, TupleSlice } from '../../compiler/views/types.ts';
import { plural } from '../plural.ts';

export interface MoveLayout {
  readonly columns: number;
  readonly source: readonly MoveCell[];
  readonly destination: readonly MoveCell[];
  /** In the order in which they run, by first column. */
  readonly arrows: readonly {
    readonly instruction: number;
    readonly from: number;
    readonly to: number;
    readonly width: number;
  }[];
}

export interface MoveCell {
  readonly column: number;
  readonly name: string;
  /** Both read and written by the copy. */
  readonly isShared: boolean;
}

function overlap({ from, to }: TupleCopy): boolean {
  return from.file === to.file && from.first < to.first + to.count && to.first < from.first + from.count;
}

/** Overlapping tuples share one axis, so that a register is in the same column in both rows. */
export function layOutMoves(copy: TupleCopy): MoveLayout {
  const { from, to } = copy;
  const shift = overlap(copy) ? to.first - from.first : 0;
  const [sourceStart, destinationStart] = [Math.max(0, -shift), Math.max(0, shift)];
  const cells = (tuple: TupleSlice, start: number, other: TupleSlice): MoveCell[] =>
    range(tuple.first, tuple.first + tuple.count).map((number, index) => ({
      column: start + index,
      name: tuple.file[0] + number,
      isShared: tuple.file === other.file && number >= other.first && number < other.first + other.count,
    }));
  return {
    columns: Math.max(sourceStart + from.count, destinationStart + to.count),
    source: cells(from, sourceStart, to),
    destination: cells(to, destinationStart, from),
    arrows: copy.moves.map((move) => {
      // Going by the destination also places a move that reads a temporary register.
      const offset = move.to.first - to.first;
      return {
        instruction: move.instruction,
        from: sourceStart + offset,
        to: destinationStart + offset,
        width: move.to.count,
      };
    }),
  };
}

export function describeMoves(copy: TupleCopy): string {
  const { moves } = copy;
  if (moves.length < 2) return plural(moves.length, 'move');
  const order = moves[0].to.first < moves[moves.length - 1].to.first ? 'lowest' : 'highest';
  return `${plural(moves.length, 'move')}, ${order} register first${overlap(copy) ? '; the hatched registers overlap' : ''}`;
}
