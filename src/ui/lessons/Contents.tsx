// The list of lessons.
import { Check, CircleAlert, Trash2, X } from 'lucide-react';
import type { ReactNode } from 'react';
import { COURSE_ENTRIES, type Entry, forgetLesson, useLibrary } from '../../state/lesson-library.ts';
import { goToLesson } from '../../state/lesson-place.ts';
import { useLessons } from '../../state/lesson-steps.ts';
import { classes } from '../classes.ts';
import { IconButton } from '../controls/IconButton.tsx';
import { HandIn, OpenLesson } from './Files.tsx';
import { closeLessons } from './LessonsButton.tsx';
import { takeFocus, tasksOf, useIsDone } from './tasks.ts';

export function Contents(): ReactNode {
  const refusal = useLessons((lessons) => lessons.refusal);
  const opened = useLibrary((library) => library.opened);
  return (
    <>
      <div className="pane-head">
        <h2 tabIndex={-1} ref={takeFocus}>
          Lessons
        </h2>
        <span className="spacer" />
        <IconButton icon={X} label="Close the lessons" onClick={closeLessons} />
      </div>
      <div className="lesson-body">
        {refusal && (
          <p key={refusal} className="callout is-failed has-icon" role="alert" tabIndex={-1} ref={takeFocus}>
            <CircleAlert aria-hidden />
            {refusal}
          </p>
        )}
        <div className="prose">
          <h3 className="lesson-title">How a GPU back end thinks</h3>
          <p>
            For those who know a little about compilers, and nothing about GPUs. Your work is saved in this browser.
          </p>
        </div>
        <ol className="lesson-list" aria-label="The course">
          {COURSE_ENTRIES.map((entry, index) => (
            <li key={entry.lesson.id}>
              <LessonCard entry={entry} number={index + 1} />
            </li>
          ))}
        </ol>
        <section className="lesson-section" aria-label="Other lessons">
          <h3>Other lessons</h3>
          {opened.length > 0 && (
            <ul className="lesson-list">
              {opened.map((entry) => (
                <li key={entry.lesson.id}>
                  <LessonCard entry={entry} />
                  <IconButton
                    icon={Trash2}
                    label={`Remove ${entry.lesson.title} from the list`}
                    onClick={() => forgetLesson(entry.lesson.id)}
                  />
                </li>
              ))}
            </ul>
          )}
          <OpenLesson />
        </section>
        <HandIn />
      </div>
    </>
  );
}

function LessonCard({
  entry: { lesson, link },
  number,
}: {
  readonly entry: Entry;
  readonly number?: number;
}): ReactNode {
  const isDone = useIsDone();
  const tasks = tasksOf(lesson);
  const left = tasks.filter((step) => !isDone(lesson, step));
  const doneCount = tasks.length - left.length;
  const isFinished = doneCount > 0 && left.length === 0;
  const facts = [lesson.minutes && `${lesson.minutes} min`, doneCount > 0 && `${doneCount} of ${tasks.length} done`];
  // A lesson that is under way opens at its next task.
  const open = (): void => goToLesson({ ...link, step: doneCount > 0 ? left[0]?.id : undefined });
  return (
    <button className="lesson-card" onClick={open}>
      <span className={classes('lesson-number', doneCount > 0 && 'is-current', isFinished && 'is-done')} aria-hidden>
        {isFinished ? <Check /> : (number ?? '·')}
      </span>
      <b>{lesson.title}</b>
      <small>{facts.filter(Boolean).join(' · ')}</small>
      <span className="lesson-summary">{lesson.summary}</span>
    </button>
  );
}
