// The page's build puts this module's values in its place, so that the page can have them without the passes.
import { STAGES } from './stages.ts';

export const STAGE_KEYS: readonly string[] = STAGES.map(({ key }) => key);

export const STAGE_LABELS: Readonly<Record<string, string>> = Object.fromEntries(
  STAGES.map(({ key, label }) => [key, label]),
);

/** The stages at which MIR can join. */
export const FIRST_STAGES: readonly string[] = STAGES.flatMap(({ key, reads, passes }) =>
  reads === 'mir' && passes.length > 0 ? key : [],
);

export const INPUT_KEY = STAGES[0].key;
