// Keeps the result up to date with the input. One request is in flight at a time, and the newest input goes next.
import type { StageId } from '../compiler/views/types.ts';
import { Crashed, engine, Superseded } from '../worker/engine.ts';
import { type PackedScene, unpackScene } from '../worker/packed-scene.ts';
import { isLong, type Scene } from '../worker/scene.ts';
import { afterPaint } from './after-paint.ts';
import { currentFocus } from './current-focus.ts';
import { isLongLog, withProgress } from './long-log.ts';
import { messageOf } from './notices.ts';
import type { Opening } from './opening.ts';
import { questionOf } from './question.ts';
import { type State, useStore } from './store.ts';
import { hasNewInput, nextInput, pauseInTyping } from './typing-pause.ts';

/** How long newer input waits for the worker before the worker is replaced. */
const PATIENCE_MILLISECONDS = 3000;

/** Where compiling takes far longer than a pause in typing, it pays to wait for the last key. */
const TYPING_PAUSE_MILLISECONDS = 300;
const SLOW_ROWS = 3000;
/** A stage cannot be interrupted. From this length, the next key would have to wait for one that is not on show. */
const NOTICEABLE_ROWS = 200;

let isWaitingForPause = false;
let isExplaining = false;
/** By how much the step last changed. */
let stride = NaN;
/** The input that is being compiled. */
let inHand: State;
let impatience: ReturnType<typeof setTimeout> | undefined;

/** Call it once a document is open. */
export function startCompiling(opening: Opening | undefined): void {
  const { source, options, selection } = useStore.getState();
  if (source === opening?.scene.request.source && Object.keys(options).length === 0 && !selection) {
    useStore.setState({
      latest: opening.scene,
      shown: opening.scene,
      details: opening.details,
      formerStages: opening.scene.result.stages,
    });
    useStore.setState((state) => ({ explained: currentFocus(state) }));
    afterPaint(recompile);
  } else recompile();
  useStore.subscribe((state, previous) => {
    if (state.options !== previous.options) stride = (state.options.step ?? NaN) - (previous.options.step ?? NaN);
    if (hasNewInput(state, previous)) recompile();
    else void explainLatest();
  });
}

export function recompile(): void {
  if (isWaitingForPause) return;
  if (!useStore.getState().isCompiling) return void compileLatest();
  // Work that is abandoned is done again only for newer input.
  if (!hasNewInput(useStore.getState(), inHand)) return;
  impatience ??= setTimeout(abandon, PATIENCE_MILLISECONDS);
  if (useStore.getState().isFillingIn) useStore.setState({ isFillingIn: false });
}

function abandon(): void {
  impatience = undefined;
  engine.abandon();
}

async function compileLatest(): Promise<void> {
  inHand = useStore.getState();
  useStore.setState({ isCompiling: true });
  for (;;) {
    if (isEditingSlowText(useStore.getState())) await waitForPause();
    const asked = (inHand = useStore.getState());
    const outcome = await compile(asked).catch((error: unknown): Partial<State> =>
      error instanceof Superseded ? {} : { failure: messageOf(error) },
    );
    clearTimeout(impatience);
    impatience = undefined;
    if (!hasNewInput(useStore.getState(), asked))
      return useStore.setState({ ...outcome, isCompiling: false, isFillingIn: false });
  }
}

/** Shows the picture as soon as there is one, and then the later stages as they come. Gives up on newer input. */
async function compile(asked: State): Promise<Partial<State>> {
  const isWanted = (): boolean => !hasNewInput(useStore.getState(), asked);
  const { source } = asked;
  if (asked.options.hasFirstNumbers) return migrate(asked);
  if (isLongLog(source) && source !== asked.latest?.request.source)
    await withProgress('Finding the passes', (onProgress) => engine.ask((api) => api.indexLog({ source }, onProgress)));
  let scene = await fetchScene(asked);
  if (scene.pending.length > 0 && isWanted() && likelyStage(asked) && rowsOf(scene) > NOTICEABLE_ROWS) {
    useStore.setState({ ...accept(scene, asked), isFillingIn: true });
    await nextInput(TYPING_PAUSE_MILLISECONDS);
  }
  while (scene.pending.length > 0 && isWanted()) {
    useStore.setState({ ...accept(scene, asked), isFillingIn: true });
    const { request } = scene;
    scene = { ...scene, ...(await withRetry(() => engine.ask((api) => api.advance(request, asked.options.compare)))) };
    // A stage that has just stopped, or no longer does, may change which one is worth showing.
    const isGuessWrong = !asked.options.stage && scene.result.suggestedStage !== scene.picture?.stage.id;
    if (scene.pending.length === 0 && isGuessWrong && isWanted())
      scene = await fetchScene(asked, scene.result.suggestedStage);
  }
  return accept(scene, asked);
}

