// Elements that are put into vectors and taken out again.
import type { Instruction } from '../../../mir/instruction.ts';
import { constantOf, directConstantOf, producer } from '../../../mir/look.ts';
import type { Operand } from '../../../mir/operands.ts';
import type { Register } from '../../../mir/registers.ts';
import type { LowLevelType } from '../../../mir/types.ts';
import { NotModelled } from '../../../rewrite/failures.ts';
import type { Found } from '../../../rewrite/matcher.ts';
import {
  acrossCopies,
  allOf,
  ANY,
  anyOf,
  behindCopies,
  constant,
  leaf,
  rest,
  tree,
} from '../../../rewrite/patterns.ts';
import type { CombineBuilder } from '../builder.ts';
import { identity, patternRule, rule } from '../context.ts';
import { copied, isUndefined, UNDEFINED, unsigned } from '../facts/constants.ts';
import { isNever } from '../facts/poison.ts';
import { isReadOnce, readersOf } from '../facts/readers.ts';

const [INSERT, EXTRACT] = ['G_INSERT_VECTOR_ELT', 'G_EXTRACT_VECTOR_ELT'] as const;

/** Each insertion looks along the whole chain. */
const LONGEST_CHAIN = 1024;

/** Stands in for the gaps with one undefined value. */
function filled(build: CombineBuilder, type: LowLevelType, parts: readonly (Register | undefined)[]): Register[] {
  let filler: Register | undefined;
  return parts.map((part) => part ?? (filler ??= build.undefined(type)));
}

export const outOfBounds = patternRule({
  id: 'combine.element.out-of-bounds',
  pattern: anyOf(
    tree(INSERT, 'vector', ANY, allOf('index', constant('at'))),
    tree(EXTRACT, 'vector', allOf('index', constant('at'))),
  ),
  guards: [
    {
      needs: ({ vector, index, at }) => unsigned(at, index) >= vector.type!.length,
      otherwise: 'The index is within the vector.',
    },
  ],
  emit: (build, { result }) => build.undefined(result),
  why: ({ vector, at }) => `${vector} has no element ${at}, so the result is undefined.`,
});

export const ofUndefined = patternRule({
  id: 'combine.element.undefined',
  pattern: anyOf(tree(INSERT, ANY, ANY, UNDEFINED), tree(EXTRACT, UNDEFINED, ANY), tree(EXTRACT, ANY, UNDEFINED)),
  emit: (build, { root, result }) => build.fresh(root.flags, 'G_IMPLICIT_DEF', result),
  why: () => 'With an undefined index or vector, the result could be anything.',
});

/** The elements after a chain of insertions, with gaps for undefined ones. */
function insertedElements(last: Instruction): (Register | undefined)[] | undefined {
  let vector = last.register(0);
  if (isReadOnce(vector) && readersOf(vector)[0].opcode === INSERT) return undefined;
  const elements = Array<Register | undefined>(last.type(0).length).fill(undefined);
  for (let step, count = 0; (step = producer(vector, INSERT)); vector = step.register(1)) {
    if (++count > LONGEST_CHAIN) throw new NotModelled(`a chain of more than ${LONGEST_CHAIN} insertions`, last);
    const at = directConstantOf(step.register(3));
    if (at === undefined || at < 0n || at >= elements.length) return undefined;
    elements[Number(at)] ??= step.register(2);
  }
  const base = producer(vector, 'G_BUILD_VECTOR')?.sources;
  if (base) return elements.map((element, at) => element ?? base[at]);
  return producer(vector, 'G_IMPLICIT_DEF') || elements.every(Boolean) ? elements : undefined;
}

export const builtAtOnce = rule({
  id: 'combine.insert.build-vector',
  opcodes: [INSERT],
  shape: 'the last of a chain of insertions that leaves no element unknown',
  match: insertedElements,
  emit: (build, elements, _context, root) =>
    build.merge(root.register(0), filled(build, root.type(0).element, elements)),
  why: (_elements, _context, root) => `Every element of ${root.register(0)} is known, so it is built in one step.`,
});

export const putBack = identity({
  id: 'combine.insert.put-back',
  pattern: acrossCopies(tree(INSERT, 'same', tree(EXTRACT, 'same', 'index'), 'index')),
  because: () => 'The element goes back where it came from',
});

export const insertedUndefined = identity({
  id: 'combine.insert.undefined',
  pattern: tree(INSERT, 'same', UNDEFINED, ANY),
  guards: [
    {
      needs: ({ same }) => isNever('poison', same),
      otherwise: 'The element that is there may be poison, which is worse than undefined.',
    },
  ],
  because: () => 'The element that is there will do for an undefined one',
});

