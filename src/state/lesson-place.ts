// Which lesson is asked for. This is all that the page knows of lessons until one is: the rest loads then.
import { create } from 'zustand';
import type { LessonLink } from '../link/lesson-link.ts';

/** `place` is undefined while the lessons are closed. */
export const useLessonPlace = create<{ readonly place: LessonLink | undefined }>(() => ({ place: undefined }));

export function goToLesson(place: LessonLink | undefined): void {
  useLessonPlace.setState({ place });
}

/** A file of answers that was opened or dropped, and waits for the lessons to load. */
export const useArrivingAnswers = create<{ readonly file: File | undefined }>(() => ({ file: undefined }));

export function isHandInText(text: string): boolean {
  return /^\s*\{/.test(text) && text.includes('"mirscopeAnswers"');
}

export function openAnswers(file: File): void {
  goToLesson({});
  useArrivingAnswers.setState({ file });
}
