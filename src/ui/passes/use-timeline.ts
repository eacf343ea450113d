// The worker's answers about the whole timeline on show.
import { useEffect, useState } from 'react';
import { useShallow } from 'zustand/shallow';
import type { Course } from '../../compiler/views/pass-figures.ts';
import type { CompileRequest } from '../../compiler/views/types.ts';
import { useStore } from '../../state/store.ts';
import { engine, Superseded } from '../../worker/engine.ts';
import type { ListedPass } from '../../worker/logs.ts';

/** A number is the share of the work that is done. */
type Answer<Value> = Value | number | Error;

function useAnswer<Value>(ask: (request: CompileRequest) => Promise<Value | number>): Answer<Value> {
  const request = useStore(useShallow(({ shown }) => ({ ...shown?.request }) as CompileRequest));
  const [answered, setAnswered] = useState<{ request: CompileRequest; answer: Answer<Value> }>();
  useEffect(() => {
    let isWanted = true;
    const follow = async (): Promise<void> => {
      const answer = await ask(request).catch((error: Error) => (error instanceof Superseded ? 0 : error));
      if (!isWanted) return;
      setAnswered({ request, answer });
      if (typeof answer === 'number') return follow();
    };
    void follow();
    return () => void (isWanted = false);
  }, [ask, request]);
  return answered?.request === request ? answered.answer : 0;
}

const askCourse = (request: CompileRequest): Promise<Course | number> =>
  engine.ask<Course | number>((api) => api.course(request));
const askPasses = (request: CompileRequest): Promise<ListedPass[]> => engine.ask((api) => api.passes(request));

export const useCourse = (): Answer<Course> => useAnswer(askCourse);
export const usePasses = (): Answer<ListedPass[]> => useAnswer(askPasses);
