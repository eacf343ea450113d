// One run of a function, instruction by instruction, for the page to step through.
import type { MachineFunction } from '../mir/function.ts';
import type { Instruction } from '../mir/instruction.ts';
import type { Register } from '../mir/registers.ts';
import { singleRegistersOf } from '../analysis/liveness.ts';
import { formatBits, split } from '../run/bits.ts';
import { execute } from '../run/execute.ts';
import { Inputs, Signature } from '../run/inputs.ts';
import type { InputChoice } from '../run/inputs.ts';
import { shapeOf, WHOLE_WAVE } from '../run/registers.ts';
import { Wave } from '../run/wave.ts';
import { shortName } from '../target/physical-registers.ts';
import type { Subtarget } from '../target/subtarget.ts';

export interface RegisterState {
  /** `%3`, or a single physical register: `v2`, `exec_lo`. */
  readonly name: string;
  /** Lowest dword first. Each has one value, or one for each lane; `?` is a digit with undefined bits. */
  readonly dwords: readonly (readonly string[])[];
}

export interface RunStep {
  readonly instruction: number;
  /** After the step, as a string of 0 and 1 with lane 0 first. */
  readonly exec: string;
  readonly written: readonly RegisterState[];
  readonly stores: readonly {
    readonly space: string;
    readonly address: string;
    readonly lane: number;
    readonly value: string;
  }[];
}

export interface RunView {
  readonly waveSize: number;
  readonly inputs: readonly RegisterState[];
  readonly steps: readonly RunStep[];
  /** Why it ended early, if it did. */
  readonly stop:
    { readonly kind: string; readonly message: string; readonly instruction: number | undefined } | undefined;
}

/** Enough to watch a loop; every step's values are kept. */
const STEP_LIMIT = 2000;

function stateOf(wave: Wave, register: Register): RegisterState {
  const width = wave.registers.widthOf(register);
  const lanes = shapeOf(register) === 'lanes' ? wave.lanesIn(-1n) : [WHOLE_WAVE];
  const values = lanes.map((lane) => split(wave.registers.get(register, lane), Math.ceil(width / 32), 32));
  const dwords = values[0].map((_, dword) =>
    values.map((parts) => formatBits(parts[dword], Math.min(32, width - 32 * dword))),
  );
  return { name: register.isVirtual ? register.name : shortName(register), dwords };
}

function writtenBy({ operands }: Instruction): Register[] {
  const written = operands.flatMap((operand) =>
    operand.kind === 'register' && operand.isDef && !operand.isDead ? operand.register : [],
  );
  return [
    ...new Set(
      written.flatMap((register): Register[] => (register.isVirtual ? [register] : singleRegistersOf(register))),
    ),
  ];
}

/** `first` is the earliest version of the function, which says what its inputs are. */
export function runView(fn: MachineFunction, first: MachineFunction, target: Subtarget, choice: InputChoice): RunView {
  const inputs = new Inputs(new Signature(first, target), choice);
  const start = new Wave(fn, target, inputs);
  const steps: RunStep[] = [];
  let seenWrites = 0;
  const onStep = (instruction: Instruction, wave: Wave): void => {
    const stores = wave.memory.writes.slice(seenWrites).map((write) => ({
      space: write.space,
      address: `0x${write.address.toString(16)}`,
      lane: write.lane,
      value: formatBits(wave.memory.written(write), 8 * write.bytes),
    }));
    seenWrites += stores.length;
    const exec = [...wave.exec.toString(2).padStart(wave.size, '0')].reverse().join('');
    steps.push({
      instruction: instruction.id,
      exec,
      written: writtenBy(instruction).map((register) => stateOf(wave, register)),
      stores,
    });
  };
  const { stop } = execute(fn, target, inputs, { stepLimit: STEP_LIMIT, onStep });
  return {
    waveSize: target.waveSize,
    inputs: inputs.signature.registers.map((register) => stateOf(start, register)),
    steps,
    stop: stop && { kind: stop.kind, message: stop.message, instruction: stop.instruction?.id },
  };
}
