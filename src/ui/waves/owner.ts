// Whose registers a pane's figures count. None of them come from a run of llc.
import type { StageSummary } from '../../compiler/views/types.ts';
import { STAGE_IDS } from '../../link/selection.ts';
import { useStore } from '../../state/store.ts';
import type { Pane } from '../../worker/scene.ts';

export interface Owner {
  readonly label: string;
  readonly explanation: string;
}

const ESTIMATE: Owner = {
  label: 'MIRscope’s estimate',
  explanation:
    'MIRscope’s estimate, from the registers that are live or named in this code. llc folds and reorders it before allocating, so its figures can be far from these.',
};
const ALLOCATOR: Owner = {
  label: 'MIRscope’s allocation, not llc’s',
  explanation:
    'These are the figures of MIRscope’s own allocator. llc folds and reorders the code first, and may need far fewer registers.',
};
const INPUT: Owner = {
  label: 'the input’s registers',
  explanation: 'Counted from the physical registers that the input names.',
};

function sourceOf({ stage, listing }: Pane, stages: readonly StageSummary[]): Owner {
  if (!listing.allocated) return ESTIMATE;
  const hasReachedAllocate = STAGE_IDS.indexOf(stage.id) >= STAGE_IDS.indexOf('allocate');
  const hasAllocated = stages.some(({ id, stepCount }) => id === 'allocate' && stepCount > 0);
  return hasReachedAllocate && hasAllocated ? ALLOCATOR : INPUT;
}

export function ownerOf(pane: Pane, stages: readonly StageSummary[]): Owner {
  const source = sourceOf(pane, stages);
  if (!pane.listing.waves?.makesCalls) return source;
  return {
    label: `${source.label}, without callees`,
    explanation: `${source.explanation} The registers of the functions that it calls are not modelled, and may cost waves.`,
  };
}

export function useOwner(pane: Pane): Owner {
  return ownerOf(pane, useStore(({ shown }) => shown?.result.stages) ?? []);
}
