// Sorts the lines of assembly into labels, instructions and directives.
import type { Span } from '../../mir/instruction.ts';
import type { PhysicalRegister } from '../../mir/registers.ts';
import { joinedPath } from '../../mir/source-place.ts';
import type { SourcePlace } from '../../mir/source-place.ts';
import { findPhysicalRegister } from '../../target/physical-registers.ts';
import { spanInPaste } from '../paste/lines.ts';
import type { Line, Notes } from '../paste/lines.ts';
import { COMPUTES, printedPlace } from '../printed-place.ts';
import { Declarations } from './declarations.ts';
import { LINE_NUMBER, MNEMONIC } from './recognise.ts';

export interface Label {
  readonly kind: 'label';
  /** `%bb.3` for the comment that stands at a block which nothing jumps to. */
  readonly name: string;
  readonly span: Span;
  readonly address?: number;
}

export interface WrittenInstruction {
  readonly kind: 'instruction';
  /** Without its comment. */
  readonly text: string;
  readonly comment: string;
  readonly span: Span;
  /** In a disassembly. */
  readonly address: number | undefined;
  readonly place: SourcePlace | undefined;
}

/** A comment of llc's, which says that these registers start to hold a value that nobody has written. */
export interface Undefining {
  readonly kind: 'undefining';
  readonly registers: readonly PhysicalRegister[];
  readonly except: readonly PhysicalRegister[];
}

/** A comment of llc's, which says that a variable is now in a register. */
export interface Naming {
  readonly kind: 'naming';
  readonly variable: string;
  readonly register: PhysicalRegister;
}

/** `end` closes a function, and `obstacle` is something that stands for code which is not spelt out. */
export type Statement =
  | Label
  | WrittenInstruction
  | Undefining
  | Naming
  | { readonly kind: 'end' }
  | { readonly kind: 'obstacle'; readonly span: Span; readonly what: string };

const MARGIN = new RegExp(String.raw`^\+? *(?:${LINE_NUMBER} *(?=[a-z.;_]))?`);
const LABEL = /^(?:([\da-f]{8,16}) <(.+)>|"([^"]+)"|([A-Za-z_.$][\w.$]*)):(?!:) */;
const INSTRUCTION = new RegExp(String.raw`^${MNEMONIC}(?: (?! *=)|$)`, 'i');
const COMMENT = /;|\/\/|\/\*/;
const ADDRESS = /^([\da-f]{8,16}):/i;
const MACRO = /^\.(?:macro|rept|irpc?|if\w*|include)\b/;
const MIR_REGISTER = /((?:def |killed |undef |renamable )*)\$(\w+)/g;

export interface Scanned {
  readonly statements: readonly Statement[];
  readonly declarations: Declarations;
}

export function scan(lines: readonly Line[], notes: Notes): Scanned {
  const scanner = new Scanner(notes);
  for (const line of lines) scanner.read(line);
  return scanner;
}

class Scanner {
  readonly statements: Statement[] = [];
  readonly declarations = new Declarations();
  private readonly files = new Map<string, string>();
  /** Where the compiler ran, which `.file 0` says. The other paths may be relative to it. */
  private folder = '';
  private place: SourcePlace | undefined;
  private isInComment = false;

  constructor(private readonly notes: Notes) {}

  read(line: Line): void {
    if (this.declarations.takesWholeLines) return this.declarations.read(line.text.trim(), line.number);
    const text = this.withoutBlockComments(line.text);
    let start = /^[\da-f]{8,16} </.test(text) ? 0 : MARGIN.exec(text)![0].length;
    const spanOf = (length: number): Span => spanInPaste(line, start + 1, start + 1 + length);
    for (let found; (found = LABEL.exec(text.slice(start))); start += found[0].length) {
      const [, address, ...names] = found;
      const name = names.find(Boolean)!;
      if (/^\.?Lfunc_end\d+$/.test(name)) this.end();
      else {
        const span = spanOf(found[0].trimEnd().length);
        this.statements.push({ kind: 'label', name, span, address: address ? parseInt(address, 16) : undefined });
      }
    }
    const rest = text.slice(start);
    // A directive's strings may hold what looks like a comment.
    const end = (rest[0] === '.' ? rest.replace(/"[^"]*"/g, (string) => '"'.repeat(string.length)) : rest).search(
      COMMENT,
    );
    const code = (end < 0 ? rest : rest.slice(0, end)).trimEnd();
    const comment = end < 0 ? '' : rest.slice(end).replace(/^(?:;+|\/\/) */, '');
    if (!code) this.readComment(comment, spanOf(rest.length), line);
    else if (code[0] === '.') this.readDirective(code, comment, spanOf(code.length), line);
    else if (INSTRUCTION.test(code)) {
      const address = ADDRESS.exec(comment)?.[1];
      this.statements.push({
        kind: 'instruction',
        text: code,
        comment,
        span: spanOf(code.length),
        address: address ? parseInt(address, 16) : undefined,
        place: this.place,
      });
    } else if (!/file format elf|^Disassembly of section/.test(code)) {
      this.notes.add(line, 'the text around the assembly is set aside');
    }
  }

