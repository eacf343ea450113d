// Cutting a value into parts that need not divide it evenly, and putting such parts together.
import { def, immediate, use } from '../../../mir/operands.ts';
import type { Register } from '../../../mir/registers.ts';
import { S64, scalar } from '../../../mir/types.ts';
import type { LowLevelType } from '../../../mir/types.ts';
import { typeOf } from '../../../rewrite/cse-builder.ts';
import type { CseBuilder, Extension, Typed } from '../../../rewrite/cse-builder.ts';
import { commonPart, commonWhole } from './common-types.ts';
import { chunks, joinVectorPieces, pieceLengths, vectorPieces } from './elements.ts';

/** The bits of `source` from `offset` on. LLVM makes a new G_EXTRACT even where an equal one exists. */
export function extractBits(build: CseBuilder, result: Typed, source: Register, offset: number): Register {
  if (typeOf(result).bits === source.bits) return build.cast(result, source);
  const register = 'isVirtual' in result ? result : build.register(result);
  build.insert('G_EXTRACT', [def(register), use(source), immediate(offset)]);
  return register;
}

/** Parts of type `part`, lowest first, and a smaller last one if something is left over. */
export function cutIntoParts(build: CseBuilder, source: Register, part: LowLevelType): Register[] {
  const type = source.type!;
  if (type.bits % part.bits === 0) return build.unmergeAfresh(part, source);
  if (!part.isVector) {
    return pieceLengths(type.bits, part.bits).map((bits, at) =>
      extractBits(build, bits === part.bits ? part : scalar(bits), source, at * part.bits),
    );
  }
  const leftover = type.length % part.length;
  if (leftover <= 1 || part.length % leftover !== 0 || type.element.bits !== part.element.bits) {
    return vectorPieces(build, source, part.length);
  }
  return chunks(build.unmergeAfresh(type.withLength(leftover), source), part.length / leftover).map((group) =>
    group.length === 1 ? group[0] : build.merge(part, group),
  );
}

/** The reverse of `cutIntoParts`. */
export function joinParts(build: CseBuilder, result: Register, parts: readonly Register[]): void {
  const type = result.type!;
  const [main, leftover] = [parts[0].type!, parts[parts.length - 1].type!];
  if (main === leftover) build.merge(result, parts);
  else if (type.isVector) joinVectorPieces(build, result, parts);
  else {
    const unit = commonPart(commonPart(type, leftover), main);
    const units = parts.flatMap((part) => cutInto(build, unit, part));
    mergeLeading(build, result, regroup(build, units, leftover, commonWhole(type, leftover)));
  }
}

/** Like `unmerge`, but a value that already has the type is its own only part. */
export function cutInto(build: CseBuilder, unit: LowLevelType, source: Register): Register[] {
  return source.type === unit ? [source] : build.unmerge(unit, source);
}

/** Merges small units into as many parts as fill `whole`, extending them as `extension` would. */
export function regroup(
  build: CseBuilder,
  units: readonly Register[],
  part: LowLevelType,
  whole: LowLevelType,
  extension: Extension = 'G_ANYEXT',
): Register[] {
  const unit = units[0].type!;
  const filler = (type: LowLevelType): Register => {
    if (extension !== 'G_SEXT') return extension === 'G_ZEXT' ? build.constant(type, 0) : build.undefined(type);
    return build.value('G_ASHR', type, units[units.length - 1], build.constant(S64, type.bits - 1));
  };
  const join = (group: Register[]): Register => (group.length === 1 ? group[0] : build.merge(part, group));
  const unitsPerPart = part.bits / unit.bits;
  const partCount = whole.bits / part.bits;
  const padding = units.length < partCount * unitsPerPart ? filler(unit) : undefined;
  const parts = chunks(units, unitsPerPart).map((group) =>
    join([...group, ...Array(unitsPerPart - group.length).fill(padding)]),
  );
  if (parts.length >= partCount) return parts.slice(0, partCount);
  const emptyPart = extension === 'G_SEXT' ? join(Array(unitsPerPart).fill(padding)) : filler(part);
  return [...parts, ...Array(partCount - parts.length).fill(emptyPart)];
}

/** Merges parts that may cover more than `result`, and keeps the low end. */
export function mergeLeading(build: CseBuilder, result: Register, parts: readonly Register[]): void {
  const type = result.type!;
  const whole = commonWhole(type, parts[0].type!);
  if (whole === type) {
    build.merge(result, parts);
    return;
  }
  const merged = build.merge(whole, parts);
  if (!whole.isVector) build.value('G_TRUNC', result, merged);
  else build.emit('G_UNMERGE_VALUES', [result, ...Array(whole.bits / type.bits - 1).fill(type)], [merged]);
}
