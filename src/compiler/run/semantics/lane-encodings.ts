// DPP and SDWA change where a vector instruction finds its sources, and where its result goes.
import type { Instruction } from '../../mir/instruction.ts';
import { infoOf } from '../../target/opcodes.ts';
import { signExtended, slice, spliced, ZERO } from '../bits.ts';
import type { Bits } from '../bits.ts';
import { notModelled } from '../stops.ts';
import type { Reader, Wave } from '../wave.ts';
import { dppSources } from './lane-patterns.ts';
import { named, namedNumber } from './meaning.ts';

export interface Encoding {
  /** `read` gives all 32 bits of source `index`, or 64 if it has them. */
  source(index: number, read: Reader, isSigned: boolean): Reader;
  result(valueOf: Reader): Reader;
  readonly isPartial: boolean;
}

/** By the value of a `_sel` operand: the offset and the width of a byte, a word or the dword. */
const PARTS = [
  [0, 8],
  [8, 8],
  [16, 8],
  [24, 8],
  [0, 16],
  [16, 16],
  [0, 32],
] as const;
const Unused = { pad: 0, signExtend: 1, preserve: 2 } as const;

function subDword(wave: Wave, instruction: Instruction): Encoding {
  const partOf = (name: 'src0_sel' | 'src1_sel' | 'dst_sel') =>
    PARTS[named(instruction, name) ? namedNumber(instruction, name) : PARTS.length - 1] ?? notModelled(`this ${name}`);
  return {
    isPartial: true,
    source(index, read, isSigned) {
      if (index > 1) return read;
      const [offset, width] = partOf(index ? 'src1_sel' : 'src0_sel');
      return (lane) =>
        isSigned ? signExtended(slice(read(lane), offset, width), width, 32) : slice(read(lane), offset, width);
    },
    result(valueOf) {
      const [offset, width] = partOf('dst_sel');
      const unused = namedNumber(instruction, 'dst_unused');
      const tied = instruction.operands.find((operand) => operand.kind === 'register' && operand.tiedTo === 0);
      const kept =
        unused === Unused.preserve ? wave.reader(tied ?? notModelled('SDWA that keeps an unnamed value')) : () => ZERO;
      const placed = (bits: Bits, lane: number): Bits =>
        unused === Unused.signExtend
          ? spliced(ZERO, offset, 32 - offset, signExtended(bits, width, 32))
          : spliced(kept(lane), offset, width, bits);
      return (lane) => placed(slice(valueOf(lane), 0, width), lane);
    },
  };
}

function acrossLanes(wave: Wave, instruction: Instruction): Encoding {
  if (named(instruction, 'sdst') || infoOf(instruction).implicitDefs.length > 0)
    notModelled('DPP with a mask as a result');
  const sourceOf = dppSources(
    {
      control: namedNumber(instruction, 'dpp_ctrl'),
      rowMask: namedNumber(instruction, 'row_mask'),
      bankMask: namedNumber(instruction, 'bank_mask'),
      readsZero: namedNumber(instruction, 'bound_ctrl') !== 0,
      readsInactive: namedNumber(instruction, 'fi') !== 0,
    },
    wave.exec,
  );
  const old = wave.reader(named(instruction, 'old') ?? named(instruction, 'src2') ?? notModelled(instruction.opcode));
  return {
    isPartial: false,
    source: (index, read) => (lane) => {
      const source = index === 0 ? sourceOf(lane) : lane;
      return typeof source === 'number' ? read(source) : ZERO;
    },
    result: (valueOf) => (lane) => (sourceOf(lane) === 'old' ? old(lane) : valueOf(lane)),
  };
}

/** Undefined for the plain encodings. */
export function encodingOf(wave: Wave, instruction: Instruction): Encoding | undefined {
  if (infoOf(instruction).SDWA) return subDword(wave, instruction);
  return named(instruction, 'dpp_ctrl') && acrossLanes(wave, instruction);
}
