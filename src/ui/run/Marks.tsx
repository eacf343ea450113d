// How a stage fared when it was run. These are on the first screen; the rest of running loads when it is opened.
import { Check, CircleHelp, Minus, TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Verdict } from '../../compiler/views/run-types.ts';
import type { StageId } from '../../compiler/views/types.ts';
import { showRun } from '../../state/player.ts';
import { useVerdicts } from '../../state/verdicts.ts';
import { detailOf, headlineOf } from './verdict-words.ts';
import './marks.css';

const ICONS = { same: Check, different: TriangleAlert, inconclusive: Minus, 'not modelled': CircleHelp };

export function VerdictIcon({ verdict: { kind } }: { readonly verdict: Verdict }): ReactNode {
  const Icon = ICONS[kind];
  return <Icon className="verdict-icon" data-verdict={kind} aria-hidden />;
}

/** It takes up its room before the verdict is in, so that the stages stay still. */
export function StageMark({ stage }: { readonly stage: StageId }): ReactNode {
  const verdict = useVerdicts(({ verdicts }) => verdicts[stage]);
  if (!verdict) return <span className="stage-mark" />;
  return (
    <span
      className="stage-mark"
      role="img"
      aria-label={headlineOf(verdict)}
      title={`${headlineOf(verdict)}: ${detailOf(verdict)}`}
    >
      <VerdictIcon verdict={verdict} />
    </span>
  );
}

export function StageVerdict({ stage }: { readonly stage: StageId }): ReactNode {
  const verdict = useVerdicts(({ verdicts }) => verdicts[stage]);
  if (!verdict) return null;
  return (
    <button
      className="chip stage-verdict"
      title={`${headlineOf(verdict)}: ${detailOf(verdict)}`}
      onClick={() => showRun(verdict)}
    >
      <VerdictIcon verdict={verdict} />
      {headlineOf(verdict)}
    </button>
  );
}
