// Intrinsics that need only an operand changed, or that stand for no instruction.
import { use } from '../../../../mir/operands.ts';
import { S32 } from '../../../../mir/types.ts';
import { intrinsicNames } from '../../../../target/intrinsics.ts';
import { rule } from '../../context.ts';
import type { LegalizeRule } from '../../context.ts';
import { resourceAsDwords } from '../memory/resources.ts';

const SPARSE_PRODUCTS = intrinsicNames().filter((name) => /\.swmmac\.\w+\.16x16x(32\.|64\.iu4)/.test(name));

export const operandRules: LegalizeRule[] = [
  rule({
    id: 'legalize.intrinsic.sparse.narrow-index',
    opcodes: SPARSE_PRODUCTS,
    guards: [{ holds: ({ sources }) => sources[3]?.bits < 32, whyNot: () => 'The index fills a register.' }],
    emit(build, root) {
      const position = root.operands.findLastIndex(({ kind }) => kind === 'register');
      const whole = build.value('G_ANYEXT', S32, root.register(position));
      build.edit(root, { operands: root.operands.with(position, use(whole)) });
    },
    why: () => 'The index that says where the zeros of a sparse matrix are takes a whole register.',
  }),
  rule({
    id: 'legalize.intrinsic.sparse',
    opcodes: SPARSE_PRODUCTS,
    guards: [{ holds: ({ sources }) => sources[3]?.type === S32, whyNot: () => 'The index is not s32.' }],
    why: (root) => `The index fills a register, so ${root.operation} is left for selection.`,
  }),
  rule({
    id: 'legalize.intrinsic.buffer-prefetch',
    opcodes: ['llvm.amdgcn.s.buffer.prefetch.data'],
    emit: (build, root) =>
      build.emit(
        'G_AMDGPU_S_BUFFER_PREFETCH',
        [],
        [resourceAsDwords(build, root.register(1)), ...root.operands.slice(2)],
        {
          memory: root.memory,
        },
      ),
    why: () => 'The prefetch becomes a target instruction, which takes the descriptor as four dwords.',
  }),
  rule({
    id: 'legalize.intrinsic.dead',
    opcodes: ['llvm.amdgcn.dead'],
    emit(build, root) {
      for (const result of root.results) build.undefined(result);
    },
    why: () => 'Nothing depends on what these registers hold, so they are undefined.',
  }),
];
