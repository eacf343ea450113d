// Copies of 16-bit halves.
import { use } from '../../../mir/operands.ts';
import type { PhysicalRegister } from '../../../mir/registers.ts';
import { targetHas } from '../../../rewrite/guards.ts';
import type { Guard } from '../../../rewrite/rule.ts';
import { implicitUse } from '../context.ts';
import type { ExpandRule } from '../context.ts';
import { copyRule, ofWidth, wholeOf } from '../copy.ts';
import type { Copy } from '../copy.ts';

/** The short encoding spends one bit of the register number on the half. */
const SHORT_FORM_LIMIT = 128;

const SDWA_WORD = { lo16: 4, hi16: 5 };
const SDWA_KEEP_REST = 2;

const wholeSource = ({ from, isKill }: Copy): ReturnType<typeof use> => use(wholeOf(from), { isKill });

const fitsShortForm = ({ file, first }: PhysicalRegister): boolean => file !== 'vgpr' || first < SHORT_FORM_LIMIT;

const hasSdwaForSource: Guard<Copy> = {
  holds: (_root, { target }, { from }) => from.file === 'vgpr' || target.has('sdwa-scalar'),
  whyNot: (_root, { target }) => `${target.name} cannot pick a half of an SGPR.`,
};

const isLowToLow: Guard<Copy> = {
  holds: (_root, _context, { to, from }) => to.half === 'lo16' && from.half === 'lo16',
  whyNot: () => 'A move of the whole register carries only a low half to a low half.',
};

export const halfCopyRules: readonly ExpandRule[] = [
  copyRule({
    id: 'expand.copy.half-sgpr',
    to: ['sgpr'],
    from: ['sgpr'],
    widths: ofWidth(16),
    guards: [isLowToLow],
    emit: (build, copy) => void build.emit('S_MOV_B32', [wholeOf(copy.to)], [wholeSource(copy)]),
    why: (to, from) =>
      `The high half of an SGPR is never used alone, so ${from} goes to ${to} with the whole register.`,
  }),
  copyRule({
    id: 'expand.copy.half-true16',
    to: ['vgpr'],
    from: ['vgpr', 'sgpr'],
    widths: ofWidth(16),
    guards: [targetHas('16-bit registers', (target) => target.usesRealTrue16)],
    emit: (build, { to, from }) => {
      const source = from.file === 'vgpr' ? from : wholeOf(from);
      if (fitsShortForm(to) && fitsShortForm(from)) build.emit('V_MOV_B16_t16_e32', [to], [source]);
      else build.emit('V_MOV_B16_t16_e64', [to], [0, source, 0]);
    },
    why: (to, from, _copy, { target }) =>
      `${target.name} can name halves directly, so a 16-bit move takes ${from} to ${to}.`,
  }),
  copyRule({
    id: 'expand.copy.half-sdwa',
    to: ['vgpr'],
    from: ['vgpr', 'sgpr'],
    widths: ofWidth(16),
    guards: [hasSdwaForSource],
    emit: (build, { to, from }) => {
      const fields = [0, wholeOf(from), 0, SDWA_WORD[to.half!], SDWA_KEEP_REST, SDWA_WORD[from.half!]];
      build.emit('V_MOV_B32_sdwa', [wholeOf(to)], fields, {
        implicit: [implicitUse(wholeOf(to), { isUndef: true, tiedTo: 0 })],
      });
    },
    why: (to, from) => `An SDWA move picks ${from} and writes only ${to}, leaving the other half as it was.`,
  }),
  copyRule({
    id: 'expand.copy.half-as-whole',
    to: ['vgpr'],
    from: ['sgpr'],
    widths: ofWidth(16),
    guards: [isLowToLow],
    emit: (build, copy) => void build.emit('V_MOV_B32_e32', [wholeOf(copy.to)], [wholeSource(copy)]),
    why: (to, from, _copy, { target }) =>
      `${target.name} cannot pick a half of an SGPR, so ${from} goes to ${to} with the whole register.`,
  }),
];
