// Filling and folding panes, and bringing things into view.
import { type Arrangement, FOLDING_PANES, type PaneName } from '../link/arrangement.ts';
import { type Sought, type State, useStore } from './store.ts';

const RESULTS: readonly PaneName[] = ['instructions', 'diagrams'];

/** Sets the whole arrangement of the open document. Call it after opening one. */
export function arrange({ panel, filled, folded = [] }: Arrangement): void {
  useStore.setState(({ origin }) => ({
    panel: panel ?? 'registers',
    panelChosenFor: panel && origin,
    filled,
    folded: leavingAResult(folded, 'instructions'),
  }));
}

/** What `arrange` takes to bring this state back. `usual` is the tab that would open unasked. */
export function arrangementOf({ panel, filled, folded }: State, usual = 'registers'): Arrangement {
  return { ...(panel !== usual && { panel }), ...(filled && { filled }), ...(folded.length > 0 && { folded }) };
}

/** For `folded`, so that these panes get all the room. */
export function allPanesBut(needed: readonly PaneName[]): PaneName[] {
  return FOLDING_PANES.filter((pane) => !needed.includes(pane));
}

/** The lists and the diagrams share a column, which is never left empty. */
function leavingAResult(folded: readonly PaneName[], spared: PaneName): readonly PaneName[] {
  return RESULTS.every((pane) => folded.includes(pane)) ? folded.filter((pane) => pane !== spared) : folded;
}

export function toggleFilled(pane: PaneName): void {
  useStore.setState(({ filled }) => ({ filled: filled === pane ? undefined : pane }));
}

export function toggleFolded(pane: PaneName): void {
  useStore.setState(({ folded }) => ({
    folded: folded.includes(pane)
      ? folded.filter((each) => each !== pane)
      : leavingAResult([...folded, pane], pane === 'instructions' ? 'diagrams' : 'instructions'),
  }));
}

/**
 * Scrolls the lists to the first row that has this text, opens it and marks it, without selecting it. It waits for
 * code that is still compiling, and holds until something is picked or another document opens.
 */
export function bringIntoView(sought: Sought | undefined): void {
  useStore.setState({ sought });
}
