// Later stages merge divergent booleans as lane masks, and uniform ones as numbers in SGPRs. But vector instructions
// can compute a uniform boolean too, and instruction-select has no way with a phi of that. A phi of i32 always works.
import { intrinsicOf } from '../../analysis/ir-calls.ts';
import { integerConstant, isUndefined, poisonOf, unsignedValue } from '../../ir/constants.ts';
import { I1, I32 } from '../../ir/types.ts';
import { isConstant } from '../../ir/values.ts';
import type { IrValue } from '../../ir/values.ts';
import type { Cursor } from '../../rewrite/ir-cursor.ts';
import { inputsOf, nameAfter } from '../../rewrite/ir-editor.ts';
import type { Input } from '../../rewrite/ir-editor.ts';
import type { Divergence } from '../../analysis/ir-divergence.ts';
import type { Editor } from './rules.ts';
import { forwardOrder } from './flow/graph.ts';

/** The first place at which the value is known and its block's lanes are on. */
function after(editor: Editor, value: IrValue): Cursor {
  if (value.kind !== 'instruction') return editor.afterPhis(editor.definition.blocks[0]);
  const next = value.isPhi ? value.block!.firstNonPhi! : value.next!;
  return editor.before(intrinsicOf(next)?.name === 'llvm.amdgcn.end.cf' ? next.next! : next);
}

export function widenUniformBooleans(editor: Editor, divergence: Divergence): void {
  const wideOf = new Map<IrValue, IrValue>();
  const widened = ([value, from]: Input): Input => {
    if (value.kind === 'integer') return [integerConstant(I32, unsignedValue(value)), from];
    if (isUndefined(value)) return [poisonOf(I32), from];
    if (!wideOf.has(value)) wideOf.set(value, after(editor, value).cast('zext', value, I32, 'wide'));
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
