// The ways in which the picture can fall short of the text. LLVM's verdicts and our own gaps are kept apart.
import { Ban, CircleAlert, CircleDashed } from 'lucide-react';
import type { ReactNode } from 'react';
import type { StageSummary } from '../../compiler/views/types.ts';
import { recompile } from '../../state/compiling.ts';
import { failsOnDebugValue } from '../../state/debug-values.ts';
import { useReading } from '../../state/long-log.ts';
import { listedStages, select, showStage, useStore } from '../../state/store.ts';
import type { Scene } from '../../worker/scene.ts';
import { classes } from '../classes.ts';
import { headlineOf } from './stops.ts';
import { DebugValueOffer } from './DebugValueOffer.tsx';

export function Banners(): ReactNode {
  const latest = useStore((state) => state.latest);
  const failure = useStore((state) => state.failure);
  const hasPicture = useStore(({ shown }) => shown !== undefined);
  const formerStages = useStore((state) => state.formerStages);
  const reading = useReading();
  if (reading) {
    return (
      <label className={hasPicture ? 'banner' : 'empty'}>
        {reading.label}
        <progress value={reading.share || undefined} />
      </label>
    );
  }
  if (failure !== undefined) {
    return (
      <div className="banner is-error" role="alert">
        <CircleAlert aria-hidden />
        <p>
          <b>MIRscope failed on this input.</b> {failure} Your text is safe.
        </p>
        <button onClick={recompile}>Try again</button>
      </div>
    );
  }
  if (!latest) return <p className="empty">Compiling…</p>;
  if (!latest.picture) return <Unreadable scene={latest} hasPicture={hasPicture} />;
  const { kind, panes, stage: current } = latest.picture;
  if (kind === 'comparison')
    return Object.entries(panes).map(([side, { stage, title }]) => (
      <StopBanner key={side} stage={stage} place={title.split(',')[0]} isCurrent />
    ));
  return listedStages(latest, formerStages).map(({ id, summary, former }) => {
    const stage = summary ?? former;
    return stage && <StopBanner key={id} stage={stage} isCurrent={id === current.id} isOutdated={!summary} />;
  });
}

function Unreadable({
  scene: { result },
  hasPicture,
}: {
  readonly scene: Scene;
  readonly hasPicture: boolean;
}): ReactNode {
  const own = result.diagnostics.filter(
    ({ functionName }) => functionName === undefined || functionName === result.settings.functionName,
  );
  const cause = own.find(({ severity }) => severity === 'error') ?? own.at(-1);
  if (!cause && !hasPicture)
    return (
      <p className="empty">Paste MIR, LLVM IR, an llc log, assembly or a lit test, drop a file, or pick an example.</p>
    );
  return (
    <div className={`banner ${cause?.severity === 'error' ? 'is-error' : 'is-caution'}`} role="status">
      <CircleAlert aria-hidden />
      <p>
        <b>{cause ? `Line ${cause.span.line}:` : 'There is no function in the text.'}</b> {cause?.message}
      </p>
      {hasPicture && <span>Showing the last version that compiled</span>}
    </div>
  );
}

function StopBanner({
  stage: { id, label, outcome, isLlvm },
  place,
  isCurrent,
  isOutdated,
}: {
  readonly stage: StageSummary;
  readonly place?: string;
  readonly isCurrent: boolean;
  readonly isOutdated?: boolean;
}): ReactNode {
  if (outcome.kind === 'done') return null;
  const isRejected = outcome.kind === 'rejected';
  const verdict = isRejected ? (isLlvm ? 'LLVM rejects this' : 'MIRscope’s own pass gives up') : headlineOf(outcome);
  const reveal = (): void => {
    select(undefined);
    showStage(id);
  };
  return (
    <div
      className={classes('banner', isRejected ? 'is-error' : 'is-caution', isOutdated && 'is-pending')}
      role="status"
    >
      {isRejected ? <Ban aria-hidden /> : <CircleDashed aria-hidden />}
      <p title={outcome.message}>
        <b>
          {verdict} ({[place, label].filter(Boolean).join(', ')}):
        </b>{' '}
        {outcome.message}
      </p>
      {failsOnDebugValue(outcome) && <DebugValueOffer />}
      {!isCurrent && <button onClick={reveal}>Show</button>}
    </div>
  );
}
