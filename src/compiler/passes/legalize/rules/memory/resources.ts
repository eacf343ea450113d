// A buffer resource is a 128-bit pointer in the IR, and four dwords to the instructions that use it.
import type { Instruction } from '../../../../mir/instruction.ts';
import type { Register } from '../../../../mir/registers.ts';
import { S32, scalar, V4S32 } from '../../../../mir/types.ts';
import type { CseBuilder } from '../../../../rewrite/cse-builder.ts';
import { replaceResult } from '../../actions/operands.ts';
import { dwordsOf, isBufferResource } from './access.ts';

/** Any other value is returned as it is. */
export function resourceAsDwords(build: CseBuilder, value: Register): Register {
  const type = value.type!;
  if (!isBufferResource(type)) return value;
  if (!type.isVector) return build.merge(V4S32, build.unmerge(S32, value));
  return build.value('G_BITCAST', dwordsOf(type), build.value('G_PTRTOINT', scalar(type.bits), value));
}

export function resourceFromDwords(build: CseBuilder, result: Register, dwords: Register): void {
  if (result.type!.isVector) build.value('G_INTTOPTR', result, build.value('G_BITCAST', scalar(result.bits), dwords));
  else
    build.merge(
      result,
      [0, 1, 2, 3].map((at) => build.value('G_EXTRACT_VECTOR_ELT', S32, dwords, build.constant(S32, at))),
    );
}

export function yieldDwords(build: CseBuilder, root: Instruction): void {
  replaceResult(build, root, 0, dwordsOf(root.type(0)), (old, dwords) => resourceFromDwords(build, old, dwords));
}
