import type { Instruction } from '../../../../mir/instruction.ts';
import { memoryOperand } from '../../../../mir/memory.ts';
import { powerOfTwoAtLeast } from '../../../../mir/rounding.ts';
import { S32, scalar } from '../../../../mir/types.ts';
import type { LowLevelType } from '../../../../mir/types.ts';
import type { CseBuilder } from '../../../../rewrite/cse-builder.ts';
import { NotModelled } from '../../../../rewrite/failures.ts';
import { padResult } from '../../actions/elements.ts';
import { convertResult } from '../../actions/operands.ts';
import { isPowerOfTwo } from '../../conditions.ts';
import { rule } from '../../context.ts';
import type { LegalizeRule } from '../../context.ts';
import { dwordsOf, isBufferResource, travelsAsDwords } from '../memory/access.ts';
import { naturalAlignment } from '../../../../target/memory-limits.ts';
import { storedBytes } from '../memory/pieces.ts';
import { yieldDwords } from '../memory/resources.ts';

function preferredAlignment({ bits, isVector }: LowLevelType): number {
  return isVector ? naturalAlignment(bits) : Math.min(naturalAlignment(bits), 8);
}

function emitScalarLoad(build: CseBuilder, root: Instruction): void {
  const { target } = build;
  const wanted = root.type(0);
  const { bits } = wanted;
  const isSmall = bits < 32 && target.generation >= 12;
  if (isSmall && (wanted.isVector || bits % 8 !== 0 || bits > 16))
    throw new NotModelled(`a scalar buffer load of ${wanted}`);
  if (isBufferResource(wanted)) yieldDwords(build, root);
  else if (travelsAsDwords(wanted, scalar(bits), target)) convertResult(build, root, 0, dwordsOf(wanted), 'G_BITCAST');

  const type = root.type(0);
  const access = { type: scalar(8 * storedBytes(type)), baseAlignment: preferredAlignment(type) };
  build.before(root).edit(root, {
    opcode: `G_AMDGPU_S_BUFFER_LOAD${isSmall ? (bits === 8 ? '_UBYTE' : '_USHORT') : ''}`,
    operands: root.operands.toSpliced(1, 1),
    memory: [...root.memory, memoryOperand({ isLoad: true, isDereferenceable: true, isInvariant: true, ...access })],
  });
  if (isSmall) convertResult(build, root, 0, S32);
  if (isPowerOfTwo(bits) || (bits === 96 && target.has('scalar-dwordx3-loads'))) return;
  if (type.isVector) padResult(build, root, 0, powerOfTwoAtLeast(type.length));
  else convertResult(build, root, 0, scalar(powerOfTwoAtLeast(bits)));
}

export const scalarBufferLoad: LegalizeRule = rule({
  id: 'legalize.buffer.scalar-load',
  opcodes: ['llvm.amdgcn.s.buffer.load'],
  emit: emitScalarLoad,
  why: (root, { target }) =>
    `The intrinsic becomes a target load with a memory operand, and its ${root.type(0)} is rounded up if ${target.name} has no scalar load of that size.`,
});
