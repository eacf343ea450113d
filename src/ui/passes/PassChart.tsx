// Live registers and instructions over the passes of a log.
import { type ReactNode, useMemo, useRef, useState } from 'react';
import type { Course, PassFigures, PeakMove } from '../../compiler/views/pass-figures.ts';
import type { RegisterFile, StageId } from '../../compiler/views/types.ts';
import { select, showStage, useStore } from '../../state/store.ts';
import type { Picture } from '../../worker/scene.ts';
import { classes } from '../classes.ts';
import { Figure } from '../diagram/Figure.tsx';
import { useSize } from '../diagram/use-size.ts';
import { plural } from '../plural.ts';
import { type Chart, FILES, layOutChart, stepPath } from './chart-layout.ts';
import { useCourse } from './use-timeline.ts';
import './passes.css';

const MOST_MOVES = 6;

const bankOf = (file: PeakMove['file']): RegisterFile => file.slice(0, -1) as RegisterFile;
const nameOf = (file: PeakMove['file']): string => bankOf(file).toUpperCase();

function showPeak(stage: StageId, file: PeakMove['file']): void {
  showStage(stage);
  // In a comparison, the chart is that of the left side.
  const side = useStore.getState().shown?.picture?.kind === 'comparison' ? 'before' : 'after';
  select({ kind: 'peak', side, file: bankOf(file) });
}

export default function PassChart({ picture }: { readonly picture: Picture }): ReactNode {
  const course = useCourse();
  if (course instanceof Error) return <p className="empty">The chart could not be made: {course.message}</p>;
  if (typeof course !== 'number') return <Loaded course={course} picture={picture} />;
  return (
    <label className="empty">
      Measuring every pass
      <progress value={course} />
    </label>
  );
}

function Loaded({ course, picture }: { readonly course: Course; readonly picture: Picture }): ReactNode {
  const host = useRef<HTMLDivElement>(null);
  const size = useSize(host);
  const chart = useMemo(() => layOutChart(course.passes, size.width, size.height), [course, size.width, size.height]);
  const [hovered, setHovered] = useState<PassFigures>();
  const files = FILES.filter((file) => file !== 'agprs' || course.passes.some(({ live }) => live?.agprs));
  const read = hovered ?? course.passes.find(({ stage }) => stage === picture.stage.id);
  const assumptions = new Set([
    ...picture.panes.before.assumptions,
    ...course.passes.flatMap((pass) => pass.assumptions),
  ]);
  return (
    <div className="pass-chart">
      <div className="half">
        {read && <Readout pass={read} files={files} />}
        <div className="figure-host" ref={host}>
          {size.width > 0 && (
            <Figure
              name="passes"
              caption="Live registers and instructions after each pass"
              size={size}
              role="img"
              aria-label="Live registers and instructions after each pass"
              onPointerLeave={() => setHovered(undefined)}
            >
              <Plot chart={chart} files={files} moves={course.moves} />
              {chart.passes.map((pass, index) => (
                <rect
                  key={pass.stage}
                  className={classes('pass-band', pass.stage === picture.stage.id && 'is-current')}
                  data-stage={pass.stage}
                  x={chart.x(index)}
                  width={chart.x(index + 1) - chart.x(index)}
                  height={size.height}
                  onPointerEnter={() => setHovered(pass)}
                  onClick={() => showStage(pass.stage)}
                />
              ))}
            </Figure>
          )}
        </div>
      </div>
      <aside aria-label="The passes that moved the peak most">
        <h3>Moved the peak most</h3>
        {course.moves.length === 0 && <p>No pass in this log moved it.</p>}
        <ol>
          {course.moves.slice(0, MOST_MOVES).map((move, index) => (
            <li key={index}>
              <Move move={move} rank={index + 1} isCurrent={move.stage === picture.stage.id} />
            </li>
          ))}
        </ol>
        {[...assumptions].map((sentence) => (
          <p key={sentence} className="assumption">
            {sentence}
          </p>
        ))}
      </aside>
    </div>
  );
}

