import { IrBlock } from './block.ts';
import { IrDefinition } from './definition.ts';
import { IrInstruction } from './instruction.ts';
import { IrArgument, isLocal } from './values.ts';
import type { Local } from './values.ts';

/** A copy with the same ids. It shares the module, the types, the constants and the metadata, which never change. */
export function cloneDefinition(original: IrDefinition): IrDefinition {
  const copy = new IrDefinition(original.module, original.symbol);
  copy.nextInstructionId = original.nextInstructionId;
  const copies: Local[] = new Array(original.nextInstructionId);
  const keep = <Copy extends Local>({ id, name, isNumbered, span }: Local, made: Copy): Copy =>
    (copies[id] = Object.assign(made, { name, isNumbered, span }));
  const copyOf = <Thing extends Local>(local: Thing): Thing => (copies[local.id] as Thing | undefined) ?? local;

  copy.arguments = original.arguments.map((each) => keep(each, new IrArgument(each.id, each.type, each.index)));
  copy.blocks = original.blocks.map((block) => keep(block, new IrBlock(block.id, copy)));
  const { instructions } = original;
  for (const each of instructions) keep(each, new IrInstruction(each.id, each));
  for (const each of instructions) {
    const made = copyOf(each);
    made.operands = each.operands.map((operand) => (isLocal(operand) ? copyOf(operand) : operand));
    if (each.blocks.length > 0) made.blocks = each.blocks.map(copyOf);
    copy.insert(made, copyOf(each.block!));
  }
  return copy;
}
