import fc from 'fast-check';
import { expect, test } from 'vitest';
import { DefUseLists } from './def-use.ts';

const instructions = Array.from({ length: 7 }, (_, id) => ({ id }));
const changes = fc.array(fc.tuple(fc.boolean(), fc.constantFrom(...instructions)), { size: 'medium' });
const SEEDED = { seed: 1 };

test('users are kept as a Set would keep them, below and above the number that fits in fields', () => {
  const property = fc.property(changes, (steps) => {
    const [lists, model] = [new DefUseLists(), new Set()];
    for (const [adds, user] of steps) {
      lists[adds ? 'addUser' : 'removeUser'](user);
      model[adds ? 'add' : 'delete'](user);
      expect(lists.users).toEqual([...model]);
    }
  });
  fc.assert(property, SEEDED);
});

test('definitions are kept oldest first, with repeats', () => {
  const property = fc.property(changes, (steps) => {
    const [lists, model] = [new DefUseLists(), []];
    for (const [adds, instruction] of steps) {
      if (adds) {
        lists.addDefinition(instruction);
        model.push(instruction);
      } else if (model.includes(instruction)) {
        lists.removeDefinition(instruction);
        model.splice(model.indexOf(instruction), 1);
      }
      expect(lists.definitions).toEqual(model);
      expect([lists.definition, lists.hasSeveralDefinitions]).toEqual([model.at(-1), model.length > 1]);
    }
  });
  fc.assert(property, SEEDED);
});
