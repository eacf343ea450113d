// Lowers the VGPRs that Allocate may use, and shows what that costs in spills and wins in waves.
import { type ReactNode, useId } from 'react';
import type { Listing } from '../../compiler/views/types.ts';
import { configure, useStore } from '../../state/store.ts';
import { plural } from '../plural.ts';
import './budget.css';

export default function BudgetControl(): ReactNode {
  const id = useId();
  const listing = useStore(({ shown }) => shown?.picture?.panes.after.listing);
  const isStopped = useStore(({ shown }) => shown?.picture?.stage.outcome.kind !== 'done');
  const picked = useStore(({ options }) => options.vgprBudget);
  const compiled = useStore(({ shown }) => shown?.result.settings.vgprBudget);
  if (!listing?.vgprAllowance) return null;

  const { registers: most, cause } = listing.vgprAllowance;
  const budget = Math.min(picked ?? compiled ?? most, most);
  const steps = listing.waves?.curves.vgpr.filter(({ registers }) => registers < most) ?? [];
  return (
    <div className="budget-control" role="group" aria-label="Register budget">
      <label htmlFor={id} title={`Allocate spills to keep within this. Left alone, ${cause} allows ${most}.`}>
        VGPR budget
      </label>
      <input
        id={id}
        type="range"
        min={1}
        max={most}
        value={budget}
        list={`${id}-steps`}
        aria-valuetext={`${budget} of ${plural(most, 'VGPR')}`}
        onChange={({ target }) => configure({ vgprBudget: target.valueAsNumber })}
      />
      <datalist id={`${id}-steps`}>
        {steps.map(({ registers }) => (
          <option key={registers} value={registers} />
        ))}
      </datalist>
      <span className="budget-count" aria-hidden>
        <b>{budget}</b> of {most}
      </span>
      <output htmlFor={id} aria-busy={picked !== undefined && picked !== compiled}>
        {isStopped ? 'This stage stops.' : outcomeOf(listing)}
      </output>
      <button className="button" disabled={picked === undefined} onClick={() => configure({ vgprBudget: undefined })}>
        Reset
      </button>
    </div>
  );
}

function outcomeOf({ allocated, waves, spills }: Listing): string {
  if (!allocated || !waves) return 'It applies at Allocate.';
  const count = spills.filter(({ kind }) => kind === 'spill').length;
  return `${allocated.vgpr} used, ${plural(count, 'spill')}, ${plural(waves.waves, 'wave')}`;
}
