import { type State, useStore } from './store.ts';

type Change = (state: State, previous: State) => boolean;

/** Resolves with true at the next such change, or else with false after this long. */
function nextChange(isChange: Change, milliseconds: number): Promise<boolean> {
  return new Promise((resolve) => {
    const finish = (hasChanged: boolean): void => {
      unsubscribe();
      clearTimeout(timer);
      resolve(hasChanged);
    };
    const timer = setTimeout(finish, milliseconds, false);
    const unsubscribe = useStore.subscribe((state, previous) => isChange(state, previous) && finish(true));
  });
}

/** Resolves once the text has gone unedited for this long. */
export async function pauseInTyping(milliseconds: number): Promise<void> {
  while (await nextChange(({ source }, previous) => source !== previous.source, milliseconds));
}

/** Resolves at the next change of the text or the options, or else after this long. */
export async function nextInput(milliseconds: number): Promise<void> {
  await nextChange(hasNewInput, milliseconds);
}

export function hasNewInput(state: State, previous: State): boolean {
  return state.source !== previous.source || state.options !== previous.options;
}
