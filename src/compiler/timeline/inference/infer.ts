// Works out which instructions of two versions of a function belong together, from the code alone.
import type { Link } from '../data.ts';
import type { Origin } from './flow.ts';
import type { Item, Place } from './outline.ts';
import { Pairing, Side, UNPAIRED } from './pairing.ts';
import type { Key } from './pairing.ts';
import { parentsOf } from './rewritings.ts';

const namesOf = (places: readonly Place[]): string => places.map(({ name }) => name ?? '%').join();

const byShape = ({ family, constants, memory }: Item): string => `${family} ${constants} ${memory}`;
/** Moves all look alike, so nothing pairs them by looks alone. */
const byLooks: Key = (item) => (item.isMove ? undefined : byShape(item));
const byFamily: Key = ({ family, isMove }) => (isMove ? undefined : family);
const byLocation: Key = (item) => (item.location && !item.isMove ? `${item.location} ${byShape(item)}` : undefined);

const byText: Key = (item) => {
  const names = `${namesOf(item.writes)} = ${namesOf(item.reads)}`;
  return item.isMove && /(?:^|[ ,])%(?:$|[ ,])/.test(names) ? undefined : `${item.opcode} ${byShape(item)} ${names}`;
};

const byResult: Key = ({ family, writes: [result] }) =>
  result?.isVirtual && result.name ? `${family} ${result.name}` : undefined;

/** Every instruction of both sides is in some link. `same` says only that it is still there: its text may differ. */
export function inferLinks(earlier: readonly Item[], later: readonly Item[]): Link[] {
  const pairing = new Pairing(new Side(earlier), new Side(later));
  const byValue = valueKeyIn(pairing);
  const followValues = (): void => {
    pairUsers(pairing, byValue);
    pairSources(pairing);
  };

  // From the surest evidence to the weakest. Each round sees only what the earlier ones left.
  pairing.pairBy(byText, 'unique');
  pairing.pairBy(byResult, 'unique');
  pairing.pairBy(byLocation, 'unique');
  followValues();
  pairing.pairInGapsBy(byText, 'equal');
  pairing.pairInGapsBy(byValue, 'equal');
  followValues();
  pairing.pairNeighboursBy(byText);
  pairing.pairInGapsBy(byLooks, 'equal');
  followValues();
  pairing.pairBy(byText, 'equal');
  pairing.pairBy(byValue, 'equal');
  pairing.pairInGapsBy(byText, 'any');
  pairing.pairInGapsBy(byValue, 'any');
  pairing.pairInGapsBy(byFamily, 'equal');
  pairing.pairNeighboursBy(byLooks);
  followValues();
  return linksOf(pairing);
}

/** What an instruction computes, in terms of the earlier side. Undefined until its inputs are paired. */
function valueKeyIn({ before }: Pairing): Key {
  const nameOf = (origin: Origin, side: Side): string | undefined => {
    if (typeof origin === 'string') return origin;
    const source = side.items[origin.index];
    // Constants are made again wherever they are wanted.
    if (source.reads.length === 0 && source.memory === '') return `(${byShape(source)})`;
    const index = side === before ? origin.index : side.partners[origin.index];
    return index === UNPAIRED ? undefined : `${index}.${origin.dword}`;
  };
  return (item, index, side) => {
    const inputs = side.flow[index].origins.map((origin) => nameOf(origin, side));
    return inputs.includes(undefined) ? undefined : `${byShape(item)} ${inputs.sort().join()}`;
  };
}

/** Goes down the code, so that each new pair can identify the instructions that use it. */
function pairUsers(pairing: Pairing, byValue: Key): void {
  const { before, after } = pairing;
  const groups = before.groupFree(byValue);
  for (const later of groups.size > 0 ? after.free : []) {
    const item = after.items[later];
    if (item.isMove || item.reads.length === 0) continue;
    const candidates = groups.get(byValue(item, later, after) ?? '');
    if (candidates?.length === 1 && before.isFree(candidates[0])) pairing.pair(candidates[0], later);
  }
}

/** Goes up the code: what feeds the same operand of a pair is a pair, if it is of one kind. */
function pairSources(pairing: Pairing): void {
  const { before, after } = pairing;
  const tryPair = (earlier: number | undefined, later: number | undefined): void => {
    if (earlier === undefined || later === undefined || !before.isFree(earlier) || !after.isFree(later)) return;
    if (byShape(before.items[earlier]) === byShape(after.items[later])) pairing.pair(earlier, later);
  };
  const indexOf = (origin: Origin): number | undefined => (typeof origin === 'string' ? undefined : origin.index);
  for (let later = after.items.length - 1; later >= 0; later--) {
    if (after.isFree(later)) continue;
    const [left, right] = [before.flow[after.partners[later]], after.flow[later]];
    if (left.writers.length !== right.writers.length) continue;
    for (const [operand, writer] of right.writers.entries()) {
      tryPair(indexOf(left.origins[operand]), indexOf(right.origins[operand]));
      if (!after.items[writer]?.isMove) tryPair(left.writers[operand], writer);
    }
  }
}

function linksOf(pairing: Pairing): Link[] {
  const { before, after } = pairing;
  const link = (earlier: Item | undefined, later: Item | undefined, kind: Link['kind']): Link => ({
    before: earlier?.id,
    after: later?.id,
    kind,
    step: undefined,
  });
  const parents = parentsOf(pairing);
  const links = after.items.flatMap((item, index) => {
    if (!after.isFree(index)) return link(before.items[after.partners[index]], item, 'same');
    return (
      parents.get(index)?.map((parent) => link(before.items[parent], item, 'rewritten')) ??
      link(undefined, item, 'added')
    );
  });
  const rewritten = new Set([...parents.values()].flat());
  const removed = before.free.filter((index) => !rewritten.has(index));
  return links.concat(removed.map((index) => link(before.items[index], undefined, 'removed')));
}
