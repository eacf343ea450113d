// The register layout of 16-bit data for image and formatted buffer instructions.
import type { Register } from '../../../../mir/registers.ts';
import { S16, S32, V4S16, vector } from '../../../../mir/types.ts';
import type { CseBuilder } from '../../../../rewrite/cse-builder.ts';
import type { Subtarget } from '../../../../target/subtarget.ts';
import { padVector } from '../../actions/elements.ts';

/** The first GPUs with 16-bit data give each value a dword of its own. */
export function isUnpacked(target: Subtarget): boolean {
  return target.has('unpacked-d16-vmem');
}

export function halvesForStore(build: CseBuilder, data: Register, isImage: boolean): Register {
  const { length } = data.type!;
  const dwords = vector(length, S32);
  if (isUnpacked(build.target)) {
    return build.merge(
      dwords,
      build.unmerge(S16, data).map((half) => build.value('G_ANYEXT', S32, half)),
    );
  }
  if (!isImage || !build.target.has('image-store-d16-bug')) return length === 3 ? padVector(build, V4S16, data) : data;
  // The data is packed, but the hardware reads as many registers as if it were not.
  if (length === 3) return build.value('G_BITCAST', dwords, padVector(build, vector(6, S16), data));
  return padVector(build, dwords, build.value('G_BITCAST', dwords.withLength(length / 2), data));
}
