// Instructions whose result depends on which lane runs them, or on what other lanes hold.
import type { Instruction } from '../../mir/instruction.ts';
import type { Operand } from '../../mir/operands.ts';
import { add, populationCount } from '../arithmetic/integers.ts';
import { joined, known, slice, undefinedBits, ZERO } from '../bits.ts';
import type { Bits } from '../bits.ts';
import type { Reader, Wave } from '../wave.ts';
import { dppSources, swizzlePattern } from './lane-patterns.ts';
import { argumentsOf, named, namedNumber, resultOf } from './meaning.ts';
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

const isOn = ({ exec }: Wave, lane: number): boolean => ((exec >> BigInt(lane)) & 1n) === 1n;

const numberIn = (operand: Operand | undefined): number =>
  operand?.kind === 'immediate' ? Number(operand.value) : notModelled('a control that is not a number');

/** The lane that a byte address names, for each lane. */
function addressedLanes(wave: Wave, instruction: Instruction): (lane: number) => number | undefined {
  if (wave.size === 64 && wave.target.generation >= 10) notModelled('a permute across a wave of 64 on this GPU');
  const address = wave.reader(argumentsOf(instruction)[0], 32);
  const offset = known(namedNumber(instruction, 'offset'), 32);
  return (lane) => {
    const { value, unknown } = slice(add(32, address(lane), offset), 2, Math.log2(wave.size));
    return unknown ? undefined : Number(value);
  };
}

/** An inactive lane gives 0. */
function pull(
  wave: Wave,
  instruction: Instruction,
  data: Reader,
  sourceOf: (lane: number) => number | undefined,
): void {
  wave.write(resultOf(instruction), (lane) => {
    const source = sourceOf(lane);
    return source === undefined ? undefinedBits(32) : isOn(wave, source) ? data(source) : ZERO;
  });
}

const pullFromLanes: Meaning = (wave, instruction) =>
  pull(wave, instruction, wave.reader(argumentsOf(instruction)[1], 32), addressedLanes(wave, instruction));

/** A lane to which nothing is sent gets 0, and of several senders the last wins. */
const pushToLanes: Meaning = (wave, instruction) => {
  const [targetOf, data] = [addressedLanes(wave, instruction), wave.reader(argumentsOf(instruction)[1], 32)];
  const sent = new Map(wave.activeLanes.map((lane): [number | undefined, Bits] => [targetOf(lane), data(lane)]));
  wave.write(resultOf(instruction), (lane) => (sent.has(undefined) ? undefinedBits(32) : (sent.get(lane) ?? ZERO)));
};

const swizzle: Meaning = (wave, instruction) => {
  const [data, offset] = argumentsOf(instruction);
  pull(wave, instruction, wave.reader(data, 32), swizzlePattern(numberIn(offset) & 0xffff));
};

/** `mov.dpp` has no operand for the old value, and keeps its source. */
function dppIntrinsic(hasOld: boolean): Meaning {
  return (wave, instruction) => {
    const args = argumentsOf(instruction);
    const [old, data] = [args[0], args[Number(hasOld)]].map((operand) => wave.reader(operand));
    const [control, rowMask, bankMask, bound] = args.slice(Number(hasOld) + 1).map(numberIn);
    const sourceOf = dppSources({ control, rowMask, bankMask, readsZero: bound !== 0 }, wave.exec);
    wave.write(resultOf(instruction), (lane) => {
      const source = sourceOf(lane);
      return source === 'old' ? old(lane) : source === 'zero' ? ZERO : data(source);
    });
  };
}

/** Three bits for each of eight lanes pick one of those eight. */
const amongEight: Meaning = (wave, instruction) => {
  if (wave.widthOf(resultOf(instruction)) > 32) notModelled('DPP8 on more than 32 bits');
  const [data, selects] = instruction.isGeneric ? argumentsOf(instruction) : instruction.operands.slice(2);
  pull(wave, instruction, wave.reader(data), (lane) => (lane & ~7) | ((numberIn(selects) >> (3 * (lane & 7))) & 7));
};

/** Two scalars have four bits for each lane of a row, which pick a lane of that row or of its neighbour. */
function permuteRows(crossesRows: boolean): Meaning {
  return (wave, instruction) => {
    const { isGeneric } = instruction;
    const [old, data, low, high, ...flags] = isGeneric
      ? argumentsOf(instruction)
      : (['vdst_in', 'src0', 'src1', 'src2', 'src0_modifiers', 'src1_modifiers'] as const).map((name) =>
          named(instruction, name)!,
        );
    const [readsInactive, readsZero] = flags.map(numberIn);
    const selects = joined([wave.scalar(low, 32), wave.scalar(high, 32)], 32);
    const [kept, read] = [wave.reader(old), wave.reader(data)];
    wave.write(resultOf(instruction), (lane) => {
      const { value, unknown } = slice(selects, 4 * (lane % 16), 4);
      const source = ((lane & ~15) ^ (crossesRows ? 16 : 0)) + Number(value);
      // What a lane that is off holds is a matter of allocation.
      if (unknown || (readsInactive && !isOn(wave, source))) return undefinedBits(wave.widthOf(resultOf(instruction)));
      return isOn(wave, source) ? read(source) : readsZero ? ZERO : kept(lane);
    });
  };
}

export const CROSS_LANE: MeaningTable = {
  'llvm.amdgcn.mbcnt.lo': countLowerLanes(0),
  'llvm.amdgcn.mbcnt.hi': countLowerLanes(32),
  V_MBCNT_LO_U32_B32_e32: countLowerLanes(0),
  V_MBCNT_HI_U32_B32_e32: countLowerLanes(32),
  V_MBCNT_LO_U32_B32_e64: countLowerLanes(0),
  V_MBCNT_HI_U32_B32_e64: countLowerLanes(32),
  'llvm.amdgcn.ds.bpermute': pullFromLanes,
  DS_BPERMUTE_B32: pullFromLanes,
  'llvm.amdgcn.ds.permute': pushToLanes,
  DS_PERMUTE_B32: pushToLanes,
  'llvm.amdgcn.ds.swizzle': swizzle,
  DS_SWIZZLE_B32: swizzle,
  'llvm.amdgcn.update.dpp': dppIntrinsic(true),
  'llvm.amdgcn.mov.dpp': dppIntrinsic(false),
  'llvm.amdgcn.mov.dpp8': amongEight,
  V_MOV_B32_dpp8_gfx10: amongEight,
  V_MOV_B32_dpp8_gfx11: amongEight,
  V_MOV_B32_dpp8_gfx12: amongEight,
  'llvm.amdgcn.permlane16': permuteRows(false),
  V_PERMLANE16_B32_e64: permuteRows(false),
  'llvm.amdgcn.permlanex16': permuteRows(true),
  V_PERMLANEX16_B32_e64: permuteRows(true),
};
