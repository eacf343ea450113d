// One step of a lesson, with the ways to the others.
import { ArrowLeft, ArrowRight, Check, List, RotateCcw, X } from 'lucide-react';
import type { ReactNode } from 'react';
import { editableSource, isExercise } from '../../lessons/schema.ts';
import { COURSE_ENTRIES } from '../../state/lesson-library.ts';
import { goToLesson } from '../../state/lesson-place.ts';
import { useProgress } from '../../state/lesson-progress.ts';
import { type OpenStep, replaceCode, showCode, showView, stepOnShow, useLessons } from '../../state/lesson-steps.ts';
import { useStore } from '../../state/store.ts';
import { classes } from '../classes.ts';
import { IconButton } from '../controls/IconButton.tsx';
import { Exercise } from './Exercise.tsx';
import { closeLessons } from './LessonsButton.tsx';
import { Markup, ViewLinks } from './Markup.tsx';
import { Prediction } from './Prediction.tsx';
import { kindOf, takeFocus, useIsDone } from './tasks.ts';

interface Props {
  readonly open: OpenStep;
}

/** Counting from 1, or 0 for a lesson that is not of the course. */
function numberOf({ lesson }: OpenStep): number {
  return COURSE_ENTRIES.findIndex((entry) => entry.lesson === lesson) + 1;
}

export function StepPage({ open }: Props): ReactNode {
  const { lesson, step, key } = open;
  const lessons = useLessons();
  const isInEditor = useStore((state) => stepOnShow(state, lessons)?.key === key);
  const title = numberOf(open) ? `${numberOf(open)}. ${lesson.title}` : lesson.title;
  return (
    <>
      <div className="pane-head">
        <IconButton icon={List} label="All lessons" onClick={() => goToLesson({})} />
        <h2 title={title}>{title}</h2>
        <IconButton icon={X} label="Close the lessons" onClick={closeLessons} />
      </div>
      <div key={key} className="lesson-body" tabIndex={0} role="group" aria-label={step.title}>
        <div className="lesson-where">
          <StepDots open={open} />
          <span className="chip">{kindOf(step)}</span>
        </div>
        <h3 className="lesson-title" tabIndex={-1} ref={takeFocus}>
          {step.title}
        </h3>
        {!isInEditor && (
          <button className="button is-outlined" onClick={() => showCode(open)}>
            Bring back this step’s code
          </button>
        )}
        <ViewLinks value={(query) => showView(open, query)}>
          <Markup text={step.text} />
          {step.predict && <Prediction open={open} prediction={step.predict} />}
          {isExercise(step) && <Exercise open={open} step={step} />}
        </ViewLinks>
      </div>
      <StepButtons open={open} />
    </>
  );
}

function StepDots({ open: { lesson, link, step: current } }: Props): ReactNode {
  const isDone = useIsDone();
  return (
    <nav aria-label="Steps">
      {lesson.steps.map((step, index) => {
        const label = `Step ${index + 1}: ${step.title}${isDone(lesson, step) ? ' (done)' : ''}`;
        return (
          <button
            key={step.id}
            className={classes('lesson-number', step === current && 'is-current', isDone(lesson, step) && 'is-done')}
            aria-current={step === current ? 'step' : undefined}
            aria-label={label}
            title={label}
            onClick={() => goToLesson({ ...link, step: step.id })}
          >
            {isDone(lesson, step) ? <Check aria-hidden /> : index + 1}
          </button>
        );
      })}
    </nav>
  );
}

function StepButtons({ open }: Props): ReactNode {
  const { lesson, link, step, key } = open;
  const start = editableSource(step);
  const isEdited = useProgress(({ work }) => work[key]?.source !== undefined);
  const isSettled = useIsDone()(lesson, step) || kindOf(step) === 'Read';
  const index = lesson.steps.indexOf(step);
  const [previous, next] = [lesson.steps[index - 1], lesson.steps[index + 1]];
  const nextLesson = numberOf(open) ? COURSE_ENTRIES[numberOf(open)] : undefined;
  return (
    <div className="lesson-foot">
      <button className="button" disabled={!previous} onClick={() => goToLesson({ ...link, step: previous.id })}>
        <ArrowLeft aria-hidden />
        Back
      </button>
      {start && isEdited && (
        <button className="button" onClick={() => replaceCode(open, start, 'The starting code is back.')}>
          <RotateCcw aria-hidden />
          Reset code
        </button>
      )}
      <button
        className={classes('button', isSettled ? 'is-primary' : 'is-outlined')}
        onClick={() => goToLesson(next ? { ...link, step: next.id } : (nextLesson?.link ?? {}))}
      >
        {next ? 'Next' : nextLesson ? 'Next lesson' : 'Finish'}
        <ArrowRight aria-hidden />
      </button>
    </div>
  );
}
