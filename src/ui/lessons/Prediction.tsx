// Commit to an answer, and only then see what the compiler does.
import { Check, X } from 'lucide-react';
import { type ReactNode, useId, useState } from 'react';
import type { Prediction as Question } from '../../lessons/schema.ts';
import { useProgress } from '../../state/lesson-progress.ts';
import { type OpenStep, predict } from '../../state/lesson-steps.ts';
import { classes } from '../classes.ts';
import { InlineMarkup, Markup } from './Markup.tsx';
import { takeFocus } from './tasks.ts';

export function Prediction({
  open,
  prediction,
}: {
  readonly open: OpenStep;
  readonly prediction: Question;
}): ReactNode {
  const { question, choices, answer, explanation } = prediction;
  const committed = useProgress(({ work }) => work[open.key]?.choice);
  const [picked, setPicked] = useState<number>();
  const isRevealed = committed !== undefined;
  const id = useId();
  return (
    <>
      <div className="prediction" role="radiogroup" aria-labelledby={id}>
        <div id={id} className="question">
          <Markup text={question} />
        </div>
        {choices.map((choice, index) => {
          const number = index + 1;
          const [isRight, isWrong] = [isRevealed && number === answer, number === committed && number !== answer];
          return (
            <label key={number} className={classes('choice', isRight && 'is-passed', isWrong && 'is-failed')}>
              <input
                type="radio"
                name={id}
                checked={number === (committed ?? picked)}
                disabled={isRevealed}
                onChange={() => setPicked(number)}
              />
              <span>
                <InlineMarkup text={choice} />
              </span>
              {isRight && <Check role="img" aria-label="(right)" />}
              {isWrong && <X role="img" aria-label="(wrong)" />}
            </label>
          );
        })}
      </div>
      {isRevealed ? (
        <div className="callout" tabIndex={-1} ref={picked ? takeFocus : undefined}>
          <b>{committed === answer ? 'Yes.' : 'Not quite.'}</b>
          <Markup text={explanation} />
        </div>
      ) : (
        <button className="button is-primary" disabled={!picked} onClick={() => predict(open, picked!)}>
          Reveal
        </button>
      )}
    </>
  );
}
