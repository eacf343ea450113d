import { expect, test } from 'vitest';
import { opcodeInfo } from '../target/opcodes.ts';
import { MachineFunction } from './function.ts';

const newInstruction = () => new MachineFunction('f').createInstruction(opcodeInfo('S_NOP'), []);

test.each([
  [1, 1, 1],
  [2 ** 18 - 1, 15, 270],
  [2 ** 18, 5, 9],
  [7, 16, 20],
  [7, 5, 261],
  [7, 5, 4],
])('a span at line %i, from column %i to %i, is kept whether or not it packs', (line, column, endColumn) => {
  const instruction = newInstruction();
  instruction.span = { line, column, endColumn };
  expect(instruction.span).toEqual({ line, column, endColumn });
});

test('setting one annotation keeps the others', () => {
  const instruction = newInstruction();
  const read = () => [instruction.span, instruction.attachments, instruction.isBundledWithPrevious];
  const span = { line: 3, column: 5, endColumn: 12 };
  expect(read()).toEqual([undefined, undefined, false]);
  instruction.isBundledWithPrevious = true;
  instruction.span = span;
  instruction.attachments = ['debug-location !7'];
  expect(read()).toEqual([span, ['debug-location !7'], true]);
  instruction.attachments = undefined;
  instruction.isBundledWithPrevious = false;
  expect(read()).toEqual([span, undefined, false]);
});
