// An instruction that computes what an earlier one has computed takes that one's results.
import type { Instruction } from '../../../mir/instruction.ts';
import { definitionOf } from '../../../mir/look.ts';
import type { RegisterClass } from '../../../mir/registers.ts';
import { ANY_OPCODE } from '../../../rewrite/pass.ts';
import { infoOf, perOpcode } from '../../../target/opcodes.ts';
import { commonSubclass } from '../../../target/register-classes.ts';
import { rule } from '../context.ts';
import type { FoldContext, FoldRule } from '../context.ts';
import { dependsOnExec } from '../lanes.ts';
import { readsFile } from '../physical.ts';

/** One move makes it again, which is cheaper than holding a register for long. */
const isCheap = perOpcode((name) => /^(COPY|REG_SEQUENCE|[SV]_MOV_B)/.test(name));

function sharedClasses(earlier: Instruction, root: Instruction): (RegisterClass | undefined)[] {
  return root.results.map(({ registerClass }, index) => {
    const other = earlier.register(index).registerClass;
    return registerClass && other && commonSubclass(registerClass, other);
  });
}

function earlierTwin(root: Instruction, { available, lanes }: FoldContext): Instruction | undefined {
  const { earlier, sharesStretch } = available.twinOf(root) ?? {};
  if (!earlier || !sharedClasses(earlier, root).every((each) => each?.isAllocatable)) return undefined;
  const isVector = infoOf(root).VALU || root.register(0).registerClass!.file !== 'sgpr';
  if (isVector && lanes.hasWholeWaveCode) return undefined;
  if (sharesStretch) return earlier;
  if (isCheap(root) || dependsOnExec(root) || (lanes.changesMode && readsFile(root, 'mode'))) return undefined;
  return lanes.alwaysPrecedes(earlier, root) && (!isVector || lanes.coversLaterLanes(earlier)) ? earlier : undefined;
}

function repeatRule(id: string, takes: (root: Instruction) => boolean, ending: string): FoldRule {
  return rule({
    id,
    opcodes: [ANY_OPCODE],
    match: (root, context) => (takes(root) ? earlierTwin(root, context) : undefined),
    emit(build, earlier, _context, root) {
      definitionOf(earlier.register(0));
      // A promise such as `nuw` now has to hold for the readers of both.
      if (earlier.flags & ~root.flags) build.edit(earlier, { flags: earlier.flags & root.flags });
      for (const [index, shared] of sharedClasses(earlier, root).entries()) {
        build.setClass(earlier.virtual(index), shared!);
        build.substitute(root.virtual(index), earlier.virtual(index));
      }
      build.discard(root);
    },
    why: (earlier, _context, root) =>
      `${earlier.register(0)} comes from the same ${root.opcode} of the same operands, ${ending}, so the readers of ${root.register(0)} read that.`,
  });
}

export const repeatedWorkRule = repeatRule('fold.repeat', (root) => !isCheap(root), 'on every path to here');
export const repeatedMoveRule = repeatRule(
  'fold.repeat.move',
  isCheap,
  'earlier in this block and under the same EXEC',
);