function Move({ move, rank, isCurrent }: { move: PeakMove; rank: number; isCurrent: boolean }): ReactNode {
  const { stage, label, file, from, to } = move;
  return (
    <button
      className={`bank-${bankOf(file)}`}
      aria-current={isCurrent ? 'step' : undefined}
      title={`${label}: go there, and see what holds the peak`}
      onClick={() => showPeak(stage, file)}
    >
      <span>
        {rank}. {label}
      </span>{' '}
      <b>
        {nameOf(file)} {from} → {to}
      </b>
    </button>
  );
}

function Readout({ pass, files }: { pass: PassFigures; files: readonly PeakMove['file'][] }): ReactNode {
  const { stage, label, live, waves, allocated, instructions, spills } = pass;
  return (
    <div className="pass-readout" role="group" aria-label="Figures after the pass">
      <h3 title={label}>{label}</h3>
      {live &&
        files.map((file) => (
          <button
            key={file}
            className={`chip bank-${bankOf(file)}`}
            title="List the values that are live at the peak"
            onClick={() => showPeak(stage, file)}
          >
            <b>{nameOf(file)}</b> {live[file]} live
          </button>
        ))}
      {waves && (
        <span
          className="chip"
          title={allocated ? 'From the registers that are allocated' : 'An estimate, from the registers that are live'}
        >
          {allocated ? '' : '≈ '}
          {plural(waves.waves, 'wave')}
        </span>
      )}
      {!!spills?.spills && <span className="chip">{plural(spills.spills, 'spill')}</span>}
      <span className="chip">{plural(instructions, 'instruction')}</span>
    </div>
  );
}

function Plot({
  chart,
  files,
  moves,
}: {
  chart: Chart;
  files: readonly PeakMove['file'][];
  moves: Course['moves'];
}): ReactNode {
  const { passes, x, registers, instructions, thresholds } = chart;
  const [left, right] = [x(0), x(passes.length)];
  const firstMeasured = passes.findIndex(({ live }) => live);
  const countPath = stepPath(chart, (pass) => instructions(pass.instructions));
  const most = instructions.domain()[1];
  const isCharged = passes.some(({ live, allocated }) => live?.agprs || allocated);
  return (
    <>
      <text className="axis-label" x={left} y={10}>
        LIVE REGISTERS{isCharged && ' (dashed: what counts towards waves)'}
      </text>
      {registers.ticks(Math.max(2, registers(0) / 35)).map((count) => (
        <text key={count} className="axis-label" x={left - 5} y={registers(count) + 3} textAnchor="end">
          {count}
        </text>
      ))}
      <path className="grid is-aligned" d={`M${left},${registers.range()[1]}V${registers(0)}H${right}`} />
      {thresholds.map((step) => (
        <g key={step.waves} className="threshold">
          <path d={`M${left},${registers(step.registers)}H${right + 3}`} />
          <text className="axis-label" x={right + 6} y={registers(step.registers) + 3}>
            {plural(step.waves, 'wave')}
          </text>
        </g>
      ))}
      {firstMeasured !== 0 && (
        <text className="axis-label" x={left + 6} y={registers(0) - 6}>
          no registers yet
        </text>
      )}
      {isCharged && (
        <path
          className="course is-charged bank-vgpr"
          d={stepPath(chart, ({ waves }) => waves && registers(waves.counts.vgpr))}
        />
      )}
      {files.map((file) => (
        <path
          key={file}
          className={`course bank-${bankOf(file)}`}
          data-series={file}
          d={stepPath(chart, ({ live }) => live && registers(live[file]))}
        />
      ))}
      {moves.slice(0, MOST_MOVES).map(({ stage, file, from, to }, index) => (
        <g
          key={index}
          className={`move-mark bank-${bankOf(file)}`}
          transform={`translate(${x(passes.findIndex((pass) => pass.stage === stage))},${registers((from + to) / 2)})`}
        >
          <circle r={6} />
          <text y={3.2}>{index + 1}</text>
        </g>
      ))}
      <text className="axis-label" x={left} y={instructions(most) - 5}>
        INSTRUCTIONS
      </text>
      <text className="axis-label" x={left - 5} y={instructions(most) + 6} textAnchor="end">
        {most}
      </text>
      <path className="instruction-count" data-series="instructions" d={`${countPath}V${instructions(0)}H${left}z`} />
    </>
  );
}
