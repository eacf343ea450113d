import { ChevronFirst, ChevronLast, ChevronLeft, ChevronRight } from 'lucide-react';
import type { ReactNode } from 'react';
import { moveStage, moveStep, showStep } from '../../state/store.ts';
import { isLog, type Picture, type Scene } from '../../worker/scene.ts';
import { classes } from '../classes.ts';
import { IconButton } from '../controls/IconButton.tsx';

/** Through the passes of a log, or else through the rewrites of a stage. */
export function Stepper({
  scene: { result },
  picture,
}: {
  readonly scene: Scene;
  readonly picture: Picture;
}): ReactNode {
  if (!isLog(result)) return <RewriteStepper picture={picture} />;
  const place = result.stages.findIndex(({ id }) => id === picture.stage.id);
  return <PassStepper place={place} count={result.stages.length} />;
}

function PassStepper({ place, count }: { readonly place: number; readonly count: number }): ReactNode {
  return (
    <div className="stepper" role="group" aria-label="Step through the passes">
      <IconButton
        icon={ChevronLeft}
        label="Previous pass"
        shortcut="["
        disabled={place === 0}
        onClick={() => moveStage(-1)}
      />
      <output>
        {place + 1} / {count}
      </output>
      <IconButton
        icon={ChevronRight}
        label="Next pass"
        shortcut="]"
        disabled={place === count - 1}
        onClick={() => moveStage(1)}
      />
    </div>
  );
}

function RewriteStepper({ picture: { kind, stage, step } }: { readonly picture: Picture }): ReactNode {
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
