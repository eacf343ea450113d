// Which lesson is asked for. This is all that the page knows of lessons until one is: the rest loads then.
import { create } from 'zustand';
import type { LessonLink } from '../link/lesson-link.ts';

/** `place` is undefined while the lessons are closed. */
export const useLessonPlace = create<{ readonly place: LessonLink | undefined }>(() => ({ place: undefined }));

export function goToLesson(place: LessonLink | undefined): void {
  useLessonPlace.setState({ place });
}
