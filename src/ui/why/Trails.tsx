import type { ReactNode } from 'react';
import type { DivergenceStep, History, StageId, StageSummary } from '../../compiler/views/types.ts';
import { select, showStage, useStore } from '../../state/store.ts';
import { isLog } from '../../worker/scene.ts';
import { MirText } from '../mir-text/MirText.tsx';

/** Of one stage's instructions, or of a chain's links. */
const MOST_SHOWN = 12;

export function DivergenceChain({ chain }: { readonly chain: readonly DivergenceStep[] }): ReactNode {
  const isRegisterSelected = useStore(({ selection }) => selection?.kind === 'register');
  if (chain.length === 0) return null;
  const skipped = Math.max(0, chain.length - MOST_SHOWN);
  return (
    <details open={isRegisterSelected}>
      <summary>Why is it divergent?</summary>
      <ol className="trail" aria-label="The chain back to its source of divergence">
        {chain.toSpliced(MOST_SHOWN - 1, skipped).map(({ text, reason }, index) => (
          <li key={index}>
            {skipped > 0 && index === MOST_SHOWN - 1 && <p className="why-hint">… through {skipped} more, to:</p>}
            <MirText text={text} />
            <p>{reason}</p>
          </li>
        ))}
      </ol>
    </details>
  );
}

export function HistoryTrail({
  history,
  isCompared,
}: {
  readonly history: History;
  readonly isCompared: boolean;
}): ReactNode {
  const shown = useStore((state) => state.shown);
  const stages = history.stages.filter(({ instructions }) => instructions.length > 0);
  const isInferred = isLog(shown?.result);
  if (stages.length < (isInferred ? 1 : 2)) return null;
  const summaryOf = (stage: StageId): StageSummary | undefined => shown?.result.stages.find(({ id }) => id === stage);
  const visit = (stage: StageId, id: number): void => {
    select({ kind: isCompared ? 'compared' : 'instruction', stage, id });
    showStage(stage);
  };
  return (
    <details open>
      <summary>History {isInferred && <small>inferred</small>}</summary>
      {isInferred && (
        <p className="why-hint">
          First seen in {summaryOf(stages[0].stage)?.label ?? stages[0].stage}. Passes that leave it as it is are not
          listed.
        </p>
      )}
      <ol className="trail" aria-label="History">
        {stages.map(({ stage, instructions }, index) => {
          const textOf = (list: typeof instructions): string => list.map(({ text }) => text).join('\n');
          const isUnchanged = index > 0 && textOf(instructions) === textOf(stages[index - 1].instructions);
          if (isUnchanged && isInferred) return null;
          const summary = summaryOf(stage);
          return (
            <li key={stage} aria-current={stage === shown?.picture?.stage.id ? 'step' : undefined}>
              <h3>
                {summary?.label ?? stage}{' '}
                {isUnchanged && <small>{summary?.outcome.kind === 'done' ? 'unchanged' : 'stopped'}</small>}
              </h3>
              {!isUnchanged &&
                instructions.slice(0, MOST_SHOWN).map(({ id, text, rule }) => (
                  <button key={id} title={rule} onClick={() => visit(stage, id)}>
                    <MirText text={text} />
                  </button>
                ))}
              {!isUnchanged && instructions.length > MOST_SHOWN && <p>and {instructions.length - MOST_SHOWN} more</p>}
            </li>
          );
        })}
      </ol>
    </details>
  );
}
