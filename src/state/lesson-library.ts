// The lessons on offer: the course, and those that were opened from a file or a link.
import * as v from 'valibot';
import { create } from 'zustand';
import { COURSE } from '../lessons/course.ts';
import { FormatError } from '../lessons/limits.ts';
import { readLesson } from '../lessons/read-lesson.ts';
import type { Lesson } from '../lessons/schema.ts';
import type { LessonLink } from '../link/lesson-link.ts';
import { readStored, removeStored, storedKeys, writeStored } from './storage.ts';

const PREFIX = 'mirscope.lesson.';

export interface Entry {
  readonly lesson: Lesson;
  /** By id for the course. Any other lesson travels whole, so that its address works in any browser. */
  readonly link: LessonLink;
}

export const COURSE_ENTRIES: readonly Entry[] = COURSE.map((lesson) => ({ lesson, link: { id: lesson.id } }));

export const useLibrary = create<{ readonly opened: readonly Entry[] }>(() => ({
  opened: storedKeys()
    .filter((key) => key.startsWith(PREFIX))
    .sort()
    .flatMap(readKept),
}));

/** Follows the lessons that other tabs open and remove, so that all tabs mark against the same edition. */
export function startLibrary(): void {
  addEventListener('storage', ({ key }) => {
    if (!key?.startsWith(PREFIX)) return;
    const others = useLibrary.getState().opened.filter(({ lesson }) => PREFIX + lesson.id !== key);
    useLibrary.setState({ opened: [...others, ...readKept(key)] });
  });
}

function readKept(key: string): Entry[] {
  const text = readStored(key);
  try {
    return v.is(v.string(), text) ? [{ lesson: readLesson(text), link: { text } }] : [];
  } catch {
    // It is damaged, or for a later version, and stays in storage untouched.
    return [];
  }
}

export function allEntries(): Entry[] {
  return [...COURSE_ENTRIES, ...useLibrary.getState().opened];
}

/** Undefined for the list of lessons. Throws `FormatError`. */
export function entryAt({ id, text }: LessonLink): Entry | undefined {
  if (text !== undefined) return allEntries().find(({ link }) => link.text === text) ?? keep(text);
  const entry = allEntries().find(({ lesson }) => lesson.id === id);
  if (id !== undefined && !entry) throw new FormatError(`there is none with the id “${id}”`);
  return entry;
}

/** A lesson replaces an earlier edition of itself, and inherits the work done on it. */
function keep(text: string): Entry {
  const entry = { lesson: readLesson(text), link: { text } };
  const { id } = entry.lesson;
  if (COURSE.some((lesson) => lesson.id === id))
    throw new FormatError(`its id, “${id}”, belongs to a lesson of the course`);
  writeStored(PREFIX + id, text);
  useLibrary.setState(({ opened }) => ({ opened: [...opened.filter(({ lesson }) => lesson.id !== id), entry] }));
  return entry;
}

/** The work done on it stays. */
export function forgetLesson(id: string): void {
  removeStored(PREFIX + id);
  useLibrary.setState(({ opened }) => ({ opened: opened.filter(({ lesson }) => lesson.id !== id) }));
}
