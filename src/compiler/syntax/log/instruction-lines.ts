// Takes a dump's lines apart. Most lines recur in the next dump, so each is taken apart once.
import { FLAG_NAMES, Flag } from '../../mir/instruction.ts';
import { foreignOpcode, opcodeInfo } from '../../target/opcodes.ts';
import type { OpcodeInfo } from '../../target/opcodes.ts';

export interface InstructionLine {
  readonly opcode: OpcodeInfo;
  readonly isForeign: boolean;
  readonly flags: number;
  /** Those to the left of `=` start with `def `. */
  readonly operands: readonly string[];
  readonly memory: string | undefined;
  readonly comment: string | undefined;
  readonly opensBundle: boolean;
}

const MOST_KEPT_LINES = 100_000;
const HEAD = /^(?:([^A-Z"=]*[%$][^"=]*?) = )?((?:[a-z][a-z-]* )*)([A-Z]\w*)(?: |$)/;
const FLAG_BITS = new Map<string, number>(FLAG_NAMES.map((name) => [name, Flag[name]]));
const MAY_HIDE_COMMAS = /["<!(]/;

export class InstructionLines {
  private readonly known = new Map<string, InstructionLine>();
  /** One copy of each text, which maps then find without comparing characters. */
  private readonly texts = new Map<string, string>();

  /** Undefined for a line that is no instruction. */
  of(text: string): InstructionLine | undefined {
    let line = this.known.get(text);
    if (line) return line;
    if (this.known.size >= MOST_KEPT_LINES) for (const map of [this.known, this.texts]) map.clear();
    if ((line = this.split(text))) this.known.set(text, line);
    return line;
  }

  private split(written: string): InstructionLine | undefined {
    const opensBundle = written.endsWith(' {');
    const [code, comment] = cutAt(opensBundle ? written.slice(0, -2) : written, ';');
    const [body, memory] = cutAt(code.trimEnd(), ' :: ');
    const head = HEAD.exec(body);
    if (!head) return undefined;
    const [{ length }, results, flagWords, name] = head;
    const known = opcodeInfo(name);
    if (!known && !/^[A-Z\d]+_/.test(name)) return undefined;

    const operands = results ? results.split(', ').map((text) => this.shared(`def ${text}`)) : [];
    for (const text of splitOperands(body.slice(length)))
      if (!text.startsWith('debug-') || text.startsWith('debug-use')) operands.push(this.shared(text));
    let flags = 0;
    for (const word of flagWords ? flagWords.split(' ') : []) flags |= FLAG_BITS.get(word) ?? 0;
    const opcode = known ?? foreignOpcode(name);
    return {
      opcode,
      isForeign: !known,
      flags,
      operands,
      memory: memory && this.shared(memory),
      comment: comment?.trim(),
      opensBundle,
    };
  }

  private shared(text: string): string {
    const known = this.texts.get(text);
    if (known === undefined) this.texts.set(text, text);
    return known ?? text;
  }
}

/** At the first `mark` that is not inside quotation marks. */
function cutAt(text: string, mark: string): [string, string | undefined] {
  const hidden = text.includes('"') ? text.replace(/"[^"]*"/g, (quoted) => '"'.repeat(quoted.length)) : text;
  const place = hidden.indexOf(mark);
  return place < 0 ? [text, undefined] : [text.slice(0, place), text.slice(place + mark.length)];
}

function splitOperands(text: string): string[] {
  if (!MAY_HIDE_COMMAS.test(text)) return text === '' ? [] : text.split(', ');
  const operands: string[] = [];
  let [start, depth, isQuoted] = [0, 0, false];
  for (let at = 0; at < text.length; at++) {
    const character = text[at];
    if (character === '"') isQuoted = !isQuoted;
    else if (isQuoted) continue;
    else if (character === '(' || character === '<') depth++;
    else if (character === ')' || character === '>') depth--;
    else if (character === ',' && depth === 0) {
      operands.push(text.slice(start, at).trim());
      start = at + 1;
    }
  }
  return [...operands, text.slice(start).trim()];
}
