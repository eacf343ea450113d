/** `; GFX9-NEXT: …`, or a bare `;` between two prefixes' lines. */
const CHECK_LINE = /^\s*[;#]\s*(?:(?!RUN:|NOTE:|TODO:|FIXME:)[A-Z][A-Za-z0-9_-]*[A-Z0-9]:|$)/;

/** The runs of FileCheck lines, by their first and last line numbers. */
export function checkRuns(lines: readonly string[]): { start: number; end: number }[] {
  const runs: { start: number; end: number }[] = [];
  lines.forEach((text, index) => {
    if (!CHECK_LINE.test(text)) return;
    const last = runs.at(-1);
    if (last?.end === index) last.end++;
    else if (text.includes(':')) runs.push({ start: index + 1, end: index + 1 });
  });
  return runs.filter(({ start, end }) => end > start);
}
