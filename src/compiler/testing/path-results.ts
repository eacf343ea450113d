// Judges MIR that was compiled from `branchingIr` by what the IR itself returns.
import type { IrDefinition } from '../ir/definition.ts';
import type { MachineFunction } from '../mir/function.ts';
import { noiseOf } from '../run/draws.ts';
import { execute } from '../run/execute.ts';
import { Inputs } from '../run/inputs.ts';
import { Signature } from '../run/signature.ts';
import { tuple } from '../target/physical-registers.ts';
import type { Subtarget } from '../target/subtarget.ts';
import { runWave } from './ir-wave.ts';

const LANE_COUNT = 10;
const WAVE_COUNT = 3;
const STEP_LIMIT = 100_000;

/** The arguments of each lane. */
export function lanesFor(seed: number): number[][] {
  const uniform = [noiseOf(seed), noiseOf(seed, 0, 0, 0)];
  return Array.from({ length: LANE_COUNT }, (_, lane) => [noiseOf(seed, lane), noiseOf(seed, lane, 1), ...uniform]);
}

export function judgePaths(
  original: IrDefinition,
  fn: MachineFunction,
  target: Subtarget,
): 'same' | 'wrong' | 'not selected' {
  if (fn.properties.failedISel || !fn.properties.selected) return 'not selected';
  const signature = new Signature(fn, target);
  for (let seed = 0; seed < WAVE_COUNT; seed++) {
    const lanes = lanesFor(seed);
    const [v0, v1, s0, s1] = lanes[0].map((_, index) => lanes.map((lane) => lane[index]));
    const inputs = new Inputs(signature, { seed: 0, registers: { v0, v1, s0, s1 } });
    const { wave, stop } = execute(fn, target, inputs, { stepLimit: STEP_LIMIT });
    const isRight = (lane: readonly number[], index: number): boolean => {
      const { value, unknown } = wave.registers.get(tuple('vgpr', 0, 1), index);
      return !unknown && Number(value) === runWave(original, [lane])[0];
    };
    if (stop || !lanes.every(isRight)) return 'wrong';
  }
  return 'same';
}
