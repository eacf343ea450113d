const SAMPLE = '0'.repeat(100);

let measured: number | undefined;

/** The width of one character of the lists' fixed-width font. */
export function characterWidth(): number {
  if (measured === undefined) {
    const context = document.createElement('canvas').getContext('2d')!;
    const style = getComputedStyle(document.documentElement);
    context.font = `${style.getPropertyValue('--list-font-size')} ${style.getPropertyValue('--mono')}`;
    measured = context.measureText(SAMPLE).width / SAMPLE.length;
  }
  return measured;
}
