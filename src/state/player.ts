// What the Run panel plays, and how far it has got.
import { create } from 'zustand';
import type { Verdict } from '../compiler/views/run-types.ts';
import { showPanel, useStore } from './store.ts';

interface Player {
  /** Undefined leaves the choice to the interpreter. */
  readonly seed: number | undefined;
  /** As typed, by register name or `memory`. */
  readonly edits: Readonly<Record<string, string>>;
  /** An index into the moments. Any beyond the last means the end. */
  readonly position: number;
  readonly lane: number;
  readonly isInWrongOrder: boolean;
  /** Plays the user's own version beside the input, in place of the stage. */
  readonly playsVersion: boolean;
}

const FRESH: Player = { seed: undefined, edits: {}, position: 0, lane: 0, isInWrongOrder: false, playsVersion: false };

export const usePlayer = create<Player>(() => FRESH);

useStore.subscribe((state, previous) => {
  if (state.openCount !== previous.openCount) usePlayer.setState(FRESH);
  else if (state.options.stage !== previous.options.stage) usePlayer.setState({ position: 0, playsVersion: false });
});

/** Opens the Run panel. For a difference, it shows the end of the run in which that was found. */
export function showRun(verdict: Verdict | undefined, playsVersion = false): void {
  if (verdict?.kind === 'different') {
    usePlayer.setState({ ...FRESH, seed: verdict.input.seed, lane: verdict.lane ?? 0, position: Infinity });
  }
  usePlayer.setState({ playsVersion });
  showPanel('run');
}
