// Tells lines of a MIR body from the prose around them, and clears them of remarks.
import { indented, overwritten } from './lines.ts';
import type { Line, Notes } from './lines.ts';

const SLOT_INDEX = /^ *\d+B(?= )/;
const METADATA_ADDRESS = /, ![\w.]{1,20} <0x[\da-f]+>/g;
const STRUCTURE = /^(?:bb\.\d+\b|(?:liveins|successors):(?: *$| *[$%])|\}$)/;
const DEFINITION = /^(?:[a-z-]+ ){0,4}[%$][\w-][^=]*= *(?:[a-z-]+ ){0,12}[A-Z]/;
const NO_DEFINITION =
  /^(?:[a-z-]+ ){0,4}(?:[A-Z][A-Z\d]*_[A-Z\d]\w*|BUNDLE|INLINEASM|KILL|EXP|ADJCALLSTACK\w+|WQM)(?: |$)/;
const SENTENCE =
  /(?:^| )(?!(?:implicit|killed|undef|dead|renamable|internal|def|half|float|double)\b)[a-z]{2,}(?:[ .?!:]|$)|[.?!]$/;
const REMARK = /"[^"]*"|;.*|(?:<-+|<=+|<<<|[←⟵⬅]| \/\/| # ).*/g;
const ELISION_OR_POINTER = /^ *(?:[[(<]?(?:\.\.\.+|…|snip)[\])>]?|\^[\^~]*(?: .*)?|\/\/.*)$/;

export function isCode({ text }: Line): boolean {
  const bare = text.replace(SLOT_INDEX, '').trimStart();
  if (STRUCTURE.test(bare) || DEFINITION.test(bare)) return true;
  const opcode = NO_DEFINITION.exec(bare)?.[0];
  return (
    opcode !== undefined &&
    !SENTENCE.test(
      bare
        .slice(opcode.length)
        .split(/::|[;<&#(]|\/[/*]/, 1)[0]
        .trimEnd(),
    )
  );
}

export function withoutRemark(line: Line, notes: Notes): Line {
  const text = line.text.replace(REMARK, (found) => (/^[";]/.test(found) ? found : ''));
  if (text === line.text) return line;
  notes.add(line, 'remarks beside the code are set aside');
  return { ...line, text };
}

/** The lines as they go under `body: |`. */
export function bodyLines(lines: readonly Line[], notes: Notes): Line[] {
  return lines.flatMap((line) => {
    if (ELISION_OR_POINTER.test(line.text)) {
      notes.add(line, 'lines that only point at code, or stand for more of it, are set aside');
      return [];
    }
    const numbered = overwritten(line, METADATA_ADDRESS);
    if (numbered !== line) notes.add(line, 'metadata that llc printed as an address is set aside');
    return indented(withoutRemark(overwritten(numbered, SLOT_INDEX), notes));
  });
}
