// LLVM IR for Monaco: colouring, hovers and navigation. It loads once the editor holds IR.
import * as monaco from 'monaco-editor/editor';
import {
  irBlocksIn,
  irDefinitionNote,
  irFunctionsIn,
  irOccurrenceAt,
  irReferencesAt,
} from '../../compiler/language/ir-symbols.ts';
import { IR_OPCODES } from '../../compiler/language/ir-text.ts';
import { contentOf } from './assistance.ts';
import { rangeOf } from './bindings.ts';
import { IR_LANGUAGE } from './language.ts';
import { registerLookups } from './navigation.ts';

const TOKENS: monaco.languages.IMonarchLanguageRule[] = [
  [/(;\s*)(RUN:)(.*)/, ['comment', 'keyword', 'comment']],
  [/;.*/, 'comment'],
  [/^\s*(?:"[^"]*"|[\w.$-]+):/, 'label'],
  [/(label)(\s+)(%(?:"[^"]*"|[\w.$-]+))/, ['type', '', 'label']],
  [/%(?:"[^"]*"|[\w.$-]+)/, 'register'],
  [/[@](?:"[^"]*"|[\w.$-]+)/, 'label'],
  [/[!#][\w.]+|c?"[^"]*"/, 'string'],
  [/(?:define|declare|attributes|target|source_filename|global|constant|type)\b/, 'keyword'],
  [new RegExp(`(?:${IR_OPCODES.join('|')})(?![\\w.])`), 'opcode'],
  [/(?:i\d+|half|bfloat|float|double|ptr|void|x|addrspace)\b/, 'type'],
  [/-?\d[\w.+-]*|(?:true|false|null|poison|undef|zeroinitializer)\b/, 'number'],
  [/[\w.$-]+/, ''],
  [/[=,:()<>{}[\]|*]/, 'type'],
];

export function registerIrLanguage(): void {
  monaco.languages.setMonarchTokensProvider(IR_LANGUAGE, { tokenizer: { root: TOKENS } });
  registerLookups(IR_LANGUAGE, { referencesAt: irReferencesAt, functionsIn: irFunctionsIn, blocksIn: irBlocksIn });
  // Words are explained by the worker, as in MIR. Names need the whole text.
  monaco.languages.registerHoverProvider(IR_LANGUAGE, {
    provideHover(model, { lineNumber, column }) {
      const lines = model.getLinesContent();
      const note = irDefinitionNote(lines, lineNumber, column);
      return note && { range: rangeOf(irOccurrenceAt(lines, lineNumber, column)!.span), contents: [contentOf(note)] };
    },
  });
}
