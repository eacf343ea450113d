// What the stage does to the instruction that Why is about.
import type { ReactNode } from 'react';
import type { Account, Chain, Fate, Relation, StageSummary } from '../../compiler/views/types.ts';
import { showStep } from '../../state/store.ts';
import { MirText } from '../mir-text/MirText.tsx';
import { Candidates } from './Candidates.tsx';
import { outlineSentence } from './outline-words.ts';

/** These introduce the rewrite of some other instruction, so that its reason is not taken for this one's. */
const LEAD_INS: Readonly<Record<Exclude<Relation, 'own'>, string>> = {
  made: 'Made in the rewrite of',
  removed: 'Removed in the rewrite of',
  changed: 'Changed in the rewrite of',
  folded: 'Folded into the rewrite of',
  descendant: 'Earlier rewrites of this gave',
};

interface Props {
  readonly account: Account | undefined;
  readonly stage: StageSummary;
  readonly canStep: boolean;
}

export function AccountOf({ account, stage, canStep }: Props): ReactNode {
  const { explanation, relation, chain, fate } = account ?? {};
  const outline = outlineSentence('This rewrite also', explanation?.outline ?? []);
  return (
    <>
      <div className="why-account" aria-live="polite">
        {explanation?.root && relation && relation !== 'own' && (
          <p>
            <span className="why-hint">{LEAD_INS[relation]}</span> <MirText text={explanation.root} />
          </p>
        )}
        {explanation && <p className="why-reason">{explanation.why}</p>}
        {outline && <p className="why-reason why-hint">{outline}</p>}
        {fate && (
          <p className="why-reason why-hint">
            {sentenceOf(fate, stage)}
            {fate.kind === 'later' && (
              <button className="button" onClick={() => showStep(fate.stepCount)}>
                Go there
              </button>
            )}
          </p>
        )}
      </div>
      {chain && <ChainOf chain={chain} canStep={canStep} />}
      {explanation && <Candidates candidates={explanation.candidates} isOpen={false} />}
    </>
  );
}

function sentenceOf(fate: Fate, { label, stepCount }: StageSummary): string {
  switch (fate.kind) {
    case 'later':
      return `Still to come: rewrite ${fate.stepCount} of ${stepCount} works on this.`;
    case 'kept':
      return `${label} leaves this as it is.`;
    case 'respelled':
      return `No rule of ${label} rewrites this, but its text changes along with its operands.`;
    case 'unfinished':
      return `${label} stops before it is done, and has not dealt with this by then.`;
    case 'no code':
      return `No instruction in the output of ${label} is this line’s own.`;
  }
}

function ChainOf({ chain, canStep }: { readonly chain: Chain; readonly canStep: boolean }): ReactNode {
  return (
    <details open>
      <summary>
        Rewrite by rewrite <small>{chain.earlier + chain.rewrites.length + chain.later}</small>
      </summary>
      <ol className="trail chain" aria-label="The chain of rewrites">
        {chain.earlier > 0 && <li className="why-hint">{chain.earlier} before these</li>}
        {chain.rewrites.map(({ stepCount, rule, root, why, isExplained }) => (
          <li key={stepCount} aria-current={isExplained ? 'step' : undefined}>
            {canStep ? (
              <button title={`Go to rewrite ${stepCount}, ${rule}`} onClick={() => showStep(stepCount)}>
                <MirText text={root ?? rule} />
              </button>
            ) : (
              <MirText text={root ?? rule} />
            )}
            <p>{isExplained ? 'As explained above.' : why}</p>
          </li>
        ))}
        {chain.later > 0 && <li className="why-hint">and {chain.later} more</li>}
      </ol>
    </details>
  );
}
