// Splits a value into the parts in which it travels, and joins those again.
import type { Register } from '../../../mir/registers.ts';
import { scalar } from '../../../mir/types.ts';
import type { LowLevelType } from '../../../mir/types.ts';
import type { CseBuilder } from '../../../rewrite/cse-builder.ts';
import type { Placement } from './conventions.ts';

/** To the calling convention a pointer is an integer. */
export function plainTypeOf({ type }: Register): LowLevelType {
  return type!.withElement(scalar(type!.element.bits));
}

/** The value itself, if it travels whole. */
export function partRegisters(build: CseBuilder, value: Register, part: LowLevelType, count: number): Register[] {
  return count === 1 && plainTypeOf(value) === part
    ? [value]
    : Array.from({ length: count }, () => build.register(part));
}

export function joinParts(
  build: CseBuilder,
  value: Register,
  parts: readonly Register[],
  { extension, widened: part }: Placement,
): void {
  const type = plainTypeOf(value);
  const whole = parts.length * part.bits;
  if (parts[0] === value) return;
  if (parts.length === 1 && whole === type.bits) build.value('G_BITCAST', value, parts[0]);
  else if (part.isVector) {
    if (!type.isVector) build.emit('G_UNMERGE_VALUES', [value, build.register(type)], parts);
    else if (whole === type.bits) build.merge(value, parts);
    else
      build.merge(
        value,
        build.unmerge(type.element, build.merge(type.withLength(type.length + 1), parts)).slice(0, -1),
      );
  } else if (!type.isVector && parts.length === 1) {
    const promise = extension === 'G_SEXT' ? 'G_ASSERT_SEXT' : 'G_ASSERT_ZEXT';
    build.value(
      'G_TRUNC',
      value,
      extension === 'G_ANYEXT' ? parts[0] : build.value(promise, part, parts[0], type.bits),
    );
  } else if (!type.isVector) {
    if (whole === type.bits) build.merge(value, parts);
    else build.value('G_TRUNC', value, build.merge(scalar(whole), parts));
  } else if (type.element.bits < part.bits) {
    const unpacked = (packed: Register): Register[] =>
      build.unmerge(type.element, packed).map((half) => build.value('G_ANYEXT', part, half));
    const elements = parts.length < type.length ? parts.flatMap(unpacked).slice(0, type.length) : parts;
    build.value('G_TRUNC', value, build.merge(type.withElement(part), elements));
  } else {
    const [{ element }, share] = [value.type!, parts.length / type.length];
    const elements = Array.from({ length: type.length }, (_, index) => {
      const own = parts.slice(index * share, (index + 1) * share);
      const merged = share === 1 ? own[0] : build.merge(scalar(share * part.bits), own);
      const joined = merged.bits > element.bits ? build.value('G_TRUNC', element, merged) : merged;
      if (joined.isVirtual) build.setType(joined, element);
      return joined;
    });
    build.merge(value, elements);
  }
}

export function splitIntoParts(
  build: CseBuilder,
  value: Register,
  { part, locations, extension }: Placement,
): Register[] {
  const parts = partRegisters(build, value, part, locations.length);
  const type = plainTypeOf(value);
  const whole = parts.length * part.bits;
  const unmerge = (source: Register): unknown => build.emit('G_UNMERGE_VALUES', parts, [source]);
  if (parts[0] === value) return parts;
  const isSpread = type.isVector && !part.isVector && type.element.bits < part.bits;
  if (whole === type.bits && !isSpread) unmerge(value);
  else if (part.isVector) {
    const elements = [...(type.isVector ? build.unmerge(type.element, value) : [value]), build.undefined(type.element)];
    if (type.isVector) unmerge(build.merge(type.withLength(elements.length), elements));
    else build.merge(parts[0], elements);
  } else if (!type.isVector) {
    if (parts.length === 1) build.value(extension, parts[0], value);
    else unmerge(build.value(extension, scalar(whole), value));
  } else if (isSpread) {
    // Of a vector of bfloat, which has two elements to a part, LLVM 22 thus sends only the first half.
    const elements = build.unmerge(type.element, value);
    parts.forEach((result, index) => build.value('G_ANYEXT', result, elements[index]));
  } else unmerge(build.value('G_ANYEXT', type.withElement(scalar(whole / type.length)), value));
  return parts;
}
