import type { ReactNode } from 'react';
import type { Pool } from '../../compiler/views/types.ts';
import { POOLS, type Side } from '../../link/selection.ts';
import { select, showPanel } from '../../state/store.ts';
import type { Pane } from '../../worker/scene.ts';
import { plural } from '../plural.ts';
import { ownerOf } from '../waves/owner.ts';
import { describeOverruns, overflowOf } from '../waves/wave-steps.ts';

interface Props {
  readonly side: Side;
  readonly pane: Pane;
  readonly heading: string;
}

/** The three figures that must not be confused: live registers, allocated registers, and waves. */
export function RegisterSummary({ side, pane, heading }: Props): ReactNode {
  const { peak, allocated, waves, overruns } = pane.listing;
  const owner = ownerOf(pane);
  const allocatedIn = (file: Pool): number | undefined => (file === 'none' ? undefined : allocated?.[file]);
  const files = POOLS.filter((file) => peak[file].count > 0 || allocatedIn(file));
  return (
    <div className="register-summary" role="group" aria-label={`Register counts: ${pane.title}`}>
      <h3 title={pane.title}>{heading}</h3>
      {files.map((file) => (
        <button
          key={file}
          className={`chip bank-${file}`}
          title="List the values that are live at the peak"
          onClick={() => select({ kind: 'peak', side, file })}
        >
          <b>{file === 'none' ? 'No bank yet' : file.toUpperCase()}</b> {peak[file].count} live
          {allocated && `, ${allocatedIn(file)} allocated`}
        </button>
      ))}
      {waves && (
        <button className="chip" title="Waves per SIMD" onClick={() => showPanel('waves')}>
          {overflowOf(waves) ? 'does not fit' : `${!allocated ? '≈ ' : ''}${plural(waves.waves, 'wave')}`}
        </button>
      )}
      {pane.stage.language !== 'ir' && (
        <p className="figures-owner" title={owner.explanation}>
          {owner.label}
          {overruns.length > 0 && <span className="over-budget"> {describeOverruns(overruns)}</span>}
        </p>
      )}
    </div>
  );
}
