// In LLVM 19, `amdgpu-regbankselect` was the classic pass, which LLVM 22 calls `regbankselect`.
import type { Diagnostic } from '../syntax/diagnostics.ts';
import type { Flags } from './flags.ts';

const NAME = 'amdgpu-regbankselect';

export const RENAMED_PASS =
  `in LLVM 22, ${NAME} only assigns banks, and amdgpu-regbanklegalize finishes its work. ` +
  'The pass that had this name in LLVM 19 is now regbankselect';

export function usesRenamedPass({ runPasses = [] }: Flags): boolean {
  return runPasses.includes(NAME) && !runPasses.includes('amdgpu-regbanklegalize');
}

/** For the command that starts at `firstLine`. */
export function renamedPassNote(lines: readonly string[], firstLine: number): Diagnostic {
  let line = firstLine;
  while (!lines[line - 1].includes(NAME) && lines[line - 1].trimEnd().endsWith('\\') && line < lines.length) line++;
  const column = lines[line - 1].indexOf(NAME) + 1;
  if (column === 0) return { severity: 'note', message: RENAMED_PASS, span: { line, column: 1, endColumn: 1 } };
  const span = { line, column, endColumn: column + NAME.length };
  const fix = { title: 'Use the classic pass, regbankselect', span, text: 'regbankselect' };
  return { severity: 'note', message: RENAMED_PASS, span, fix };
}
