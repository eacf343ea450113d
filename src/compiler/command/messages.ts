// The wording of what the command writes to stderr, in llc's shape.
import type { Span } from '../mir/instruction.ts';
import type { Diagnostic } from '../syntax/diagnostics.ts';
import { LIMITS } from '../syntax/limits.ts';

const MAX_QUOTED_LINE = 400;

export class Report {
  text = '';
  private lines: string[] | undefined;

  constructor(
    private readonly fileName: string,
    private readonly source: string,
  ) {}

  /** Adds a message, with the source line and a caret under the place if there is one. */
  add(severity: Diagnostic['severity'] | 'not modelled', message: string, span?: Span): void {
    const place = span ? `${this.fileName}:${span.line}:${span.column}` : 'mirscope';
    this.text += `${place}: ${severity}: ${message}\n`;
    if (!span || severity === 'not modelled') return;
    this.lines ??= this.source.replace(/^\uFEFF/, '').split(/\r\n?|\n/, LIMITS.lines);
    const line = this.lines[span.line - 1];
    if (!line || line.length > MAX_QUOTED_LINE) return;
    this.text += `${line}\n${line.slice(0, span.column - 1).replace(/[^\t]/g, ' ')}^\n`;
  }
}
