// Instructions that the function does as well without.
import type { Instruction } from '../../../mir/instruction.ts';
import { ANY_OPCODE } from '../../../rewrite/pass.ts';
import { rule } from '../context.ts';
import type { FoldRule } from '../context.ts';
import { isDead } from '../effects.ts';
import { neighboursOf } from '../physical.ts';

export const deadRule: FoldRule = rule({
  id: 'fold.dead',
  opcodes: [ANY_OPCODE],
  match: (root: Instruction) => (isDead(root) ? root : undefined),
  emit: (build, root) => build.discard(root),
  why: (root) =>
    `Nothing reads ${root.results[0] ?? 'what it writes'}, and ${root.opcode} does nothing else, so it goes, with whatever only it read.`,
});

export const fallThroughRule: FoldRule = rule({
  id: 'fold.fall-through',
  opcodes: ['S_BRANCH'],
  shape: 'a branch to the block that comes next',
  match(root, { nextBlocks }) {
    const { block } = root.operand(0, 'block');
    const isShared = root.previous?.operands.some((each) => each.kind === 'block' && each.block === block);
    return !root.next && !isShared && nextBlocks.get(root.block!) === block ? block : undefined;
  },
  emit: (build, _block, _context, root) => build.erase(root),
  why: (block) => `${block} comes next, so the wave gets there without a branch.`,
});

export const lastJoinRule: FoldRule = rule({
  id: 'fold.dead.join',
  opcodes: ['SI_END_CF'],
  shape: 'a join that only the end of the program follows',
  match(root) {
    for (const next of neighboursOf(root, 'next')) {
      if (next.opcode !== 'SI_END_CF')
        return next.opcode === 'S_ENDPGM' && next.operands.length === 1 ? root : undefined;
    }
    return undefined;
  },
  emit: (build, root) => build.discard(root),
  why: (root) => `The program ends here, so the lanes that wait in ${root.register(0)} need not be switched on again.`,
});
