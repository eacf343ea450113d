// Code that reaches the lanes that are off, and reductions over those that are on.
import { setInactiveSources } from '../../analysis/whole-wave.ts';
import * as float from '../arithmetic/floats.ts';
import * as int from '../arithmetic/integers.ts';
import { known } from '../bits.ts';
import { notModelled } from '../stops.ts';
import { argumentsOf, inFloatMode, namedNumber, resultOf } from './meaning.ts';
import type { Meaning, MeaningTable } from './meaning.ts';
import { scalarMeaning } from './scalar-unit.ts';

const handOn: Meaning = (wave, instruction) =>
  wave.write(resultOf(instruction), wave.reader(argumentsOf(instruction)[0]));

/** Where EXEC has been switched already, the instruction names the mask that it had. */
const setInactive: Meaning = (wave, instruction) => {
  const result = resultOf(instruction);
  const [on, off] = setInactiveSources(instruction)!.map((source) => wave.reader(source, wave.widthOf(result)));
  if (!instruction.isGeneric && namedNumber(instruction, 'src0_modifiers') + namedNumber(instruction, 'src1_modifiers'))
    notModelled('a set.inactive with modifiers');
  const mask = instruction.isGeneric ? undefined : instruction.register(5);
  const isSwitched = mask && (!mask.isVirtual || mask.definition?.opcode === 'ENTER_STRICT_WWM');
  const wereOn = isSwitched ? wave.read(mask).value : (wave.execOutsideWholeWave ?? wave.exec);
  wave.write(result, (lane) => ((wereOn >> BigInt(lane)) & 1n ? on : off)(lane));
};

const enter: Meaning = (wave, instruction) => scalarMeaning(`S_OR_SAVEEXEC_B${wave.size}`)!(wave, instruction);
const exit: Meaning = (wave, instruction) => scalarMeaning(`S_MOV_B${wave.size}`)!(wave, instruction);

/** Each with the value that it starts from, where that is not the first lane's. */
const REDUCTIONS: Readonly<Record<string, readonly [int.Operation, start?: number] | undefined>> = {
  umin: [int.UNSIGNED.min],
  umax: [int.UNSIGNED.max],
  min: [int.SIGNED.min],
  max: [int.SIGNED.max],
  add: [int.add],
  sub: [int.subtract, 0],
  and: [int.and],
  or: [int.or],
  xor: [int.xor],
  fadd: [float.add, 0x8000_0000],
  fsub: [float.subtract, 0],
  fmin: [float.extreme(Math.min, 'open'), 0x7fc0_0000],
  fmax: [float.extreme(Math.max, 'open'), 0x7fc0_0000],
};

/** From the lowest lane up. */
export function reductionMeaning(operation: string): Meaning | undefined {
  const name = /^(?:llvm\.amdgcn\.wave\.reduce\.|WAVE_REDUCE_)([a-z]+)/i.exec(operation)?.[1].toLowerCase() ?? '';
  const [plain, start] = REDUCTIONS[name] ?? [];
  return (
    plain &&
    ((wave, instruction) => {
      const result = resultOf(instruction);
      const width = wave.widthOf(result);
      const combine = name.startsWith('f') ? inFloatMode(plain, wave) : plain;
      const values = wave.activeLanes.map(wave.reader(argumentsOf(instruction)[0], width));
      if (start !== undefined || values.length === 0) values.unshift(known(start ?? 0, width));
      const total = values.reduce((sofar, value) => combine(width, sofar, value));
      wave.write(result, () => total);
    })
  );
}

export const WHOLE_WAVE_CODE: MeaningTable = {
  'llvm.amdgcn.strict.wwm': handOn,
  'llvm.amdgcn.wwm': handOn,
  STRICT_WWM: handOn,
  'llvm.amdgcn.set.inactive': setInactive,
  V_SET_INACTIVE_B32: setInactive,
  ENTER_STRICT_WWM: enter,
  EXIT_STRICT_WWM: exit,
};
