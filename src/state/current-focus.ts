import type { Selection } from '../link/selection.ts';
import type { Picture } from '../worker/scene.ts';
import { type Focus, focusOf } from './focus.ts';
import { type State, useStore } from './store.ts';

let last: { picture: Picture | undefined; selection: Selection | undefined; focus: Focus } | undefined;

/** Worked out once for all the parts of the page. */
export function currentFocus({ shown, selection }: State): Focus {
  const picture = shown?.picture;
  if (!last || last.picture !== picture || last.selection !== selection) {
    last = { picture, selection, focus: focusOf(picture, selection) };
  }
  return last.focus;
}

export function useFocus(): Focus {
  return useStore(currentFocus);
}
