// MIR for Monaco: colouring, comments and folding. Assembly is near enough to share it, and LLVM IR shares all but the colours.
import * as monaco from 'monaco-editor/editor';
import { MNEMONIC } from '../../compiler/syntax/assembly/recognise.ts';
import { foldsIn } from './folds.ts';

export const LANGUAGE = 'mir';
export const IR_LANGUAGE = 'llvm-ir';

const TOKENS: monaco.languages.IMonarchLanguageRule[] = [
  [/([#;]\s*)(RUN:)(.*)/, ['comment', 'keyword', 'comment']],
  [/#(?!\d).*|;.*|\/\*.*?\*\//, 'comment'],
  [/^(---|\.\.\.)/, 'comment'],
  [/%?bb\.\d+[\w.]*|%(subreg|ir|ir-block|stack|fixed-stack|const)\.[\w.]+|@[\w.$]+/, 'label'],
  [new RegExp(`${MNEMONIC}\\b`), 'opcode'],
  [/\.L[\w.]+/, 'label'],
  [/\/\/.*/, 'comment'],
  [/v(?:\d+\b|\[[\d:]+\])/, 'bank.vgpr'],
  [/a(?:\d+\b|\[[\d:]+\])/, 'bank.agpr'],
  // Alone, `s32` is a type of MIR.
  [/s\[[\d:]+\]|s\d+(?=,|\s*$)/, 'bank.sgpr'],
  [/\$vcc\w*|vcc\b/, 'bank.vcc'],
  [/\$?(sgpr|sreg)\w*/, 'bank.sgpr'],
  [/\$?(vgpr|vreg)\w*/, 'bank.vgpr'],
  [/\$?(agpr|areg)\w*/, 'bank.agpr'],
  [/[%$][\w.-]+/, 'register'],
  [/[a-z][\w-]*(?=:(\s|$))/, 'keyword'],
  [/[A-Z][A-Z0-9_]\w*/, 'opcode'],
  [/(define|declare|call|ret|extractvalue)\b/, 'opcode'],
  [/([spif]\d+|half|float|double|ptr|void|x|_)\b/, 'type'],
  [/(implicit-def|implicit|killed|dead|undef|renamable|early-clobber|tied-def)\b/, 'type'],
  [/"[^"]*"|'[^']*'|`[^`]*`/, 'string'],
  [/-?\d[\w.+-]*|(true|false)\b/, 'number'],
  [/[\w.-]+/, ''],
  [/[=,:()<>{}[\]|]/, 'type'],
];

export function registerLanguage(): void {
  for (const id of [LANGUAGE, IR_LANGUAGE]) registerBasics(id);
  monaco.languages.setMonarchTokensProvider(LANGUAGE, { tokenizer: { root: TOKENS } });
}

function registerBasics(id: string): void {
  monaco.languages.register({ id });
  monaco.languages.setLanguageConfiguration(id, {
    comments: { lineComment: ';' },
    // brackets.ts matches them.
    brackets: [],
    autoClosingPairs: [],
    colorizedBracketPairs: [],
    wordPattern: /[%$@]?[\w][\w.-]*/g,
  });
  monaco.languages.registerFoldingRangeProvider(id, {
    provideFoldingRanges: (model) =>
      foldsIn(model.getLinesContent()).map((run) => ({ ...run, kind: monaco.languages.FoldingRangeKind.Comment })),
  });
}
