// The dot product whose sum has 16 bits. Unlike the others it is no packed instruction, so it has plain modifiers.
import { S16, V2S16 } from '../../../../mir/types.ts';
import type { SelectRule } from '../../context.ts';
import { modifiedSources, modifierClause, readInPlace, sourceOperands } from '../../source-modifiers.ts';
import { formRules } from '../forms.ts';

export const halfDotRules: readonly SelectRule[] = formRules({
  id: 'select.intrinsic.half-dot',
  bank: 'vgpr',
  forms: [['llvm.amdgcn.fdot2.f16.f16', [S16, V2S16, V2S16, S16], 'V_DOT2_F16_F16_e64', 'dot9-insts']],
  emit: (build, opcode, root) =>
    build.machine(opcode, root.results, sourceOperands(build, modifiedSources(root), readInPlace)),
  why: (opcode, root) =>
    `${opcode} multiplies two pairs of halves and adds them to a third${modifierClause(modifiedSources(root))}.`,
});
