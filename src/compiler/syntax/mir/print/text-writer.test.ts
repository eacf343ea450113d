import fc from 'fast-check';
import { expect, test } from 'vitest';
import { TextWriter } from './text-writer.ts';

const anyCodeUnit = fc.integer({ min: 0, max: 0xffff }).map((code) => String.fromCharCode(code));
const piece = fc.oneof(fc.string(), fc.string({ unit: anyCodeUnit }), fc.nat(), fc.nat(10));

test('any text comes out as it went in, however little room the writer starts with', () => {
  const out = new TextWriter(0);
  const property = fc.property(fc.array(piece), (pieces) => {
    for (const each of pieces) (typeof each === 'number' ? out.writeCount(each) : out.write(each)).writeSign(',');
    expect(out.take()).toBe(pieces.map((each) => `${each},`).join(''));
  });
  fc.assert(property, { seed: 1 });
});
