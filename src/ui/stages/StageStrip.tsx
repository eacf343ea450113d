import { Ban, CircleDashed, ListFilter } from 'lucide-react';
import { lazy, type ReactNode, useLayoutEffect, useRef } from 'react';
import { type ListedStage, listedStages, showStage, useStore } from '../../state/store.ts';
import { isLog, type Picture, type Scene } from '../../worker/scene.ts';
import { classes } from '../classes.ts';
import { Popover } from '../controls/Popover.tsx';
import { useSize } from '../diagram/use-size.ts';
import { plural } from '../plural.ts';
import { StageMark } from '../run/Marks.tsx';

const PassList = lazy(() => import('../passes/PassList.tsx'));

/** What a stage takes on average with its count beside its name. With less, the count goes under the name. */
const ROOMY_STAGE = 108;

export function StageStrip({ scene, picture }: { readonly scene: Scene; readonly picture: Picture }): ReactNode {
  const stages = listedStages(
    scene,
    useStore(({ formerStages }) => formerStages),
  );
  const isFillingIn = useStore((state) => state.isFillingIn);
  const nav = useRef<HTMLElement>(null);
  const { width } = useSize(nav, 0);
  const isTight = !isLog(scene.result) && width < stages.length * ROOMY_STAGE;
  useLayoutEffect(() => showCurrent(nav.current!), [picture.stage.id, stages.length, width]);
  return (
    <div className="stage-strip">
      {isLog(scene.result) && (
        <Popover label="Find a pass" icon={ListFilter}>
          <PassList />
        </Popover>
      )}
      <nav
        ref={nav}
        aria-label="Stages"
        className={classes(isFillingIn && 'is-filling-in', isTight && 'is-tight')}
        onScroll={({ currentTarget }) => markHiddenEnds(currentTarget)}
        onWheel={({ currentTarget, deltaY }) => (currentTarget.scrollLeft += deltaY)}
      >
        {stages.map((stage) => (
          <StageButton key={stage.id} stage={stage} isCurrent={stage.id === picture.stage.id} />
        ))}
      </nav>
    </div>
  );
}

/** With some of each neighbour, so that clicks can walk along a strip that is too long to show. */
function showCurrent(strip: HTMLElement): void {
  const { offsetLeft = 0, offsetWidth = 0 } = strip.querySelector<HTMLElement>('[aria-current]') ?? {};
  const margin = Math.max(0, Math.min(ROOMY_STAGE, (strip.clientWidth - offsetWidth) / 2));
  const least = offsetLeft + offsetWidth + margin - strip.clientWidth;
  strip.scrollLeft = Math.min(offsetLeft - margin, Math.max(least, strip.scrollLeft));
  markHiddenEnds(strip);
}

function markHiddenEnds(strip: HTMLElement): void {
  strip.toggleAttribute('data-more-before', strip.scrollLeft > 1);
  strip.toggleAttribute('data-more-after', strip.scrollLeft + strip.clientWidth < strip.scrollWidth - 4);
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
      <span className="stage-name">{label}</span>
      <span className="stage-facts">
        {author === 'ours' && <em> ours</em>}
        {isDone && <small> {stepCount}</small>}
        {!outcome && <small> …</small>}
        {(isDone || !outcome) && <StageMark stage={id} />}
        {outcome?.kind === 'rejected' && <Ban role="img" aria-label="LLVM rejects this" />}
        {outcome?.kind === 'not modelled' && <CircleDashed role="img" aria-label="not modelled" />}
      </span>
    </button>
  );
}
