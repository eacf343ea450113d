// Moves through a playback, and keeps it in step with the instruction that is selected in the lists.
import { Pause, Play, SkipBack, SkipForward, StepBack, StepForward } from 'lucide-react';
import { type ReactNode, useEffect, useState } from 'react';
import type { Playback } from '../../compiler/views/run-types.ts';
import type { InstructionSelection, Selection } from '../../link/selection.ts';
import { usePlayer } from '../../state/player.ts';
import { select, useStore } from '../../state/store.ts';
import { IconButton } from '../controls/IconButton.tsx';

const STEP_MILLISECONDS = 700;

/** The instructions that have just run, the later stage's first. */
function justRun(playback: Playback, position: number): InstructionSelection[] {
  const [previous, now] = [playback.moments[position - 1], playback.moments[position]];
  return (['after', 'before'] as const).flatMap((side) => {
    const track = playback[side];
    if (!previous || !track?.stage || previous[side] === now[side]) return [];
    return { kind: 'instruction', stage: track.stage, id: track.steps[now[side] - 1].instruction };
  });
}

function moveTo(playback: Playback, wanted: number): void {
  const position = Math.max(0, Math.min(wanted, playback.moments.length - 1));
  usePlayer.setState({ position });
  if (playback.after.stage) select(justRun(playback, position).at(0));
}

/** Goes to the next time that the selected instruction runs. */
function followSelection(playback: Playback, selection: Selection | undefined): void {
  if (selection?.kind !== 'instruction') return;
  const times = playback.moments.flatMap((_, position) =>
    justRun(playback, position).some(({ stage, id }) => stage === selection.stage && id === selection.id)
      ? position
      : [],
  );
  const position = times.find((time) => time >= usePlayer.getState().position) ?? times.at(0);
  if (position !== undefined) usePlayer.setState({ position });
}

export function Transport({ playback }: { readonly playback: Playback }): ReactNode {
  const last = playback.moments.length - 1;
  const position = usePlayer((state) => Math.min(state.position, last));
  const [isPlaying, setIsPlaying] = useState(false);
  if (isPlaying && position === last) setIsPlaying(false);

  useEffect(
    () =>
      useStore.subscribe(
        ({ selection }, previous) => selection === previous.selection || followSelection(playback, selection),
      ),
    [playback],
  );
  useEffect(() => {
    const timer = isPlaying ? setTimeout(() => moveTo(playback, position + 1), STEP_MILLISECONDS) : undefined;
    return () => clearTimeout(timer);
  }, [isPlaying, playback, position]);

  const togglePlaying = (): void => {
    if (position === last) moveTo(playback, 0);
    setIsPlaying(!isPlaying);
  };
  return (
    <div className="transport stepper" role="group" aria-label="Step through the run">
      <IconButton icon={SkipBack} label="Start of the run" onClick={() => moveTo(playback, 0)} />
      <IconButton icon={StepBack} label="Previous instruction" onClick={() => moveTo(playback, position - 1)} />
      <IconButton icon={isPlaying ? Pause : Play} label={isPlaying ? 'Pause' : 'Play'} onClick={togglePlaying} />
      <IconButton icon={StepForward} label="Next instruction" onClick={() => moveTo(playback, position + 1)} />
      <IconButton icon={SkipForward} label="End of the run" onClick={() => moveTo(playback, last)} />
      <input
        type="range"
        aria-label="Position in the run"
        max={last}
        value={position}
        onChange={({ target }) => moveTo(playback, target.valueAsNumber)}
      />
      <output>
        {position} / {last}
      </output>
    </div>
  );
}
