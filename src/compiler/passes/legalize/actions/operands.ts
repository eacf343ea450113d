// Changing the type of one operand in place, with a conversion beside the instruction.
import type { Instruction } from '../../../mir/instruction.ts';
import type { OpcodeName } from '../../../mir/names.ts';
import type { Register } from '../../../mir/registers.ts';
import type { LowLevelType } from '../../../mir/types.ts';
import type { CseBuilder } from '../../../rewrite/cse-builder.ts';
import type { Retype } from '../table.ts';

/** Makes operand `position` read its old value through `opcode`: an extension, G_TRUNC or G_BITCAST. */
export function convertSource(
  build: CseBuilder,
  root: Instruction,
  position: number,
  type: LowLevelType,
  opcode: OpcodeName,
): void {
  build.setOperand(root, position, build.value(opcode, type, root.register(position)));
}

/**
 * Gives result `position` a new register, from which `restore` makes the old one.
 * The builder steps past one instruction each time, so convert the sources first.
 */
export function replaceResult(
  build: CseBuilder,
  root: Instruction,
  position: number,
  type: LowLevelType,
  restore: (old: Register, replacement: Register) => void,
): void {
  const old = root.register(position);
  const replacement = build.register(type);
  build.at(build.block, build.cursor ? build.cursor.next : build.block.first);
  build.setOperand(root, position, replacement);
  restore(old, replacement);
}

export function convertResult(
  build: CseBuilder,
  root: Instruction,
  position: number,
  type: LowLevelType,
  opcode: OpcodeName = 'G_TRUNC',
): void {
  replaceResult(build, root, position, type, (old, replacement) => build.value(opcode, old, replacement));
}

/** The positions of the registers that the instruction reads. */
export function sourcePositions(root: Instruction): number[] {
  return root.operands.flatMap((operand, position) =>
    operand.kind === 'register' && !operand.isDef && !operand.isImplicit ? position : [],
  );
}

/** For opcodes with one type: converts every source by `extension`, and the result back by `truncation`. */
export function widenAll(extension: OpcodeName, truncation: OpcodeName = 'G_TRUNC'): Retype {
  return (build, root, type) => {
    for (const position of sourcePositions(root)) convertSource(build, root, position, type, extension);
    convertResult(build, root, 0, type, truncation);
  };
}
