// One run of a function, instruction by instruction, for the page to step through.
import { singleRegistersOf } from '../analysis/liveness.ts';
import type { MachineFunction } from '../mir/function.ts';
import type { Instruction } from '../mir/instruction.ts';
import type { Register } from '../mir/registers.ts';
import { formatBits, slice, split } from '../run/bits.ts';
import { Trials } from '../run/check.ts';
import { execute } from '../run/execute.ts';
import { Inputs, READABLE_FLOAT_SEED, Signature } from '../run/inputs.ts';
import { shapeOf, WHOLE_WAVE } from '../run/registers.ts';
import { Wave } from '../run/wave.ts';
import { shortName } from '../target/physical-registers.ts';
import type { Subtarget } from '../target/subtarget.ts';
import type { InputChoice, RegisterState, RunStep, RunView } from './run-types.ts';

/** Enough to watch a loop; every step's values are kept. */
const STEP_LIMIT = 2000;

function stateOf(wave: Wave, register: Register): RegisterState {
  const [name, shape] = [register.isVirtual ? register.name : shortName(register), shapeOf(register)];
  const width = wave.registers.widthOf(register);
  const lanes = shape === 'lanes' ? wave.lanesIn(-1n) : [WHOLE_WAVE];
  const values = lanes.map((lane) => wave.registers.get(register, lane));
  if (shape === 'mask') return { name, shape, dwords: [split(values[0], width, 1).map((bit) => formatBits(bit, 1))] };
  const dwords = Array.from({ length: Math.ceil(width / 32) }, (_, dword) =>
    values.map((value) => formatBits(slice(value, 32 * dword, 32), Math.min(32, width - 32 * dword))),
  );
  return { name, shape, dwords };
}

/** An implicit definition of a tuple only tells liveness that its parts are being filled. */
function writtenBy({ operands, opcode }: Instruction): Register[] {
  const isRelative = /MOVRELD|indirect_write/.test(opcode);
  const written = operands.flatMap((operand): Register[] => {
    if (operand.kind !== 'register' || !operand.isDef) return [];
    const { register, isImplicit, isDead } = operand;
    if (register.isVirtual) return [register];
    const isTuple = /gpr$/.test(register.file);
    return isImplicit && (isDead || (isTuple && !isRelative)) ? [] : [...singleRegistersOf(register)];
  });
  return [...new Set(written)];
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
    const written = writtenBy(instruction).map((register) => stateOf(wave, register));
    steps.push({ instruction: instruction.id, exec, written, stores });
  };
  const { stop } = execute(fn, target, inputs, { stepLimit: STEP_LIMIT, onStep });
  return {
    waveSize: target.waveSize,
    inputs: inputs.signature.registers.map((register) => stateOf(start, register)),
    steps,
    stop:
      stop &&
      (stop.kind === 'step limit' ? `only the first ${STEP_LIMIT} steps are shown` : `${stop.kind}: ${stop.message}`),
  };
}

/** Inputs that are worth watching: floats for float arithmetic, and lanes that part ways at a branch. */
export function instructiveInputs(fn: MachineFunction, target: Subtarget, given: Partial<InputChoice>): InputChoice {
  const hasFloats = fn.instructions.some(({ opcode }) =>
    /^G_F(ADD|SUB|MUL|MA|DIV)|_(ADD|SUB|MUL|FMAC?)_F32/.test(opcode),
  );
  const { choices } = Trials.choose(fn, target, {
    count: fn.blocks.length > 1 ? 4 : 1,
    given: { ...given, seed: hasFloats ? READABLE_FLOAT_SEED : 0 },
  });
  if (choices.length === 1) return choices[0];
  const smallerSide = ({ exec }: RunStep): number => Math.min(exec.split('0').length, exec.split('1').length);
  const splits = choices.map((choice) => Math.max(0, ...runView(fn, fn, target, choice).steps.map(smallerSide)));
  return choices[splits.indexOf(Math.max(...splits))];
}
