import fc from 'fast-check';
import { expect, test } from 'vitest';
import { opcodeInfo } from '../target/opcodes.ts';
import { MachineFunction } from './function.ts';

function emptyBlock() {
  const fn = new MachineFunction('f');
  const block = fn.createBlock();
  const insert = (before) => {
    const instruction = fn.createInstruction(opcodeInfo('S_NOP'), []);
    fn.insert(instruction, block, before);
    return instruction;
  };
  return { block, insert };
}

test('precedes follows the layout through insertions and moves', () => {
  const steps = fc.array(fc.tuple(fc.constantFrom('insert', 'move', 'ask'), fc.nat(), fc.nat()), { size: 'large' });
  const property = fc.property(steps, (script) => {
    const { block, insert } = emptyBlock();
    insert();
    for (const [action, first, second] of script) {
      const layout = block.instructions;
      const [a, b] = [first % layout.length, second % layout.length];
      if (action === 'insert') insert(layout[first % (layout.length + 1)]);
      else if (action === 'ask') expect(block.precedes(layout[a], layout[b])).toBe(a < b);
      else if (a !== b) {
        block.unlink(layout[a]);
        block.link(layout[a], layout[b]);
      }
    }
  });
  fc.assert(property, { seed: 1, numRuns: 30 });
});

test.each(['before the newest', 'before the last'])('precedes outlasts a gap that fills up %s', (where) => {
  const { block, insert } = emptyBlock();
  const [first, last] = [insert(), insert()];
  expect(block.precedes(first, last)).toBe(true);
  for (let count = 0, newest = last; count < 500; count++) {
    newest = insert(where === 'before the last' ? last : newest);
    expect([block.precedes(newest.previous, newest), block.precedes(newest, newest.next)]).toEqual([true, true]);
  }
});
