// The source line at the right of a row.
import type { SourceLine } from '../../compiler/views/types.ts';
import { baseName, filesIn } from '../../state/source-files.ts';
import type { Picture } from '../../worker/scene.ts';

/** Two lists have room for no more of a file's name. */
const LONGEST_NAME = 8;

/** Beside another list, a line of the main file is only its number. */
export function lineLabel({ file, line }: SourceLine, picture: Picture): string {
  const name = baseName(file);
  if (picture.kind === 'input') return `${name.slice(-3 * LONGEST_NAME)}:${line}`;
  return `${file === filesIn(picture)[0] ? '' : name.slice(0, LONGEST_NAME)}:${line}`;
}

/** In characters, with a gap before it. 0 for code with no source lines. */
export function labelWidth(picture: Picture): number {
  const lines = Object.values(picture.panes).flatMap(({ listing }) => listing.source?.lines ?? []);
  return lines.reduce((most, line) => Math.max(most, lineLabel(line, picture).length + 1), 0);
}
