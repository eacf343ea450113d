// Where the arguments and the result of one call go, worked out before any of it is emitted.
import { argumentAttribute, callHas, resultAttribute } from '../../../analysis/ir-calls.ts';
import { NO_ATTRIBUTES, stringKey } from '../../../ir/attributes.ts';
import type { IrInstruction } from '../../../ir/instruction.ts';
import { pointerType } from '../../../ir/types.ts';
import type { ArgumentLocation } from '../../../mir/function-info.ts';
import { AddressSpace } from '../../../mir/types.ts';
import { NotModelled } from '../../../rewrite/failures.ts';
import { FUNCTION_INPUTS } from '../../../syntax/mir/machine-info.ts';
import type { Subtarget } from '../../../target/subtarget.ts';
import { Assigner, familyOf, passedAs, placeResult } from './conventions.ts';
import type { Family, Passed, Placement } from './conventions.ts';
import { WAIVERS } from './needs.ts';

export interface CallPlan {
  readonly family: Family;
  /** The hidden inputs that the callee may read, by their keys in `argumentInfo`. */
  readonly inputs: ReadonlyMap<string, ArgumentLocation>;
  /** One for each leaf. The address for a result that goes through memory comes first. */
  readonly arguments: readonly Placement[];
  /** Undefined if it goes through memory. */
  readonly result: readonly Placement[] | undefined;
  readonly stackSize: number;
}

export function passedArguments(call: IrInstruction): Passed[] {
  return call.arguments.flatMap(({ type }, index) =>
    passedAs(type, { get: (key) => argumentAttribute(call, index, key) }),
  );
}

export function planCall(call: IrInstruction, target: Subtarget): CallPlan {
  const { convention, type } = call.details.call!;
  if (type.isVariadic) throw new NotModelled('a call with a variable number of arguments');
  const family = familyOf(convention);
  const result = placeResult(family, call.type, { get: (key) => resultAttribute(call, key) }, target);
  const assigner = new Assigner(family, 'arguments', target);
  const isRead = (name: string): boolean => !WAIVERS[name].every((waiver) => callHas(call, stringKey(waiver)));
  const names = family === 'function' ? Object.keys(WAIVERS).filter(isRead) : [];
  if (family === 'function')
    for (const name of [...names, 'workItemIDX']) assigner.reserve(FUNCTION_INPUTS[name].register!);
  const hidden = result ? [] : passedAs(pointerType(AddressSpace.private), NO_ATTRIBUTES);
  const placements = assigner.place([...hidden, ...passedArguments(call)]);
  const inputs = new Map(names.map((name) => [name, FUNCTION_INPUTS[name]]));
  return { family, inputs, arguments: placements, result, stackSize: assigner.stackSize };
}
