// Hints that bring data or code into the scalar caches.
import type { Register } from '../../../../mir/registers.ts';
import { constantOf, producerThroughCopies } from '../../../../mir/look.ts';
import { since } from '../../../../rewrite/guards.ts';
import type { Source } from '../../../../rewrite/builder.ts';
import { physicalRegister } from '../../../../target/physical-registers.ts';
import { rule } from '../../context.ts';
import type { SelectRule } from '../../context.ts';
import { displaced, isScalar } from './addresses.ts';

const HAS_PREFETCH = since(12, 'scalar prefetches');
const FARTHEST = 2n ** 23n - 1n;

function baseAndOffset(pointer: Register): Source[] {
  const { base, offset } = displaced(pointer);
  return offset > 0n && offset <= FARTHEST && isScalar(base) ? [base, offset] : [pointer, 0];
}

/** A constant goes in the instruction, and any other length in an SGPR. */
function lengthOperands(length: Register): Source[] {
  const known = constantOf(length);
  return known === undefined ? [length, 0] : [physicalRegister('sgpr_null'), known];
}

export const prefetchRules: readonly SelectRule[] = [
  rule({
    id: 'select.memory.prefetch',
    opcodes: ['llvm.amdgcn.s.prefetch.data'],
    guards: [
      HAS_PREFETCH,
      {
        holds: ({ sources: [pointer] }) =>
          !producerThroughCopies(pointer, 'G_PTR_ADD') || displaced(pointer).offset > 0n,
        whyNot: () => 'An offset that is negative or not constant is not modelled.',
      },
    ],
    emit: (build, { sources: [pointer, length] }) =>
      build.machine('S_PREFETCH_DATA', [], [...baseAndOffset(pointer), ...lengthOperands(length)]),
    why: ({ sources: [pointer] }) => `The scalar unit starts to bring the data at ${pointer} into its cache.`,
  }),
  rule({
    id: 'select.memory.prefetch.buffer',
    opcodes: ['G_AMDGPU_S_BUFFER_PREFETCH'],
    guards: [HAS_PREFETCH],
    emit: (build, root) =>
      build.machine(
        'S_BUFFER_PREFETCH_DATA',
        [],
        [root.register(0), root.immediate(1), ...lengthOperands(root.register(2))],
      ),
    why: (root) => `The scalar unit starts to bring part of the buffer ${root.register(0)} into its cache.`,
  }),
];
