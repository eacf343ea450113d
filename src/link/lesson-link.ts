// The address of a lesson: `#lesson=banks&at=repair`, or `#lessonsrc=DATA` for one that travels in the link.
import { packText, unpackText } from './packed-text.ts';

/** With neither `id` nor `text`, it is the list of lessons. */
export interface LessonLink {
  readonly id?: string;
  /** A lesson file, which states its own version. */
  readonly text?: string;
  readonly step?: string;
}

export function encodeLessonLink({ id = '', text, step }: LessonLink): string {
  const parameters = new URLSearchParams(text === undefined ? { lesson: id } : { lessonsrc: packText(text) });
  if (step) parameters.set('at', step);
  return parameters.toString();
}

/** Undefined for a fragment that is not about lessons. Throws `LinkError` for one that is damaged. */
export function decodeLessonLink(fragment: string): LessonLink | undefined {
  const parameters = new URLSearchParams(fragment);
  const [id, packed, step] = ['lesson', 'lessonsrc', 'at'].map((key) => parameters.get(key) ?? undefined);
  if (packed !== undefined) return { text: unpackText(packed), step };
  return id === undefined ? undefined : { id: id || undefined, step };
}

/** Tells a lesson from MIR, which is YAML too. */
export function isLessonText(text: string): boolean {
  return /^\uFEFF?mirscopeLesson *:/m.test(text);
}
