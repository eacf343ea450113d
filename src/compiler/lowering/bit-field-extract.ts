import type { Instruction } from '../mir/instruction.ts';
import { constantOf } from '../mir/look.ts';
import type { GenericOpcode } from '../mir/names.ts';
import type { Register } from '../mir/registers.ts';
import { S32 } from '../mir/types.ts';
import type { Guard } from '../rewrite/rule.ts';
import { registerClass } from '../target/register-classes.ts';
import { on } from './banked.ts';
import type { Builder } from '../rewrite/builder.ts';

interface ExtractOperands {
  readonly isSigned: boolean;
  /** The right shift that extends as the extract does. */
  readonly shift: GenericOpcode;
  readonly value: Register;
  readonly offset: Register;
  readonly width: Register;
}

/** Takes apart G_SBFX, G_UBFX or the intrinsics that do the same. */
export function extractOperands(root: Instruction): ExtractOperands {
  const [value, offset, width] = root.sources;
  const isSigned = root.operation === 'G_SBFX' || root.operation === 'llvm.amdgcn.sbfe';
  return { isSigned, shift: isSigned ? 'G_ASHR' : 'G_LSHR', value, offset, width };
}

/** Finishes a 64-bit extract in VGPRs, given the halves of the value once its field is shifted down to bit 0. */
export function trimHalves(build: Builder, root: Instruction, [low, high]: readonly Register[]): void {
  const vector = on(build, 'vgpr');
  const { isSigned, width } = extractOperands(root);
  const bits = constantOf(width)!;
  const extract = isSigned ? 'G_SBFX' : 'G_UBFX';
  const zero = vector.constant(0);
  if (bits < 0n || bits > 32n) {
    vector.merge(root.register(0), [low, vector.value(extract, S32, high, zero, vector.constant(bits - 32n))]);
    return;
  }
  const field = vector.value(extract, S32, low, zero, width);
  vector.merge(root.register(0), [field, isSigned ? vector.value('G_ASHR', S32, field, vector.constant(31)) : zero]);
}

/** S_BFE takes the offset in bits 0 to 5 of one operand, and the width from bit 16. */
export function emitScalarExtract(build: Builder, root: Instruction, options: { copiesOperands: boolean }): void {
  const scalar = on(build, 'sgpr');
  const { isSigned, value, offset, width } = extractOperands(root);
  const low = scalar.value('G_AND', S32, offset, scalar.constant(63));
  const field = scalar.value('G_OR', S32, low, scalar.value('G_SHL', S32, width, scalar.constant(16)));
  const result = root.register(0);
  const [input, control] = [value, field].map((source) =>
    options.copiesOperands ? scalar.value('COPY', source.type!, source) : source,
  );
  const output = options.copiesOperands ? scalar.register(result.type!) : result;
  build.value(`S_BFE_${isSigned ? 'I' : 'U'}${result.bits === 64 ? 64 : 32}`, output, input, control);
  for (const register of [output, input, control]) {
    if (register.isVirtual && register.bank) build.setClass(register, registerClass(`sreg_${register.bits}`));
  }
  if (output !== result) build.value('COPY', result, output);
}

export const hasKnownWidth: Guard = {
  holds: (root) => constantOf(extractOperands(root).width) !== undefined,
  whyNot: (root) => `The width ${extractOperands(root).width} is not a constant.`,
};

/** For a 64-bit G_SEXT_INREG. */
export const signIsInHighHalf: Guard = {
  holds: (root) => root.immediate(2) > 32n,
  whyNot: (root) => `The sign is bit ${root.immediate(2) - 1n}, which is in the low half.`,
};
