// The lessons that come with MIRscope, in the order of their file names.
import { readLesson } from './read-lesson.ts';
import type { Lesson } from './schema.ts';

const FILES = import.meta.glob<string>('./course/*.yaml', { query: '?raw', import: 'default', eager: true });

export const COURSE: readonly Lesson[] = Object.keys(FILES)
  .sort()
  .map((name) => readLesson(FILES[name]));
