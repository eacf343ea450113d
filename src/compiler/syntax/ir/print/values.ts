// Operands and metadata as text.
import type { Constant, ConstantExpression } from '../../../ir/constants.ts';
import { memberOf } from '../../../ir/constants.ts';
import type { Metadata, MetadataNode } from '../../../ir/metadata.ts';
import { FAST_MATH_FLAGS, isCast } from '../../../ir/operation.ts';
import type { IrFlag } from '../../../ir/operation.ts';
import { spellBytes, spellString } from '../../../ir/spelling.ts';
import { braced, I1, TOKEN } from '../../../ir/types.ts';
import type { IrValue, Local } from '../../../ir/values.ts';
import { floatText } from '../../float-text.ts';

/** Says what things are called. The printer of a whole module also learns from it what must be declared. */
export interface Naming {
  local(local: Local): string;
  global(global: Constant & { kind: 'global' }): string;
  /** Undefined for a node that is printed in place. */
  node(node: MetadataNode): number | undefined;
}

/** Names and numbers as the source has them. */
export const AS_WRITTEN: Naming = {
  local: ({ spelling }) => spelling,
  global: ({ spelling }) => spelling,
  node: ({ number }) => number,
};

/** With its type. */
export function printOperand(value: IrValue, naming = AS_WRITTEN): string {
  return `${value.type.text} ${printValue(value, naming)}`;
}

export function printOperands(values: readonly IrValue[], naming: Naming): string[] {
  return values.map((value) => printOperand(value, naming));
}

export function printValue(value: IrValue, naming = AS_WRITTEN): string {
  switch (value.kind) {
    case 'argument':
    case 'instruction':
      return naming.local(value);
    case 'global':
      return naming.global(value);
    case 'integer':
      return String(value.type === I1 ? value.value !== 0n : value.value);
    case 'float':
      return floatText(value.type.format, value.pattern);
    case 'zero':
      return value.type.kind === 'pointer' ? 'null' : value.type === TOKEN ? 'none' : 'zeroinitializer';
    case 'undef':
    case 'poison':
      return value.kind;
    case 'bytes':
      return `c${spellBytes(value.bytes)}`;
    case 'splat': {
      const element = printOperand(value.element, naming);
      const isShort = value.element.kind === 'integer' || value.element.kind === 'float' || value.type.isScalable;
      return isShort ? `splat (${element})` : `<${Array(value.type.length).fill(element).join(', ')}>`;
    }
    case 'aggregate': {
      const [{ type }, members] = [value, printOperands(value.members, naming)];
      if (type.kind === 'struct') return braced(members, type.isPacked);
      return type.kind === 'array' ? `[${members.join(', ')}]` : `<${members.join(', ')}>`;
    }
    case 'expression':
      return printExpression(value, naming);
    case 'address':
      return value.before + naming.global(value.global) + value.after;
    case 'assembly':
      return `${['asm', ...value.marks].join(' ')} ${spellString(value.text)}, ${spellString(value.constraints)}`;
    case 'metadata':
      return printMetadata(value.metadata, naming);
  }
}

/** A mask is spelt out, even where its elements are all the same. */
export function printMask(mask: IrValue, naming: Naming): string {
  if (mask.kind !== 'splat') return printOperand(mask, naming);
  const members = Array.from({ length: mask.type.length }, (_, index) => memberOf(mask, index)!);
  return printOperand({ kind: 'aggregate', type: mask.type, members }, naming);
}

/** Each with a space before it. */
export function printFlags(flags: readonly IrFlag[]): string {
  if (FAST_MATH_FLAGS.every((flag) => flags.includes(flag))) return ' fast';
  return flags.map((flag) => ` ${flag}`).join('');
}

function printExpression({ opcode, type, operands, flags, details }: ConstantExpression, naming: Naming): string {
  const { predicate, inRange, elementType } = details;
  const items = [...(elementType ? [elementType.text] : []), ...printOperands(operands, naming)].join(', ');
  const lead =
    opcode + printFlags(flags) + (predicate ? ` ${predicate}` : '') + (inRange ? ` inrange(${inRange})` : '');
  return `${lead} (${items}${isCast(opcode) ? ` to ${type.text}` : ''})`;
}

export function printMetadata(metadata: Metadata, naming = AS_WRITTEN): string {
  if (metadata.kind === 'word') return metadata.text;
  if (metadata.kind === 'string') return `!${spellString(metadata.text)}`;
  if (metadata.kind === 'constant') return printOperand(metadata.value, naming);
  const number = naming.node(metadata);
  return number === undefined ? printNode(metadata, naming) : `!${number}`;
}

/** What follows `!7 =`. */
export function printNode(node: MetadataNode, naming = AS_WRITTEN): string {
  const { isDistinct, specialization, fieldNames } = node;
  const items = node.items.map((item, index) => {
    const [name, text] = [fieldNames[index], printMetadata(item, naming)];
    const isBareList = specialization === 'GenericDINode' && name === 'operands';
    return name ? `${name}: ${isBareList ? text.slice(1) : text}` : text;
  });
  const body = specialization ? `${specialization}(${items.join(', ')})` : `{${items.join(', ')}}`;
  return `${isDistinct ? 'distinct ' : ''}!${body}`;
}
