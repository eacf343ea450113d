// One side of a playback: the instruction that has just run, and the wave as it left it.
import { type ReactNode, useEffect, useMemo, useRef } from 'react';
import type { Track } from '../../compiler/views/run-types.ts';
import { usePlayer } from '../../state/player.ts';
import { classes } from '../classes.ts';
import { MirText } from '../mir-text/MirText.tsx';
import { type Dword, frameOf } from './frame.ts';
import { LaneGrid } from './LaneGrid.tsx';
import { MemoryWrites } from './MemoryWrites.tsx';
import { describeValue, formatValue, isDefined, type Notation } from './numbers.ts';

interface Props {
  readonly title: string;
  readonly track: Track;
  readonly stepCount: number;
  readonly notation: Notation;
}

export function TrackView({ title, track, stepCount, notation }: Props): ReactNode {
  const frame = useMemo(() => frameOf(track, stepCount), [track, stepCount]);
  const lane = usePlayer((state) => state.lane % track.waveSize);
  const scroller = useRef<HTMLDivElement>(null);
  useEffect(() => reveal(scroller.current!, '.is-written', 'top'), [frame]);
  useEffect(() => reveal(scroller.current!, '[aria-current]', 'left'), [frame, lane]);
  return (
    <section className="half track" aria-label={`Run: ${title}`}>
      <div className="track-head">
        <h3>{title}</h3>
        <ExecMask exec={frame.exec} lane={lane} />
      </div>
      <p className="track-instruction" title={frame.row?.text}>
        {frame.row ? <MirText text={frame.row.text} /> : 'As the wave starts'}
      </p>
      {track.stop && stepCount === track.steps.length && (
        <p className="track-stop">The run stops here ({track.stop}).</p>
      )}
      <div className="track-state" ref={scroller} tabIndex={0} role="group" aria-label="Registers and memory">
        <div className="track-content">
          {frame.scalars.length > 0 && <Tuples tuples={frame.scalars} notation={notation} />}
          {frame.vectors.length > 0 && (
            <LaneGrid rows={frame.vectors} exec={frame.exec} lane={lane} notation={notation} />
          )}
          {frame.stores.length > 0 && (
            <MemoryWrites steps={frame.stores} current={track.steps[stepCount - 1]} lane={lane} notation={notation} />
          )}
        </div>
      </div>
    </section>
  );
}

/** Scrolls along one axis, if need be. `scrollIntoView` would also move the other axis, and the page. */
function reveal(scroller: HTMLElement, selector: string, edge: 'top' | 'left'): void {
  const [box, view] = [scroller.querySelector(selector)?.getBoundingClientRect(), scroller.getBoundingClientRect()];
  if (!box) return;
  const [size, end] = edge === 'top' ? (['height', 'bottom'] as const) : (['width', 'right'] as const);
  const corner = scroller.querySelector('th')?.getBoundingClientRect()[size] ?? 0;
  if (box[edge] < view[edge] + corner || box[end] > view[end] - corner / 2) {
    scroller.scrollBy({ [edge]: box[edge] - view[edge] - view[size] / 2 });
  }
}

function ExecMask({ exec, lane }: { readonly exec: string; readonly lane: number }): ReactNode {
  const count = `${exec.replaceAll('0', '').length} of ${exec.length}`;
  return (
    <div className="exec-mask" role="img" aria-label={`EXEC: ${count} lanes are active`}>
      EXEC
      <span className="exec-lanes">
        {[...exec].map((bit, each) => (
          <i
            key={each}
            className={classes(bit === '1' && 'is-on', each === lane && 'is-picked')}
            title={`Lane ${each}`}
            onClick={() => usePlayer.setState({ lane: each })}
          />
        ))}
      </span>
      <span className="exec-count">{count}</span>
    </div>
  );
}

/** Each scalar value as a bar as wide as its tuple. */
function Tuples({
  tuples,
  notation,
}: {
  readonly tuples: readonly (readonly Dword[])[];
  readonly notation: Notation;
}): ReactNode {
  return (
    <div className="tuples">
      {tuples.map((dwords) => (
        <dl key={dwords[0].name} className={`bank-${dwords[0].bank}`}>
          {dwords.map(({ name, values: [hex], kind, isWritten, isSpoilt }) => (
            <div
              key={name}
              className={classes(isWritten && 'is-written', isSpoilt && 'is-spoilt')}
              data-register={name}
              title={describeValue(hex, kind)}
            >
              <dt>
                {name}
                {isSpoilt && ' ✕'}
              </dt>
              <dd className={classes(!isDefined(hex) && 'is-undefined')}>{formatValue(hex, notation, kind)}</dd>
            </div>
          ))}
        </dl>
      ))}
    </div>
  );
}
