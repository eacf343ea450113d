// Instructions whose result depends on which lane runs them, or on what other lanes hold.
import type { Instruction } from '../../mir/instruction.ts';
import { add, populationCount } from '../arithmetic/integers.ts';
import { known, slice, undefinedBits } from '../bits.ts';
import type { Wave } from '../wave.ts';
import { argumentsOf, namedNumber, resultOf } from './meaning.ts';
import type { Meaning, MeaningTable } from './meaning.ts';
import { notModelled } from '../stops.ts';

/** Adds the number of bits that a mask has for lower lanes. The mask covers the 32 lanes from `firstLane` on. */
function countLowerLanes(firstLane: number): Meaning {
  return (wave, instruction) => {
    const [mask, addend] = argumentsOf(instruction)
      .slice(0, 2)
      .map((operand) => wave.reader(operand, 32));
    wave.write(resultOf(instruction), (lane) =>
      add(32, addend(lane), populationCount(32, slice(mask(lane), 0, Math.max(0, Math.min(lane - firstLane, 32))))),
    );
  };
}

/** Each lane reads the lane at its byte address. An inactive lane gives 0. */
function pullFromLanes(wave: Wave, instruction: Instruction, offset: number): void {
  if (wave.size === 64 && wave.target.generation >= 10) notModelled('a permute across a wave of 64 on this GPU');
  const [address, data] = argumentsOf(instruction)
    .slice(0, 2)
    .map((operand) => wave.reader(operand, 32));
  const { exec } = wave;
  wave.write(resultOf(instruction), (lane) => {
    const { value, unknown } = slice(add(32, address(lane), known(offset, 32)), 2, Math.log2(wave.size));
    return unknown ? undefinedBits(32) : (exec >> value) & 1n ? data(Number(value)) : known(0, 32);
  });
}

export const CROSS_LANE: MeaningTable = {
  'llvm.amdgcn.mbcnt.lo': countLowerLanes(0),
  'llvm.amdgcn.mbcnt.hi': countLowerLanes(32),
  V_MBCNT_LO_U32_B32_e64: countLowerLanes(0),
  V_MBCNT_HI_U32_B32_e64: countLowerLanes(32),
  'llvm.amdgcn.ds.bpermute': (wave, instruction) => pullFromLanes(wave, instruction, 0),
  DS_BPERMUTE_B32: (wave, instruction) => pullFromLanes(wave, instruction, namedNumber(instruction, 'offset')),
};
