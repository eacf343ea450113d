import type { AttributeGroup } from './attributes.ts';
import type { IrDefinition } from './definition.ts';
import type { IrGlobal } from './global.ts';
import type { MetadataNode } from './metadata.ts';
import type { StructType } from './types.ts';

/** What the text held. Passes change clones of its functions, and never the module. Maps are in the text's order. */
export class IrModule {
  sourceFilename: string | undefined = undefined;
  dataLayout: string | undefined = undefined;
  triple: string | undefined = undefined;
  /** What no pass looks into, as text: `module asm "…"`, `$c = comdat any`. */
  readonly directives: string[] = [];
  /** By their spelling, with the `%`. */
  readonly structs = new Map<string, StructType>();
  /** By their spelling, with the `@`. */
  readonly globals = new Map<string, IrGlobal>();
  readonly definitions: IrDefinition[] = [];
  readonly attributeGroups = new Map<number, AttributeGroup>();
  readonly metadata = new Map<number, MetadataNode>();
  /** By their name, without the `!`. */
  readonly namedMetadata = new Map<string, MetadataNode[]>();
  /** In the order of their first mention, by which MIR numbers them. */
  readonly syncScopes = new Set<string>();
  /** Higher than any that the text has. */
  nextMetadataNumber = 0;
  private readonly laterNodes = new Map<number, MetadataNode>();
  private readonly laterNumbers = new Map<MetadataNode, number>();

  /** MIR can name a node only by number, so one that has none gets one here, by which the printer then knows it. */
  numberOf(node: MetadataNode): number {
    const number = this.knownNumberOf(node) ?? this.nextMetadataNumber++;
    if (node.number !== undefined) return number;
    this.laterNumbers.set(node, number);
    this.laterNodes.set(number, node);
    return number;
  }

  nodeNumbered(number: number): MetadataNode | undefined {
    return this.metadata.get(number) ?? this.laterNodes.get(number);
  }

  knownNumberOf(node: MetadataNode): number | undefined {
    return node.number ?? this.laterNumbers.get(node);
  }

  /** The integer that `!llvm.module.flags` gives for a name. */
  flag(name: string): bigint | undefined {
    return this.namedMetadata
      .get('llvm.module.flags')
      ?.find((node) => node.string(1) === name)
      ?.integer(2);
  }
}
