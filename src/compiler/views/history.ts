import type { Stage } from './stages.ts';
import type { History, Link, Row } from './types.ts';

export interface Chapter {
  readonly stage: Stage;
  readonly links: readonly Link[];
  /** Those of these instructions that the stage's output has, in order. */
  rowsOf(ids: ReadonlySet<number>): readonly Pick<Row, 'id' | 'text'>[];
}

/** Follows an instruction in the output of chapter `start` back to the input, and on to the last stage. */
export function historyOf(chapters: readonly Chapter[], start: number, instruction: number): History['stages'] {
  const follow = (links: readonly Link[], from: 'before' | 'after', ids: Set<number>): Set<number> =>
    new Set(
      links.flatMap((link) => (ids.has(link[from]!) ? (link[from === 'before' ? 'after' : 'before'] ?? []) : [])),
    );

  const family: Set<number>[] = [];
  family[start] = new Set([instruction]);
  for (let index = start; index > 0; index--) family[index - 1] = follow(chapters[index].links, 'after', family[index]);
  for (let index = start + 1; index < chapters.length; index++) {
    family[index] = follow(chapters[index].links, 'before', family[index - 1]);
  }

  return chapters.map(({ stage, links, rowsOf }, index) => {
    const ruleOf = (id: number): string | undefined => {
      const step = links.find((link) => link.after === id && link.kind !== 'folded')?.step;
      return step === undefined ? undefined : stage.rewrites[step].rule;
    };
    const members = rowsOf(family[index]);
    return { stage: stage.id, instructions: members.map(({ id, text }) => ({ id: id!, text, rule: ruleOf(id!) })) };
  });
}
