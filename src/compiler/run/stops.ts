import type { Instruction } from '../mir/instruction.ts';

/** Ends a run before the program does. */
export class RunStop extends Error {
  instruction: Instruction | undefined = undefined;

  constructor(
    readonly kind: 'not modelled' | 'undefined behaviour' | 'step limit',
    message: string,
  ) {
    super(message);
  }
}

export function notModelled(what: string): never {
  throw new RunStop('not modelled', what);
}

export function undefinedBehaviour(what: string): never {
  throw new RunStop('undefined behaviour', what);
}
