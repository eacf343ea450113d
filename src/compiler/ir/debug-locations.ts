// Source locations, which are `!DILocation` nodes.
import { MetadataNode } from './metadata.ts';
import type { Metadata } from './metadata.ts';
import type { IrModule } from './module.ts';

interface Place {
  readonly line: number;
  readonly column: number;
  readonly scope: MetadataNode | undefined;
  readonly inlinedAt: MetadataNode | undefined;
}

const DEBUG_INFO_VERSION = 3n;
/** Scopes and inlined calls nest no deeper than this, unless the metadata goes in a circle. */
const DEEPEST = 1000;

/** llc drops all debug information from a module that does not state the current version of it. */
export function hasDebugInfo(module: IrModule): boolean {
  return module.flag('Debug Info Version') === DEBUG_INFO_VERSION;
}

function linked(node: MetadataNode | undefined, field: string): MetadataNode | undefined {
  const item = node?.field(field);
  return item?.kind === 'node' ? item : undefined;
}

function numberIn(node: MetadataNode, field: string): number {
  const item = node.field(field);
  return item?.kind === 'word' ? Number(item.text) : 0;
}

export function placeOf(location: MetadataNode): Place {
  const [line, column] = ['line', 'column'].map((field) => numberIn(location, field));
  return { line, column, scope: linked(location, 'scope'), inlinedAt: linked(location, 'inlinedAt') };
}

function chainOf(
  first: MetadataNode | undefined,
  field: string,
  isLast?: (node: MetadataNode) => boolean,
): MetadataNode[] {
  const chain: MetadataNode[] = [];
  for (let node = first; node && chain.length < DEEPEST; node = isLast?.(node) ? undefined : linked(node, field)) {
    chain.push(node);
  }
  return chain;
}

/** From the innermost to the function. */
function scopesOf(location: MetadataNode): MetadataNode[] {
  return chainOf(linked(location, 'scope'), 'scope', (scope) => scope.specialization === 'DISubprogram');
}

/** Makes each location of a module once, as LLVM does, so that `===` compares them. */
export class Locations {
  private static readonly byModule = new WeakMap<IrModule, Locations>();
  private readonly known = new Map<string, MetadataNode>();
  private readonly ids = new Map<MetadataNode | undefined, number>();

  static of(module: IrModule): Locations {
    if (!this.byModule.has(module)) this.byModule.set(module, new Locations(module));
    return this.byModule.get(module)!;
  }

  private constructor(module: IrModule) {
    for (const node of module.metadata.values()) {
      const isPlain = node.specialization === 'DILocation' && !node.isDistinct && !node.field('atomGroup');
      if (isPlain && !node.field('isImplicitCode')) this.known.set(this.keyOf(placeOf(node)), node);
    }
  }

  /** The location of one instruction that does the work of two: as much as theirs have in common. */
  merge(a: MetadataNode | undefined, b: MetadataNode | undefined): MetadataNode | undefined {
    if (!a || !b || a === b) return a === b ? a : undefined;
    const [ours, theirs] = [a, b].map((location) => chainOf(location, 'inlinedAt'));
    const isInOneCall = (one: MetadataNode, other: MetadataNode): boolean =>
      linked(one, 'inlinedAt') === linked(other, 'inlinedAt') && scopesOf(one).at(-1) === scopesOf(other).at(-1);
    let next = theirs.findIndex((other) => ours.some((one) => isInOneCall(one, other)));
    let own = next < 0 ? -1 : ours.findIndex((one) => isInOneCall(one, theirs[next]));
    let merged = linked(ours[own], 'inlinedAt');
    for (; own >= 0 && next >= 0; own--, next--) {
      const common = this.commonPlace(ours[own], theirs[next], merged);
      if (!common) break;
      merged = this.at(common);
    }
    return merged ?? this.at({ line: 0, column: 0, scope: linked(a, 'scope'), inlinedAt: undefined });
  }

  private commonPlace(a: MetadataNode, b: MetadataNode, inlinedAt: MetadataNode | undefined): Place | undefined {
    const [one, other] = [placeOf(a), placeOf(b)];
    const [ours, theirs] = [scopesOf(a), scopesOf(b)];
    if (ours.at(-1) !== theirs.at(-1)) return undefined;
    const scope = theirs.find((each) => ours.includes(each));
    const isOneFile = [one.scope, other.scope].every((each) => linked(each, 'file') === linked(scope, 'file'));
    const isOneLine = isOneFile && one.line === other.line;
    return {
      line: isOneLine ? one.line : 0,
      column: isOneLine && one.column === other.column ? one.column : 0,
      scope,
      inlinedAt,
    };
  }

  private at(place: Place): MetadataNode {
    const key = this.keyOf(place);
    if (!this.known.has(key)) {
      const word = (value: number): Metadata => ({ kind: 'word', text: String(value) });
      const { line, column, scope, inlinedAt } = place;
      const fields = Object.entries({ line: word(line), column: column ? word(column) : undefined, scope, inlinedAt });
      const stated = fields.filter(([, item]) => item);
      const node = new MetadataNode(stated.map(([, item]) => item!));
      this.known.set(
        key,
        Object.assign(node, { specialization: 'DILocation', fieldNames: stated.map(([name]) => name) }),
      );
    }
    return this.known.get(key)!;
  }

  private keyOf({ line, column, scope, inlinedAt }: Place): string {
    for (const node of [scope, inlinedAt]) if (!this.ids.has(node)) this.ids.set(node, this.ids.size);
    return [line, column, this.ids.get(scope), this.ids.get(inlinedAt)].join();
  }
}
