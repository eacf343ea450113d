// LLVM folds a floating-point negation or absolute value into some integer instructions too.
import type { OpcodeName } from '../../../../mir/names.ts';
import type { Register } from '../../../../mir/registers.ts';
import { operandIndex } from '../../../../target/opcodes.ts';
import type { SelectBuilder } from '../../builder.ts';
import { readPackedSource, withPackedModifiers } from '../../packed-modifiers.ts';
import { readSource, sourceOperands, unmodified, withModifiers } from '../../source-modifiers.ts';

/** For a source that has no modifiers. LLVM 22 looks through the sign change all the same, and so loses it. */
export function withoutSign(build: SelectBuilder, source: Register): Register {
  return readSource(build, withModifiers(source));
}

/** For the rows of a table, only some of which lose the sign. */
export interface SourceReading {
  read(build: SelectBuilder, source: Register): Register;
  /** What was lost, to end a sentence with; empty if nothing was. */
  clause(source: Register): string;
}

export const KEEPS_SIGN: SourceReading = { read: (_build, source) => source, clause: () => '' };

export const LOSES_SIGN: SourceReading = {
  read: withoutSign,
  clause(source) {
    const { register } = withModifiers(source);
    return register === source ? '' : `; LLVM 22 reads ${register} for ${source} here, and so loses a change of sign`;
  },
};

export function computeHalf(
  build: SelectBuilder,
  opcode: OpcodeName,
  result: Register,
  sources: readonly Register[],
  clamp = 0,
): void {
  const hasModifiers = operandIndex(opcode, 'src0_modifiers') !== undefined;
  const modified = sources.map((source) => (hasModifiers ? withModifiers(source) : unmodified(source)));
  build.machine(opcode, [result], { ...sourceOperands(build, modified, (_, { register }) => register), clamp });
}

export function computePacked(
  build: SelectBuilder,
  opcode: OpcodeName,
  result: Register,
  sources: readonly Register[],
  clamp = 0,
): void {
  const modified = sources.map((source) => withPackedModifiers(source));
  build.machine(opcode, [result], { ...sourceOperands(build, modified, readPackedSource), clamp });
}

export function selectWithSigns(
  build: SelectBuilder,
  result: Register,
  sources: readonly Register[],
  mask: Register,
): void {
  const modified = sources.map((source) => withModifiers(source, { keepsBits: true }));
  const operands = sourceOperands(build, modified);
  operands.src2 = mask;
  build.machine('V_CNDMASK_B32_e64', [result], operands);
}
