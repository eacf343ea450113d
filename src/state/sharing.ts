// The link that Share offers. That of a log holds only the passes on show.
import type { Permalink } from '../link/permalink.ts';
import { engine } from '../worker/engine.ts';
import { arrangementOf } from './arrangement.ts';
import { permalinkOf } from './documents.ts';
import type { State } from './store.ts';

export async function excerptLinkOf(state: State): Promise<Permalink> {
  const { request, picture } = state.latest!;
  const { stage, panes, kind } = picture!;
  const stages = kind === 'stage' ? [panes.before.stage.id, stage.id] : [stage.id];
  const { text, keys } = await engine.ask((api) => api.excerpt(request, stages));
  const { selection, base, compare } = permalinkOf(state);
  const picked = selection?.kind === 'instruction' ? keys[selection.stage] : undefined;
  // Lines are those of the whole log.
  const holds = selection && !('stage' in selection) && (selection.kind === 'source' || !('line' in selection));
  return {
    source: text,
    cpu: request.cpu,
    features: request.features,
    compare,
    ...arrangementOf(state),
    stage: keys[stage.id],
    base: base && keys[panes.before.stage.id],
    selection: holds
      ? selection
      : picked && selection?.kind === 'instruction'
        ? { ...selection, stage: picked }
        : undefined,
  };
}
