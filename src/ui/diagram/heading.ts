import type { Side } from '../../link/selection.ts';
import type { Picture } from '../../worker/scene.ts';

/** What tells one side's diagram from the other's, in as few words as do that. */
export function headingOf({ panes }: Pick<Picture, 'panes'>, side: Side): string {
  const [before, after] = [panes.before.title, panes.after.title];
  const shortened = (title: string): string =>
    title.replace(before.startsWith('Before ') ? /^(Before|After) \D.*/ : /(.), after .*/, '$1');
  return shortened(before) === shortened(after) ? panes[side].title : shortened(panes[side].title);
}
