// Intrinsics that look into a pointer, or make a buffer resource of one.
import type { Instruction } from '../../../../mir/instruction.ts';
import { AddressSpace, S32 } from '../../../../mir/types.ts';
import type { CseBuilder } from '../../../../rewrite/cse-builder.ts';
import { rule } from '../../context.ts';
import type { LegalizeRule } from '../../context.ts';
import { apertureOf } from '../memory/address-spaces.ts';

/** A resource keeps 48 bits of address, with the stride above them. */
const STRIDE_SHIFT = 16;

function makeResource(build: CseBuilder, root: Instruction): void {
  const [address, stride, size, flags] = root.sources;
  const wideStride = build.value('G_ANYEXT', S32, stride);
  const records = build.value('G_TRUNC', S32, size);
  const [low, high] = build.unmerge(S32, address);
  const masked = build.value('G_AND', S32, high, build.constant(S32, 2 ** STRIDE_SHIFT - 1));
  const shifted = build.value('G_SHL', S32, wideStride, build.constant(S32, STRIDE_SHIFT));
  build.merge(root.register(0), [low, build.value('G_OR', S32, masked, shifted), records, flags]);
}

export const pointerIntrinsicRules: LegalizeRule[] = [
  rule({
    id: 'legalize.pointer.in-aperture',
    opcodes: ['llvm.amdgcn.is.shared', 'llvm.amdgcn.is.private'],
    emit(build, root) {
      const [, high] = build.unmerge(S32, root.register(2));
      const space = root.operation.endsWith('shared') ? AddressSpace.local : AddressSpace.private;
      build.compare('eq', root.register(0), high, apertureOf(build, space));
    },
    why: (root) => `The flat address ${root.register(2)} is in that memory if its high dword is the memory's aperture.`,
  }),
  rule({
    id: 'legalize.pointer.make-resource',
    opcodes: ['llvm.amdgcn.make.buffer.rsrc'],
    emit: makeResource,
    why: () => 'A buffer resource is four dwords: a 48-bit address, a 16-bit stride, the size and the flags.',
  }),
];
