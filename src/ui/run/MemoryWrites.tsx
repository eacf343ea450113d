import { type ReactNode, useState } from 'react';
import type { RunStep, StoreView } from '../../compiler/views/run-types.ts';
import { classes } from '../classes.ts';
import { plural } from '../plural.ts';
import { describeValue, formatValue, type Notation } from './numbers.ts';

const MOST_STEPS = 50;

interface Shown {
  readonly lane: number;
  readonly notation: Notation;
}

/** `steps` are latest first. */
export function MemoryWrites({
  steps,
  current,
  ...shown
}: Shown & { readonly steps: readonly RunStep[]; readonly current: RunStep }): ReactNode {
  return (
    <div className="memory-writes">
      <h4>Memory writes{steps.length > 1 && ', latest first'}</h4>
      {steps.slice(0, MOST_STEPS).map((step, index) => (
        <Store key={steps.length - index} stores={step.stores} isCurrent={step === current} {...shown} />
      ))}
      {steps.length > MOST_STEPS && <p>and {plural(steps.length - MOST_STEPS, 'earlier store')}</p>}
    </div>
  );
}

/** Shows the picked lane's write, or else the first lane's, and opens to show them all. */
function Store({
  stores,
  isCurrent,
  lane,
  notation,
}: Shown & { readonly stores: readonly StoreView[]; readonly isCurrent: boolean }): ReactNode {
  const [isOpen, setIsOpen] = useState(false);
  const featured = stores.find((store) => store.lane === lane) ?? stores[0];
  const line = ({ lane, space, address, value, kind }: StoreView): ReactNode => (
    <code title={describeValue(value, kind)}>
      lane {lane}: {space} {address} ← <b>{formatValue(value, notation, kind)}</b>
    </code>
  );
  return (
    <details
      className={classes(isCurrent && 'is-written')}
      onToggle={({ currentTarget }) => setIsOpen(currentTarget.open)}
    >
      <summary>
        {line(featured)}
        {stores.length > 1 && ` and ${stores.length - 1} more`}
      </summary>
      <ul>{isOpen && stores.map((store, index) => <li key={index}>{line(store)}</li>)}</ul>
    </details>
  );
}
