// A shader's arguments and results travel in 32-bit registers. This splits values into those, and joins them again.
import type { PhysicalRegister, Register } from '../../mir/registers.ts';
import { S16, S32, V2S16, vector } from '../../mir/types.ts';
import type { LowLevelType } from '../../mir/types.ts';
import type { Builder } from '../../rewrite/builder.ts';
import { NotModelled } from '../../rewrite/failures.ts';
import type { Subtarget } from '../../target/subtarget.ts';

function isPacked(type: LowLevelType, target: Subtarget): boolean {
  return type.isVector && type.element === S16 && target.has('16-bit-insts');
}

export function registerCount(type: LowLevelType, target: Subtarget): number {
  if (type.element.bits < 16 || (type.isVector && type.element.isPointer)) {
    throw new NotModelled(`an argument or result of type ${type}`);
  }
  return isPacked(type, target) ? Math.ceil(type.length / 2) : type.length * Math.ceil(type.element.bits / 32);
}

function unmerge(build: Builder, value: Register, part: LowLevelType): Register[] {
  return build.emit('G_UNMERGE_VALUES', Array<LowLevelType>(value.bits / part.bits).fill(part), [value]).results;
}

export function joinParts(build: Builder, result: Register, locations: readonly PhysicalRegister[]): void {
  const type = result.type!;
  if (type.bits === 32 && locations.length === 1) {
    build.emit('COPY', [result], locations);
    return;
  }
  const packs = isPacked(type, build.target);
  const parts = locations.map((location) => build.value('COPY', packs ? V2S16 : S32, location));
  if (!type.isVector) build.emit(type === S16 ? 'G_TRUNC' : 'G_MERGE_VALUES', [result], parts);
  else if (packs && type.length % 2 === 0) build.emit('G_CONCAT_VECTORS', [result], parts);
  else if (packs) {
    const padded = build.value('G_CONCAT_VECTORS', vector(type.length + 1, S16), ...parts);
    build.emit('G_BUILD_VECTOR', [result], unmerge(build, padded, S16).slice(0, -1));
  } else if (type.element === S16) {
    build.emit('G_TRUNC', [result], [build.value('G_BUILD_VECTOR', type.withElement(S32), ...parts)]);
  } else if (type.element === S32) build.emit('G_BUILD_VECTOR', [result], parts);
  else {
    const pairs = Array.from({ length: type.length }, (_, index) => parts.slice(2 * index, 2 * index + 2));
    const elements = pairs.map((pair) => build.value('G_MERGE_VALUES', type.element, ...pair));
    build.emit('G_BUILD_VECTOR', [result], elements);
  }
}

/** A lone 16-bit value is left for the caller to widen. */
export function splitIntoParts(build: Builder, value: Register): Register[] {
  const type = value.type!;
  if (registerCount(type, build.target) === 1) return [value];
  if (type.element !== S16) return unmerge(build, value, S32);
  if (!isPacked(type, build.target))
    return unmerge(build, value, S16).map((half) => build.value('G_ANYEXT', S32, half));
  if (type.length % 2 === 0) return unmerge(build, value, V2S16);
  const halves = [...unmerge(build, value, S16), build.value('G_IMPLICIT_DEF', S16)];
  return unmerge(build, build.value('G_BUILD_VECTOR', vector(halves.length, S16), ...halves), V2S16);
}
