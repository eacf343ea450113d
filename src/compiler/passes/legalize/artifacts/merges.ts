// Merges that put back together what an unmerge took apart, and extractions from merges.
import type { Instruction } from '../../../mir/instruction.ts';
import { definitionOf, producerThroughCopies, throughCopies } from '../../../mir/look.ts';
import type { Register } from '../../../mir/registers.ts';
import { chunks } from '../actions/elements.ts';
import { extractBits } from '../actions/parts.ts';
import { combine, forward } from './combine.ts';
import type { CombineContext } from './combine.ts';
import { OriginSearch, resultIndex, sourceOf } from './origins.ts';

export const MERGES = ['G_MERGE_VALUES', 'G_BUILD_VECTOR', 'G_CONCAT_VECTORS'];

/** Result `index` of an unmerge of `whole`. */
interface Place {
  readonly unmerge: Instruction;
  readonly whole: Register;
  readonly index: number;
}

/** Where each part of a merge was cut from; undefined unless the first one was cut from something. */
function placesOfParts(root: Instruction, context: CombineContext): [Place, ...(Place | undefined)[]] | undefined {
  const search = new OriginSearch(context);
  const placeOf = (part: Register): Place | undefined => {
    const origin = search.find(part);
    if (!origin || 'elements' in origin || origin.definition?.opcode !== 'G_UNMERGE_VALUES') return undefined;
    const unmerge = origin.definition;
    return { unmerge, whole: sourceOf(unmerge), index: resultIndex(unmerge, origin) };
  };
  const first = placeOf(root.register(1));
  return first && [first, ...root.sources.slice(1).map(placeOf)];
}

function isRun(places: readonly (Place | undefined)[], start: number): boolean {
  return places.every((place, at) => place && place.unmerge === places[0]?.unmerge && place.index === start + at);
}

function divides(part: Register, whole: Register): boolean {
  const [small, large] = [part.type!, whole.type!];
  const isSameKind = small.isVector ? large.isVector && small.element === large.element : !large.isVector;
  return isSameKind && small !== large && large.bits % small.bits === 0;
}

const mergeOfWhole = combine({
  name: 'merge-of-unmerge',
  opcodes: MERGES,
  shape: 'the parts of one value of the same type, in order',
  match(root, context) {
    const places = placesOfParts(root, context);
    if (!places || places[0].whole.type !== root.type(0)) return undefined;
    const fits = (place: Place | undefined, at: number): boolean =>
      place?.unmerge === places[0].unmerge
        ? place.index === at
        : root.type(0).isVector && root.register(at + 1).definition?.opcode === 'G_IMPLICIT_DEF';
    return places.every(fits) ? places[0].whole : undefined;
  },
  emit: (_build, whole, context, root) => forward(context, root.register(0), whole),
  why: (whole) => `This puts the parts of ${whole} back in their places, so it is ${whole}.`,
});

const mergeOfStretch = combine({
  name: 'merge-of-stretch',
  opcodes: MERGES,
  shape: 'an aligned stretch of the parts of one larger value',
  match(root, context) {
    const places = placesOfParts(root, context);
    if (!places || !divides(root.register(0), places[0].whole)) return undefined;
    const { whole, index } = places[0];
    return index % places.length === 0 && isRun(places, index) ? { whole, at: index / places.length } : undefined;
  },
  emit: (build, { whole, at }, context, root) =>
    forward(context, root.register(0), build.unmerge(root.type(0), whole)[at]),
  why: ({ whole }, _context, root) =>
    `These parts lie side by side in ${whole}, which can be cut straight into ${root.type(0)}.`,
});

const mergeOfWholes = combine({
  name: 'merge-of-unmerges',
  opcodes: MERGES,
  shape: 'all the parts of several smaller values, in order',
  match(root, context) {
    const places = placesOfParts(root, context);
    if (!places || !divides(places[0].whole, root.register(0))) return undefined;
    const { defCount } = places[0].unmerge;
    const groups = chunks(places, defCount);
    const areWhole = groups.every((group) => isRun(group, 0) && group[0]!.unmerge.defCount === defCount);
    return areWhole ? groups.map(([first]) => first!.whole) : undefined;
  },
  emit: (build, wholes, _context, root) => build.merge(root.register(0), wholes),
  why: (wholes) => `${wholes.join(', ')} can be joined as they are, without cutting them up first.`,
});

const extractFromMerge = combine({
  name: 'extract-of-merge',
  opcodes: ['G_EXTRACT'],
  shape: 'bits that lie within one part of a merge',
  match(root) {
    const merge = definitionOf(throughCopies(root.register(1)));
    if (!merge || !MERGES.includes(merge.opcode)) return undefined;
    const [start, partBits] = [Number(root.immediate(2)), merge.type(1).bits];
    const offset = start % partBits;
    return offset + root.type(0).bits <= partBits
      ? { part: merge.sources[Math.floor(start / partBits)], offset }
      : undefined;
  },
  emit: (build, { part, offset }, { renewed }, root) =>
    renewed.push(extractBits(build, root.register(0), part, offset)),
  why: ({ part, offset }) => `The bits are all in ${part}, from bit ${offset}, so the merge is not needed.`,
});

const extractFromUndefined = combine({
  name: 'extract-of-undefined',
  opcodes: ['G_EXTRACT'],
  shape: 'an undefined value',
  match: (root) => producerThroughCopies(root.register(1), 'G_IMPLICIT_DEF'),

  emit: (build, _match, { renewed }, root) => renewed.push(build.undefined(root.register(0))),
  why: (_match, _context, root) => `${root.register(1)} is undefined, and so is any part of it.`,
});

export const mergeCombines = [extractFromUndefined, mergeOfWhole, mergeOfStretch, mergeOfWholes, extractFromMerge];
