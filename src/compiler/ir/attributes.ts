import { spellString } from './spelling.ts';
import type { IrType } from './types.ts';

/**
 * A keyword's argument as text, or as a type for `byval` and its kin: `align 4` has '4', `range(i32 0, 9)` has
 * 'i32 0, 9', and `nounwind` has ''. A string attribute's key starts with a quote: see `stringKey`.
 */
export type AttributeValue = string | IrType;

/** The key of `"target-cpu"="…"`, which no keyword can have. */
export function stringKey(name: string): string {
  return `"${name}`;
}

/** The attributes of a function, a result or an argument. Immutable once the module is read. */
export class Attributes {
  constructor(
    readonly own: ReadonlyMap<string, AttributeValue> = new Map(),
    /** Those that it takes from `#0` and the like. */
    readonly groups: readonly AttributeGroup[] = [],
  ) {}

  get(key: string): AttributeValue | undefined {
    return this.groups.findLast(({ attributes }) => attributes.has(key))?.attributes.get(key) ?? this.own.get(key);
  }

  has(keyword: string): boolean {
    return this.get(keyword) !== undefined;
  }

  /** The value of `"name"="value"`, or '' for a bare `"name"`. */
  string(name: string): string | undefined {
    return this.get(stringKey(name)) as string | undefined;
  }

  /** Of `align`, `dereferenceable` and the like. */
  number(keyword: string): number | undefined {
    return this.has(keyword) ? Number(this.get(keyword)) : undefined;
  }

  /** Of `byval`, `byref`, `sret` and the like. */
  type(keyword: string): IrType | undefined {
    const value = this.get(keyword);
    return typeof value === 'object' ? value : undefined;
  }

  all(): Map<string, AttributeValue> {
    const all = new Map(this.own);
    for (const { attributes } of this.groups) for (const [key, value] of attributes) all.set(key, value);
    return all;
  }

  /** A copy with these set, or removed where the value is undefined. */
  with(changes: Readonly<Record<string, AttributeValue | undefined>>): Attributes {
    const all = this.all();
    for (const [key, value] of Object.entries(changes)) {
      if (value === undefined) all.delete(key);
      else all.set(key, value);
    }
    return new Attributes(all);
  }
}

export interface AttributeGroup {
  readonly number: number;
  readonly attributes: Map<string, AttributeValue>;
}

export const NO_ATTRIBUTES = new Attributes();

export function spellAttribute(key: string, value: AttributeValue, isInGroup = false): string {
  const text = typeof value === 'string' ? value : value.text;
  if (key[0] === '"') return spellString(key.slice(1)) + (text && `=${spellString(text)}`);
  if (isInGroup && (key === 'align' || key === 'alignstack')) return `${key}=${text}`;
  return key === 'align' ? `align ${text}` : key + (text && `(${text})`);
}

/** The attributes at each place of a function's signature, or of a call. */
export interface Signature {
  /** `ccc`, `amdgpu_kernel` and so on. One that has no name is `cc 12`. */
  readonly convention: string;
  readonly attributes: Attributes;
  readonly resultAttributes: Attributes;
  /** It may be shorter than the list of arguments. */
  readonly argumentAttributes: readonly Attributes[];
}

export const PLAIN_SIGNATURE: Signature = {
  convention: 'ccc',
  attributes: NO_ATTRIBUTES,
  resultAttributes: NO_ATTRIBUTES,
  argumentAttributes: [],
};
