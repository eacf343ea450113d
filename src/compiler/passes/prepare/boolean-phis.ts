// Later stages merge divergent booleans as lane masks, and uniform ones as numbers in SGPRs. But vector instructions
// can compute a uniform boolean too, and instruction-select has no way with a phi of that. A phi of i32 always works.
import { intrinsicOf } from '../../analysis/ir-calls.ts';
import { findLoops } from '../../analysis/loops.ts';
import type { Loop } from '../../analysis/loops.ts';
import type { IrBlock } from '../../ir/block.ts';
import { integerConstant, isUndefined, poisonOf, unsignedValue } from '../../ir/constants.ts';
import { I1, I32 } from '../../ir/types.ts';
import { isConstant } from '../../ir/values.ts';
import type { IrValue } from '../../ir/values.ts';
import type { Cursor } from '../../rewrite/ir-cursor.ts';
import { inputsOf, nameAfter } from '../../rewrite/ir-editor.ts';
import type { Input } from '../../rewrite/ir-editor.ts';
import type { Divergence } from '../../analysis/ir-divergence.ts';
import type { Editor } from './rules.ts';
import { memoized } from '../../target/decode.ts';
import { exitOf, forwardOrder } from './flow/graph.ts';
import type { PlainLoop } from './flow/graph.ts';

/** The first place at which the value is known and its block's lanes are on. */
function after(editor: Editor, value: IrValue): Cursor {
  if (value.kind !== 'instruction') return editor.afterPhis(editor.definition.blocks[0]);
  const next = value.isPhi ? value.block!.firstNonPhi! : value.next!;
  return editor.before(intrinsicOf(next)?.name === 'llvm.amdgcn.end.cf' ? next.next! : next);
}

export function widenedAt(cursor: Cursor, boolean: IrValue): IrValue {
  if (boolean.kind === 'integer') return integerConstant(I32, unsignedValue(boolean));
  return isUndefined(boolean) ? poisonOf(I32) : cursor.cast('zext', boolean, I32, 'wide');
}

export function widenUniformBooleans(editor: Editor, divergence: Divergence): void {
  const wideOf = new Map<IrValue, IrValue>();
  const widened = ([value, from]: Input): Input => {
    if (!wideOf.has(value)) wideOf.set(value, widenedAt(after(editor, value), value));
    return [wideOf.get(value)!, from];
  };
  for (const phi of forwardOrder(editor.definition).flatMap((block) => block.phis)) {
    if (phi.type !== I1 || divergence.has(phi) || phi.operands.every(isConstant)) continue;
    const why = (): string =>
      `${phi} is uniform, so no stage will merge it as a lane mask. Yet an input may be computed as one, and ` +
      'instruction-select would then fail. As a number, it can pass through either kind of register.';
    editor.step('prepare.wide-boolean', phi, why, () => {
      const wide = editor.phi(phi.block!, inputsOf(phi).map(widened), nameAfter(phi, 'wide'));
      const narrow = after(editor, wide).cast('trunc', wide, I1, nameAfter(phi, 'bit'));
      const earlier = wideOf.get(phi);
      if (earlier?.kind === 'instruction') editor.replace(earlier, wide);
      wideOf.set(narrow, wide);
      editor.replace(phi, narrow);
    });
  }
}

/**
 * Of the booleans that outlive the divergent loops of one nest, only the first stays one. LLVM takes several in an
 * order that depends on its own numbers for them, which the Lane masks stage cannot always know.
 */
export function widenLateBooleans(editor: Editor, divergence: Divergence, loops: readonly PlainLoop[]): void {
  const innermost = findLoops<IrBlock>(editor.definition);
  const firstIn = new Map<IrBlock, IrValue>();
  const nestOf = memoized((loop: Loop<IrBlock>): IrBlock => (loop.parent ? nestOf(loop.parent) : loop.header));
  for (const loop of loops) {
    const [nest, exit] = [nestOf(innermost.get(loop.header)!), exitOf(loop)];
    for (const phi of exit.phis.filter(({ type }) => type === I1)) {
      const first = firstIn.get(nest) ?? firstIn.set(nest, phi).get(nest)!;
      if (first === phi) continue;
      const why = (): string =>
        `${first} already outlives these loops as a lane mask. LLVM orders several such masks by its own numbers for ` +
        `them, so ${phi} leaves as a number, which each lane keeps in a VGPR.`;
      editor.step('prepare.late-boolean', phi, why, () => {
        const [value] = phi.operands;
        const number = divergence.inherit(widenedAt(editor.atEnd(loop.latch), value), value);
        const wide = divergence.inherit(editor.phi(exit, [[number, loop.latch]], nameAfter(phi, 'wide')), phi);
        editor.replace(
          phi,
          divergence.inherit(after(editor, wide).cast('trunc', wide, I1, nameAfter(phi, 'bit')), phi),
        );
      });
    }
  }
}
