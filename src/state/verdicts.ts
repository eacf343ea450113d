// Checks each stage on show against the one before, once typing pauses.
import { create } from 'zustand';
import type { Verdict } from '../compiler/views/run-types.ts';
import type { CompileRequest } from '../compiler/views/types.ts';
import { runner, Superseded } from '../worker/engine.ts';
import type { Scene, Verdicts } from '../worker/scene.ts';
import { messageOf } from './notices.ts';
import { useStore } from './store.ts';

const PAUSE_MILLISECONDS = 400;

interface Checks {
  /** What is on show, once it has stood for a moment. It stays the same object across changes of stage. */
  readonly request: CompileRequest | undefined;
  readonly verdicts: Verdicts;
}

export const useVerdicts = create<Checks>(() => ({ request: undefined, verdicts: {} }));

export function startChecking(): void {
  let timer: ReturnType<typeof setTimeout> | undefined;
  const follow = (scene: Scene | undefined): void => {
    if (isSameRequest(scene?.request, useVerdicts.getState().request)) return;
    useVerdicts.setState({ request: undefined, verdicts: {} });
    if (runner.isBusy) runner.abandon();
    clearTimeout(timer);
    if (scene?.pending.length === 0) timer = setTimeout(() => void check(scene), PAUSE_MILLISECONDS);
  };
  follow(useStore.getState().shown);
  useStore.subscribe(({ shown }, previous) => shown === previous.shown || follow(shown));
}

function isSameRequest(a: CompileRequest | undefined, b: CompileRequest | undefined): boolean {
  if (!a || !b) return false;
  return (Object.keys({ ...a, ...b }) as (keyof CompileRequest)[]).every((key) => a[key] === b[key]);
}

/** One stage at a time, so that marks appear as they are known and other questions get their turn. */
async function check({ request, result, verdicts: known }: Scene): Promise<void> {
  if (known) return useVerdicts.setState({ request, verdicts: known });
  useVerdicts.setState({ request });
  for (const { id } of result.stages.slice(1)) {
    let hasFailed = false;
    const verdict = await runner
      .ask<Verdict | undefined>((api) => api.verdict(request, id))
      .catch((error: unknown): Verdict | undefined => {
        hasFailed = true;
        return error instanceof Superseded ? undefined : { kind: 'inconclusive', reason: messageOf(error) };
      });
    if (useVerdicts.getState().request !== request) return;
    useVerdicts.setState(({ verdicts }) => ({ verdicts: { ...verdicts, [id]: verdict } }));
    if (hasFailed) return;
  }
}
