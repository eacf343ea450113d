// The parts of the lessons that are on the first screen: a button, and a place to load the rest into.
import { GraduationCap } from 'lucide-react';
import { lazy, type ReactNode, Suspense } from 'react';
import type { LessonLink } from '../../link/lesson-link.ts';
import { goToLesson, useLessonPlace } from '../../state/lesson-place.ts';
import { Boundary } from '../shell/Boundary.tsx';

const LessonPane = lazy(() => import('./LessonPane.tsx'));

const BUTTON_ID = 'lessons-button';

let lastPlace: LessonLink = {};

export function closeLessons(): void {
  lastPlace = useLessonPlace.getState().place ?? lastPlace;
  goToLesson(undefined);
  document.getElementById(BUTTON_ID)?.focus();
}

export function LessonsButton(): ReactNode {
  const isOpen = useLessonPlace(({ place }) => place !== undefined);
  return (
    <button
      id={BUTTON_ID}
      className="button"
      aria-label="Lessons"
      title="Lessons"
      aria-pressed={isOpen}
      onClick={isOpen ? closeLessons : () => goToLesson(lastPlace)}
    >
      <GraduationCap aria-hidden />
      <span className="button-label">Lessons</span>
    </button>
  );
}

export function Lessons(): ReactNode {
  return (
    <Boundary fallback={<Placeholder text="The lessons could not be loaded. Reload the page to try again." />}>
      <Suspense fallback={<Placeholder text="Loading the lessons…" />}>
        <LessonPane />
      </Suspense>
    </Boundary>
  );
}

function Placeholder({ text }: { readonly text: string }): ReactNode {
  return (
    <div className="pane">
      <p className="empty">{text}</p>
    </div>
  );
}
