import fc from 'fast-check';
import { expect, test } from 'vitest';
import { BitSet } from './bit-set.ts';

const bits = fc.array(fc.nat(4000), { maxLength: 40 });
const sorted = (members) => [...new Set(members)].sort((a, b) => a - b);
const membersOf = (set, limit?) => BitSet.EMPTY.differences(set, limit);

test('behaves as a set of numbers, and never changes', () => {
  const property = fc.property(bits, bits, fc.nat(4000), (some, others, limit) => {
    const [a, b] = [some, others].map((members) => BitSet.EMPTY.edited([], members));
    const both = a.union(b);
    const onlyOthers = sorted(others.filter((bit) => !some.includes(bit)));
    expect(membersOf(both)).toEqual(sorted([...some, ...others]));
    expect(both.union(a)).toBe(both);
    expect(both.differences(a)).toEqual(onlyOthers);
    expect(membersOf(both.edited(some, []))).toEqual(onlyOthers);
    expect(membersOf(both.edited(others, some))).toEqual(sorted(some));
    expect(membersOf(a, limit)).toEqual(sorted(some).filter((bit) => bit < limit));
  });
  fc.assert(property, { seed: 1 });
});
