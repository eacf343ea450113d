import { Ban, ChevronFirst, ChevronLast, ChevronLeft, ChevronRight, CircleDashed } from 'lucide-react';
import type { ReactNode } from 'react';
import type { StageSummary } from '../../compiler/views/types.ts';
import { moveStep, showStage, showStep } from '../../state/store.ts';
import type { Picture } from '../../worker/scene.ts';
import { classes } from '../classes.ts';
import { IconButton } from '../controls/IconButton.tsx';
import { plural } from '../plural.ts';
import { StageMark } from '../run/Marks.tsx';

export function StageStrip({
  stages,
  picture,
}: {
  readonly stages: readonly StageSummary[];
  readonly picture: Picture;
}): ReactNode {
  return (
    <div className="stage-strip">
      <nav aria-label="Stages">
        {stages.map((stage) => (
          <StageButton key={stage.id} stage={stage} isCurrent={stage.id === picture.stage.id} />
        ))}
      </nav>
      <Stepper picture={picture} />
    </div>
  );
}

function StageButton({ stage, isCurrent }: { readonly stage: StageSummary; readonly isCurrent: boolean }): ReactNode {
  const { id, label, passes, author, stepCount, outcome } = stage;
  const isPass = author !== 'input';
  return (
    <button
      className={classes(
        'stage',
        outcome.kind === 'rejected' && 'is-rejected',
        outcome.kind === 'not modelled' && 'is-unmodelled',
      )}
      aria-current={isCurrent ? 'step' : undefined}
      title={
        isPass
          ? `${passes.join(', ')}: ${outcome.kind === 'done' ? plural(stepCount, 'rewrite') : outcome.kind}`
          : undefined
      }
      onClick={() => showStage(id)}
    >
      {label}
      {author === 'ours' && <em> ours</em>}
      {isPass && outcome.kind === 'done' && <small> {stepCount}</small>}
      {isPass && outcome.kind === 'done' && <StageMark stage={id} />}
      {outcome.kind === 'rejected' && <Ban role="img" aria-label="LLVM rejects this" />}
      {outcome.kind === 'not modelled' && <CircleDashed role="img" aria-label="not modelled" />}
    </button>
  );
}

function Stepper({ picture: { kind, stage, step } }: { readonly picture: Picture }): ReactNode {
  const count = kind === 'stage' ? stage.stepCount : 0;
  return (
    <div className="stepper" role="group" aria-label="Step through the rewrites">
      <IconButton icon={ChevronFirst} label="Before any rewrite" disabled={count === 0} onClick={() => showStep(0)} />
      <IconButton
        icon={ChevronLeft}
        label="Previous rewrite"
        shortcut=","
        disabled={count === 0}
        onClick={() => moveStep(-1)}
      />
      <output className={classes(step !== undefined && 'is-stepping')}>
        {step === undefined ? 'Step' : `${step} / ${count}`}
      </output>
      <IconButton
        icon={ChevronRight}
        label="Next rewrite"
        shortcut="."
        disabled={count === 0}
        onClick={() => moveStep(1)}
      />
      <IconButton
        icon={ChevronLast}
        label="After all rewrites"
        disabled={count === 0}
        onClick={() => showStep(undefined)}
      />
    </div>
  );
}
