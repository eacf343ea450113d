// How the page spends its room, and the spelling of that in a link.
import { oneOf } from './selection.ts';

/** The tabs of the diagram pane. */
export const PANELS = ['passes', 'registers', 'waves', 'graph', 'interference', 'run', 'version'] as const;
export const FOLDING_PANES = ['source', 'why', 'instructions', 'diagrams'] as const;
const PANES = ['lesson', ...FOLDING_PANES] as const;

export type Panel = (typeof PANELS)[number];
export type PaneName = (typeof PANES)[number];

/** Whatever is left out is as usual. */
export interface Arrangement {
  readonly panel?: Panel;
  /** The pane that fills the window. It covers all others, the lesson too. */
  readonly filled?: PaneName;
  /** The panes that show only their heads, and leave their room to the rest. */
  readonly folded?: readonly PaneName[];
}

export function encodeArrangement({ panel, filled, folded = [] }: Arrangement): string {
  return [panel && `panel=${panel}`, filled && `fill=${filled}`, folded.length > 0 && `fold=${folded.join(',')}`]
    .filter(Boolean)
    .join('&');
}

export function decodeArrangement(query: string): Arrangement {
  const given: Partial<Record<string, string>> = Object.fromEntries(new URLSearchParams(query));
  const [panel, filled] = [oneOf(PANELS, given.panel), oneOf(PANES, given.fill)];
  const folded = FOLDING_PANES.filter((pane) => given.fold?.split(',').includes(pane));
  return { ...(panel && { panel }), ...(filled && { filled }), ...(folded.length > 0 && { folded }) };
}
