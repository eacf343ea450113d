import { readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { printDefinition } from '../syntax/ir/print/globals.ts';
import { printModule } from '../syntax/ir/print/module.ts';
import { readIr } from '../syntax/ir/read/module.ts';
import { cloneDefinition } from './clone.ts';
import { poisonOf } from './constants.ts';
import { EMPTY_NODE, withAttached } from './metadata.ts';
import { VOID } from './types.ts';

const { module } = readIr(readFileSync(new URL('../syntax/ir/samples/everything.ll', import.meta.url), 'utf8'));
const cloneOf = (name) => cloneDefinition(module.definitions.find((each) => each.name === name));
const localOf = (definition, name) => definition.locals.find((each) => each.name === name);

it('gives a clone the same text, ids and places, and none of the original’s values', () => {
  for (const original of module.definitions) {
    const copy = cloneDefinition(original);
    const facts = ({ locals }) => locals.map(({ id, span, useCount }) => [id, span, useCount]);
    expect(printDefinition(copy)).toBe(printDefinition(original));
    expect(facts(copy)).toEqual(facts(original));
    const reached = copy.instructions.flatMap(({ operands, blocks }) => [...operands, ...blocks]);
    expect(reached.filter((each) => original.locals.includes(each))).toEqual([]);
  }
});

it('does not count debug records as users, yet lets them follow a replacement', () => {
  const definition = cloneOf('memory');
  const [x, n] = ['x', 'n'].map((name) => localOf(definition, name));
  expect([x.useCount, x.users.length, x.allUsers.length]).toEqual([3, 3, 4]);
  definition.replaceUses(x, n);
  expect([x.allUsers, n.useCount]).toEqual([[], 4]);
  expect(printDefinition(definition)).toContain('!DIArgList(i32 %n, i32 %n)');
});

it('keeps predecessors current as an edge is split', () => {
  const definition = cloneOf('flow');
  const [loop, after] = ['loop', 'try'].map((name) => localOf(definition, name));
  const between = definition.createBlock('loop', after);
  definition.insert(definition.createInstruction({ opcode: 'br', type: VOID, operands: [], blocks: [after] }), between);
  definition.setBlocks(loop.terminator, [loop, between]);
  expect([between.name, between.predecessors, after.predecessors]).toEqual(['loop1', [loop], [between]]);
  expect(loop.edgesIn.get(definition.blocks[0])).toBe(2);
});

it('prints the globals that a pass has changed, and numbers values afresh', () => {
  const definition = cloneOf('arithmetic');
  const [dead, changed] = ['2', '18'].map((name) => localOf(definition, name));
  definition.replaceUses(dead, poisonOf(dead.type));
  definition.remove(dead);
  definition.setOperands(changed, [module.globals.get('@sum').with({ alignment: 64 })]);
  changed.metadata = withAttached(changed.metadata, 'amdgpu.uniform', EMPTY_NODE);
  const text = printModule(module, [definition]);
  expect(text).toContain('%17 = ptrtoaddr ptr @sum to i64, !amdgpu.uniform !{}');
  expect(text.match(/^@sum = .*/gm)).toEqual([expect.stringMatching(/align 64$/)]);
  expect(readIr(text).diagnostics).toEqual([]);
});
