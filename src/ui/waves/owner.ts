// Whose registers a pane's figures count. None of them come from a run of llc.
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

export function ownerOf(pane: Pane): Owner {
  const source = !pane.listing.allocated ? ESTIMATE : pane.stage.hasOurRegisters ? ALLOCATOR : INPUT;
  if (!pane.listing.waves?.makesCalls) return source;
  return {
    label: `${source.label}, without callees`,
    explanation: `${source.explanation} The registers of the functions that it calls are not modelled, and may cost waves.`,
  };
}
