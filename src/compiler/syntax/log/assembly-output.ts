// The assembly that llc writes among its dumps. Its output is buffered, so it comes in pieces that may end inside a line.
import { countLines } from './sections.ts';

const START = /^\t\.(?:amdgcn_target|text|section)\b/m;
const MESSAGE = /^(?:[^\s;#]{1,400}: )?(?:error|warning|remark|note): .*/gm;

export class AssemblyOutput {
  text = '';
  /** The line on which each piece starts, here and in the log. */
  private readonly pieces: { readonly own: number; readonly logged: number }[] = [];
  private lineCount = 1;

  /** `between` is whatever follows a dump. */
  add(between: string, lineOf: () => number): void {
    const start = this.text === '' ? between.search(START) : 0;
    if (start < 0 || between.trim() === '') return;
    const piece = between.slice(start).replace(MESSAGE, '');
    this.pieces.push({ own: this.lineCount, logged: lineOf() + countLines(between.slice(0, start)) });
    this.lineCount += countLines(piece);
    this.text += piece;
  }

  lineInLog(line: number): number {
    const { own, logged } = this.pieces.findLast((piece) => piece.own <= line) ?? this.pieces[0];
    return logged + line - own;
  }
}
