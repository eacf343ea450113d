// MIR holds a debug location as text. These go between that and the module's metadata.
import { Locations, placeOf } from '../ir/debug-locations.ts';
import type { MetadataNode } from '../ir/metadata.ts';
import type { IrModule } from '../ir/module.ts';
import type { Instruction } from '../mir/instruction.ts';
import { AS_WRITTEN, printMetadata } from '../syntax/ir/print/values.ts';

const PREFIX = 'debug-location ';

/** The locations that have no number, by their text. */
const spelledOut = new WeakMap<IrModule, Map<string, MetadataNode>>();

/** MIR spells out only expressions and locations that have no number. */
export function metadataText(module: IrModule, node: MetadataNode): string {
  const numberOf = (each: MetadataNode): number | undefined => {
    if (each.specialization === 'DIExpression') return undefined;
    return each.specialization === 'DILocation' ? each.number : module.numberOf(each);
  };
  const text = printMetadata(node, { ...AS_WRITTEN, node: numberOf });
  if (text.startsWith('!DILocation')) spelledOut.set(module, (spelledOut.get(module) ?? new Map()).set(text, node));
  return text;
}

export function locationIn(attachments: readonly string[] | undefined): string | undefined {
  return attachments?.find((each) => each.startsWith(PREFIX));
}

function nodeOf(module: IrModule | undefined, location: string): MetadataNode | undefined {
  const text = location.slice(PREFIX.length);
  return module && (module.nodeNumbered(Number(text.slice(1))) ?? spelledOut.get(module)?.get(text));
}

/** Line 0 stands for no line in particular. */
export function hasLine({ attachments, block }: Instruction): boolean {
  const location = locationIn(attachments);
  if (!location) return false;
  const node = nodeOf(block!.parent.ir.module, location);
  return node ? placeOf(node).line !== 0 : !location.includes('line: 0,');
}

/** What two locations have in common. Undefined if the module does not have both. */
export function mergedLocation(module: IrModule | undefined, a: string, b: string): string | undefined {
  const [first, second] = [nodeOf(module, a), nodeOf(module, b)];
  const merged = first && second && Locations.of(module!).merge(first, second);
  return merged && PREFIX + metadataText(module!, merged);
}
