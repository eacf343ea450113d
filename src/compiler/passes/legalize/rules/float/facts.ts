// What is known of floating-point values and of the function's modes, as conditions of table rows.
import type { MachineFunction } from '../../../../mir/function.ts';
import { flushesDenormalsOf } from '../../../../mir/function-info.ts';
import type { FlagName, Instruction } from '../../../../mir/instruction.ts';
import { definitionOf } from '../../../../mir/look.ts';
import type { Register } from '../../../../mir/registers.ts';
import { S16 } from '../../../../mir/types.ts';
import { denormalModeOf } from '../../../../target/denormals.ts';
import type { Subtarget } from '../../../../target/subtarget.ts';
import { condition } from '../../conditions.ts';
import type { Condition } from '../../conditions.ts';

const NEVER_DENORMAL = /^(?:G_FSQRT|llvm\.amdgcn\.(?:frexp\.mant|log|log\.clamp|exp2|sqrt))$/;

function functionOf(root: Instruction | undefined): MachineFunction {
  return root!.block!.parent;
}

/** This goes by the attributes of the IR function and the flags that stand in for them, not by `machineFunctionInfo`. */
export function mayBeDenormal(value: Register, { ir }: MachineFunction, target: Subtarget): boolean {
  if (denormalModeOf(ir, target, 32).split(',').at(-1) === 'preserve-sign') return false;
  const definition = definitionOf(value);
  if (definition?.opcode === 'G_FPEXT') return definition.type(1) !== S16;
  if (definition?.opcode === 'G_FFREXP') return definition.register(0) !== value;
  return !NEVER_DENORMAL.test(definition?.operation ?? '');
}

export const mayReadDenormal = condition(
  ({ root, target }) => mayBeDenormal(root!.register(1), functionOf(root), target),
  'the input may be denormal, which the hardware instruction would flush to zero',
  'the input is no denormal or may be flushed',
);

export const isInIeeeMode = condition(
  ({ root }) => !root || functionOf(root).info.mode.ieee,
  'the function runs in IEEE mode',
  'the function does not run in IEEE mode',
);

export const flushesDenormals = condition(
  ({ root, types }) => flushesDenormalsOf(functionOf(root).info, types[0].bits),
  'the function flushes denormals',
  'the function keeps denormals',
);

export function marked(flag: FlagName, meaning: string): Condition {
  return condition(({ root }) => root!.has(flag), `the flag ${flag} allows ${meaning}`, `it has no flag ${flag}`);
}

export const mayApproximate = marked('afn', 'an approximation');
