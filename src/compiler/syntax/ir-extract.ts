// Cuts a module of LLVM IR down to some functions. llc runs its passes on every definition, and may crash on the others.
import type { MachineFunction } from '../mir/function.ts';
import type { Subtarget } from '../target/subtarget.ts';
import embeddedReader from './ir/embedded.on-demand.ts';
import { printMir } from './mir/print.ts';

/** A whole .mir file of some of the module's functions. */
export function printExtract(
  functions: readonly MachineFunction[],
  module: string | undefined,
  target: Subtarget,
): string {
  const names = functions.map(({ name }) => name);
  return printMir(functions, module && extractFunctions(module, names, printMir(functions, '', target)), target);
}

/** llc takes functions in the order of their definitions, whatever the order of their MIR documents. */
export function inModuleOrder<T extends { readonly name: string }>(
  functions: readonly T[],
  module: string | undefined,
): readonly T[] {
  if (!module || functions.length < 2) return functions;
  const places = new Map(embeddedReader()(module).functionNames.map((name, index) => [name, index]));
  const placeOf = ({ name }: T): number => places.get(name) ?? places.size;
  return [...functions].sort((a, b) => placeOf(a) - placeOf(b));
}

/** The named functions, and what they or their MIR, `code`, need. */
export function extractFunctions(module: string, names: readonly string[], code = ''): string {
  return embeddedReader()(module).extract(names, code);
}
