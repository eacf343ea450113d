// What a rewrite does to blocks, live-ins and the frame, which no ribbon shows.
import type { OutlineChange } from '../../compiler/views/types.ts';

const DEEDS: Readonly<Record<OutlineChange['kind'], string>> = {
  'added block': 'adds',
  'removed block': 'removes',
  'split block': 'splits',
  successors: 'changes the successors of',
  'live-ins': 'changes the live-ins of',
  'added stack object': 'adds the stack object',
  frame: 'changes the frame of',
  'machine info': 'changes the machineFunctionInfo of',
};

const MOST_NAMED = 6;

const list = new Intl.ListFormat('en-GB');

/** `opening` names who makes the changes. Undefined if there are none. */
export function outlineSentence(opening: string, changes: readonly OutlineChange[]): string | undefined {
  const phrases = [...new Set(changes.map(({ kind }) => kind))].map((kind) => {
    const subjects = [...new Set(changes.filter((change) => change.kind === kind).map(({ subject }) => subject))];
    const others = subjects.length - MOST_NAMED;
    return `${DEEDS[kind]} ${list.format(others > 1 ? [...subjects.slice(0, MOST_NAMED), `${others} more`] : subjects)}`;
  });
  return phrases.length > 0 ? `${opening} ${phrases.join('; it ')}.` : undefined;
}
