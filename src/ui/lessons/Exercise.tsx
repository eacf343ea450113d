// An exercise's goals, checked as the student types, and the help on offer.
import { CircleAlert, Eye, Lightbulb } from 'lucide-react';
import { type ReactNode, useEffect, useState } from 'react';
import type { Mark } from '../../lessons/marking.ts';
import { editableSource, type ExerciseStep, isSearch } from '../../lessons/schema.ts';
import { markWork, statusOfKept, useKeptMarks } from '../../state/lesson-marks.ts';
import { saveWork, useProgress } from '../../state/lesson-progress.ts';
import { type OpenStep, replaceCode } from '../../state/lesson-steps.ts';
import { Goals } from './Goals.tsx';
import { CodeBlock, Markup } from './Markup.tsx';
import { Reply } from './Reply.tsx';
import { takeFocus } from './tasks.ts';

const PAUSE_MILLISECONDS = 250;

interface Props {
  readonly open: OpenStep;
  readonly step: ExerciseStep;
}

const startOf = (step: ExerciseStep): string => editableSource(step) ?? '';

/** The latest mark, which stays on show while newer text is being checked. */
function useMark(key: string, step: ExerciseStep, source: string): { mark: Mark | undefined; isStale: boolean } {
  const [marked, setMarked] = useState<{ source: string; mark: Mark }>();
  useEffect(() => {
    let isShown = true;
    // Leaving the step does not cancel the check, so that a right answer counts however soon Next is pressed.
    const isWanted = (): boolean => (useProgress.getState().work[key]?.source ?? startOf(step)) === source;
    setTimeout(() => {
      void markWork(key, step, source, isWanted).then((mark) => isShown && mark && setMarked({ source, mark }));
    }, PAUSE_MILLISECONDS);
    return () => void (isShown = false);
  }, [key, step, source]);
  return { mark: marked?.mark, isStale: marked?.source !== source };
}

export function Exercise({ open, step }: Props): ReactNode {
  const { source = startOf(step), solved } = useProgress(({ work }) => work[open.key]) ?? {};
  const { mark, isStale } = useMark(open.key, step, source);
  const isPassed = mark?.status === 'passed';
  const keptStatus = useKeptMarks((marks) => statusOfKept(step, solved, marks));
  return (
    <>
      <Goals
        step={step}
        mark={mark}
        isStale={isStale}
        replyTo={(index) => isSearch(step) && <Reply open={open} step={step} answer={source} index={index} />}
      />
      <div className="verdict" role="status" aria-label="Verdict">
        {isPassed && (
          <div className="callout is-passed">
            <b>Solved.</b>
            {step.exercise.explanation && <Markup text={step.exercise.explanation} />}
          </div>
        )}
        {mark?.problem && (
          <p className={`callout has-icon is-${mark.status}`}>
            <CircleAlert aria-hidden />
            {mark.problem}
          </p>
        )}
      </div>
      {mark && !isPassed && keptStatus && solved !== undefined && solved !== source && (
        <p className="lesson-aside">
          {keptStatus === 'passed'
            ? 'An earlier version passed, and is the one that you will hand in.'
            : 'An earlier version is kept, but does not pass the exercise as it stands.'}{' '}
          <button className="view-link" onClick={() => replaceAnswer(open, solved, 'Your earlier answer is back.')}>
            Go back to it
          </button>
        </p>
      )}
      <Help open={open} step={step} isSolved={keptStatus === 'passed'} />
    </>
  );
}

/** Hints come one at a time, and the solution after the last. Looking at it once solved is not recorded. */
function Help({ open, step, isSolved }: Props & { readonly isSolved: boolean }): ReactNode {
  const { hints, solution } = step.exercise;
  const { hintsSeen = 0, sawSolution = false } = useProgress(({ work }) => work[open.key]) ?? {};
  const [asked, setAsked] = useState<number | 'solution'>();
  const showsSolution = sawSolution || asked === 'solution';
  function showHint(): void {
    setAsked(hintsSeen);
    saveWork(open.key, { hintsSeen: hintsSeen + 1 });
  }
  function showSolution(): void {
    setAsked('solution');
    if (!isSolved) saveWork(open.key, { sawSolution: true });
  }
  return (
    <>
      {hints.slice(0, hintsSeen).map((hint, index) => (
        <div key={index} className="callout" tabIndex={-1} ref={asked === index ? takeFocus : undefined}>
          <b>Hint {index + 1}</b>
          <Markup text={hint} />
        </div>
      ))}
      {showsSolution ? (
        <div className="callout" tabIndex={-1} ref={asked === 'solution' ? takeFocus : undefined}>
          <b>A solution</b>
          <CodeBlock lines={bodyOf(solution)} />
          <button
            className="button is-outlined"
            onClick={() => replaceAnswer(open, solution, 'The solution has replaced your code.')}
          >
            {isSearch(step) ? 'Fill it in' : 'Put it in the editor'}
          </button>
        </div>
      ) : hintsSeen < hints.length && !isSolved ? (
        <button className="button is-outlined" onClick={showHint}>
          <Lightbulb aria-hidden />
          {hintsSeen === 0 ? 'Show a hint' : 'Show another hint'}
        </button>
      ) : (
        <button className="button is-outlined" onClick={showSolution}>
          <Eye aria-hidden />
          Show a solution
        </button>
      )}
    </>
  );
}

function replaceAnswer(open: OpenStep, answer: string, message: string): void {
  if (isSearch(open.step)) saveWork(open.key, { source: answer });
  else replaceCode(open, answer, message);
}

/** The pane is narrow, so the header and the indentation are left out. */
function bodyOf(source: string): string[] {
  const lines = source.split('\n').map((line) => line.trim());
  return lines.slice(lines.indexOf('body: |') + 1).filter(Boolean);
}