const built = tree(['G_BUILD_VECTOR', 'G_BUILD_VECTOR_TRUNC'], rest('elements'));
const knownElement = tree(EXTRACT, anyOf(built, tree('G_TRUNC', built)), constant('at'));

export const picked = patternRule({
  id: 'combine.extract.known-element',
  pattern: knownElement,
  guards: [
    { needs: ({ result, elements }) => result.type === elements[0].type, otherwise: 'The element has been truncated.' },
  ],
  emit: (build, { result, elements, at }) => build.forward(result, elements[Number(at)]),
  why: ({ elements, at }) => `Element ${at} of the vector is ${elements[Number(at)]}, so that is used directly.`,
});

export const pickedAndTruncated = patternRule({
  id: 'combine.extract.truncated-element',
  pattern: knownElement,
  emit: (build, { result, elements, at }) => build.value('G_TRUNC', result, elements[Number(at)]),
  why: ({ elements, at }) => `Element ${at} of the vector is the low bits of ${elements[Number(at)]}.`,
});

export const justInserted = identity({
  id: 'combine.extract.just-inserted',
  pattern: acrossCopies(tree(EXTRACT, tree(INSERT, ANY, 'same', 'index'), 'index')),
  because: () => 'It takes out what was just put in',
});

export const pastInsertion = patternRule({
  id: 'combine.extract.past-insertion',
  pattern: tree(EXTRACT, behindCopies(tree(INSERT, 'vector', ANY, constant('other'))), allOf('index', constant('at'))),
  guards: [{ needs: ({ at, other }) => at !== other, otherwise: 'Both are for the same element.' }],
  emit: (build, { result, vector, index }) => build.value(EXTRACT, result, vector, index),
  why: ({ vector, at }) => `The insertion leaves element ${at} alone, so it is taken from ${vector}.`,
});

function extractionsOfAll(root: Instruction): Instruction[] | undefined {
  const readers = readersOf(root.register(0));
  const places = readers.map((each) => (each.opcode === EXTRACT ? Number(directConstantOf(each.register(2))) : NaN));
  const { length } = root.type(0);
  return places.every((at) => at >= 0 && at < length) && new Set(places).size === length ? readers : undefined;
}

export const onlyTakenApart = rule({
  id: 'combine.vector.only-taken-apart',
  opcodes: ['G_BUILD_VECTOR'],
  shape: 'readers that do nothing but take out each of its elements',
  match: extractionsOfAll,
  emit(build, extractions, _context, root) {
    for (const each of extractions) {
      build.forward(each.register(0), root.sources[Number(constantOf(each.register(2)))]);
      build.erase(each);
    }
  },
  why: (_extractions, _context, root) =>
    `${root.register(0)} is only taken apart again, so its elements are used directly.`,
});

const MASK = leaf('mask', undefined, (operand) => (operand.kind === 'shuffleMask' ? operand.mask : undefined));
const maskOperand = (mask: readonly number[]): Operand => ({ kind: 'shuffleMask', mask });
const shuffle = tree('G_SHUFFLE_VECTOR', 'first', 'second', MASK);
type Shuffle = Found<{ first: Register; second: Register; mask: readonly number[] }>;

export const fromShuffleGap = patternRule({
  id: 'combine.extract.shuffle-gap',
  pattern: tree(EXTRACT, behindCopies(shuffle), copied('at')),
  guards: [{ needs: ({ mask, at }) => mask[Number(at)] < 0, otherwise: 'The shuffle defines that element.' }],
  emit: (build, { result }) => build.undefined(result),
  why: ({ at }) => `The mask of the shuffle says undef for element ${at}.`,
});

/** The whole parts that a shuffle picks, with gaps for undefined ones. */
function partsPicked({
  mask,
  left,
  right,
}: {
  mask: readonly number[];
  left: Register[];
  right: Register[];
}): (Register | undefined)[] | undefined {
  const { length } = left[0].type!;
  const fits = (pick: number, at: number): boolean => {
    const start = mask[at - (at % length)];
    return start < 0 ? pick < 0 : start % length === 0 && pick === start + (at % length);
  };
  if (left[0].type !== right[0].type || mask.length % length !== 0 || !mask.every(fits)) return undefined;
  return mask.filter((_, at) => at % length === 0).map((pick) => [...left, ...right][Math.floor(pick / length)]);
}

