// Adds the phis that values need in the new control flow.
import type { DominatorTree } from '../../../analysis/control-flow.ts';
import { findLoops } from '../../../analysis/loops.ts';
import type { IrBlock } from '../../../ir/block.ts';
import { poisonOf } from '../../../ir/constants.ts';
import type { IrInstruction } from '../../../ir/instruction.ts';
import { TOKEN } from '../../../ir/types.ts';
import type { IrValue } from '../../../ir/values.ts';
import { NotModelled } from '../../../rewrite/failures.ts';
import { nameAfter } from '../../../rewrite/ir-editor.ts';
import type { Input } from '../../../rewrite/ir-editor.ts';
import type { Editor } from '../rules.ts';
import { dominatorsOf, exitOf } from './graph.ts';
import type { PlainLoop } from './graph.ts';

/** A phi reads each input at the end of the block that it comes from. */
function placeOfUse(user: IrInstruction, index: number): IrBlock {
  return user.isPhi ? user.blocks[index] : user.block!;
}

function usersWhere(value: IrInstruction, test: (place: IrBlock) => boolean): IrInstruction[] {
  return value.allUsers.filter((user) =>
    user.operands.some((operand, index) => operand === value && test(placeOfUse(user, index))),
  );
}

function redirect(editor: Editor, user: IrInstruction, value: IrValue, valueIn: (place: IrBlock) => IrValue): void {
  editor.edit(
    user,
    user.operands.map((operand, index) => (operand === value ? valueIn(placeOfUse(user, index)) : operand)),
  );
}

/** For each block, those where its dominance ends. */
function frontiersOf(blocks: readonly IrBlock[], dominators: DominatorTree<IrBlock>): Map<IrBlock, Set<IrBlock>> {
  const frontiers = new Map(blocks.map((block) => [block, new Set<IrBlock>()]));
  for (const block of blocks) {
    const top = dominators.immediateDominator(block);
    for (let runner of block.predecessors)
      for (; runner !== top; runner = dominators.immediateDominator(runner)!) frontiers.get(runner)!.add(block);
  }
  return frontiers;
}

/** Restores SSA form: where a definition no longer dominates a use, phis at its dominance frontiers bring it there. */
export function carryValues(editor: Editor): void {
  const { definition } = editor;
  const dominators = dominatorsOf(definition);
  const frontiers = frontiersOf(definition.blocks, dominators);
  for (const value of definition.instructions) {
    const home = value.block!;
    const strays = usersWhere(value, (place) => !dominators.dominates(home, place));
    if (strays.length === 0) continue;
    if (value.type === TOKEN) throw new NotModelled('a token that is used across tangled control flow');
    const meetings = new Set(frontiers.get(home));
    for (const block of meetings) for (const further of frontiers.get(block)!) meetings.add(further);

    const poison = poisonOf(value.type);
    const phis = new Map<IrBlock, IrInstruction>();
    const valueIn = (place: IrBlock, mayAdd = true): IrValue => {
      if (dominators.dominates(home, place)) return value;
      // No lane that has passed a dominator of the definition uses the value before it is defined again.
      for (; !dominators.dominates(place, home); place = dominators.immediateDominator(place)!) {
        if (!meetings.has(place)) continue;
        if (mayAdd && !phis.has(place)) phis.set(place, editor.phi(place, [[poison, place]], nameAfter(value, 'flow')));
        return phis.get(place) ?? poison;
      }
      return poison;
    };
    const why = (): string =>
      `There are now paths to a use of ${value} that go round its definition. No lane that needs it takes them, so ` +
      'along them it is poison.';
    editor.step('prepare.carry-value', value, why, () => {
      for (const user of strays) if (!user.isDebug) redirect(editor, user, value, valueIn);
      for (const [block, phi] of phis) {
        const inputs = block.predecessors.map((from): Input => [valueIn(from), from]);
        editor.setInputs(phi, inputs);
      }
      for (const user of strays) if (user.isDebug) redirect(editor, user, value, (place) => valueIn(place, false));
    });
  }
}

/** Loop-closed SSA: what a loop computes is used after it only through a phi at its exit. */
export function closeLoops(editor: Editor, plainLoops: readonly PlainLoop[]): void {
  const loops = findLoops<IrBlock>(editor.definition);
  const byHeader = new Map(plainLoops.map((loop) => [loop.header, loop]));
  const pending = [...loops.keys()].flatMap((block) => block.instructions);
  for (const value of pending) {
    const loop = loops.get(value.block!);
    const users = loop ? usersWhere(value, (place) => !loop.has(place)) : [];
    if (users.every((user) => user.isDebug) || value.type === TOKEN) continue;
    const plain = byHeader.get(loop!.header)!;
    const why = (): string =>
      `${value} is used after the loop at ${plain.header}. A phi at the exit stands for its value on a lane’s last ` +
      'trip, which can differ between lanes even where the value is uniform on each trip.';
    editor.step('prepare.lcssa', value, why, () => {
      const phi = editor.phi(exitOf(plain), [[value, plain.latch]], nameAfter(value, 'lcssa'));
      for (const user of users) redirect(editor, user, value, (place) => (loop!.has(place) ? value : phi));
      pending.push(phi);
    });
  }
}
