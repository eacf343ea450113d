// The answer to an exercise of finding things: one text, with a line for each question.
import type { Finding } from './measure.ts';
import type { SearchStep } from './schema.ts';

/** Blank for a question that has no reply yet. */
export function repliesIn({ exercise }: SearchStep, answer: string): string[] {
  const lines = answer.split('\n');
  return exercise.find.map((_, index) => lines[index] ?? '');
}

export function withReply(step: SearchStep, answer: string, index: number, reply: string): string {
  return repliesIn(step, answer)
    .map((each, place) => (place === index ? reply : each))
    .join('\n');
}

export function judgeReplies(step: SearchStep, answer: string): Finding[] {
  return repliesIn(step, answer).map((written, index) => {
    const [question, reply] = [step.exercise.find[index], written.trim()];
    if (reply === '') return { isMet: false, detail: 'No answer yet.' };
    if ('number' in question && !/^\d+$/.test(reply)) return { isMet: false, detail: 'Give one whole number.' };
    const [isMet, noun] =
      'pass' in question ? [reply === question.pass, 'pass'] : [Number(reply) === question.number, 'number'];
    return { isMet, detail: isMet ? `That is the ${noun}.` : `It is another ${noun}.` };
  });
}
