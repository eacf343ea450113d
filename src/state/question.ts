import type { Selection } from '../link/selection.ts';
import type { Question, Scene } from '../worker/scene.ts';
import type { Focus } from './focus.ts';

/** What to ask the worker, to explain the focus. */
export function questionOf(
  scene: Scene,
  selection: Selection | undefined,
  { primary, step, stop }: Focus,
): Question | undefined {
  const { picture } = scene;
  if (!picture) return undefined;
  const side = primary?.side ?? 'after';
  const pane = picture.panes[side];
  const stage = pane.stage.id;
  const id = primary && pane.listing.rows[primary.row]?.id;
  const defined = primary && pane.listing.values.find(({ definitionRows }) => definitionRows.includes(primary.row));
  const name = selection?.kind === 'register' ? selection.name : defined?.name;
  // Each side of a comparison is the output of a stage of its own.
  const account: Question['account'] =
    picture.kind === 'comparison'
      ? { stage, side: 'after', instruction: id }
      : { stage: picture.stage.id, side, instruction: id, stepCount: picture.step, step };
  const { author } = picture.kind === 'comparison' ? pane.stage : picture.stage;
  const hasAccount = author !== 'input' && author !== 'llc itself' && !stop && (id ?? step) !== undefined;
  return {
    request: { ...scene.request, ...pane.overrides },
    account: hasAccount ? account : undefined,
    instruction: id === undefined ? undefined : { stage, id },
    register: name === undefined ? undefined : { stage, name, stepCount: side === 'after' ? picture.step : undefined },
  };
}
