// Reorders a function as wildly as its dependences allow, which tests them harder than any good order would.
import { Liveness } from '../../../analysis/liveness.ts';
import { cloneFunction } from '../../../mir/clone.ts';
import type { MachineFunction } from '../../../mir/function.ts';
import type { Instruction } from '../../../mir/instruction.ts';
import { Builder } from '../../../rewrite/builder.ts';
import { ruleContext } from '../../../rewrite/rule.ts';
import { Tracer } from '../../../rewrite/trace.ts';
import type { Subtarget } from '../../../target/subtarget.ts';
import { dependencesOf } from '../dependences.ts';
import type { Dependences } from '../dependences.ts';
import { NO_REGISTERS } from '../goal.ts';
import type { Pick } from '../list.ts';
import { applyPlan } from '../moves.ts';
import { regionsOf } from '../regions.ts';
import { LiveValues } from '../values.ts';

/** Half of the time it takes the earliest instruction that is ready, so that moves are long. */
function randomPicks(dependences: Dependences, choices: readonly number[]): Pick[] {
  const followers = dependences.map(() => 0);
  for (const position of dependences.flat()) followers[position]++;
  const ready = followers.flatMap((count, position) => (count === 0 ? position : []));
  return dependences.map((_, turn) => {
    const choice = choices[turn % choices.length];
    const [position] = ready.sort((a, b) => a - b).splice(choice % 2 ? 0 : (choice >> 1) % ready.length, 1);
    for (const earlier of dependences[position]) if (--followers[earlier] === 0) ready.push(earlier);
    return { position, short: 'vector' };
  });
}

/** `forgets` names dependences to break on purpose. */
export function shuffled(
  original: MachineFunction,
  target: Subtarget,
  choices: readonly number[],
  forgets?: (earlier: Instruction, later: Instruction) => boolean,
): MachineFunction {
  const fn = cloneFunction(original);
  const input = { fn, target, tracer: new Tracer(fn) };
  const liveness = new Liveness(fn, target);
  for (const region of fn.blocks.flatMap(regionsOf)) {
    const dependences = dependencesOf(region, fn.ir).map((earlier, later) =>
      earlier.filter((position) => !forgets?.(region[position], region[later])),
    );
    const order = { picks: randomPicks(dependences, choices), peak: NO_REGISTERS };
    const live = new LiveValues(region, new Map(), liveness);
    const goal = { waves: 0, limits: NO_REGISTERS };
    applyPlan({ region, live, order, goal, peakBefore: NO_REGISTERS }, ruleContext(input, new Builder(input)));
  }
  return fn;
}
