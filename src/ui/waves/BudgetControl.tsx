// Lowers the VGPRs that Allocate may use, and shows what that costs in spills and wins in waves.
import { range } from 'd3-array';
import { type ReactNode, useId } from 'react';
import type { Listing } from '../../compiler/views/types.ts';
import { configure, useStore } from '../../state/store.ts';
import { plural } from '../plural.ts';
import { headlineOf } from '../stages/stops.ts';
import './budget.css';

/** Above this the track goes by granules, which leaves most of it to the budgets that small kernels feel. */
const COUNTED_SINGLY = 64;
const GRANULE = 4;

export default function BudgetControl(): ReactNode {
  const id = useId();
  const listing = useStore(({ shown }) => shown?.picture?.panes.after.listing);
  const outcome = useStore(({ shown }) => shown?.picture?.stage.outcome);
  const picked = useStore(({ options }) => options.vgprBudget);
  const compiled = useStore(({ shown }) => shown?.result.settings.vgprBudget);
  if (!listing?.vgprAllowance) return null;

  const { registers: most, cause } = listing.vgprAllowance;
  const budget = Math.min(picked ?? compiled ?? most, most);
  const stops = range(1, most + 1).filter(
    (count) => count <= COUNTED_SINGLY || count % GRANULE === 0 || count === most || count === budget,
  );
  const positionOf = (count: number): number => stops.indexOf(count) + 1;
  const steps = listing.waves?.curves.vgpr.filter(({ registers }) => stops.includes(registers)) ?? [];
  return (
    <div className="budget-control" role="group" aria-label="Register budget">
      <label htmlFor={id} title={`Allocate spills to keep within this. Left alone, ${cause} allows ${most}.`}>
        VGPR budget
      </label>
      <input
        id={id}
        type="range"
        min={1}
        max={stops.length}
        value={positionOf(budget)}
        list={`${id}-steps`}
        aria-valuetext={`${budget} of ${plural(most, 'VGPR')}`}
        onChange={({ target }) => configure({ vgprBudget: stops[target.valueAsNumber - 1] })}
      />
      <datalist id={`${id}-steps`}>
        {steps.map(({ registers }) => (
          <option key={registers} value={positionOf(registers)} />
        ))}
      </datalist>
      <span className="budget-count" aria-hidden>
        <b>{budget}</b> of {most}
      </span>
      <output htmlFor={id} aria-busy={picked !== undefined && picked !== compiled}>
        {outcome && outcome.kind !== 'done' ? headlineOf(outcome) : figuresOf(listing)}
      </output>
      <button className="button" disabled={picked === undefined} onClick={() => configure({ vgprBudget: undefined })}>
        Reset
      </button>
    </div>
  );
}

function figuresOf({ allocated, waves, spills }: Listing): string {
  if (!allocated || !waves) return 'Applies at Allocate';
  const count = spills.filter(({ kind }) => kind === 'spill').length;
  return `${allocated.vgpr} used, ${plural(count, 'spill')}, ${plural(waves.waves, 'wave')}`;
}
