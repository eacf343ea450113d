// The same compilation elsewhere: in a shell, and in Compiler Explorer.
import { strFromU8, strToU8, zlibSync } from 'fflate';
import { shellWord } from '../compiler/driver/shell-word.ts';

/** Compiler Explorer's server refuses an address of this many bytes. */
export const ADDRESS_LIMIT = 8192;

/** Filters are meant for assembly, and would hide lines of MIR. */
const NO_FILTERS = { labels: false, directives: false, commentOnly: false, libraryCode: false, demangle: false };

export interface LlcRun {
  readonly args: readonly string[];
  readonly input: string;
  readonly isLlvmIr: boolean;
}

/** For a POSIX shell. The input is in a here-document, whose quoted delimiter keeps the shell from expanding it. */
export function llcCommand({ args, input, isLlvmIr }: LlcRun): string {
  const lines = new Set(input.split(/[\r\n]/));
  let delimiter = 'EOF';
  for (let number = 1; lines.has(delimiter); number++) delimiter = `EOF${number}`;
  const words = ['llc', '-x', isLlvmIr ? 'ir' : 'mir', ...args, '-o', '-'];
  return `${words.map(shellWord).join(' ')} <<'${delimiter}'\n${input.trimEnd()}\n${delimiter}\n`;
}

/** Compiler Explorer reads its state from the path, as JSON, compressed, in base64. Undefined if that is too long. */
export function compilerExplorerAddress({ args, input, isLlvmIr }: LlcRun): string | undefined {
  const compiler = {
    id: isLlvmIr ? 'llc2210' : 'mirllc2210',
    options: args.map(shellWord).join(' '),
    filters: NO_FILTERS,
  };
  const session = { id: 1, language: isLlvmIr ? 'llvm' : 'llvm_mir', source: input, compilers: [compiler] };
  const ascii = JSON.stringify({ sessions: [session] }).replace(
    /[\u0080-\uffff]/g,
    (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
  const state = btoa(strFromU8(zlibSync(strToU8(ascii), { level: 9 }), true));
  const address = `https://godbolt.org/clientstate/${encodeURIComponent(state)}`;
  return address.length < ADDRESS_LIMIT ? address : undefined;
}
