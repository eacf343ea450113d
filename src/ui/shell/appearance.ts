import { useSyncExternalStore } from 'react';
import { usePreferences } from '../../state/preferences.ts';

export function startAppearance(): void {
  const apply = (): void => {
    const { theme, textScale } = usePreferences.getState();
    document.documentElement.dataset.theme = theme;
    document.documentElement.style.setProperty('--text-scale', String(textScale));
  };
  apply();
  usePreferences.subscribe(apply);
}

export function useMedia(query: string): boolean {
  const subscribe = (onChange: () => void): (() => void) => {
    const media = matchMedia(query);
    media.addEventListener('change', onChange);
    return () => media.removeEventListener('change', onChange);
  };
  return useSyncExternalStore(subscribe, () => matchMedia(query).matches);
}

export function useIsDark(): boolean {
  const theme = usePreferences((preferences) => preferences.theme);
  const isSystemDark = useMedia('(prefers-color-scheme: dark)');
  return theme === 'system' ? isSystemDark : theme === 'dark';
}
