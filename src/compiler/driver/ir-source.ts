// From the text of LLVM IR to verified functions.
import type { IrDefinition } from '../ir/definition.ts';
import type { IrModule } from '../ir/module.ts';
import type { IrFunction } from '../mir/function-info.ts';
import type { Span } from '../mir/instruction.ts';
import type { Diagnostic } from '../syntax/diagnostics.ts';
import { symbolFacts } from '../syntax/ir/facts.ts';
import { printModule } from '../syntax/ir/print/module.ts';
import { readIr, soundFunctions } from '../syntax/ir/read/module.ts';
import { verifyDefinition } from '../verify/ir.ts';
import type { IrCode } from './code.ts';
import { irCodeOf } from './ir-code.ts';

export interface IrFunctions {
  /** As it goes at the head of the output. */
  readonly module: string;
  /** `code` is absent after an error. */
  readonly functions: readonly { name: string; span: Span; facts: IrFunction; code?: IrCode }[];
  readonly diagnostics: readonly Diagnostic[];
}

export function readIrFunctions(text: string): IrFunctions {
  const file = readIr(text);
  const { module, diagnostics } = file;
  const sound = soundFunctions(file);
  numberMetadata(module);
  // llc compiles no function whose code is available elsewhere.
  const compiled = module.definitions.filter(({ symbol }) => symbol.linkage !== 'available_externally');
  const functions = compiled.map((definition) => {
    const { name, symbol } = definition;
    const findings = sound.has(definition) ? verifyDefinition(definition) : undefined;
    diagnostics.push(...(findings ?? []));
    const isValid = findings?.every(({ severity }) => severity !== 'error');
    const code: IrCode | undefined = isValid ? irCodeOf(definition) : undefined;
    return { name, span: symbol.span!, facts: symbolFacts(module, symbol), code };
  });
  return { module: sound.size === module.definitions.length ? printModule(module) : text, functions, diagnostics };
}

/** Their module, with these in place of the functions that they are copies of. */
export function printModuleWith(changed: readonly IrDefinition[]): string {
  const [{ module }] = changed;
  const byName = new Map(changed.map((definition) => [definition.symbol.spelling, definition]));
  const definitions = module.definitions.map((original) => byName.get(original.symbol.spelling) ?? original);
  numberMetadata(module, changed);
  return printModule(module, definitions);
}

/** MIR can name metadata only by number, so what is written in place gets one before the module is printed. */
function numberMetadata(module: IrModule, definitions: readonly IrDefinition[] = module.definitions): void {
  for (const { metadata, operands, isDebug } of definitions.flatMap(({ instructions }) => instructions)) {
    for (const [kind, node] of metadata) if (kind !== 'dbg' && node.items.length > 0) module.numberOf(node);
    for (const value of isDebug ? [] : operands) {
      if (value.kind === 'metadata' && value.metadata.kind === 'node') module.numberOf(value.metadata);
    }
  }
}
