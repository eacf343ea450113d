import { describeLimits } from '../../compiler/run/verdict-limits.ts';
import type { Verdict } from '../../compiler/views/run-types.ts';
import { plural } from '../plural.ts';
import { describeValue } from './numbers.ts';

const CAVEAT = 'This is testing, not proof.';

export function headlineOf(verdict: Verdict): string {
  switch (verdict.kind) {
    case 'same':
      return `Same results on ${plural(verdict.inputs, 'input')}`;
    case 'different':
      return verdict.lane === undefined ? 'Results differ' : `Results differ in lane ${verdict.lane}`;
    case 'inconclusive':
      return 'Nothing compared';
    case 'not modelled':
      return 'Running is not modelled';
  }
}

/** What follows the headline and a colon. */
export function detailOf(verdict: Verdict): string {
  switch (verdict.kind) {
    case 'same': {
      const share = Math.floor((100 * verdict.defined) / verdict.compared);
      return `${plural(verdict.compared, 'value')} compared, ${share}% defined${describeLimits(verdict)}. ${CAVEAT}`;
    }
    case 'different':
      return `${verdict.place} should have ${describeValue(verdict.expected, verdict.valueKind)}, and has ${describeValue(verdict.actual, verdict.valueKind)}.`;
    default:
      return verdict.reason.replace(/\.?$/, '.');
  }
}
