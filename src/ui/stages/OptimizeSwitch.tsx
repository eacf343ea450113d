import type { ReactNode } from 'react';
import { configure, useStore } from '../../state/store.ts';

export function OptimizeSwitch(): ReactNode {
  const optimizes = useStore(({ options, latest }) => options.optimizes ?? latest?.result.settings.optimizes);
  const isOurs = useStore(({ latest }) => latest?.result.stages.some(({ author }) => author === 'equals llc'));
  if (!isOurs) return null;
  return (
    <label className="toggle" title="Also run the passes that only improve the code, as a whole run of llc does">
      <input
        type="checkbox"
        checked={optimizes ?? false}
        onChange={({ target }) => configure({ optimizes: target.checked })}
      />
      Optimize
    </label>
  );
}
