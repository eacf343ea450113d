import type { Instruction } from '../mir/instruction.ts';
import type { Builder } from '../rewrite/builder.ts';
import { isTriviallyDead } from '../target/instruction-traits.ts';

/** Erases an instruction, and then whatever only it kept alive. */
export function eraseWithInputs(build: Builder, instruction: Instruction): void {
  const doomed = [instruction];
  for (let next = doomed.pop(); next; next = doomed.pop()) {
    if (next.isErased || (next !== instruction && !isTriviallyDead(next))) continue;
    for (const { definition } of next.sources) if (definition) doomed.push(definition);
    build.erase(next);
  }
}
