import { expect, test } from 'vitest';
import { opcodeInfo } from '../target/opcodes.ts';
import { dismantle } from './dismantle.ts';
import { MachineFunction } from './function.ts';
import { def, use } from './operands.ts';

test('no part of a dismantled function leads to another', () => {
  const fn = new MachineFunction('f');
  const block = fn.createBlock();
  const shared = fn.createRegister();
  fn.insert(fn.createInstruction(opcodeInfo('IMPLICIT_DEF'), [def(shared)]), block);
  for (let count = 0; count < 6; count++)
    fn.insert(fn.createInstruction(opcodeInfo('COPY'), [def(fn.createRegister()), use(shared)]), block);
  const [instructions, registers] = [fn.instructions, [...fn.registers]];

  dismantle(fn);

  expect([fn.instructions, fn.registers]).toEqual([[], []]);
  for (const { previous, next, operands } of instructions)
    expect([previous, next, operands]).toEqual([undefined, undefined, []]);
  for (const { definitions, users } of registers) expect([definitions, users]).toEqual([[], []]);
});
