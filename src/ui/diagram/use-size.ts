import { type RefObject, useLayoutEffect, useState } from 'react';
import { usePreferences } from '../../state/preferences.ts';

export interface Size {
  readonly width: number;
  readonly height: number;
  /** CSS pixels for each unit. Diagrams are laid out at the normal text size and then magnified. */
  readonly scale: number;
}

/** On a phone, magnifying stops where the window is `narrowestWindow` units wide, as less would cut labels off. */
export function useSize(element: RefObject<HTMLElement | null>, narrowestWindow = 350): Size {
  const textScale = usePreferences((preferences) => preferences.textScale);
  const [pixels, setPixels] = useState({ width: 0, height: 0, window: Infinity });
  useLayoutEffect(() => {
    const target = element.current;
    if (!target) return;
    const measure = (): void =>
      setPixels({ width: target.clientWidth, height: target.clientHeight, window: innerWidth });
    const observer = new ResizeObserver(measure);
    observer.observe(target);
    measure();
    return () => observer.disconnect();
  }, [element]);
  const scale = Math.min(textScale, Math.max(1, pixels.window / narrowestWindow));
  return { width: pixels.width / scale, height: pixels.height / scale, scale };
}
