import { type RefObject, useLayoutEffect, useState } from 'react';
import { usePreferences } from '../../state/preferences.ts';

export interface Size {
  readonly width: number;
  readonly height: number;
  /** CSS pixels for each unit. Diagrams are laid out at the normal text size and then magnified. */
  readonly scale: number;
}

export function useSize(element: RefObject<HTMLElement | null>): Size {
  const scale = usePreferences((preferences) => preferences.textScale);
  const [pixels, setPixels] = useState({ width: 0, height: 0 });
  useLayoutEffect(() => {
    const target = element.current;
    if (!target) return;
    const measure = (): void => setPixels({ width: target.clientWidth, height: target.clientHeight });
    const observer = new ResizeObserver(measure);
    observer.observe(target);
    measure();
    return () => observer.disconnect();
  }, [element]);
  return { width: pixels.width / scale, height: pixels.height / scale, scale };
}
