// A function of assembly, as a timeline of one snapshot.
import { INPUT } from '../driver/stages.ts';
import type { Assembly } from '../syntax/assembly/build.ts';
import { firstState } from './ancestry.ts';
import type { Snapshot, Timeline } from './timeline.ts';
import { emptyTimeline } from './traced.ts';
import type { Setting } from './traced.ts';

export function assemblyTimeline(assembly: Assembly, setting: Setting, assumptions: readonly string[]): Timeline {
  const snapshot: Snapshot = {
    ...firstState({ language: 'mir', fn: assembly.fn }),
    assembly,
    key: INPUT.key,
    traits: {
      label: 'Assembly',
      purpose: 'The final code, as you gave it. No pass runs on it.',
      author: 'input',
      language: 'mir',
    },
    passes: [],
    previous: undefined,
    stop: () => undefined,
    isIdle: () => true,
    trace: () => undefined,
    text: () => textOf(assembly),
  };
  return { ...emptyTimeline(setting), snapshots: [snapshot], assumptions };
}

function textOf({ fn, labels, texts }: Assembly): string {
  const lines = fn.blocks.flatMap((block) => [
    `${labels.get(block)!.replace(/^bb\./, '; %bb.')}:`,
    ...block.instructions.map(({ id }) => `\t${texts[id]}`),
  ]);
  return `${lines.join('\n')}\n`;
}
