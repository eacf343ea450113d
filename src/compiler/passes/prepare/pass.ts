// Prepare: what must happen to LLVM IR before Translate. It is our own pass, and no copy of llc's.
import { NotModelled } from '../../rewrite/failures.ts';
import type { IrPass } from '../../rewrite/pass.ts';
import { IrEditor } from '../../rewrite/ir-editor.ts';
import { separateOffsets, shareFarBases } from './addresses.ts';
import { expandArithmetic } from './arithmetic.ts';
import { expandAtomics } from './atomics.ts';
import { widenUniformBooleans } from './boolean-phis.ts';
import { lowerIntrinsics } from './intrinsics.ts';
import { loadKernelArguments } from './kernel-arguments.ts';
import { layOutLds } from './lds.ts';
import { markUniform } from './marks.ts';
import { isPrepared, whatCannotBePrepared } from './recognise.ts';
import { reviewAfterPrepare } from './review.ts';
import { RULE_IDS } from './rules.ts';
import { structure } from './structure.ts';
import { lowerSwitches } from './switches.ts';
import {
  foldConstantBits,
  removeDead,
  removeOneInputPhis,
  removeOneWayBranches,
  removeRepeated,
  removeUnreachable,
  removeVariableRecords,
} from './tidy.ts';

export const prepare: IrPass = {
  name: 'prepare',
  rules: RULE_IDS.map((id) => ({ id, opcodes: [] })),
  transform({ definition, target, tracer }) {
    if (isPrepared(definition)) return undefined;
    const editor = new IrEditor(definition, target, tracer);
    const optimizes = target.optimizes && !definition.attributes.has('optnone');
    removeUnreachable(editor);
    removeOneWayBranches(editor);
    removeVariableRecords(editor);
    if (optimizes) removeDead(editor);
    for (const instruction of definition.instructions) {
      const obstacle = whatCannotBePrepared(instruction);
      if (obstacle) throw Object.assign(new NotModelled(obstacle), { span: instruction.span });
    }
    loadKernelArguments(editor);
    foldConstantBits(editor);
    if (optimizes) {
      removeOneInputPhis(editor);
      separateOffsets(editor);
      removeRepeated(editor);
      shareFarBases(editor);
    }
    layOutLds(editor);
    lowerIntrinsics(editor);
    expandArithmetic(editor);
    expandAtomics(editor);
    lowerSwitches(editor);
    const divergence = structure(editor);
    widenUniformBooleans(editor, divergence);
    if (optimizes) removeDead(editor);
    markUniform(editor, divergence);
    return reviewAfterPrepare(optimizes);
  },
};
