// One run of a function, instruction by instruction, for the page to step through.
import { singleRegistersOf } from '../analysis/accesses.ts';
import type { MachineFunction } from '../mir/function.ts';
import type { Instruction } from '../mir/instruction.ts';
import type { Register } from '../mir/registers.ts';
import { formatBits, known, slice, split } from '../run/bits.ts';
import type { Dword } from '../run/dword.ts';
import { execute } from '../run/execute.ts';
import { Inputs, READABLE_SEEDS, STYLE_COUNT } from '../run/inputs.ts';
import type { Callees } from '../run/inputs.ts';
import { shapeOf, WHOLE_WAVE } from '../run/registers.ts';
import { resultPairs } from '../run/results.ts';
import type { Signature } from '../run/signature.ts';
import { ValueKinds } from '../run/value-kinds.ts';
import { Wave } from '../run/wave.ts';
import { shortName } from '../target/physical-registers.ts';
import type { Subtarget } from '../target/subtarget.ts';
import type { InputChoice, InputView, RegisterState, RunStep, RunView } from './run-types.ts';

/** Enough to watch a loop; every step's values are kept. */
const STEP_LIMIT = 2000;

const kindsOf = (dwords: readonly Dword[]): RegisterState['kinds'] => dwords.map(({ reading }) => reading?.kind);

function stateOf(wave: Wave, register: Register, held: readonly Dword[]): RegisterState {
  const [name, shape] = [register.isVirtual ? register.name : shortName(register), shapeOf(register)];
  const width = wave.registers.widthOf(register);
  const lanes = shape === 'lanes' ? wave.lanesIn(-1n) : [WHOLE_WAVE];
  const values = lanes.map((lane) => wave.registers.get(register, lane));
  if (shape === 'mask')
    return { name, shape, dwords: [split(values[0], width, 1).map((bit) => formatBits(bit, 1))], kinds: ['integer'] };
  const dwords = Array.from({ length: Math.ceil(width / 32) }, (_, dword) =>
    values.map((value) => formatBits(slice(value, 32 * dword, 32), Math.min(32, width - 32 * dword))),
  );
  return { name, shape, dwords, kinds: kindsOf(held) };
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

const lanesOf = (exec: bigint, size: number): string => [...exec.toString(2).padStart(size, '0')].reverse().join('');

function argumentStates(inputs: Inputs): RegisterState[] {
  return [...inputs.signature.arguments.values()].map((slot) => ({
    name: slot.name,
    shape: 'scalar',
    dwords: [[formatBits(known(inputs.valueOf(slot, 0), 32), 32)]],
    kinds: kindsOf([slot.dword]),
  }));
}

function registerStates(start: Wave): RegisterState[] {
  return [...start.inputs.signature.slots].map(([register, { dword }]) => stateOf(start, register, [dword]));
}

/** What came in to one lane. EXEC is among it where some lanes were off. */
export function inputViews(fn: MachineFunction, target: Subtarget, inputs: Inputs, lane = 0): InputView[] {
  const views = [...registerStates(new Wave(fn, target, inputs)), ...argumentStates(inputs)].map(
    ({ name, dwords: [lanes], kinds: [kind] }) => ({ name, value: lanes[lane] ?? lanes[0], kind }),
  );
  const exec = formatBits(known(inputs.exec, target.waveSize), target.waveSize);
  return inputs.hasLanesOff ? [...views, { name: 'EXEC', value: exec, kind: 'mask' }] : views;
}

export function runView(fn: MachineFunction, target: Subtarget, inputs: Inputs): RunView {
  const kinds = new ValueKinds(fn, target);
  const steps: RunStep[] = [];
  let seenWrites = 0;
  const onStep = (instruction: Instruction, wave: Wave): void => {
    const stores = wave.memory.writes.slice(seenWrites).map((write) => ({
      space: write.space,
      address: `0x${write.address.toString(16)}`,
      lane: write.lane,
      value: formatBits(wave.memory.written(write), 8 * write.bytes),
      kind: kinds.storedBy(instruction)[write.dword]?.reading?.kind,
    }));
    seenWrites += stores.length;
    const written = writtenBy(instruction).map((each) => stateOf(wave, each, kinds.heldIn(each, instruction)));
    steps.push({ instruction: instruction.id, exec: lanesOf(wave.exec, wave.size), written, stores });
  };
  const { stop } = execute(fn, target, inputs, { stepLimit: STEP_LIMIT, onStep });
  return {
    waveSize: target.waveSize,
    inputs: registerStates(new Wave(fn, target, inputs)),
    arguments: argumentStates(inputs),
    exec: lanesOf(inputs.exec, target.waveSize),
    steps,
    stop:
      stop &&
      (stop.kind === 'step limit' ? `only the first ${STEP_LIMIT} steps are shown` : `${stop.kind}: ${stop.message}`),
  };
}

/** Inputs that are worth watching: the run ends, its results are defined, and the lanes part ways at a branch. */
export function instructiveInputs(
  fn: MachineFunction,
  target: Subtarget,
  signature: Signature,
  given: Partial<InputChoice>,
  callees?: Callees,
): Inputs {
  let best: { inputs: Inputs; score: number } | undefined;
  for (const seed of [0, 1, 2].flatMap((round) => READABLE_SEEDS.map((each) => each + round * STYLE_COUNT))) {
    const inputs = new Inputs(signature, { ...given, seed }, callees);
    let smallerSide = 0;
    const onStep = (_: Instruction, { activeLanes: { length }, size }: Wave): void => {
      smallerSide = Math.max(smallerSide, Math.min(length, size - length));
    };
    const run = execute(fn, target, inputs, { stepLimit: STEP_LIMIT, onStep });
    const pairs = run.stop ? [] : [...resultPairs(run, run, { overwritten: true, leftInRegisters: true })];
    const defined = pairs.filter(({ expected }) => !expected.unknown).length / pairs.length || 0;
    const score = run.stop ? -1 : defined + Math.min(smallerSide / target.waveSize, 1 / 4) / 10;
    if (!best || score > best.score) best = { inputs, score };
    if (defined === 1 && (fn.blocks.length === 1 || 4 * smallerSide >= target.waveSize)) break;
  }
  return best!.inputs;
}
