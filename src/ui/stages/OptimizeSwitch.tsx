import type { ReactNode } from 'react';
import { configure, useStore } from '../../state/store.ts';

const WHOLLY = 'Also run the passes that only improve the code, as a whole run of llc does';
const PARTLY = 'Only the first Combine runs, as when this link or lesson was made. Click to run all such passes';

export function OptimizeSwitch(): ReactNode {
  const optimizes = useStore(({ options, latest }) => options.optimizes ?? latest?.result.settings.optimizes);
  const isOurs = useStore(({ latest }) => latest?.result.stages.some(({ author }) => author === 'equals llc'));
  if (!isOurs) return null;
  const isPartly = optimizes === 'early';
  return (
    <label className="toggle" title={isPartly ? PARTLY : WHOLLY}>
      <input
        type="checkbox"
        checked={optimizes === true}
        ref={(input) => void (input && (input.indeterminate = isPartly))}
        onChange={({ target }) => configure({ optimizes: target.checked })}
      />
      Optimize
    </label>
  );
}
