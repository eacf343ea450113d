// Turns any control flow into nested ifs and loops, and has the divergent ones switch lanes off and on.
import type { IrBlock } from '../../ir/block.ts';
import { Divergence } from '../../analysis/ir-divergence.ts';
import type { Editor } from './rules.ts';
import { widenLateBooleans } from './boolean-phis.ts';
import { giveBranchesOwnJoins, untangleBranches } from './flow/branches.ts';
import { dominatorsOf, exitOf, forwardOrder, loopsOutermostFirst } from './flow/graph.ts';
import { giveLoopsOneEntry, giveLoopsOneLatch } from './flow/loops.ts';
import { giveEndlessLoopsExits, unifyReturns } from './flow/returns.ts';
import { carryValues, closeLoops } from './flow/values.ts';
import { LaneValues, selectAtExit, selectAtJoin } from './lane-values.ts';
import { maskBranch, maskLoop } from './masks.ts';
import { removeOneInputPhis } from './tidy.ts';

/** Leaves the function as it is if no branch parts lanes and each loop has one entry. Returns what is divergent in the result. */
export function structure(editor: Editor): Divergence {
  const { definition } = editor;
  // Until one branch is divergent, control flow makes nothing so.
  const plain = new Divergence(definition, () => ({ joins: [], lateUsers: [] }));
  const isUniform = !definition.blocks.some((block) => plain.partsLanes(block));
  if (isUniform && loopsOutermostFirst(definition).every((loop) => loop.isReducible)) return plain;

  giveLoopsOneEntry(editor);
  giveEndlessLoopsExits(editor);
  unifyReturns(editor);
  const loops = giveLoopsOneLatch(editor);
  untangleBranches(editor, loops);
  const joins = giveBranchesOwnJoins(editor, loops);
  carryValues(editor);
  removeOneInputPhis(editor);
  closeLoops(editor, loops);

  const exits = new Map(loops.map((loop) => [loop.latch, exitOf(loop)]));
  const divergence = new LaneValues(definition, loops, (block) => ({
    joins: joins.has(block) ? [joins.get(block)!] : [],
    lateUsers: exits.get(block)?.phis ?? [],
  }));
  const dominators = dominatorsOf(definition);
  const loopAt = new Map(loops.map((loop) => [loop.latch, loop]));
  const trueEndOf = (head: IrBlock, join: IrBlock): IrBlock => {
    const [arm] = head.successors;
    return arm === join ? head : join.predecessors.find((end) => dominators.dominates(arm, end))!;
  };
  const parting = forwardOrder(definition)
    .filter((block) => divergence.partsLanes(block))
    .map((block) => ({ block, trueEnd: joins.has(block) ? trueEndOf(block, joins.get(block)!) : undefined }));
  const uneven = parting.flatMap(({ block, trueEnd }) => (trueEnd ? [] : loopAt.get(block)!));
  widenLateBooleans(editor, divergence, uneven);
  for (const { block, trueEnd } of parting) {
    if (trueEnd) {
      selectAtJoin(editor, divergence, block.terminator!, joins.get(block)!, trueEnd);
      maskBranch(editor, divergence, block.terminator!, joins.get(block)!, trueEnd);
    } else {
      selectAtExit(editor, divergence, loopAt.get(block)!);
      maskLoop(editor, divergence, loopAt.get(block)!);
    }
  }
  layOut(editor);
  return divergence;
}

function layOut(editor: Editor): void {
  const { definition } = editor;
  const order = forwardOrder(definition);
  if (order.every((block, index) => block === definition.blocks[index])) return;
  const why = (): string => 'The blocks are put in the order in which a wave passes through them.';
  editor.step('prepare.block-order', undefined, why, () => editor.reorder(order));
}
