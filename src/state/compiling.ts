// Keeps the result up to date with the input. One request is in flight at a time, and the newest input goes next.
import { engine, Superseded } from '../worker/engine.ts';
import type { Question, Scene } from '../worker/scene.ts';
import { currentFocus } from './current-focus.ts';
import { messageOf } from './notices.ts';
import { type State, useStore } from './store.ts';

/** How long newer input waits for the worker before the worker is replaced. */
const PATIENCE_MILLISECONDS = 3000;

let impatience: ReturnType<typeof setTimeout> | undefined;
let shownOpenCount = 0;

export function startCompiling(): void {
  useStore.subscribe((state, previous) => {
    if (hasNewInput(state, previous)) recompile();
    else if (!state.isCompiling && (previous.isCompiling || state.selection !== previous.selection))
      void fetchDetails(state);
  });
}

export function recompile(): void {
  if (useStore.getState().isCompiling) impatience ??= setTimeout(abandon, PATIENCE_MILLISECONDS);
  else void compileLatest();
}

function abandon(): void {
  impatience = undefined;
  engine.abandon();
}

function hasNewInput(state: State, previous: State): boolean {
  return state.source !== previous.source || state.options !== previous.options;
}

async function compileLatest(): Promise<void> {
  useStore.setState({ isCompiling: true });
  for (;;) {
    const asked = useStore.getState();
    const { source, options, selection } = asked;
    const outcome = await engine
      .ask((api) => api.scene({ source, ...options, selection }))
      .then((scene) => accept(scene, asked))
      .catch((error: unknown): Partial<State> => (error instanceof Superseded ? {} : { failure: messageOf(error) }));
    clearTimeout(impatience);
    impatience = undefined;
    if (!hasNewInput(useStore.getState(), asked)) return useStore.setState({ ...outcome, isCompiling: false });
  }
}

function accept(scene: Scene, { openCount, shown }: State): Partial<State> {
  const keepsPicture = !scene.picture && openCount === shownOpenCount;
  if (scene.picture) shownOpenCount = openCount;
  return { latest: scene, shown: keepsPicture ? shown : scene.picture && scene, failure: undefined };
}

async function fetchDetails(state: State): Promise<void> {
  const question = questionOf(state);
  const details = question && (await engine.ask((api) => api.details(question)).catch(() => undefined));
  const now = useStore.getState();
  if (now.shown === state.shown && now.selection === state.selection) useStore.setState({ details });
}

function questionOf(state: State): Question | undefined {
  const { shown, selection, failure } = state;
  const { primary, step } = currentFocus(state);
  if (!shown?.picture || failure !== undefined) return undefined;
  const { picture } = shown;
  const pane = picture.panes[primary?.side ?? 'after'];
  const stage = pane.stage.id;
  const id = primary && pane.listing.rows[primary.row]?.id;
  const defined = primary && pane.listing.values.find(({ definitionRows }) => definitionRows.includes(primary.row));
  const name = selection?.kind === 'register' ? selection.name : defined?.name;
  return {
    request: { ...shown.request, ...pane.overrides },
    rewrite: step === undefined ? undefined : { stage: picture.kind === 'comparison' ? stage : picture.stage.id, step },
    instruction: id === undefined ? undefined : { stage, id },
    register: name === undefined ? undefined : { stage, name },
  };
}
