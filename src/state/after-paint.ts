/** Runs `action` once what has been rendered is on the screen. The first frame may still be measuring. */
export function afterPaint(action: () => void): void {
  requestAnimationFrame(() => requestAnimationFrame(() => setTimeout(action)));
}
