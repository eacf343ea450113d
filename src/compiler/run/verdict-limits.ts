/** What a verdict of the same results does not cover. */
export interface Limits {
  /** Operations with no meaning here, which stood for unknown functions of their inputs. */
  readonly unknown?: readonly string[];
  /** How many instructions of the first version no input reached, if any. */
  readonly unreached?: number;
}

/** Each part follows a comma. */
export function describeLimits({ unknown, unreached }: Limits): string {
  const functions = unknown?.length === 1 ? 'an unknown function of its' : 'unknown functions of their';
  return [
    unknown ? `, with ${unknown.join(', ')} taken as ${functions} inputs` : '',
    unreached ? `, though ${unreached} ${unreached === 1 ? 'instruction' : 'instructions'} never ran` : '',
  ].join('');
}
