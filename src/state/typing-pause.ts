import { useStore } from './store.ts';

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
