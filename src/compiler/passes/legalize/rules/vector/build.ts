// Making vectors: from elements, from shorter vectors, by shuffling, and from the bits of another type.
import type { Register } from '../../../../mir/registers.ts';
import { S16, S32, S64, V2S16, vector } from '../../../../mir/types.ts';
import { NotModelled } from '../../../../rewrite/failures.ts';
import { chunks, trimVector } from '../../actions/elements.ts';
import { convertResult, convertSource, sourcePositions } from '../../actions/operands.ts';
import { both, either, gpuHas, isVector, not, typeIs } from '../../conditions.ts';
import { elementsAtLeast, legal, lower, piecesUpTo, unsupported, variant, when } from '../../rows.ts';
import { giveUp, table } from '../../table.ts';
import type { Expansion, Retype } from '../../table.ts';
import { dwordVectorLengths, fillsRegisters, fitsClass, padToTuple } from './tuples.ts';

const widenElements: Retype = (build, root, type) => {
  for (const position of sourcePositions(root)) convertSource(build, root, position, type.element, 'G_ANYEXT');
  convertResult(build, root, 0, type);
};

const buildLonger: Retype = (build, root, type) => {
  const filler = Array(type.length - root.type(0).length).fill(build.undefined(type.element));
  trimVector(build, root.register(0), build.merge(type, [...root.sources, ...filler]));
};

/** Joins the sources into pieces and then joins those. Type index 1 means that the sources are the ones too long. */
const joinInTwoSteps: Retype = (build, root, piece, index) => {
  const [whole, source] = [root.type(0), root.type(1)];
  if (piece === source || whole.bits % piece.bits !== 0 || (index === 0 && piece.bits % source.bits !== 0)) {
    giveUp(root, `of ${whole}, which does not divide into ${piece}`);
  }
  const parts = index === 0 ? root.sources : root.sources.flatMap((each) => build.unmerge(source.element, each));
  build.merge(
    root.register(0),
    chunks(parts, piece.bits / parts[0].bits).map((group) => build.merge(piece, group)),
  );
};

const packAsDword: Expansion = (build, root) => {
  const halves = root.sources.map((source) => (source.bits > 16 ? build.value('G_TRUNC', S16, source) : source));
  build.value('G_BITCAST', root.register(0), build.merge(S32, halves));
};

const shuffleByElements: Expansion = (build, root) => {
  const [{ element, isVector }, { length }] = [root.type(0), root.type(1)];
  if (!isVector || length === 1) throw new NotModelled('G_SHUFFLE_VECTOR on scalars');
  const { mask } = root.operand(3, 'shuffleMask');
  const pick = (index: number): Register =>
    index < 0
      ? build.undefined(element)
      : build.value(
          'G_EXTRACT_VECTOR_ELT',
          element,
          root.register(index < length ? 1 : 2),
          build.constant(S32, index % length),
        );
  const picked = new Map([...new Set(mask)].map((index) => [index, pick(index)]));
  build.merge(
    root.register(0),
    mask.map((index) => picked.get(index)!),
  );
};

const bitcastByElements: Expansion = (build, root) => {
  const { element } = root.type(root.type(1).isVector ? 1 : 0);
  build.merge(root.register(0), build.unmerge(element, root.register(1)));
};

const bitcastByPieces: Expansion = (build, root) => {
  const [to, from] = [root.type(0), root.type(1)];

  const count = Math.min(to.length, from.length);
  if (Math.max(to.length, from.length) % count !== 0) throw new NotModelled(`G_BITCAST from ${from} to ${to}`);
  const pieces = build.unmerge(from.withLength(from.length / count), root.register(1));
  build.merge(
    root.register(0),
    pieces.map((piece) => build.value('G_BITCAST', to.withLength(to.length / count), piece)),
  );
};

const hasScalarPack = gpuHas('instructions that pack two halves', (target) => target.generation >= 9);
const asDword = lower('as-dword', 'merges the halves into a dword and casts that', packAsDword, typeIs(0, V2S16));
const isTuple = both(fitsClass(0), typeIs(1, S32, S64));

export const buildRules = [
  ...table({
    family: 'build-vector',
    opcodes: ['G_BUILD_VECTOR'],
    widen: widenElements,
    pad: buildLonger,
    split: joinInTwoSteps,
    rows: [
      variant('tuple', legal(isTuple)),
      dwordVectorLengths,
      piecesUpTo(0, vector(16, S64)),
      piecesUpTo(0, V2S16),
      padToTuple(0),
      when(hasScalarPack, elementsAtLeast(0, S16)),
      when(not(hasScalarPack), asDword, elementsAtLeast(0, S32)),
      legal(fillsRegisters(0)),
      unsupported(),
    ],
  }),
  ...table({
    family: 'build-vector.truncating',
    opcodes: ['G_BUILD_VECTOR_TRUNC'],
    rows: [legal(hasScalarPack, typeIs(0, V2S16)), asDword, unsupported()],
  }),
  ...table({
    family: 'concat',
    opcodes: ['G_CONCAT_VECTORS'],
    split: joinInTwoSteps,
    rows: [
      legal(fillsRegisters(0), fillsRegisters(1)),
      piecesUpTo(0, vector(32, S32)),
      piecesUpTo(1, V2S16),
      piecesUpTo(0, vector(64, S16)),
      unsupported(),
    ],
  }),
  ...table({
    family: 'shuffle',
    opcodes: ['G_SHUFFLE_VECTOR'],
    rows: lower('by-elements', 'picks out each element and builds a new vector', shuffleByElements),
  }),
  ...table({
    family: 'bitcast',
    opcodes: ['G_BITCAST'],
    rows: [
      legal(fitsClass(0), fitsClass(1)),
      lower(
        'by-pieces',
        'takes the value apart and joins the pieces as the new type',
        bitcastByPieces,
        isVector(0),
        isVector(1),
      ),
      lower(
        'by-elements',
        'goes by way of the elements of the vector',
        bitcastByElements,
        either(isVector(0), isVector(1)),
      ),
    ],
  }),
];
