import type { ReactNode } from 'react';
import { REGISTER_FILES, type Side } from '../../link/selection.ts';
import { select, showPanel } from '../../state/store.ts';
import type { Pane } from '../../worker/scene.ts';
import { plural } from '../plural.ts';
import { overflowOf } from '../waves/wave-steps.ts';

/** The three figures that must not be confused: live registers, allocated registers, and waves. */
export function RegisterSummary({ side, pane }: { readonly side: Side; readonly pane: Pane }): ReactNode {
  const { peak, allocated, waves } = pane.listing;
  const files = REGISTER_FILES.filter((file) => peak[file].count > 0 || (allocated?.[file] ?? 0) > 0);
  return (
    <div className="register-summary" role="group" aria-label={`Register counts: ${pane.title}`}>
      <h3 title={pane.title}>{pane.title.replace(/^(Before|After) [A-Z].*|, after.*/, '$1')}</h3>
      {files.map((file) => (
        <button
          key={file}
          className={`chip bank-${file}`}
          title="List the values that are live at the peak"
          onClick={() => select({ kind: 'peak', side, file })}
        >
          <b>{file.toUpperCase()}</b> {peak[file].count} live{allocated && `, ${allocated[file]} allocated`}
        </button>
      ))}
      {waves && (
        <button className="chip" title="Waves per SIMD" onClick={() => showPanel('waves')}>
          {overflowOf(waves) ? 'does not fit' : `${waves.basis === 'live' ? '≈ ' : ''}${plural(waves.waves, 'wave')}`}
        </button>
      )}
    </div>
  );
}
