// Stopped before the translator, llc writes its LLVM IR as the head of a MIR file whose functions are all empty.
import { type Paste, preparePaste } from './paste.ts';

const EMPTY_FUNCTION = /^registers: +\[\]\s*$/m;
const BODY_WITH_CODE = /^body: *\|\s*^[ \t]+\S/m;

/** The LLVM IR of such a file, at the same lines. Undefined for any other text. */
export function untranslatedModule(text: string): Paste | undefined {
  if (!text.includes('\nexposesReturnsTwice:') || BODY_WITH_CODE.test(text) || !EMPTY_FUNCTION.test(text))
    return undefined;
  const start = /^\uFEFF?--- \|/m.exec(text);
  const end = /^\.\.\.\s*$/m.exec(text);
  if (!start || !end) return undefined;
  const linesBefore = text.slice(0, start.index).replace(/[^\n]/g, '');
  const paste = preparePaste(linesBefore + text.slice(start.index + start[0].length, end.index));
  if (paste.language !== 'ir') return undefined;
  const span = { line: linesBefore.length + 1, column: 1, endColumn: 6 };
  const message = 'these functions have no machine code yet, so their LLVM IR is read';
  return { ...paste, notes: [{ severity: 'note', message, span }, ...paste.notes] };
}
