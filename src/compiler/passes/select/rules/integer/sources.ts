import type { Register } from '../../../../mir/registers.ts';
import type { Destination } from '../../../../rewrite/builder.ts';
import type { SelectBuilder } from '../../builder.ts';
import { compute } from '../../sequences.ts';

export function withoutSign(_build: SelectBuilder, source: Register): Register {
  return source;
}
export function computeHalf(
  build: SelectBuilder,
  opcode: string,
  result: Destination,
  sources: readonly Register[],
  clamp = 0,
): void {
  compute(build, opcode, result, sources, { clamp });
}
export function computePacked(
  build: SelectBuilder,
  opcode: string,
  result: Destination,
  sources: readonly Register[],
  clamp = 0,
): void {
  compute(build, opcode, result, sources, { clamp, src0_modifiers: 8, src1_modifiers: 8, src2_modifiers: 8 });
}
export function selectWithSigns(
  build: SelectBuilder,
  result: Register,
  sources: readonly Register[],
  mask: Register,
): void {
  compute(build, 'V_CNDMASK_B32_e64', result, [...sources, mask]);
}
