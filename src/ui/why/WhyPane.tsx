// Why the selected instruction is as it is.
import { lazy, type ReactNode, Suspense, useLayoutEffect, useRef } from 'react';
import type { Stop } from '../../compiler/views/types.ts';
import { isExplained } from '../../state/compiling.ts';
import { useFocus } from '../../state/current-focus.ts';
import { lineOfRow } from '../../state/source-files.ts';
import { useStore } from '../../state/store.ts';
import type { Picture } from '../../worker/scene.ts';
import { MirText } from '../mir-text/MirText.tsx';
import { BusyPane } from '../shell/BusyPane.tsx';
import { ShownPicture } from '../shell/ShownPicture.tsx';
import { headlineOf } from '../stages/stops.ts';
import { AccountOf } from './Account.tsx';
import { Candidates } from './Candidates.tsx';
import { outlineSentence } from './outline-words.ts';
import { LineLink, LineText } from './SourceLines.tsx';
import { DivergenceChain, HistoryTrail } from './Trails.tsx';
import './why.css';

// The first picture is of a traced rewrite, and needs none of these.
const BlockFacts = lazy(() => import('./BlockFacts.tsx'));
const InferredFate = lazy(async () => ({ default: (await import('./Inferred.tsx')).InferredFate }));
const PassSummary = lazy(async () => ({ default: (await import('./Inferred.tsx')).PassSummary }));
const Accesses = lazy(async () => ({ default: (await import('./Values.tsx')).Accesses }));
const PeakValues = lazy(async () => ({ default: (await import('./Values.tsx')).PeakValues }));
const ValueFacts = lazy(async () => ({ default: (await import('./Values.tsx')).ValueFacts }));

export function WhyPane(): ReactNode {
  const rule = useStore(({ details }) => details?.account?.explanation?.rule);
  return (
    <BusyPane className="why-pane" label="Why" isBusy={(state) => !isExplained(state)}>
      <div className="pane-head">
        <h2>Why</h2>
        <span className="spacer" />
        {rule && (
          <code className="chip rule" title="The rule that made this rewrite">
            {rule}
          </code>
        )}
      </div>
      <ShownPicture>{(picture) => <Explanation picture={picture} />}</ShownPicture>
    </BusyPane>
  );
}

function Explanation({ picture }: { readonly picture: Picture }): ReactNode {
  const scroller = useRef<HTMLDivElement>(null);
  const selection = useStore((state) => state.selection);
  useLayoutEffect(() => void (scroller.current!.scrollTop = 0), [selection, picture.stage.id, picture.step]);
  return (
    <div ref={scroller} className="why" tabIndex={0} role="group" aria-label="Explanation">
      <Suspense>
        <Subject picture={picture} />
      </Suspense>
    </div>
  );
}

function Subject({ picture }: { readonly picture: Picture }): ReactNode {
  const selection = useStore((state) => state.selection);
  const { primary, stop } = useFocus();
  if (selection?.kind === 'peak')
    return <PeakValues pane={picture.panes[selection.side]} side={selection.side} file={selection.file} />;
  if (selection?.kind === 'block' && primary) {
    // A label of LLVM IR has a story of its own.
    const hasId = picture.panes[primary.side].listing.rows[primary.row].id !== undefined;
    return (
      <BlockFacts picture={picture} header={primary}>
        {hasId && <Rewrite picture={picture} />}
      </BlockFacts>
    );
  }
  if (stop) return <StopReport stop={stop} />;
  const outline = !selection && outlineSentence(`Apart from its steps, ${picture.stage.label}`, picture.outline);
  return (
    <>
      <Suspense>{selection?.kind === 'register' && <ValueFacts picture={picture} name={selection.name} />}</Suspense>
      {primary || !selection ? (
        <Rewrite picture={picture} />
      ) : (
        selection.kind !== 'register' && (
          <p className="why-hint">
            Nothing in this stage comes from the selection. Pick an instruction to see why it is there.
          </p>
        )
      )}
      {outline && <p className="why-reason why-hint">{outline}</p>}
    </>
  );
}

function StopReport({ stop }: { readonly stop: Stop }): ReactNode {
  return (
    <>
      {stop.text && (
        <p className="why-subject">
          <MirText text={stop.text} />
        </p>
      )}
      <p className="why-reason">
        <b>{headlineOf(stop)}:</b> {stop.message}
      </p>
      {stop.kind === 'not modelled' && !stop.isOverBudget && (
        <p className="why-hint">This is a gap in MIRscope, and says nothing of LLVM.</p>
      )}
      <Candidates candidates={stop.candidates} isOpen />
    </>
  );
}

function Rewrite({ picture }: { readonly picture: Picture }): ReactNode {
  const { primary, step } = useFocus();
  const details = useStore((state) => state.details);
  const isUntraced = picture.inferred !== undefined || picture.stage.author === 'llc itself';
  if (!primary && isUntraced) return <PassSummary picture={picture} />;
  if (!primary && step === undefined) return <p className="why-hint">{hintFor(picture)}</p>;
  const { listing, stage: ownStage } = picture.panes[primary?.side ?? 'after'];
  const stage = picture.kind === 'comparison' ? ownStage : picture.stage;
  const text = primary ? listing.rows[primary.row].text : details?.account?.explanation?.root;
  const line = primary && lineOfRow(listing, primary.row);
  return (
    <>
      {text && (
        <p className="why-subject">
          <MirText text={text} place={primary && { listing, ...primary }} />
        </p>
      )}
      {line && (
        <p className="why-line">
          From <LineLink line={line} /> <LineText line={line} />
        </p>
      )}
      {primary && isUntraced && <InferredFate picture={picture} place={primary} />}
      {stage.language === 'assembly' ? (
        primary && <Accesses listing={listing} row={primary.row} />
      ) : isUntraced ? null : stage.author === 'input' ? (
        <p className="why-reason why-hint">This is the input, before any pass.</p>
      ) : (
        <AccountOf account={details?.account} stage={stage} canStep={picture.kind === 'stage'} />
      )}
      {details && <DivergenceChain chain={details.divergence} />}
      {details?.history && (
        <HistoryTrail
          history={details.history}
          isCompared={primary !== undefined && picture.panes[primary.side].overrides !== undefined}
        />
      )}
    </>
  );
}

function hintFor({ kind, stage, step, outline }: Picture): string {
  if (kind === 'comparison') return 'At this stage, both sides have the same instructions.';
  if (stage.language === 'assembly')
    return 'Pick an instruction to see what it reads and writes, or a count of registers to see what holds the peak.';
  if (kind === 'input')
    return 'Pick an instruction to follow it through the stages, or a register to see where it is live.';
  return step === 0
    ? 'No rewrite has happened yet. Step forward to see the first.'
    : `${stage.label} changes ${outline.length > 0 ? 'no instruction' : 'nothing'} in this function.`;
}
