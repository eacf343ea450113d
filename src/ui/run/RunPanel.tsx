// One wave, run before and after the stage on the same inputs.
import { type ReactNode, useCallback, useState } from 'react';
import { createPortal } from 'react-dom';
import type { Playback } from '../../compiler/views/run-types.ts';
import { useOwnVersion } from '../../state/own-version.ts';
import { usePlayer } from '../../state/player.ts';
import { useStore } from '../../state/store.ts';
import type { Picture } from '../../worker/scene.ts';
import { classes } from '../classes.ts';
import { Picker } from '../controls/Picker.tsx';
import { InputStrip } from './InputStrip.tsx';
import { VerdictIcon } from './Marks.tsx';
import type { Notation } from './numbers.ts';
import { TrackView } from './TrackView.tsx';
import { Transport } from './Transport.tsx';
import { inputsOf } from './typed-inputs.ts';
import { type RunQuestion, useAnswer } from './use-answer.ts';
import { detailOf, headlineOf } from './verdict-words.ts';
import './run.css';

const DELAY_MILLISECONDS = 120;

interface Props {
  readonly picture: Picture;
  /** Where the buttons that step go. */
  readonly toolbar: HTMLElement | null;
}

export default function RunPanel({ picture: { stage }, toolbar }: Props): ReactNode {
  const { seed, edits, isInWrongOrder, playsVersion, position } = usePlayer();
  const version = useOwnVersion(({ text }) => (playsVersion ? text : undefined));
  const [notation, setNotation] = useState<Notation>('auto');
  const question = useCallback<RunQuestion<Playback | string>>(
    (api, request) =>
      api.playback(request, stage.id, { inputs: { seed, ...inputsOf(edits) }, isInWrongOrder, version }),
    [stage.id, seed, edits, isInWrongOrder, version],
  );
  const { answer: playback, isCurrent } = useAnswer(question, DELAY_MILLISECONDS);
  const stages = useStore(({ shown }) => shown?.result.stages);
  if (typeof playback !== 'object') return <p className="empty">{playback ?? 'Running…'}</p>;

  const { before, after, moments } = playback;
  const moment = moments[Math.min(position, moments.length - 1)];
  const label = stages?.find(({ id }) => id === after.stage)?.label ?? '';
  const titles = after.stage ? [`Before ${label}`, before ? `After ${label}` : label] : ['Source', 'My version'];
  return (
    <div className={classes('run', !isCurrent && 'is-waiting')} aria-busy={!isCurrent}>
      {toolbar && createPortal(<Transport playback={playback} />, toolbar)}
      <InputStrip playback={playback} notation={notation} />
      <div className="halves">
        {before && <TrackView title={titles[0]} track={before} stepCount={moment.before} notation={notation} />}
        <TrackView title={titles[1]} track={after} stepCount={moment.after} notation={notation} />
      </div>
      <div className="run-foot">
        <Outcome playback={playback} isCurrent={isCurrent} />
        <Options playback={playback} />
        <Picker label="Numbers" value={notation} onChange={(value) => setNotation(value as Notation)}>
          <option value="auto">as used</option>
          <option value="hex">hex</option>
          <option value="integer">integer</option>
          <option value="float">float</option>
        </Picker>
      </div>
    </div>
  );
}

function Outcome({
  playback: { verdict },
  isCurrent,
}: {
  readonly playback: Playback;
  readonly isCurrent: boolean;
}): ReactNode {
  const shown = isCurrent ? verdict : undefined;
  return (
    <p className="run-outcome" role="status">
      {!isCurrent && 'Running…'}
      {shown && (
        <>
          <VerdictIcon verdict={shown} />
          <span>
            <b>{shown.kind === 'same' ? 'Same results on this input' : headlineOf(shown)}:</b> {detailOf(shown)}
          </span>
        </>
      )}
    </p>
  );
}

function Options({ playback: { hasOverlappingCopy, after } }: { readonly playback: Playback }): ReactNode {
  const { isInWrongOrder, playsVersion, lane } = usePlayer();
  return (
    <>
      {hasOverlappingCopy && (
        <label
          className="toggle"
          title="Run the moves of each overlapping copy backwards, and watch it destroy its source"
        >
          <input
            type="checkbox"
            checked={isInWrongOrder}
            onChange={({ target }) => usePlayer.setState({ isInWrongOrder: target.checked })}
          />
          Wrong order
        </label>
      )}
      {playsVersion && (
        <button className="chip" onClick={() => usePlayer.setState({ playsVersion: false, position: 0 })}>
          Back to the stage
        </button>
      )}
      <Picker
        label="Lane"
        value={String(lane % after.waveSize)}
        onChange={(value) => usePlayer.setState({ lane: Number(value) })}
      >
        {Array.from({ length: after.waveSize }, (_, each) => (
          <option key={each}>{each}</option>
        ))}
      </Picker>
    </>
  );
}
