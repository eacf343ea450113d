// Merges that put back together what an unmerge took apart, and extractions from merges.
import { MERGES } from '../../../lowering/opcode-groups.ts';
import type { Instruction } from '../../../mir/instruction.ts';
import type { Register } from '../../../mir/registers.ts';
import { guard } from '../../../rewrite/guards.ts';
import type { Found } from '../../../rewrite/matcher.ts';
import { ANY, behindCopies, immediateAs, rest, tree } from '../../../rewrite/patterns.ts';
import { chunks } from '../actions/elements.ts';
import { extractBits } from '../actions/parts.ts';
import { combine, combineBySearch, forward, UNDEFINED } from './combine.ts';
import type { CombineContext } from './combine.ts';
import { OriginSearch, resultIndex, sourceOf } from './origins.ts';

export const MERGED_PARTS = behindCopies(tree(MERGES, rest('parts')));

const MOST_LISTED = 4;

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

function describePlaces(root: Instruction, context: CombineContext): string {
  const places = placesOfParts(root, context) ?? [undefined];
  const stray = places.indexOf(undefined);
  if (stray >= 0) return `${root.sources[stray]} is not a result of an unmerge`;
  const origins = places.map((place) => `part ${place!.index} of ${place!.whole} (${place!.whole.type})`);
  return `its ${root.type(0)} is made of ${origins.slice(0, MOST_LISTED).join(', ')}${places.length > MOST_LISTED ? ' and more' : ''}`;
}

function isRun(places: readonly (Place | undefined)[], start: number): boolean {
  return places.every((place, at) => place && place.unmerge === places[0]?.unmerge && place.index === start + at);
}

function divides(part: Register, whole: Register): boolean {
  const [small, large] = [part.type!, whole.type!];
  const isSameKind = small.isVector ? large.isVector && small.element === large.element : !large.isVector;
  return isSameKind && small !== large && large.bits % small.bits === 0;
}

const mergeOfWhole = combineBySearch({
  name: 'merge-of-unmerge',
  opcodes: MERGES,
  shape: 'the parts of one value of the same type, in order',
  mismatch: describePlaces,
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

const mergeOfStretch = combineBySearch({
  name: 'merge-of-stretch',
  opcodes: MERGES,
  shape: 'an aligned stretch of the parts of one larger value',
  mismatch: describePlaces,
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

const mergeOfWholes = combineBySearch({
  name: 'merge-of-unmerges',
  opcodes: MERGES,
  shape: 'all the parts of several smaller values, in order',
  mismatch: describePlaces,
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
  pattern: tree('G_EXTRACT', MERGED_PARTS, immediateAs('start')),
  guards: [
    guard<Found<{ parts: Register[]; start: bigint }>>(
      ({ parts, start, result }) => locate(parts, start).offset + result.bits <= parts[0].bits,
      ({ parts, start }) => `The bits reach past the end of ${locate(parts, start).part}.`,
    ),
  ],
  emit(build, { parts, start, result }, { renewed }) {
    const { part, offset } = locate(parts, start);
    renewed.push(extractBits(build, result, part, offset));
  },
  why({ parts, start }) {
    const { part, offset } = locate(parts, start);
    return `The bits are all in ${part}, from bit ${offset}, so the merge is not needed.`;
  },
});

function locate(parts: readonly Register[], bit: bigint): { part: Register; offset: number } {
  const { bits } = parts[0];
  return { part: parts[Math.floor(Number(bit) / bits)], offset: Number(bit) % bits };
}

const extractFromUndefined = combine({
  name: 'extract-of-undefined',
  pattern: tree('G_EXTRACT', UNDEFINED, ANY),
  emit: (build, { result }, { renewed }) => renewed.push(build.undefined(result)),
  why: ({ root }) => `${root.register(1)} is undefined, and so is any part of it.`,
});

export const mergeCombines = [extractFromUndefined, mergeOfWhole, mergeOfStretch, mergeOfWholes, extractFromMerge];
