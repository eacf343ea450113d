// A log as the compiler wrote it, from a log as people keep it. Every line stays at its number.
import { withoutColours } from '../paste/lines.ts';
import { BANNER_START } from './recognise.ts';

const LONGEST_MARGIN = 200;

export function plainLog(kept: string): string {
  let text = kept.startsWith('\uFEFF') ? kept.slice(1) : kept;
  if (text.includes('\r')) text = text.replace(/\r\n?/g, '\n');
  if (text.includes('\x1b')) text = withoutColours(text);
  if (text.includes('\u00a0')) text = text.replaceAll('\u00a0', ' ');
  const margin = marginOf(text);
  return margin ? text.replace(margin, '') : text;
}

/** What stands before each line: quotation marks, indentation, or a build server's time stamps. */
function marginOf(text: string): RegExp | undefined {
  // The first line may have been trimmed, and a late banner may follow half a line of assembly.
  const first = text.indexOf(BANNER_START);
  const banner = Math.max(first, text.indexOf(BANNER_START, first + 1));
  const margin = text.slice(text.lastIndexOf('\n', banner) + 1, banner).replace(/[#;] $/, '');
  if (margin === '' || margin.length > LONGEST_MARGIN) return undefined;
  const mark = margin.trimEnd();
  const pattern = mark.replace(/[^\w ]/g, '\\$&').replace(/ *\d+/g, String.raw` *\d+`);
  return new RegExp(`^${pattern}[ \\t]{0,${margin.length - mark.length}}`, 'gm');
}
