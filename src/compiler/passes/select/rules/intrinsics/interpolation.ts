// From generation 11, a pixel shader loads an attribute into a VGPR and interpolates it there, in two steps.
import { producerThroughCopies } from '../../../../mir/look.ts';
import { S16, S32 } from '../../../../mir/types.ts';
import { since, targetHas } from '../../../../rewrite/guards.ts';
import type { SelectRule } from '../../context.ts';
import { Modifier, readSource, withModifiers } from '../../source-modifiers.ts';
import { formRules, ternary } from '../forms.ts';
import { immediatesOf } from './arguments.ts';

/** A later pass works out how many exports to wait for. */
const WAITS_FOR_NONE = 7;
const TO_HALF = [S16, S32, S32, S32];
const WHOLE_REGISTERS = targetHas('16-bit values in whole registers', (target) => !target.usesRealTrue16);

export const interpolationRules: readonly SelectRule[] = formRules({
  id: 'select.intrinsic.interpolate-in-registers',
  bank: 'vgpr',
  forms: [
    ['llvm.amdgcn.interp.inreg.p10', ternary(S32), 'V_INTERP_P10_F32_inreg'],
    ['llvm.amdgcn.interp.inreg.p2', ternary(S32), 'V_INTERP_P2_F32_inreg'],
    ['llvm.amdgcn.interp.inreg.p10.f16', ternary(S32), 'V_INTERP_P10_F16_F32_inreg_fake16', WHOLE_REGISTERS],
    ['llvm.amdgcn.interp.inreg.p2.f16', TO_HALF, 'V_INTERP_P2_F16_F32_inreg_fake16', WHOLE_REGISTERS],
    ['llvm.amdgcn.interp.p10.rtz.f16', ternary(S32), 'V_INTERP_P10_RTZ_F16_F32_inreg_fake16', WHOLE_REGISTERS],
    ['llvm.amdgcn.interp.p2.rtz.f16', TO_HALF, 'V_INTERP_P2_RTZ_F16_F32_inreg_fake16', WHOLE_REGISTERS],
  ],
  guards: [
    since(11, 'interpolation in registers'),
    {
      holds: ({ sources }) =>
        !sources.some((source) => producerThroughCopies(source, 'G_FSUB') && withModifiers(source).modifiers),
      whyNot: () => 'A subtraction from zero may fold into a modifier, which is not modelled here.',
    },
  ],
  emit(build, opcode, root) {
    const [isHigh] = immediatesOf(root);
    const halves = isHigh ? (opcode.includes('P10') ? [0, 2] : [0]) : [];
    const sources = root.sources.flatMap((original, position) => {
      // These can negate a source, but not take its absolute value.
      const negated = producerThroughCopies(original, 'G_FNEG')?.register(1);
      const modifiers = negated ? Modifier.neg : 0;
      const register = readSource(build, { original, register: negated ?? original, modifiers });
      return [modifiers | (halves.includes(position) ? Modifier.opSel : 0), register];
    });
    build.machine(opcode, root.results, [...sources, ...(isHigh === undefined ? [0] : [0, 0]), WAITS_FOR_NONE]);
  },
  why: (_opcode, { sources: [attribute, weight, sum] }) =>
    `One step of interpolation: it weighs the attribute in ${attribute} by ${weight}, and adds ${sum}.`,
});
