// Tells assembly from MIR and LLVM IR. It is all of the assembly reader that loads with the page.
import { withoutColours } from '../paste/lines.ts';

/** How the mnemonics of AMD GPUs start. */
export const MNEMONIC = String.raw`(?:(?:[sv]|ds|lds|t?buffer|global|flat|scratch|image)_[a-z]\w*|exp|export)`;

/** A register as assembly spells it. The page colours with the same pattern. */
export const REGISTER_TEXT =
  String.raw`(?<![\w.$@])(?:(?:[sva]|acc|ttmp)(?:\d+(?:\.[lh])?|\[ *\d+ *(?:: *\d+ *)?\])` +
  String.raw`|(?:vcc|exec|flat_scratch)(?:_lo|_hi)?|m0|scc)(?![\w.$@])`;

const BLANK = String.raw`[ \t\xa0]`;

/** The number that grep or an editor puts before a line, or its address. */
export const LINE_NUMBER = String.raw`(?:[\w./-]{1,200}\.\w{1,8}[:-])?(?:[\da-f]{1,16}:|\d{1,8}(?:-|(?=${BLANK})))`;

const MARGIN = String.raw`^[>+ \t\xa0\uFEFF]{0,80}(?:${LINE_NUMBER}${BLANK}{0,40})?`;
const OPERAND = String.raw`[-|]{0,2}(?:[sva][\d[]|vcc|exec|m0|null|off\b|\d|\.L|L\d|\w{1,20}\(|(?:mrt|pos|param)\w+ )`;
const SIGN = new RegExp(
  String.raw`${MARGIN}(?:${MNEMONIC}${BLANK}{1,40}${OPERAND}|s_endpgm\b|\.amdgcn_target |\.amdhsa_kernel )`,
  'm',
);

/** Any of these wins: MIR and LLVM IR may hold inline assembly, and so may source code. */
const OTHER_CODE =
  /^[>+ \t]{0,40}(?:body: *\||bb\.\d+\b[^\n]{0,200}:|define [^\n]{0,2000}@|[%$]\w[^\n]{0,200} = [A-Z]|(?:__)?asm(?:__)?\b)/m;

const INSTRUCTION = new RegExp(String.raw`^\s*${MNEMONIC}(?:\s|$)`);

export function isAssemblyInstruction(line: string): boolean {
  return INSTRUCTION.test(line);
}

export function isAssembly(text: string): boolean {
  const plain = text.includes('\x1b') ? withoutColours(text) : text;
  return !OTHER_CODE.test(plain) && SIGN.test(plain);
}
