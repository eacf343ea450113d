// Splits a printed instruction for display. The text comes from our own printer, or is a line of assembly.
import { isAssemblyInstruction, MNEMONIC, REGISTER_TEXT } from '../../compiler/syntax/assembly/recognise.ts';
import { isWrittenAt, mirName, parseSlice, sliceName } from '../../state/register-names.ts';

export interface Token {
  readonly text: string;
  readonly kind: 'register' | 'opcode' | 'type' | 'flag' | 'number' | 'label' | 'plain';
  /** A register as MIR spells it, whatever `text` shows. */
  readonly register?: string;
  readonly isWritten?: boolean;
  /** Implicit operands and memory operands. */
  readonly isDimmed: boolean;
}

const PHYSICAL_TUPLE = /\$[sva]gpr\d\w*/g;

const TOKEN = new RegExp(
  [
    String.raw`(?<label>%?bb\.\d+[\w.]*|^[\w.$]+(?=:$)|%(?:subreg|ir|ir-block|stack|fixed-stack|const)\.[\w.]+|@[\w.$]+)`,
    // A dot starts a subregister in MIR, and is part of a name in LLVM IR.
    String.raw`(?<register>[%$][\w-]+(?:\.(?!sub|lo16|hi16)\w+)*)`,
    String.raw`(?<type>:[a-z_]\w*(?:\((?:<[^>]*>|[spif]\d+)\))?|\((?:<[^>]*>|[spif]\d+)\))`,
    String.raw`(?<opcode>\b[A-Z][A-Z0-9_]\w*)`,
    String.raw`(?<flag>\b(?:implicit-def|implicit|killed|dead|undef|renamable|early-clobber|internal|nofpexcept)\b)`,
    String.raw`(?<number>-?\b\d[\w.+-]*)`,
    String.raw`(?<plain>[\w.]+|\s+|::|.)`,
  ].join('|'),
  'gs',
);

const ASSEMBLY_TOKEN = new RegExp(
  [
    String.raw`(?<opcode>(?<=^|:: ?)${MNEMONIC})`,
    `(?<register>${REGISTER_TEXT})`,
    String.raw`(?<label>\.L[\w.]+)`,
    String.raw`(?<number>-?\b\d[\w.]*)`,
    String.raw`(?<plain>[\w.]+|\s+|.)`,
  ].join('|'),
  'gs',
);

/** A block's header takes several lines in MIR, and one row here. */
function oneLine(text: string): string {
  return text.includes('\n') ? text.trim().replace(/\s*\n\s*/g, '  ') : text;
}

function shortName(register: string): string {
  const slice = parseSlice(register);
  return slice ? sliceName(slice) : register;
}

/** The same text as the tokens of `tokenize` make, at a fraction of the cost. */
export function displayText(text: string, isExact: boolean): string {
  return isExact || text.search(PHYSICAL_TUPLE) < 0 ? oneLine(text) : oneLine(text).replace(PHYSICAL_TUPLE, shortName);
}

export function tokenize(text: string, isExact: boolean): Token[] {
  const tokens: Token[] = [];
  let isDimmed = false;
  const isAssembly = isAssemblyInstruction(text);
  for (const { 0: word, groups = {}, index, input } of oneLine(text).matchAll(isAssembly ? ASSEMBLY_TOKEN : TOKEN)) {
    const kind = Object.keys(groups).find((name) => groups[name] !== undefined) as Token['kind'];
    isDimmed ||= !isExact && /^(implicit|implicit-def|::|successors|liveins)$/.test(word);
    const shown = isExact ? word : word.replace(PHYSICAL_TUPLE, shortName);
    const last = tokens.at(-1);
    if (kind === 'plain' && last?.kind === 'plain' && last.isDimmed === isDimmed)
      tokens[tokens.length - 1] = { ...last, text: last.text + shown };
    else
      tokens.push({
        text: shown,
        kind,
        isDimmed,
        ...(kind === 'register' && {
          register: isAssembly ? mirName(word) : word,
          isWritten: isWrittenAt(input, index),
        }),
      });
  }
  return tokens;
}

/** The opcode, or a header's label. */
export function opcodeOf(text: string): string {
  if (isAssemblyInstruction(text) || /^\S+:$/.test(text)) return /^[^ :]*/.exec(text)![0];
  return /^bb\.\d+|(?<![%@.])\b[A-Z][A-Z0-9_]\w*/.exec(text)?.[0] ?? text.replace(/^.*? = /, '').split(' ')[0];
}
