const NUMBERS = new Intl.NumberFormat('en');

export function plural(count: number, noun: string): string {
  return `${NUMBERS.format(count)} ${noun}${count === 1 ? '' : 's'}`;
}
