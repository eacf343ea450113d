// From what is typed in the input fields to what the interpreter takes.
import type { InputChoice, InputValue } from '../../compiler/views/run-types.ts';
import { messageOf } from '../../state/notices.ts';
import { parseInput } from './numbers.ts';

export const MEMORY = 'memory';

export function readField(name: string, text = ''): { value?: InputValue; problem?: string } {
  try {
    return { value: parseInput(text, name !== MEMORY && !/^[va]\d/.test(name)) };
  } catch (error) {
    return { problem: `${name}: ${messageOf(error)}` };
  }
}

/** A field that is blank or cannot be read keeps its seeded values. */
export function inputsOf(edits: Readonly<Record<string, string>>): Omit<InputChoice, 'seed'> {
  const { [MEMORY]: memory, ...registers }: Record<string, InputValue> = Object.fromEntries(
    Object.entries(edits).flatMap(([name, text]) => {
      const { value } = readField(name, text);
      return value === undefined ? [] : [[name, value]];
    }),
  );
  return { registers, memory };
}
