// A function's MIR as the CHECK lines of a lit test.
import { shellWord } from '../../driver/shell-word.ts';

/** A comment that is a directive of the test from which the input came. */
const OLD_DIRECTIVE = /^[ \t]*[#;].*\b(?:RUN|CHECK(?:-[A-Z]+)?):.*\n?/gm;
/** lit acts on these wherever they stand in a line. */
const LIT_KEYWORD = /(?:RUN|XFAIL|REQUIRES|UNSUPPORTED|ALLOW_RETRIES|DEFINE):|END\./;
/** FileCheck reads `[[` and `{{` as the start of a pattern. */
const OPENING = /[[{](?=[[{])/g;
const VARIABLE_TEXT = /"[^"]*"|%\d+\b|!\d+/g;

export interface LitTest {
  readonly args: readonly string[];
  readonly input: string;
  readonly isLlvmIr: boolean;
  readonly functionName: string;
  /** The body that llc prints. Absent if it rejects the function. */
  readonly body: string | undefined;
}

export function litTestOf({ args, input, isLlvmIr, functionName, body }: LitTest): string {
  const code = input.replace(OLD_DIRECTIVE, '');
  const prefix = unusedPrefix(code);
  const checks = [
    `${prefix}-LABEL: ${namePattern(functionName)}`,
    ...(body === undefined ? [`${prefix}: failedISel: true`] : bodyChecks(prefix, body)),
  ];
  const flags = args.map((word) => shellWord(word).replaceAll('%', '%%')).join(' ');
  const run = `RUN: llc ${flags} %s -o - | FileCheck ${prefix === 'CHECK' ? '' : `--check-prefix=${prefix} `}%s`;
  const comments = (lines: string[]): string => lines.map((line) => `${isLlvmIr ? ';' : '#'} ${line}\n`).join('');
  return `${comments(LIT_KEYWORD.test(code) ? [run, 'END.'] : [run])}\n${comments(checks)}\n${code}`;
}

/** FileCheck would take a name such as `CHECK:` in the input for a directive. */
function unusedPrefix(code: string): string {
  const used = new Set(code.match(/CHECK\d*(?=[-:{])/g));
  let prefix = 'CHECK';
  for (let number = 1; used.has(prefix); number++) prefix = `CHECK${number}`;
  return prefix;
}

/** llc quotes and escapes other names in ways of its own, and the test has only one function. */
function namePattern(name: string): string {
  return /^[\w.$-]+$/.test(name) ? `name: {{'?}}${name}{{'?$}}` : '{{^}}name:';
}

/** Numbered virtual registers become FileCheck variables, since llc need not number them as we do. */
function bodyChecks(prefix: string, body: string): string[] {
  const variables = new Map<string, string>();
  const generalise = (text: string): string => {
    if (text[0] !== '%') return text[0] === '!' ? '!{{[0-9]+}}' : text;
    const known = variables.get(text);
    if (known) return `[[${known}]]`;
    variables.set(text, `R${variables.size}`);
    return `[[${variables.get(text)}:%[0-9]+]]`;
  };
  const lines = body.split('\n').map((line) => line.trim());
  return lines.flatMap((line, index) => {
    const pattern = line.replace(OPENING, '{{\\$&}}').replace(VARIABLE_TEXT, generalise);
    return line === '' ? [] : `${prefix}${lines[index - 1] ? '-NEXT' : ''}: ${pattern}`;
  });
}
