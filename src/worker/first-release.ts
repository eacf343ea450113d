// Carries a view of LLVM IR that the first release stored over to today's stages and numbers.
import { findRunLines } from '../compiler/driver/run-lines.ts';
import numberingCode from '../compiler/views/first-release/numbering.on-demand.ts';
import type { Numbering, Renumbered } from '../compiler/views/first-release/numbering.ts';
import type { StageId } from '../compiler/views/types.ts';
import type { Selection } from '../link/selection.ts';
import { rivalOf } from './build-scene.ts';
import { compilationOf } from './compilations.ts';
import type { SceneRequest } from './scene.ts';

export type MigratedView = Pick<SceneRequest, 'optimizes' | 'stage' | 'step' | 'selection'>;

export function migrateView({ stage, step, selection, compare, ...given }: SceneRequest): MigratedView {
  const runLines = findRunLines(given.source);
  const isCombined = (runLines[given.runLine ?? 0] ?? runLines[0])?.flags.stopAfter !== 'irtranslator';
  const request = { ...given, optimizes: isCombined && ('early' as const) };
  const view = { optimizes: request.optimizes, stage, step, selection };
  const compilation = compilationOf(request);
  const numbering = numberingCode()(compilation.timeline, isCombined);
  if (!numbering) return view;

  const { translate, combine } = numbering;
  const shown = stage ?? compilation.focus ?? translate;
  const place = shown === translate && step !== undefined ? numbering.step(step) : { stage, step };
  const rival = selection?.kind === 'compared' && rivalOf(request, compare)?.compilation.timeline;
  const picked = selection && renumbered(selection, (rival && numberingCode()(rival, isCombined)) || numbering);
  if (!picked) return { ...view, ...place };
  // The whole of Translate once showed what its tidying made, too.
  const isTooEarly = shown === translate && step === undefined && !picked.isTranslated;
  const now = isTooEarly ? combine : place.stage;
  return { ...view, ...place, stage: now, selection: pickedIn(now ?? shown, picked.selection, numbering) };
}

function renumbered(selection: Selection, numbering: Numbering): (Renumbered & { selection: Selection }) | undefined {
  if (selection.kind === 'instruction' || selection.kind === 'compared') {
    const found = numbering.instruction(selection.id);
    return { ...found, selection: { ...selection, id: found.number } };
  }
  if (selection.kind !== 'register' || !/^%\d+$/.test(selection.name)) return undefined;
  const found = numbering.register(Number(selection.name.slice(1)));
  return { ...found, selection: { ...selection, name: `%${found.number}` } };
}

/** Seen from a later stage, what Translate gave out is now what Combine does. */
function pickedIn(shown: StageId, selection: Selection, { translate, combine }: Numbering): Selection {
  const moves = 'stage' in selection && selection.stage === translate && shown !== translate;
  return moves ? { ...selection, stage: combine } : selection;
}
