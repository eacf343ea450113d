import { Ban, ChevronFirst, ChevronLast, ChevronLeft, ChevronRight, CircleDashed, ListFilter } from 'lucide-react';
import { lazy, type ReactNode, Suspense, useLayoutEffect, useRef } from 'react';
import {
  type ListedStage,
  listedStages,
  moveStage,
  moveStep,
  showStage,
  showStep,
  useStore,
} from '../../state/store.ts';
import { isLog, type Picture, type Scene } from '../../worker/scene.ts';
import { classes } from '../classes.ts';
import { IconButton } from '../controls/IconButton.tsx';
import { Popover } from '../controls/Popover.tsx';
import { plural } from '../plural.ts';
import { StageMark } from '../run/Marks.tsx';

const PassList = lazy(() => import('../passes/PassList.tsx'));

export function StageStrip({ scene, picture }: { readonly scene: Scene; readonly picture: Picture }): ReactNode {
  const stages = listedStages(
    scene,
    useStore(({ formerStages }) => formerStages),
  );
  const isFillingIn = useStore((state) => state.isFillingIn);
  const nav = useRef<HTMLElement>(null);
  useLayoutEffect(() => {
    const [strip, current] = [nav.current!, nav.current!.querySelector<HTMLElement>('[aria-current]')];
    if (!current) return;
    const left = current.offsetLeft - strip.scrollLeft;
    if (left < 0 || left + current.offsetWidth > strip.clientWidth)
      strip.scrollLeft = current.offsetLeft - (strip.clientWidth - current.offsetWidth) / 2;
  }, [picture.stage.id, stages.length]);
  const place = stages.findIndex(({ id }) => id === picture.stage.id);
  return (
    <div className="stage-strip">
      {isLog(scene.result) && (
        <Popover label="Find a pass" icon={ListFilter}>
          <Suspense>
            <PassList />
          </Suspense>
        </Popover>
      )}
      <nav ref={nav} aria-label="Stages" className={classes(isFillingIn && 'is-filling-in')}>
        {stages.map((stage) => (
          <StageButton key={stage.id} stage={stage} isCurrent={stage.id === picture.stage.id} />
        ))}
      </nav>
      {isLog(scene.result) ? <PassStepper place={place} count={stages.length} /> : <Stepper picture={picture} />}
    </div>
  );
}

function StageButton({ stage, isCurrent }: { readonly stage: ListedStage; readonly isCurrent: boolean }): ReactNode {
  const { id, label, author, summary, former } = stage;
  const isTraced = author !== 'input' && author !== 'llc itself';
  const { stepCount, outcome } = summary ?? former ?? {};
  const isDone = isTraced && outcome?.kind === 'done';
  const story =
    summary && `${summary.passes.join(', ')}: ${isDone ? plural(summary.stepCount, 'rewrite') : summary.outcome.kind}`;
  return (
    <button
      className={classes(
        'stage',
        !summary && 'is-pending',
        outcome?.kind === 'rejected' && 'is-rejected',
        outcome?.kind === 'not modelled' && 'is-unmodelled',
      )}
      aria-current={isCurrent ? 'step' : undefined}
      title={
        isTraced
          ? (story ?? 'Still compiling')
          : summary?.passes.length
            ? `${label} (${summary.passes.join(', ')})`
            : undefined
      }
      onClick={() => showStage(id)}
    >
      <span>{label}</span>
      {author === 'ours' && <em> ours</em>}
      {isDone && <small> {stepCount}</small>}
      {!outcome && <small> …</small>}
      {(isDone || !outcome) && <StageMark stage={id} />}
      {outcome?.kind === 'rejected' && <Ban role="img" aria-label="LLVM rejects this" />}
      {outcome?.kind === 'not modelled' && <CircleDashed role="img" aria-label="not modelled" />}
    </button>
  );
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