  private end(): void {
    this.statements.push({ kind: 'end' });
    this.place = undefined;
  }

  private withoutBlockComments(text: string): string {
    if (!this.isInComment && text[text.search(/[;"]|\/[/*]/) + 1] !== '*') return text;
    const opened = this.isInComment ? `/*${text}` : text;
    this.isInComment = false;
    const blanked = opened.replace(/;.*|\/\*.*?(\*\/|$)/g, (found, close?: string) => {
      if (close === undefined) return found;
      this.isInComment = close === '';
      return ' '.repeat(found.length);
    });
    return blanked.slice(opened.length - text.length);
  }

  private readDirective(code: string, comment: string, span: Span, line: Line): void {
    const [, number, names] = /^\.file +(\d+) +(.*)/.exec(code) ?? [];
    const [, file, row, column = 0] = /^\.loc +(\d+) +(\d+)(?: +(\d+))?/.exec(code) ?? [];
    if (names) this.readFile(number, names);
    else if (file) {
      const own = { file: this.files.get(file) ?? `file ${file}`, line: Number(row), column: Number(column) };
      // Only the comment has the places from which the code was inlined.
      const printed = comment.includes(' @[ ') || !this.files.has(file) ? printedPlace(comment) : null;
      this.place = printed === null ? (own.line > 0 ? own : undefined) : printed && this.withFullPath(printed);
    } else if (MACRO.test(code)) this.statements.push({ kind: 'obstacle', span, what: code.split(' ')[0] });
    else if (code.startsWith('.long ') && ADDRESS.test(comment))
      this.notes.add(line, 'the disassembler could not decode this word, so the figures leave it out');
    else if (code.startsWith('.size ')) this.end();
    else this.declarations.read(code, line.number);
  }

  /** `names` is `"folder" "name" md5 0x…`, or `"name"`. */
  private readFile(number: string, names: string): void {
    const quoted = [...names.matchAll(/"((?:[^"\\]|\\.)*)"/g)].map(([, name]) => name.replaceAll('\\\\', '\\'));
    const [folder, name] = quoted.length > 1 ? quoted : ['', quoted[0] ?? ''];
    this.files.set(number, joinedPath(this.folder, joinedPath(folder, name)));
    if (number === '0') this.folder = folder;
  }

  private withFullPath(place: SourcePlace): SourcePlace {
    const tail = place.file.replace(/^\.\//, '');
    const file = [...this.files.values()].find((path) => path === tail || path.endsWith(`/${tail}`));
    return file ? { ...place, file } : place;
  }

  private readComment(comment: string, span: Span, line: Line): void {
    const [, block] = /^(%bb\.\d+):/.exec(comment) ?? [];
    const [, variable, register] = /^DEBUG_VALUE: (?:\S*:)?(\S+) <- (?:\[[^\]]*\] )?\$(\w+)$/.exec(comment) ?? [];
    const [, disassembled] = /^([^ :]+\.\w+:\d+)$/.exec(comment) ?? [];
    if (block) this.statements.push({ kind: 'label', name: block, span });
    else if (/^(?:implicit-def|kill): /.test(comment)) this.statements.push(undefiningIn(comment));
    else if (disassembled) this.place = printedPlace(disassembled) ?? undefined;
    else if (variable && !COMPUTES.test(comment)) {
      const held = findPhysicalRegister(register);
      if (held) this.statements.push({ kind: 'naming', variable, register: held });
    } else this.declarations.read(`; ${comment}`, line.number);
  }
}

function undefiningIn(comment: string): Undefining {
  const [registers, except]: PhysicalRegister[][] = [[], []];
  for (const [, marks, name] of comment.matchAll(MIR_REGISTER)) {
    const register = findPhysicalRegister(name);
    if (register) (comment.startsWith('implicit-def') || /\bdef /.test(marks) ? registers : except).push(register);
  }
  return { kind: 'undefining', registers, except };
}
