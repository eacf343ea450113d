// Values that come from outside the code: what the launch preloads, and the addresses of variables and stack objects.
import type { Instruction } from '../../mir/instruction.ts';
import { AddressSpace } from '../../mir/types.ts';
import * as int from '../arithmetic/integers.ts';
import type { Operation } from '../arithmetic/integers.ts';
import { joined, known, slice } from '../bits.ts';
import type { Bits } from '../bits.ts';
import { APERTURES, PRELOADED_BY_INTRINSIC } from '../launch.ts';
import { notModelled } from '../stops.ts';
import type { Wave } from '../wave.ts';
import { elementwise } from './generic-arithmetic.ts';
import { mapValues, resultOf } from './meaning.ts';
import type { Meaning, MeaningTable } from './meaning.ts';

function giving(valueOf: (wave: Wave, instruction: Instruction) => bigint | number): Meaning {
  return (wave, instruction) => {
    const result = resultOf(instruction);
    const value = known(valueOf(wave, instruction), wave.widthOf(result));
    wave.write(result, () => value);
  };
}

const SEGMENTS: Readonly<Record<number, number | undefined>> = {
  [AddressSpace.local]: APERTURES.lds,
  [AddressSpace.private]: APERTURES.scratch,
};
const isEqual = int.compareIntegers('eq');
const [FLAT_NULL, SEGMENT_NULL] = [known(0, 64), known(-1, 32)];

function addressSpaceCast(wave: Wave, instruction: Instruction, keepsNull: boolean): Operation {
  const [to, from] = [instruction.type(0).element, instruction.sources[0].type!.element];
  const [toAperture, fromAperture] = [to, from].map(({ addressSpace = -1 }) => SEGMENTS[addressSpace]);
  const cast =
    (convert: (pointer: Bits) => Bits, oldNull?: Bits, newNull?: Bits): Operation =>
    (width, pointer) =>
      keepsNull && oldNull && newNull
        ? int.select(to.bits, isEqual(width, pointer, oldNull), newNull, convert(pointer))
        : convert(pointer);
  const below = (high: number) => (pointer: Bits) => joined([pointer, known(high, 32)], 32);
  const low = (pointer: Bits): Bits => slice(pointer, 0, 32);
  if (fromAperture && to.addressSpace === AddressSpace.flat) return cast(below(fromAperture), SEGMENT_NULL, FLAT_NULL);
  if (toAperture && from.addressSpace === AddressSpace.flat) return cast(low, FLAT_NULL, SEGMENT_NULL);
  if (from.bits === 64 && to.bits === 64) return cast((pointer) => pointer);
  if (from.bits === 64 && to.addressSpace === AddressSpace.constant32Bit) return cast(low);
  if (to.bits === 64 && from.addressSpace === AddressSpace.constant32Bit)
    return cast(below(wave.fn.info.highBitsOf32BitAddress));
  return notModelled(`a cast from ${from} to ${to}`);
}

const isInAperture = (aperture: number): Meaning =>
  elementwise(() => (_, pointer) => isEqual(32, slice(pointer, 32, 32), known(aperture, 32)));

const copyOfOperand: Meaning = (wave, instruction) =>
  wave.write(resultOf(instruction), wave.reader(instruction.operands[1], wave.widthOf(resultOf(instruction))));

export const ADDRESSES: MeaningTable = {
  ...mapValues(
    PRELOADED_BY_INTRINSIC,
    (name): Meaning =>
      (wave, instruction) =>
        wave.write(resultOf(instruction), (lane) =>
          slice(wave.preloaded(name, lane), 0, wave.widthOf(resultOf(instruction))),
        ),
  ),
  'llvm.amdgcn.wavefrontsize': giving(({ size }) => size),
  ...Object.fromEntries(
    ['llvm.amdgcn.groupstaticsize', 'GET_GROUPSTATICSIZE'].map((name) => [
      name,
      giving(({ fn, inputs }) => Math.max(fn.info.ldsSize, inputs.variables.ldsEnd)),
    ]),
  ),
  G_FRAME_INDEX: copyOfOperand,
  G_GLOBAL_VALUE: copyOfOperand,
  SI_PC_ADD_REL_OFFSET: giving((wave, instruction) => wave.symbolAddress(instruction.operand(1, 'global'))),
  S_GETPC_B64: giving(() => 0),
  S_GETPC_B64_pseudo: giving(() => 0),
  G_AMDGPU_WAVE_ADDRESS: elementwise(
    (_, __, wave) => (width, pointer) => int.shiftRight(width, pointer, known(Math.log2(wave.size), width)),
  ),
  G_ADDRSPACE_CAST: elementwise((_, instruction, wave) => addressSpaceCast(wave, instruction, true)),
  'llvm.amdgcn.addrspacecast.nonnull': elementwise((_, instruction, wave) =>
    addressSpaceCast(wave, instruction, false),
  ),
  'llvm.amdgcn.is.shared': isInAperture(APERTURES.lds),
  'llvm.amdgcn.is.private': isInAperture(APERTURES.scratch),
};
