// Tells a log from other input, without the code that reads one.

export const BANNER_START = '*** IR Dump ';
export const MACHINE_DUMP_START = '# Machine code for function ';

/** A first look. The index decides whether any function has several dumps. */
export function hasSeveralBanners(text: string): boolean {
  const first = text.indexOf(BANNER_START);
  return first >= 0 && text.includes(BANNER_START, first + 1);
}

export function hasMachineDump(text: string): boolean {
  return text.includes(BANNER_START) && text.includes(MACHINE_DUMP_START);
}
