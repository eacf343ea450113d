import { type State, useStore } from './store.ts';

/** Resolves once the text has gone unedited for this long. */
export function pauseInTyping(milliseconds: number): Promise<void> {
  return new Promise((resolve) => {
    const finish = (): void => {
      unsubscribe();
      resolve();
    };
    let timer = setTimeout(finish, milliseconds);
    const unsubscribe = useStore.subscribe(({ source }, previous) => {
      if (source === previous.source) return;
      clearTimeout(timer);
      timer = setTimeout(finish, milliseconds);
    });
  });
}

/** Resolves at the next change of the text or the options, or else after this long. */
export function nextInput(milliseconds: number): Promise<void> {
  return new Promise((resolve) => {
    const finish = (): void => {
      unsubscribe();
      clearTimeout(timer);
      resolve();
    };
    const timer = setTimeout(finish, milliseconds);
    const unsubscribe = useStore.subscribe((state, previous) => {
      if (hasNewInput(state, previous)) finish();
    });
  });
}

export function hasNewInput(state: State, previous: State): boolean {
  return state.source !== previous.source || state.options !== previous.options;
}
