// regbankselect gives a phi an SGPR if its inputs have them, even where lanes need different inputs. A select on the
// branch's condition means the same as such a phi, and gets a VGPR.
import type { IrBlock } from '../../ir/block.ts';
import { poisonOf, zeroOf } from '../../ir/constants.ts';
import type { IrDefinition } from '../../ir/definition.ts';
import type { IrInstruction } from '../../ir/instruction.ts';
import { I1, isAggregate } from '../../ir/types.ts';
import type { IrValue } from '../../ir/values.ts';
import type { Cursor } from '../../rewrite/ir-cursor.ts';
import { inputsOf, nameAfter } from '../../rewrite/ir-editor.ts';
import type { Input } from '../../rewrite/ir-editor.ts';
import { intrinsicOf } from '../../analysis/ir-calls.ts';
import { Divergence, hasOneInput } from '../../analysis/ir-divergence.ts';
import type { Reach } from '../../analysis/ir-divergence.ts';
import { widenedAt } from './boolean-phis.ts';
import type { Editor } from './rules.ts';
import { exitOf } from './flow/graph.ts';
import type { PlainLoop } from './flow/graph.ts';

/** LLVM's analysis lets it be divergent, but it always gets an SGPR. */
function isWaveReduction(value: IrValue): boolean {
  return value.kind === 'instruction' && !!intrinsicOf(value)?.name.startsWith('llvm.amdgcn.wave.reduce.');
}

/** The combiner turns many a choice between two constants into an extension. */
function extendsBoolean({ opcode, operands: [source, ...choices] }: IrInstruction): boolean {
  const isChoice = opcode === 'select' && choices.every(({ kind }) => kind === 'integer');
  return (isChoice || opcode === 'zext' || opcode === 'sext') && source.type === I1;
}

/** Divergence, and which divergent values can be counted on to get a VGPR. */
export class LaneValues extends Divergence {
  private readonly byData: Divergence;
  private extended: Set<IrValue> | undefined;

  constructor(
    private readonly definition: IrDefinition,
    loops: readonly PlainLoop[],
    reachOf: (branch: IrBlock) => Reach,
  ) {
    super(definition, reachOf);
    // A header's phi gets one, as regbankselect has not yet met what comes round the loop.
    const carried = loops.flatMap(({ header }) => header.phis).filter((phi) => this.has(phi));
    this.byData = new Divergence(definition, () => ({ joins: [], lateUsers: carried.splice(0) }), isWaveReduction);
  }

  /** Not so if it is divergent only by the lanes' paths: its inputs may yet turn out to be one value, in an SGPR. */
  isInVgpr(value: IrValue): boolean {
    return this.byData.has(value);
  }

  /** Whether a boolean becomes a number, at once or after further phis. As of the first time that this is asked. */
  isExtended(value: IrValue): boolean {
    if (!this.extended) {
      const extended = (this.extended = new Set(
        this.definition.instructions.filter(extendsBoolean).map(({ operands }) => operands[0]),
      ));
      for (const each of extended)
        if (each.kind === 'instruction' && each.isPhi) for (const input of each.operands) extended.add(input);
    }
    return this.extended.has(value);
  }

  override inherit<Made extends IrValue>(made: Made, old: IrValue): Made {
    return super.inherit(this.byData.inherit(made, old), old);
  }
}

/**
 * Booleans become lane masks, which a later stage merges, unless the combiner first pulls an extension through the phi.
 * The members of an aggregate each go their own way.
 */
function mayGetSgpr(phi: IrInstruction, divergence: LaneValues): boolean {
  if (phi.type === I1 && !divergence.isExtended(phi)) return false;
  return isAggregate(phi.type) || !phi.operands.some((operand) => divergence.isInVgpr(operand));
}

/** A select of booleans would become a `G_FREEZE`, which LLVM selects wrongly for a uniform one in wave32. */
function asNumber(cursor: Cursor, value: IrValue, divergence: Divergence): IrValue {
  return value.type === I1 ? divergence.inherit(widenedAt(cursor, value), value) : value;
}

function choose(
  cursor: Cursor,
  [condition, ifTrue, ifFalse]: IrValue[],
  phi: IrInstruction,
  divergence: Divergence,
): IrValue {
  const chosen = divergence.inherit(cursor.select(condition, ifTrue, ifFalse, nameAfter(phi, 'lane')), phi);
  return phi.type === I1 ? divergence.inherit(cursor.cast('trunc', chosen, I1, nameAfter(phi, 'bit')), phi) : chosen;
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
      const carried = ([input, end]: Input): IrValue => {
        const value = asNumber(editor.atEnd(end), input, divergence);
        if (value.kind !== 'instruction' || end === branch.block) return value;
        const inputs = phi.blocks.map((from): Input => [from === end ? value : poisonOf(value.type), from]);
        return divergence.inherit(editor.phi(join, inputs, nameAfter(value, 'flow')), value);
      };
      const [first, second] = inputsOf(phi).map(carried);
      const [ifTrue, ifFalse] = phi.blocks[0] === trueEnd ? [first, second] : [second, first];
      editor.replace(phi, choose(editor.afterPhis(join), [branch.operands[0], ifTrue, ifFalse], phi, divergence));
    });
  }
}

export function selectAtExit(editor: Editor, divergence: LaneValues, loop: PlainLoop): void {
  const { latch, header } = loop;
  const branch = latch.terminator!;
  for (const phi of exitOf(loop).phis) {
    if (!mayGetSgpr(phi, divergence)) continue;
    const why = (): string =>
      `The input of ${phi} could sit in an SGPR, which later trips would overwrite for lanes that have left. A select ` +
      'in the latch puts it in a VGPR, where each lane keeps the value with which it leaves.';
    editor.step('prepare.select-at-exit', phi, why, () => {
      const value = asNumber(editor.atEnd(latch), phi.operands[0], divergence);
      const [ifTrue, ifFalse] = branch.blocks.map((block) => (block === header ? zeroOf(value.type) : value));
      editor.edit(phi, [choose(editor.atEnd(latch), [branch.operands[0], ifTrue, ifFalse], phi, divergence)]);
    });
  }
}
