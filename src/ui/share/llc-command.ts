// The same compilation elsewhere: in a shell, and in Compiler Explorer.
import { shellWord } from '../../compiler/command/shell-word.ts';

export function llcCommand(args: readonly string[], fileName: string): string {
  return ['llc', ...args, fileName, '-o', '-'].map(shellWord).join(' ');
}

/** Compiler Explorer reads its state from the path, as JSON in base64. */
export function compilerExplorerAddress(source: string, isLlvmIr: boolean, args: readonly string[]): string {
  const compiler = { id: isLlvmIr ? 'llctrunk' : 'mirllctrunk', options: args.map(shellWord).join(' ') };
  const state = { sessions: [{ id: 1, language: isLlvmIr ? 'llvm' : 'llvm_mir', source, compilers: [compiler] }] };
  const ascii = JSON.stringify(state).replace(
    /[\u0080-\uffff]/g,
    (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
  return `https://godbolt.org/clientstate/${encodeURIComponent(btoa(ascii))}`;
}