export const shuffleOfParts = patternRule({
  id: 'combine.shuffle.whole-parts',
  pattern: tree(
    'G_SHUFFLE_VECTOR',
    tree('G_CONCAT_VECTORS', rest('left')),
    tree('G_CONCAT_VECTORS', rest('right')),
    MASK,
  ),
  guards: [{ needs: (found) => partsPicked(found) !== undefined, otherwise: 'The mask does not pick whole parts.' }],
  emit(build, found) {
    const parts = filled(build, found.left[0].type!, partsPicked(found)!);
    build.emit(parts.length > 1 ? 'G_CONCAT_VECTORS' : 'COPY', [found.result], parts);
  },
  why: () => 'The mask picks whole parts of the two joined vectors, so those are joined directly.',
});

const readsSecond = ({ first, mask }: Shuffle): boolean => mask.some((pick) => pick >= first.type!.length);
const readsFirst = ({ first, mask }: Shuffle): boolean => mask.some((pick) => pick >= 0 && pick < first.type!.length);

export const shuffleOfOne = patternRule({
  id: 'combine.shuffle.one-source',
  pattern: shuffle,
  guards: [
    {
      needs: (found) => !found.root.sources.some(isUndefined) && readsFirst(found) !== readsSecond(found),
      otherwise: 'It reads both sources, or one of them is undefined already.',
    },
  ],
  emit(build, found) {
    const { result, first, second, mask } = found;
    const picks = mask.map((pick) => (pick < 0 ? pick : pick % first.type!.length));
    build.value(
      'G_SHUFFLE_VECTOR',
      result,
      readsFirst(found) ? first : second,
      build.undefined(first.type!),
      maskOperand(picks),
    );
  },
  why: () => 'The mask reads only one source, so the other need not be kept alive.',
});

export const shuffleOfUndefined = patternRule({
  id: 'combine.shuffle.undefined-source',
  pattern: shuffle,
  guards: [
    {
      needs: (found) => isUndefined(found.second) && readsSecond(found),
      otherwise: 'It picks nothing from an undefined second source.',
    },
  ],
  emit(build, { result, first, second, mask }) {
    build.value(
      'G_SHUFFLE_VECTOR',
      result,
      first,
      second,
      maskOperand(mask.map((pick) => (pick < first.type!.length ? pick : -1))),
    );
  },
  why: ({ second }) => `The mask now says undef where it picked from the undefined ${second}.`,
});

export const shuffleByElements = patternRule({
  id: 'combine.shuffle.elements',
  pattern: shuffle,
  emit(build, { result, first, second, mask }) {
    const { element } = first.type!;
    const elements = [first, second].flatMap((each) => build.unmerge(element, each));
    build.emit(
      mask.length > 1 ? 'G_BUILD_VECTOR' : 'COPY',
      [result],
      mask.map((pick) => elements[pick] ?? build.undefined(element)),
    );
  },
  why: () =>
    'A vector is only a row of registers, so the sources are taken apart and the result is built from their elements.',
});

const isJoinable = (part: Register): boolean =>
  isReadOnce(part) && /^G_(BUILD_VECTOR|IMPLICIT_DEF)$/.test(part.definition?.opcode ?? '');
const isGap = (part: Register): boolean => part.definition?.opcode === 'G_IMPLICIT_DEF';
const concatenation = tree('G_CONCAT_VECTORS', rest('parts'));

export const joinedElements = patternRule({
  id: 'combine.concat.elements',
  pattern: concatenation,
  guards: [
    {
      needs: ({ parts }) => parts.every(isJoinable),
      otherwise: 'Not every part is read only here, and is undefined or built from elements.',
    },
    { emits: ({ result }) => ['G_BUILD_VECTOR', result.type!, result.type!.element] },
  ],
  emit(build, { result, parts }) {
    const known = parts.flatMap((part) =>
      isGap(part) ? Array<undefined>(part.type!.length).fill(undefined) : part.definition!.sources,
    );
    const elements = filled(build, result.type!.element, known);
    build.forward(
      result,
      parts.every(isGap) ? build.undefined(build.twinOf(result)) : build.merge(build.twinOf(result), elements),
    );
  },
  why: ({ result }) => `The elements of all the parts are known, so ${result} is built from them in one step.`,
});

export const abandonedJoin = patternRule({
  id: 'combine.concat.abandoned',
  isFalseStart: true,
  pattern: concatenation,
  guards: [
    {
      needs: ({ parts }) => parts.some(isGap) && parts.slice(0, parts.findIndex(isGap) + 1).every(isJoinable),
      otherwise: 'LLVM gives up before it meets an undefined part.',
    },
  ],
  emit(build, { result }) {
    build.undefined(result.type!.element);
    build.keepRoot();
  },
  why: () =>
    'LLVM makes an undefined element while it tries to build this vector from elements, and then gives that up.',
});
