import fc from 'fast-check';
import { expect, test } from 'vitest';
import { MachineFunction } from '../mir/function.ts';
import { def, use } from '../mir/operands.ts';
import { S32 } from '../mir/types.ts';
import { opcodeInfo } from '../target/opcodes.ts';
import { createSubtarget } from '../target/subtarget.ts';
import { depthFirst, Dominators } from './control-flow.ts';
import { Liveness } from './liveness.ts';
import { findLoops } from './loops.ts';

const SIZE = 9;
const index = fc.nat(SIZE - 1);
const blockShape = fc.record({
  successors: fc.uniqueArray(index, { maxLength: 2, minLength: 1 }),
  copies: fc.array(fc.tuple(index, index), { maxLength: 2 }),
});
const functions = fc.array(blockShape, { minLength: SIZE, maxLength: SIZE }).map((shapes) => {
  const fn = new MachineFunction('f');
  const registers = shapes.map(() => Object.assign(fn.createRegister(), { type: S32 }));
  const blocks = shapes.map(() => fn.createBlock());
  shapes.forEach(({ successors, copies }, at) => {
    blocks[at].setEdges(successors.map((to) => ({ block: blocks[to] })));
    for (const [to, from] of copies)
      fn.insert(fn.createInstruction(opcodeInfo('COPY'), [def(registers[to]), use(registers[from])]), blocks[at]);
  });
  return fn;
});
const always = (check) => fc.assert(fc.property(functions, check), { seed: 1, numRuns: 300 });
const reached = (start, isAllowed) => depthFirst(start, (block) => block.successors.filter(isAllowed)).preOrder;
const numbers = (blocks) => blocks.map(({ number }) => number).sort();

test('a block dominates those that cannot be reached without it', () =>
  always((fn) => {
    const dominators = new Dominators(fn);
    const reachable = reached(fn.blocks[0], () => true);
    for (const top of reachable.slice(1)) {
      const without = reached(fn.blocks[0], (block) => block !== top);
      for (const block of reachable) expect(dominators.dominates(top, block)).toBe(!without.includes(block));
    }
  }));

test('a loop is the cycle through its header that avoids outer headers', () =>
  always((fn) => {
    const reachable = reached(fn.blocks[0], () => true);
    for (const loop of new Set(findLoops(fn).values())) {
      const { header, parent } = loop;
      const isAllowed = (block) => !parent || (parent.has(block) && block !== parent.header);
      const cycle = reached(header, isAllowed).filter((block) => reached(block, isAllowed).includes(header));
      const exits = new Set(cycle.flatMap((block) => block.successors.filter((to) => !cycle.includes(to))));
      const isEntry = (block) => block.predecessors.some((from) => reachable.includes(from) && !cycle.includes(from));
      expect(numbers(loop.blocks)).toEqual(numbers(cycle));
      expect(numbers(loop.exits)).toEqual(numbers([...exits]));
      expect(loop.isReducible).toBe(!cycle.some((block) => block !== header && isEntry(block)));
      expect(loop.depth).toBe(1 + (parent?.depth ?? 0));
    }
  }));

test('a register is live where some path reads it before writing it', () =>
  always((fn) => {
    const liveness = new Liveness(fn, createSubtarget({ cpu: 'gfx900' }));
    const firstTouch = (block, register) =>
      block.instructions.find(({ operands }) => operands.some((operand) => operand.register === register));
    const walked = new Map();
    fn.blocks.toReversed().forEach((block, at, upward) => {
      for (const register of fn.registers.filter(({ definitions }) => definitions.length > 0)) {
        const ahead = depthFirst(block, (each) => (firstTouch(each, register) ? [] : each.successors)).preOrder;
        const isRead = ahead.some((each) => firstTouch(each, register)?.register(1) === register);
        expect(liveness.liveIn(block).has(register)).toBe(isRead);
      }
      for (const [register, lanes] of liveness.corrections(block, upward[at - 1]))
        if (lanes) walked.set(register, lanes);
        else walked.delete(register);
      expect(walked).toEqual(liveness.liveOut(block));
      for (const instruction of block.instructions.reverse()) liveness.stepBack(instruction, walked);
    });
  }));
