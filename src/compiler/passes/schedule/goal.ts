// How many registers may be live, if as many waves are to fit as can.
import { allocationBudgetOf } from '../../analysis/budget.ts';
import type { Figures } from '../../analysis/figures.ts';
import type { RegisterCounts, RegisterFile } from '../../analysis/pressure.ts';
import type { Step } from '../../analysis/wave-capacity.ts';
import { wavesFor } from '../../analysis/waves.ts';
import { roundUp } from '../../mir/rounding.ts';
import type { PassInput } from '../../rewrite/pass.ts';

export interface Goal {
  readonly waves: number;
  readonly limits: RegisterCounts;
}

export const NO_REGISTERS: RegisterCounts = { sgpr: 0, vgpr: 0, agpr: 0 };

export const byFile = (countOf: (file: RegisterFile) => number): RegisterCounts => ({
  sgpr: countOf('sgpr'),
  vgpr: countOf('vgpr'),
  agpr: countOf('agpr'),
});

/** For a function in which no order gets below `needed`. What passes the budget will be spilled, and costs no waves. */
export function goalFor({ fn, target }: PassInput, { usage }: Figures, needed: RegisterCounts): Goal {
  const budget = allocationBudgetOf(fn, target);
  const least = byFile((file) => Math.min(needed[file], budget[file].registers));
  const { waves, curves, counts } = wavesFor({ ...usage, ...least, usesVcc: true }, fn.ir, target);
  const allowed = (curve: readonly Step[]): number => curve.findLast((step) => step.waves >= waves)!.registers;
  const reservedSgprs = target.has('sgpr-init-bug') ? 0 : counts.sgpr - least.sgpr;
  const [vectors, sharesFile] = [allowed(curves.vgpr), target.has('gfx90a-insts')];
  const vgpr = Math.min(budget.vgpr.registers, vectors - (sharesFile ? roundUp(least.agpr, 4) : 0));
  return {
    waves,
    limits: {
      sgpr: Math.min(budget.sgpr.registers, allowed(curves.sgpr) - reservedSgprs),
      vgpr,
      agpr: Math.min(budget.agpr.registers, sharesFile ? vectors - vgpr : vectors),
    },
  };
}
