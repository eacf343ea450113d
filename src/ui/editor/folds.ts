// What opens folded, so that the instructions are the first thing seen.
import { checkRuns } from './check-lines.ts';

/** By line numbers. The first line stays in view. */
interface Fold {
  readonly start: number;
  readonly end: number;
}

/** llc writes this for every function, even with `-simplify-mir`, and people seldom do. */
const WRITTEN_BY_LLC = /^machineFunctionInfo:/;
const SHORTEST_HEADER = 12;

/** In MIR that llc wrote: the module of IR, and each function from its name to just before its body. */
function headers(lines: readonly string[]): Fold[] {
  const functions: Fold[] = [];
  let module: Fold | undefined;
  let [moduleStart, start, isLlcs] = [0, 0, false];
  lines.forEach((text, index) => {
    if (/^--- +\|/.test(text)) moduleStart = index + 1;
    else if (moduleStart && /^(?:\.\.\.|---)/.test(text)) module ??= { start: moduleStart, end: index };
    else if (text.startsWith('name:')) [start, isLlcs] = [index + 1, false];
    else if (WRITTEN_BY_LLC.test(text)) isLlcs = true;
    else if (text.startsWith('body:')) {
      if (start && isLlcs && index - start >= SHORTEST_HEADER) functions.push({ start, end: index });
      start = 0;
    }
  });
  return module && functions.length > 0 ? [module, ...functions] : functions;
}

export function foldsIn(lines: readonly string[]): Fold[] {
  return [...headers(lines), ...checkRuns(lines)];
}
