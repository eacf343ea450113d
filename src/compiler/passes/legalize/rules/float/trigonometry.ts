import type { LegalizeRule } from '../../context.ts';
import { lower } from '../../rows.ts';
import { table } from '../../table.ts';
import { formula } from './formula.ts';
import { isNative, towardsNative, widenFloats } from './shared-rows.ts';

const inTurns = formula(({ math, answer, build, root }, radians) => {
  const turns = math.multiply(radians, 0.5 / Math.PI);
  const reduced = build.target.has('trig-reduced-range') ? math.call('fract', turns) : turns;
  answer.call(root.opcode === 'G_FSIN' ? 'sin' : 'cos', reduced);
});

export const trigonometryRules: LegalizeRule[] = table({
  family: 'float.trigonometry',
  opcodes: ['G_FSIN', 'G_FCOS'],
  widen: widenFloats,
  rows: [
    lower('turns', 'divides its angle by 2π, as the instruction takes whole turns', inTurns, isNative),
    towardsNative,
  ],
});
