// What the directives, the metadata and llc's closing comments say of the file and of each function.
import { Symbols } from './expressions.ts';

/** By their names in the text, such as `.amdhsa_next_free_vgpr`, `.max_flat_workgroup_size` and `NumVgprs`. */
type Settings = Map<string, string>;

export interface NamedTarget {
  readonly triple: string;
  readonly cpu: string;
  readonly features: string;
  readonly line: number;
}

const TARGET = /^\.(?:amdgcn_target|amd_amdgpu_isa) +"(amdgcn-\w*-\w*)-\w*-(gfx[\w-]+)((?:[:+][\w-]+[+-]?)*)"/;
const SECTION = /^\.(amdgpu_metadata|amdgpu_pal_metadata|amd_kernel_code_t)$/;

export class Declarations {
  readonly symbols = new Symbols();
  target: NamedTarget | undefined;
  /** The labels that are said to be functions. */
  readonly functions = new Set<string>();
  private readonly settings = new Map<string, Settings>();
  /** Those of the function that was named last. */
  private current: Settings = new Map();
  private section: string | undefined;
  /** The kernel that the metadata is describing, and the key whose list is open. */
  private listed: Settings = new Map();
  private listKey = '';

  get takesWholeLines(): boolean {
    return this.section !== undefined;
  }

  /** Undefined if the text does not say, or not as a number. */
  number(name: string, ...keys: string[]): number | undefined {
    for (const key of keys) {
      const text = this.text(name, key);
      const value = text === undefined ? undefined : this.symbols.evaluate(text);
      if (value !== undefined) return value;
    }
    return undefined;
  }

  text(name: string, key: string): string | undefined {
    return this.settings.get(name)?.get(key);
  }

  /** Whether any function has the setting. */
  mentions(key: string): boolean {
    return [...this.settings.values()].some((settings) => settings.has(key));
  }

  /** One of the symbols in which llc sums up a function and its callees, such as `num_vgpr`. */
  resource(name: string, resource: string): number | undefined {
    return this.symbols.valueOf(`${name}.${resource}`) ?? this.symbols.valueOf(`.L${name}.${resource}`);
  }

  read(text: string, line: number): void {
    if (this.section) return this.readInSection(text);
    this.section = SECTION.exec(text)?.[1];
    const [, triple, cpu, features] = TARGET.exec(text) ?? [];
    const [, symbol, value] = /^\.(?:set|equ) +"?([^",]+)"? *, *(.+)/.exec(text) ?? [];
    const [, typed] = /^\.type +"?([^",]+)"? *, *@function/.exec(text) ?? [];
    const [, kernel] = /^\.(?:amdhsa_kernel|amdgpu_hsa_kernel) +"?([^"]+)/.exec(text) ?? [];
    const [, key, setting] = /^(\.amdhsa_\w+) +(.+)/.exec(text) ?? /^; (\w+): (\d+)(?: |$)/.exec(text) ?? [];
    if (cpu) this.target ??= { triple, cpu, features: featuresIn(features), line };
    else if (symbol) this.symbols.define(symbol, value);
    else if (typed ?? kernel) {
      this.functions.add(typed ?? kernel);
      this.current = this.settingsOf(typed ?? kernel);
      if (kernel) this.current.set('kernel', '1');
    } else if (key) this.current.set(key, setting);
  }

  private settingsOf(name: string): Settings {
    if (!this.settings.has(name)) this.settings.set(name, new Map());
    return this.settings.get(name)!;
  }

  private readInSection(text: string): void {
    if (text.startsWith('.end_')) this.section = undefined;
    else if (this.section === 'amdgpu_metadata') this.readMetadata(text);
    else if (this.section === 'amd_kernel_code_t') {
      const [, key, value] = /^(\w+) *= *(.+)/.exec(text) ?? [];
      if (key) this.current.set(key, value);
    }
  }

  /** Keys come in alphabetical order, so a kernel's `.symbol` follows all that is wanted of it. */
  private readMetadata(text: string): void {
    const [, key, value] = /^(?:- +)?(\.\w+): *(.*)/.exec(text) ?? [];
    const [, item] = /^- +(\d+)$/.exec(text) ?? [];
    if (item) this.listed.set(this.listKey, `${this.listed.get(this.listKey)} ${item}`.trim());
    else if (key === '.symbol') {
      const settings = this.settingsOf(value.replace(/^['"]|\.kd['"]?$/g, ''));
      for (const entry of this.listed) settings.set(...entry);
      this.listed = new Map();
    } else if (key) this.listed.set((this.listKey = key), value);
  }
}

/** `:sramecc+:xnack-` as `-mattr` takes it. */
function featuresIn(targetId: string): string {
  return [...targetId.matchAll(/:(xnack|sramecc)([+-])/g)].map(([, name, sign]) => sign + name).join();
}
