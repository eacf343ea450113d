import type { Remote } from 'comlink';
import { useEffect, useState } from 'react';
import type { CompileRequest } from '../../compiler/views/types.ts';
import { messageOf } from '../../state/notices.ts';
import { useVerdicts } from '../../state/verdicts.ts';
import type { Api } from '../../worker/api.ts';
import { runner, Superseded } from '../../worker/engine.ts';

export type RunQuestion<Answer> = (api: Remote<Api>, request: CompileRequest) => Promise<Answer>;

interface Answered<Answer> {
  /** The latest, even while a newer one is awaited. A string says why there is none. */
  readonly answer: Answer | string | undefined;
  readonly isCurrent: boolean;
}

/** Asks about the function on show, and again whenever it or `question` has changed and stood for `delay` milliseconds. */
export function useAnswer<Answer>(question: RunQuestion<Answer>, delay: number): Answered<Answer> {
  const request = useVerdicts((state) => state.request);
  const [last, setLast] = useState<{ answer: Answer | string; request: CompileRequest; question: unknown }>();
  useEffect(() => {
    if (!request) return undefined;
    let isWanted = true;
    const accept = (answer: Answer | string): unknown => isWanted && setLast({ answer, request, question });
    const ask = (): unknown =>
      runner
        .ask((api) => question(api, request))
        .then(accept, (error: unknown) => error instanceof Superseded || accept(`The run failed. ${messageOf(error)}`));
    const timer = setTimeout(ask, delay);
    return () => {
      isWanted = false;
      clearTimeout(timer);
    };
  }, [request, question, delay]);
  return { answer: last?.answer, isCurrent: last?.request === request && last?.question === question };
}
