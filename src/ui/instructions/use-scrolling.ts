import { type RefObject, useEffectEvent, useLayoutEffect, useRef, useState } from 'react';
import { currentFocus } from '../../state/current-focus.ts';
import type { Focus, Place } from '../../state/focus.ts';
import { useStore } from '../../state/store.ts';
import type { Size } from '../diagram/use-size.ts';
import type { ListLayout } from './list-layout.ts';
import type { Extent } from './ribbons.ts';
import { extentOfRow, topShowing, withRowsHeld } from './scrolling.ts';

/** Scrolling redraws once in this distance, and this much is drawn beyond each edge. */
const STRIDE = 120;

interface Scrolling {
  /** The part of the lists that is to be drawn. */
  readonly drawn: Extent;
  /** The view's top, while a row is held there. */
  readonly heldAt: number | undefined;
  onScroll(): void;
  /** After a click in the lists: what it picked is in view, and must not move from under the pointer. */
  holdStill(): void;
}

/** Keeps what is sought, or else the focus, in view, until the user scrolls away from it. */
export function useScrolling(
  scroller: RefObject<HTMLElement | null>,
  layout: ListLayout,
  { height, scale }: Size,
  focus: Focus,
  sought: Place | undefined,
): Scrolling {
  const [scrolled, setScrolled] = useState(0);
  const [heldAt, setHeldAt] = useState<number>();
  const isFollowing = useRef(true);
  const clicked = useRef<Focus>(undefined);
  const target = sought ?? focus.primary;

  function viewOf({ scrollTop, clientHeight }: HTMLElement): Extent {
    return [scrollTop / scale, (scrollTop + clientHeight) / scale];
  }

  function measure(): void {
    const [top] = viewOf(scroller.current!);
    setScrolled(Math.floor(top / STRIDE) * STRIDE);
    setHeldAt(withRowsHeld(layout, top) === layout ? undefined : top);
  }

  function onScroll(): void {
    measure();
    const [top, bottom] = viewOf(scroller.current!);
    if (!target || top === bottom) return;
    const [from, to] = extentOfRow(layout, target);
    isFollowing.current = to > top && from < bottom;
  }

  const follow = useEffectEvent(() => {
    const element = scroller.current!;
    if (target && isFollowing.current && clicked.current !== focus && height > 0) {
      const top = topShowing(layout, target, sought ? undefined : focus.rows, viewOf(element));
      element.scrollTop = top * scale;
    }
    clicked.current = undefined;
    measure();
  });
  useLayoutEffect(() => void (isFollowing.current = true), [focus, sought]);
  useLayoutEffect(() => follow(), [focus, sought, layout, height, scale]);

  return {
    drawn: [scrolled - STRIDE, scrolled + height + 2 * STRIDE],
    heldAt,
    onScroll,
    holdStill: () => (clicked.current = currentFocus(useStore.getState())),
  };
}
