// The scalar ALU has only 32-bit and 64-bit operations, so narrower values are widened around them.
import type { Instruction } from '../../../mir/instruction.ts';
import type { OpcodeName } from '../../../mir/names.ts';
import type { Bank, Register } from '../../../mir/registers.ts';
import { S32 } from '../../../mir/types.ts';
import { on } from '../../../lowering/banked.ts';
import type { Builder } from '../../../rewrite/builder.ts';
import { bankOf } from '../../../target/register-classes.ts';

/** A lane mask is extended by choosing between two constants in each lane. */
function extendTo32(build: Builder, bank: Bank, extension: OpcodeName, source: Register): Register {
  const here = on(build, bank);
  if (bankOf(source) !== 'vcc') return here.value(extension, S32, source);
  return here.value('G_SELECT', S32, source, here.constant(extension === 'G_SEXT' ? -1 : 1), here.constant(0));
}

/** Emits the extension where the builder stands. */
export function widenSource(build: Builder, root: Instruction, index: number, bank: Bank, extension: OpcodeName): void {
  build.setOperand(root, index, extendTo32(build, bank, extension, root.register(index)));
}

export function widenResult(build: Builder, root: Instruction, index: number, bank: Bank): void {
  const narrow = root.register(index);
  const wide = on(build, bank).register(S32);
  build.setOperand(root, index, wide);
  if (root.isPhi) build.at(root.block!, root.block!.firstNonPhi);
  else build.after(root);
  build.value('G_TRUNC', narrow, wide);
}
