import type { Constant } from './constants.ts';

export type Metadata =
  | MetadataNode
  | { readonly kind: 'string'; readonly text: string }
  | { readonly kind: 'constant'; readonly value: Constant }
  /** `null`, and what the fields of debug information hold that is not metadata: `7`, `DW_TAG_member`, `"name"`. */
  | { readonly kind: 'word'; readonly text: string };

/** `!{…}`, or a specialised node such as `!DILocation(…)`. Immutable once the module is read. */
export class MetadataNode {
  /** The N of `!N`. Without one it is printed where it is used. See `IrModule.numberOf`. */
  number: number | undefined = undefined;
  isDistinct = false;
  /** `DILocation`, or '' for a tuple. */
  specialization = '';
  /** The name of each item of a specialised node, or '' where it has none. */
  fieldNames: readonly string[] = [];
  /** False for a node that a dump mentions and leaves out. */
  isDefined = true;

  constructor(public items: readonly Metadata[] = []) {}

  get kind(): 'node' {
    return 'node';
  }

  field(name: string): Metadata | undefined {
    return this.items[this.fieldNames.indexOf(name)];
  }

  integer(index: number): bigint | undefined {
    const item = this.items[index];
    return item?.kind === 'constant' && item.value.kind === 'integer' ? item.value.value : undefined;
  }

  string(index: number): string | undefined {
    const item = this.items[index];
    return item?.kind === 'string' ? item.text : undefined;
  }
}

/** What a mark such as `!amdgpu.uniform` points to. */
export const EMPTY_NODE = new MetadataNode();

/** By kind, without the `!`. A global may have several of one kind. */
export type Attachments = readonly (readonly [kind: string, node: MetadataNode])[];

export const NO_ATTACHMENTS: Attachments = [];

export function attached(attachments: Attachments, kind: string): MetadataNode | undefined {
  return attachments.findLast(([each]) => each === kind)?.[1];
}

/** With `kind` set to `node`, or removed. */
export function withAttached(attachments: Attachments, kind: string, node: MetadataNode | undefined): Attachments {
  const others = attachments.filter(([each]) => each !== kind);
  return node ? [...others, [kind, node]] : others;
}
