import { pointer, select } from 'd3-selection';
import { type D3ZoomEvent, zoom, zoomTransform } from 'd3-zoom';
import { type RefObject, useEffect, useEffectEvent } from 'react';

export interface Gestures {
  readonly isZoomed: boolean;
  /** Positions and distances are in CSS pixels. */
  zoom(factor: number, point: [number, number]): void;
  pan(x: number, y: number): void;
}

const WHEEL_DISTANCE_TO_DOUBLE = 250;

/** Drag, pinch and wheel. A diagram that is not zoomed leaves the plain wheel and one finger to the page. */
export function useGestures(element: RefObject<HTMLElement | null>, gestures: Gestures): void {
  const isZoomed = useEffectEvent(() => gestures.isZoomed);
  const onZoom = useEffectEvent(gestures.zoom);
  const onPan = useEffectEvent(gestures.pan);
  useEffect(() => {
    const target = element.current;
    if (!target) return;
    let last = zoomTransform(target);
    const behaviour = zoom<HTMLElement, unknown>()
      .clickDistance(4)
      .filter(
        (event: MouseEvent & Partial<TouchEvent>) =>
          event.type !== 'wheel' && !event.button && (isZoomed() || (event.touches?.length ?? 0) > 1),
      )
      .on('zoom', ({ transform, sourceEvent }: D3ZoomEvent<HTMLElement, unknown>) => {
        if (transform.k === last.k) onPan(transform.x - last.x, transform.y - last.y);
        else onZoom(transform.k / last.k, pointer(sourceEvent.touches?.[0] ?? sourceEvent, target));
        last = transform;
      });
    const onWheel = (event: WheelEvent): void => {
      if (event.ctrlKey || event.metaKey)
        onZoom(2 ** (-event.deltaY / WHEEL_DISTANCE_TO_DOUBLE), pointer(event, target));
      else if (isZoomed()) onPan(-event.deltaX, -event.deltaY);
      else return;
      event.preventDefault();
    };
    select(target).call(behaviour).on('dblclick.zoom', null).on('wheel.zoom', onWheel, { passive: false });
    return () => void select(target).on('.zoom', null);
  }, [element]);
}