/** The new options are new input, so they are compiled next. */
async function migrate(asked: State): Promise<Partial<State>> {
  const { hasFirstNumbers, ...options } = asked.options;
  const request = { source: asked.source, ...options, selection: asked.selection };
  const { selection, ...view } = await withRetry(() => engine.ask((api) => api.migrateView(request)));
  if (!hasNewInput(useStore.getState(), asked)) useStore.setState({ options: { ...options, ...view }, selection });
  return {};
}

function isEditingSlowText({ source, shown, latest }: State): boolean {
  return rowsOf(shown) > SLOW_ROWS && !isLongLog(source) && source !== latest?.request.source;
}

function rowsOf(scene: Scene | undefined): number {
  return scene?.picture?.panes.after.listing.rows.length ?? 0;
}

async function waitForPause(): Promise<void> {
  isWaitingForPause = true;
  await pauseInTyping(TYPING_PAUSE_MILLISECONDS);
  isWaitingForPause = false;
}

/** While the text is being edited, the stage on show is likely to stay the suggested one. */
function likelyStage({ source, shown }: State): StageId | undefined {
  return source === shown?.request.source ? undefined : shown?.picture?.stage.id;
}

function fetchScene(asked: State, guess = likelyStage(asked)): Promise<Scene> {
  const { source, options, selection } = asked;
  return withRetry(() => engine.ask((api) => api.scene({ source, ...options, selection }, guess)).then(receive));
}

/** A crash may be the fault of an earlier question about earlier text, so a fresh worker gets one more try. */
function withRetry<Answer>(ask: () => Promise<Answer>): Promise<Answer> {
  return ask().catch((error: unknown) => (error instanceof Crashed ? ask() : Promise.reject(error)));
}

/** A long scene is unpacked in one task and shown in another, so that a key can come between. */
async function receive(packed: PackedScene): Promise<Scene> {
  const scene = unpackScene(packed);
  if (scene.picture && isLong(scene.picture)) await new Promise((resolve) => setTimeout(resolve));
  return scene;
}

function accept(scene: Scene, { shown }: State): Partial<State> {
  const isWhole = scene.picture && scene.pending.length === 0;
  return {
    latest: scene,
    shown: scene.picture ? scene : shown,
    failure: undefined,
    ...(isWhole && { formerStages: scene.result.stages }),
  };
}

/** Explaining replays a stage, so a run of selections is answered only for its first and its last. */
async function explainLatest(): Promise<void> {
  if (isExplaining) return;
  isExplaining = true;
  for (let state = useStore.getState(); !state.isCompiling && !isExplained(state); state = useStore.getState()) {
    const focus = currentFocus(state);
    const question = state.shown && !state.failure ? questionOf(state.shown, state.selection, focus) : undefined;
    const details = question && (await engine.ask((api) => api.details(question)).catch(() => undefined));
    if (currentFocus(useStore.getState()) === focus) useStore.setState({ details, explained: focus });
  }
  isExplaining = false;
  prepareNextStep();
}

/** While the user reads one step, the worker gets on with the next in the same direction. */
function prepareNextStep(): void {
  const { source, options, isCompiling } = useStore.getState();
  if (isCompiling || Math.abs(stride) !== 1) return;
  const step = Math.max(0, options.step! + stride);
  stride = NaN;
  // A failure is reported if that step is ever asked for.
  engine.ask((api) => api.prepare({ source, ...options, step })).catch(() => undefined);
}

export function isExplained(state: State): boolean {
  return state.explained === currentFocus(state);
}
