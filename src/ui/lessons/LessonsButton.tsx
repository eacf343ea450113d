// The button that opens the lessons, and takes the focus back when they close.
import { GraduationCap } from 'lucide-react';
import type { ReactNode } from 'react';
import type { LessonLink } from '../../link/lesson-link.ts';
import { goToLesson, useLessonPlace } from '../../state/lesson-place.ts';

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
