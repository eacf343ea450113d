// Waves per SIMD, and where the function stands on each register file's step curve.
import { scaleLinear } from 'd3-scale';
import { area, line } from 'd3-shape';
import { type ReactNode, useRef } from 'react';
import type { Waves } from '../../compiler/views/types.ts';
import { sidesOf } from '../../state/focus.ts';
import type { Pane, Picture } from '../../worker/scene.ts';
import { Figure } from '../diagram/Figure.tsx';
import { useSize } from '../diagram/use-size.ts';
import { plural } from '../plural.ts';
import { ownerOf } from './owner.ts';
import { describeLimit, describeOverruns, overflowOf, stepCorners, wavesWith } from './wave-steps.ts';
import './waves.css';

const MARGIN = { left: 32, right: 14, top: 26, bottom: 34 };
const VGPR_SHARE = 0.6;

export default function WavesPanel({ picture }: { readonly picture: Picture }): ReactNode {
  return (
    <div className="halves waves">
      {sidesOf(picture).map((side) => {
        const pane = picture.panes[side];
        return (
          <div key={side} className="half" tabIndex={0} role="group" aria-label={`Waves: ${pane.title}`}>
            {pane.listing.waves ? (
              <WavesOfPane pane={pane} waves={pane.listing.waves} />
            ) : (
              <p className="empty">{pane.title}: waves can be counted once every value has a bank.</p>
            )}
          </div>
        );
      })}
    </div>
  );
}

function WavesOfPane({ pane, waves }: { readonly pane: Pane; readonly waves: Waves }): ReactNode {
  const host = useRef<HTMLDivElement>(null);
  const size = useSize(host);
  const split = size.width * VGPR_SHARE;
  const overflow = overflowOf(waves);
  const { allocated, overruns } = pane.listing;
  const owner = ownerOf(pane);
  const count = overflow
    ? 'does not fit'
    : `${!allocated ? 'about ' : ''}${waves.waves} of ${plural(waves.maxWaves, 'wave')} per SIMD`;
  return (
    <>
      <div className="waves-summary">
        <strong aria-hidden>
          {!overflow && !allocated && <small>≈</small>}
          {overflow ? '–' : waves.waves}
        </strong>
        <div>
          <h3>
            {pane.title}: {count}
          </h3>
          <p>
            {overflow ?? describeLimit(waves)} {owner.explanation}
          </p>
          {overruns.length > 0 && (
            <p>
              <span className="over-budget">{describeOverruns(overruns)}</span>{' '}
              {allocated
                ? 'The code names these registers itself.'
                : 'An allocator keeps to the budget, by spilling if it must.'}
            </p>
          )}
        </div>
      </div>
      <div className="figure-host" ref={host}>
        <Figure
          name="waves"
          caption={`${pane.title}: ${count} (${owner.label}${overruns.length > 0 ? ', over budget' : ''})`}
          size={size}
          role="img"
          aria-label={`Waves against registers: ${pane.title}`}
        >
          <StepChart waves={waves} file="vgpr" left={0} right={split} height={size.height} />
          <StepChart waves={waves} file="sgpr" left={split} right={size.width} height={size.height} />
        </Figure>
      </div>
    </>
  );
}

interface ChartProps {
  readonly waves: Waves;
  readonly file: 'sgpr' | 'vgpr';
  readonly left: number;
  readonly right: number;
  readonly height: number;
}

function StepChart({ waves, file, left, right, height }: ChartProps): ReactNode {
  const corners = stepCorners(waves.curves[file]);
  const count = waves.counts[file];
  const x = scaleLinear([0, Math.max(count, corners.at(-1)?.[0] ?? 1)], [left + MARGIN.left, right - MARGIN.right]);
  const y = scaleLinear([0, waves.maxWaves], [height - MARGIN.bottom, MARGIN.top]);
  const points = corners.map(([registers, level]): [number, number] => [x(registers), y(level)]);
  const [hereX, hereY] = [x(count), y(wavesWith(waves.curves[file], count))];
  const isOnTheRight = hereX > (left + right) / 2;
  return (
    <g className={`bank-${file}`}>
      {y
        .ticks(4)
        .filter(Number.isInteger)
        .map((level) => (
          <g key={level}>
            <path className="grid" d={`M${x(0)},${y(level)}H${right - MARGIN.right}`} />
            <text className="row-label" x={x(0) - 6} y={y(level)}>
              {level}
            </text>
          </g>
        ))}
      {x.ticks((right - left) / 60).map((registers) => (
        <text key={registers} className="axis-label" x={x(registers)} y={y(0) + 13} textAnchor="middle">
          {registers}
        </text>
      ))}
      <text className="region-title" x={(x(0) + right - MARGIN.right) / 2} y={y(0) + 27} textAnchor="middle">
        {file === 'sgpr' ? 'SGPRs, with reserved' : 'VGPRs'}
      </text>
      <path
        className="steps-area"
        d={
          area()
            .y0(y(0))
            .y1(([, top]) => top)(points) ?? ''
        }
      />
      <path className="steps-line" d={line()(points) ?? ''} />
      <path className="steps-drop" d={`M${hereX},${hereY}V${y(0)}`} />
      <circle className="steps-here" cx={hereX} cy={hereY} r={4.5} />
      <text
        className="steps-label"
        x={hereX + (isOnTheRight ? -2 : 2)}
        y={hereY - 10}
        textAnchor={isOnTheRight ? 'end' : 'start'}
      >
        {plural(count, file.toUpperCase())}
      </text>
    </g>
  );
}
