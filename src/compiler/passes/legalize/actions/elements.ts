// Vectors: doing an operation on fewer elements at a time, or on more than there are.
import type { Instruction } from '../../../mir/instruction.ts';
import type { Register } from '../../../mir/registers.ts';
import type { LowLevelType } from '../../../mir/types.ts';
import type { Source } from '../../../rewrite/builder.ts';
import { typeOf } from '../../../rewrite/cse-builder.ts';
import type { CseBuilder, Typed } from '../../../rewrite/cse-builder.ts';
import { replaceResult, sourcePositions } from './operands.ts';

export function chunks<Item>(items: readonly Item[], size: number): Item[][] {
  return Array.from({ length: Math.ceil(items.length / size) }, (_, at) => items.slice(at * size, (at + 1) * size));
}

/** Cuts a vector into pieces of `length` elements, and a shorter last one if some are left over. */
export function vectorPieces(build: CseBuilder, source: Register, length: number): Register[] {
  const type = source.type!;
  if (type.length % length === 0) return build.unmergeAfresh(type.withLength(length), source);
  return chunks(build.unmergeAfresh(type.element, source), length).map((elements) =>
    elements.length === 1 ? elements[0] : build.merge(type.withLength(elements.length), elements),
  );
}

/** The reverse of `vectorPieces`. */
export function joinVectorPieces(build: CseBuilder, result: Register, pieces: readonly Register[]): void {
  const isEven = pieces.every((piece) => piece.type === pieces[0].type);
  const elementsOf = (piece: Register): Register[] =>
    piece.type!.isVector ? build.unmergeAfresh(piece.type!.element, piece) : [piece];
  build.merge(result, isEven ? pieces : pieces.flatMap(elementsOf));
}

/** The lengths of the pieces that `vectorPieces` makes. */
export function pieceLengths(total: number, length: number): number[] {
  return Array.from({ length: Math.ceil(total / length) }, (_, at) => Math.min(length, total - at * length));
}

/** Repeats the instruction on each piece of its vectors. Operands that are no vectors go to every piece. */
export function splitElementwise(build: CseBuilder, root: Instruction, piece: LowLevelType): void {
  const { results } = root;
  const lengths = pieceLengths(root.type(0).length, piece.length);
  const columns = root.operands
    .slice(results.length)
    .map((operand): Source[] =>
      operand.kind === 'register' && operand.register.type?.isVector
        ? vectorPieces(build, operand.register, piece.length)
        : lengths.map(() => (operand.kind === 'register' ? operand.register : operand)),
    );
  const copies = lengths.map((length, at) => {
    const types = results.map((result) => result.type!.withLength(length));
    const sources = columns.map((column) => column[at]);
    return build.emit(root.opcode, types, sources, { flags: root.flags });
  });
  results.forEach((result, position) => {
    const pieces = copies.map((copy) => copy.register(position));
    joinVectorPieces(build, result, pieces);
  });
}

/** Appends undefined elements to a vector or a lone element. */
export function padVector(build: CseBuilder, result: Typed, source: Register): Register {
  const { element, isVector } = source.type!;
  const elements = isVector ? build.unmerge(element, source) : [source];
  const filler = build.undefined(element);
  return build.merge(result, [...elements, ...Array(typeOf(result).length - elements.length).fill(filler)]);
}

/** Keeps the leading elements of a vector. */
export function trimVector(build: CseBuilder, result: Typed, source: Register): Register {
  const elements = build.unmerge(source.type!.element, source).slice(0, typeOf(result).length);
  return elements.length === 1 ? build.value('COPY', result, elements[0]) : build.merge(result, elements);
}

export function padSource(build: CseBuilder, root: Instruction, position: number, length: number): void {
  build.setOperand(root, position, padVector(build, root.type(position).withLength(length), root.register(position)));
}

export function padResult(build: CseBuilder, root: Instruction, position: number, length: number): void {
  const type = root.type(position).withLength(length);
  replaceResult(build, root, position, type, (old, padded) => trimVector(build, old, padded));
}

/** Pads every vector that the instruction reads, and its result. */
export function padElementwise(build: CseBuilder, root: Instruction, { length }: LowLevelType): void {
  for (const position of sourcePositions(root)) {
    if (root.type(position).isVector) padSource(build, root, position, length);
  }
  padResult(build, root, 0, length);
}
