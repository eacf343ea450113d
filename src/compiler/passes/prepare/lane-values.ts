// regbankselect gives a phi an SGPR if its inputs have them, even where lanes need different inputs. A select on the
// branch's condition means the same as such a phi, and gets a VGPR.
import type { IrBlock } from '../../ir/block.ts';
import { poisonOf, zeroOf } from '../../ir/constants.ts';
import type { IrDefinition } from '../../ir/definition.ts';
import type { IrInstruction } from '../../ir/instruction.ts';
import { I1, isAggregate } from '../../ir/types.ts';
import type { IrValue } from '../../ir/values.ts';
import { inputsOf, nameAfter } from '../../rewrite/ir-editor.ts';
import type { Input } from '../../rewrite/ir-editor.ts';
import { intrinsicOf } from '../../analysis/ir-calls.ts';
import { Divergence, hasOneInput } from '../../analysis/ir-divergence.ts';
import type { Reach } from '../../analysis/ir-divergence.ts';
import type { Editor } from './rules.ts';
import { exitOf } from './flow/graph.ts';
import type { PlainLoop } from './flow/graph.ts';

/** LLVM's analysis lets it be divergent, but it always gets an SGPR. */
function isWaveReduction(value: IrValue): boolean {
  return value.kind === 'instruction' && !!intrinsicOf(value)?.name.startsWith('llvm.amdgcn.wave.reduce.');
}

/** Divergence, and which divergent values can be counted on to get a VGPR. */
export class LaneValues extends Divergence {
  private readonly byData: Divergence;

  constructor(definition: IrDefinition, loops: readonly PlainLoop[], reachOf: (branch: IrBlock) => Reach) {
    super(definition, reachOf);
    // A header's phi gets one, as regbankselect has not yet met what comes round the loop.
    const carried = loops.flatMap(({ header }) => header.phis).filter((phi) => this.has(phi));
    this.byData = new Divergence(definition, () => ({ joins: [], lateUsers: carried.splice(0) }), isWaveReduction);
  }

  /** Not so if it is divergent only by the lanes' paths: its inputs may yet turn out to be one value, in an SGPR. */
  isInVgpr(value: IrValue): boolean {
    return this.byData.has(value);
  }

  override inherit<Made extends IrValue>(made: Made, old: IrValue): Made {
    return super.inherit(this.byData.inherit(made, old), old);
  }
}

/** Booleans become lane masks, which a later stage merges. The members of an aggregate each go their own way. */
function mayGetSgpr(phi: IrInstruction, divergence: LaneValues): boolean {
  return phi.type !== I1 && (isAggregate(phi.type) || !phi.operands.some((operand) => divergence.isInVgpr(operand)));
}

/** `trueEnd` is the block from which lanes come for which the condition held. */
export function selectAtJoin(
  editor: Editor,
  divergence: LaneValues,
  branch: IrInstruction,
  join: IrBlock,
  trueEnd: IrBlock,
): void {
  for (const phi of join.phis) {
    if (hasOneInput(phi) || !mayGetSgpr(phi, divergence)) continue;
    const why = (): string =>
      `Each input of ${phi} could sit in an SGPR, but lanes need different ones. regbankselect would give the phi an ` +
      'SGPR too, and all lanes the value of the arm that ran last. A select lets each lane pick its own.';
    editor.step('prepare.select-at-join', phi, why, () => {
      const carried = ([value, end]: Input): IrValue => {
        if (value.kind !== 'instruction' || end === branch.block) return value;
        const inputs = phi.blocks.map((from): Input => [from === end ? value : poisonOf(phi.type), from]);
        return divergence.inherit(editor.phi(join, inputs, nameAfter(value, 'flow')), value);
      };
      const [first, second] = inputsOf(phi).map(carried);
      const [ifTrue, ifFalse] = phi.blocks[0] === trueEnd ? [first, second] : [second, first];
      const chosen = editor.afterPhis(join).select(branch.operands[0], ifTrue, ifFalse, nameAfter(phi, 'lane'));
      editor.replace(phi, divergence.inherit(chosen, phi));
    });
  }
}

export function selectAtExit(editor: Editor, divergence: LaneValues, loop: PlainLoop): void {
  const { latch, header } = loop;
  const branch = latch.terminator!;
  for (const phi of exitOf(loop).phis) {
    if (!mayGetSgpr(phi, divergence)) continue;
    const [value] = phi.operands;
    const why = (): string =>
      `The input of ${phi} could sit in an SGPR, which later trips would overwrite for lanes that have left. A select ` +
      'in the latch puts it in a VGPR, where each lane keeps the value with which it leaves.';
    editor.step('prepare.select-at-exit', phi, why, () => {
      const [ifTrue, ifFalse] = branch.blocks.map((block) => (block === header ? zeroOf(phi.type) : value));
      const kept = editor.atEnd(latch).select(branch.operands[0], ifTrue, ifFalse, nameAfter(phi, 'lane'));
      editor.edit(phi, [divergence.inherit(kept, phi)]);
    });
  }
}
