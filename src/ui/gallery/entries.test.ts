import { expect, test } from 'vitest';
import { LISTED_EXAMPLES } from '../../examples/index.ts';
import { entriesWith, search } from './entries.ts';

const draft = { id: 'a', title: '', source: 'define void @mine() {\n  unreachable\n}\n', options: '', savedAt: 0 };
const entries = entriesWith([draft]);
const found = (query) => search(entries, query).entries.map(({ id }) => id);

test('with no words, every draft and example is listed', () => {
  expect(found(' ')).toEqual(['a', ...LISTED_EXAMPLES.map(({ id }) => id)]);
  expect(entries[0]).toMatchObject({ title: 'mine', summary: expect.stringMatching(/^LLVM IR, 3 lines, /) });
});

test('words match in any order and case, and are no patterns', () => {
  expect(found('LOOP waterfall')).toEqual(['waterfall']);
  expect(found('index + 2')).toEqual(['insert-offset']);
  expect(found('.*(')).toEqual([]);
});

test('the code is searched when no description has the words', () => {
  expect(search(entries, 'unreachable')).toMatchObject({ entries: [{ id: 'a' }], isInCode: true });
  expect(search(entries, 'mine').isInCode).toBe(false);
});
