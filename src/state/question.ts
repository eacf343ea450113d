import type { Selection } from '../link/selection.ts';
import type { Question, Scene } from '../worker/scene.ts';
import type { Focus } from './focus.ts';

/** What to ask the worker, to explain the focus. */
export function questionOf(
  scene: Scene,
  selection: Selection | undefined,
  { primary, step }: Focus,
): Question | undefined {
  const { picture } = scene;
  if (!picture) return undefined;
  const pane = picture.panes[primary?.side ?? 'after'];
  const stage = pane.stage.id;
  const id = primary && pane.listing.rows[primary.row]?.id;
  const defined = primary && pane.listing.values.find(({ definitionRows }) => definitionRows.includes(primary.row));
  const name = selection?.kind === 'register' ? selection.name : defined?.name;
  return {
    request: { ...scene.request, ...pane.overrides },
    rewrite: step === undefined ? undefined : { stage: picture.kind === 'comparison' ? stage : picture.stage.id, step },
    instruction: id === undefined ? undefined : { stage, id },
    register: name === undefined ? undefined : { stage, name },
  };
}
