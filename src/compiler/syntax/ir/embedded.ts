// The LLVM IR that comes with MIR, or in a log. What can be read of it is used, whatever errors it has.
import type { IrDefinition } from '../../ir/definition.ts';
import type { IrGlobal } from '../../ir/global.ts';
import type { IrValue } from '../../mir/function-info.ts';
import type { Diagnostic } from '../diagnostics.ts';
import { factsOf, globalFacts, symbolFacts } from './facts.ts';
import type { Facts } from './facts.ts';
import { printModule } from './print/module.ts';
import { readIr } from './read/module.ts';
import type { IrFile } from './read/module.ts';

export interface Described extends Facts {
  readonly blockNames: ReadonlySet<string>;
}

export class EmbeddedModule {
  private readonly file: IrFile;
  private readonly functions = new Map<string, IrDefinition | IrGlobal>();

  constructor(readonly text: string) {
    this.file = readIr(text, { allowsUndeclared: true });
    const { globals, definitions } = this.file.module;
    for (const global of globals.values()) if (global.role === 'function') this.functions.set(global.name, global);
    for (const definition of definitions) this.functions.set(definition.name, definition);
  }

  /** Their places are in `text`. */
  get errors(): Diagnostic[] {
    return this.file.diagnostics.filter(({ severity }) => severity === 'error');
  }

  /** Declared ones too, in the order of the text. */
  get functionNames(): string[] {
    return [...this.functions.keys()];
  }

  /** With their `@`. */
  get globalNames(): string[] {
    return [...this.file.module.globals.keys()];
  }

  global(spelling: string): IrValue | undefined {
    const global = this.file.module.globals.get(spelling);
    return global && globalFacts(global);
  }

  describe(functionName: string): Described | undefined {
    const found = this.functions.get(functionName);
    if (!found || !('blocks' in found))
      return found && { ...symbolFacts(this.file.module, found), blockNames: new Set() };
    const blockNames = new Set(found.blocks.flatMap(({ name, spelling }) => [name, spelling.slice(1)]));
    return { ...factsOf(found), blockNames };
  }

  /**
   * The named functions, and what they or their MIR, `code`, need. Other functions that they mention become
   * declarations. A module that defines no other function stays as it is, as does one that was not read whole.
   */
  extract(names: readonly string[], code = ''): string {
    const { module } = this.file;
    const wanted = new Set(names);
    const kept = module.definitions.filter(({ name }) => wanted.has(name));
    return kept.length === module.definitions.length || this.errors.length > 0
      ? this.text
      : printModule(module, kept, code);
  }
}

let last: EmbeddedModule | undefined;

/** Typing in the MIR leaves the module as it was, so the last one is kept. */
export function readEmbedded(text: string): EmbeddedModule {
  return last?.text === text ? last : (last = new EmbeddedModule(text));
}
