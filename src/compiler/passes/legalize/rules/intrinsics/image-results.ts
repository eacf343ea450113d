// An image load writes whole registers for the channels in its mask. This makes the value that the IR asked for.
import type { Register } from '../../../../mir/registers.ts';
import { S16, S32, V2S16, V4S16, vector } from '../../../../mir/types.ts';
import type { LowLevelType } from '../../../../mir/types.ts';
import type { CseBuilder } from '../../../../rewrite/cse-builder.ts';
import type { Subtarget } from '../../../../target/subtarget.ts';
import { padVector, trimVector } from '../../actions/elements.ts';
import { isUnpacked } from './half-data.ts';

/** The type that the instruction itself writes. With texture-fail enabled, one more dword holds the status. */
export function writtenType(
  wanted: LowLevelType,
  channels: number,
  hasStatus: boolean,
  target: Subtarget,
): LowLevelType {
  const isHalf = wanted.element === S16;
  const isPacked = isHalf && !isUnpacked(target);
  const dwords = isPacked ? Math.ceil(channels / 2) : channels * Math.ceil(wanted.element.bits / 32);
  if (hasStatus) return vector(dwords + 1, S32);
  if (!wanted.isVector) return wanted;
  return isPacked ? vector(2 * dwords, S16) : (isHalf ? S32 : wanted.element).withLength(channels);
}

export function rebuildResult(build: CseBuilder, written: Register, [result, status]: readonly Register[]): void {
  const wanted = result.type!;
  if (status && wanted === S32) {
    build.emit('G_UNMERGE_VALUES', [result, status], [written]);
    return;
  }
  const dwords = dataDwords(build, written, status);
  if (wanted === S16) build.value('G_TRUNC', result, dwords[0]);
  else if (wanted.element !== S16) fill(build, result, dwords);
  else if (isUnpacked(build.target))
    fill(
      build,
      result,
      dwords.map((dword) => build.value('G_TRUNC', S16, dword)),
    );
  else if (wanted === V2S16) build.value('G_BITCAST', result, dwords[0]);
  else {
    const pairs = status ? dwords.map((dword) => build.value('G_BITCAST', V2S16, dword)) : dwords;
    if (wanted.length !== 3) fill(build, result, pairs);
    else if (pairs.length === 1) padVector(build, result, pairs[0]);
    else trimVector(build, result, status ? build.merge(V4S16, pairs) : written);
  }
}

function dataDwords(build: CseBuilder, written: Register, status: Register | undefined): Register[] {
  if (written.bits === 32) return [written];
  const dword = written.type!.element === S16 ? V2S16 : S32;
  const dwords = Array.from({ length: written.bits / 32 - (status ? 1 : 0) }, () => build.register(dword));
  build.emit('G_UNMERGE_VALUES', status ? [...dwords, status] : dwords, [written]);
  return dwords;
}

/** The channels that the mask leaves out are undefined. */
function fill(build: CseBuilder, result: Register, parts: readonly Register[]): void {
  const missing = result.bits / parts[0].bits - parts.length;
  const padding = missing ? Array<Register>(missing).fill(build.undefined(parts[0].type!)) : [];
  build.merge(result, [...parts, ...padding]);
}
