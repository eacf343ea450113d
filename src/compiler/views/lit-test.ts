// A stage's output as the CHECK lines of a lit test.
import { llc } from '../command/llc.ts';
import { shellWord } from '../command/shell-word.ts';

const NAME = /^name: +'?(.*?)'?$/m;
const BODY = /^body:.*\n([^]*?)^\.\.\.$/m;

/** FileCheck reads `[[` and `{{` as patterns. */
function literal(text: string): string {
  return text.replace(/\[\[|\{\{/g, (pair) => `{{\\${pair[0]}\\${pair[0]}}}`);
}

/** Numbered virtual registers become FileCheck variables, since llc need not number them as we do. */
function checkLines(functionName: string, body: string): string[] {
  const variables = new Map<string, string>();
  const capture = (register: string): string => {
    const known = variables.get(register);
    if (known) return `[[${known}]]`;
    variables.set(register, `R${variables.size}`);
    return `[[${variables.get(register)}:%[0-9]+]]`;
  };
  const pattern = (line: string): string =>
    literal(line.trim())
      .replace(/%\d+\b/g, capture)
      .replace(/!\d+/g, '!{{[0-9]+}}');
  const lines = body.split('\n').filter((line) => line.trim() !== '');
  return [
    `CHECK-LABEL: name: {{'?}}${literal(functionName)}{{'?$}}`,
    ...lines.map((line) => `CHECK: ${pattern(line)}`),
  ];
}

export interface LitTest {
  readonly args: readonly string[];
  readonly input: string;
  readonly isLlvmIr: boolean;
  readonly functionName: string;
}

export function litTestOf({ args, input, isLlvmIr, functionName }: LitTest): string {
  const comment = (line: string): string => `${isLlvmIr ? ';' : '#'} ${line}\n`;
  const withoutDirectives = input.replace(/^[ \t]*[#;].*\b(RUN|CHECK(-[A-Z]+)?):.*\n?/gm, '');
  const quotedName = functionName.replaceAll("'", "''");
  // Reading renumbers blocks, so the answer is worked out afresh from the text that llc will be given.
  const output = llc(args, input)
    .stdout.split(/^---\n/m)
    .find((yaml) => NAME.exec(yaml)?.[1] === quotedName);
  const checks = checkLines(quotedName, BODY.exec(output ?? '')?.[1] ?? '');
  const run = comment(`RUN: llc ${args.map(shellWord).join(' ')} %s -o - | FileCheck %s`);
  return `${run}\n${checks.map(comment).join('')}\n${withoutDirectives}`;
}
