// An image instruction takes its address in one register tuple or, on later GPUs, in several separate registers.
import type { Instruction } from '../../../../mir/instruction.ts';
import type { Register } from '../../../../mir/registers.ts';
import { S16, V2S16 } from '../../../../mir/types.ts';
import type { CseBuilder } from '../../../../rewrite/cse-builder.ts';
import type { ImageIntrinsic } from '../../../../target/image-intrinsics.ts';
import type { Subtarget } from '../../../../target/subtarget.ts';

export interface ImageAddress {
  /** In the order of the arguments. */
  readonly values: readonly Register[];
  readonly hasHalfCoordinates: boolean;
  readonly hasHalfGradients: boolean;
}

export function addressOf(root: Instruction, image: ImageIntrinsic, target: Subtarget): ImageAddress {
  const { addressStart, gradientStart, coordinateStart, resource } = image;
  const first = root.defCount + 1;
  const hasGradients = coordinateStart > gradientStart;
  return {
    values: Array.from({ length: resource - addressStart }, (_, at) => root.register(first + addressStart + at)),
    hasHalfCoordinates: root.type(first + coordinateStart) === S16,
    // Where one bit covers both, the gradients count as 16-bit whenever the coordinates are.
    hasHalfGradients: root.type(first + gradientStart) === S16 && (hasGradients || !target.has('g16')),
  };
}

/** Two 16-bit values share a dword, unless they belong to different groups. */
function packHalves(build: CseBuilder, image: ImageIntrinsic, values: readonly Register[]): Register[] {
  const { addressStart, gradientStart, coordinateStart } = image;
  const groupStarts = [gradientStart, (gradientStart + coordinateStart) / 2, coordinateStart, image.resource];
  const dwords: Register[] = [];
  for (let at = 0; at < values.length; at++) {
    const position = addressStart + at;
    const isAlone = position < gradientStart || groupStarts.includes(position + 1);
    if (values[at].type !== S16) dwords.push(build.value('G_BITCAST', V2S16, values[at]));
    else dwords.push(build.merge(V2S16, [values[at], isAlone ? build.undefined(S16) : values[++at]]));
  }
  return dwords;
}

/** How many separate registers the instruction can name for an address of `count` dwords. */
function separateRegisters({ target, fn }: CseBuilder, image: ImageIntrinsic, count: number): number {
  const requested = Number(fn.ir.attributes.get('amdgpu-nsa-threshold'));
  const threshold = target.generation >= 12 ? 0 : Math.max(2, requested || 0);
  if (!target.has('nsa-encoding') || count < threshold) return 1;
  const most =
    target.generation === 10 && target.has('gfx10-3-insts') ? 13 : target.generation >= 12 && image.hasSampler ? 4 : 5;
  return count <= most || target.has('partial-nsa-encoding') ? most : 1;
}

/** The registers that take the place of the address's values. The last may be a tuple of all that remain. */
export function arrangeAddress(build: CseBuilder, image: ImageIntrinsic, address: ImageAddress): readonly Register[] {
  const isHalf = address.hasHalfCoordinates || address.hasHalfGradients;
  const dwords = isHalf ? packHalves(build, image, address.values) : address.values;
  const separate = separateRegisters(build, image, dwords.length);
  if (dwords.length <= separate) return dwords;
  const rest = dwords.slice(separate - 1);
  const type = rest[0].type!;
  return [...dwords.slice(0, separate - 1), build.merge(type.withLength(type.length * rest.length), rest)];
}
