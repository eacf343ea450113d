// Moving one instruction's operands between banks.
import type { Instruction } from '../../../mir/instruction.ts';
import type { Register } from '../../../mir/registers.ts';
import { S1, S32, V2S16 } from '../../../mir/types.ts';
import type { LowLevelType } from '../../../mir/types.ts';
import { on } from '../../../lowering/banked.ts';
import type { Builder } from '../../../rewrite/builder.ts';
import { bankOf } from '../../../target/register-classes.ts';

export const READ_ANY_LANE = 'G_AMDGPU_READANYLANE';

/** Replaces each register that the root reads by what `convert` makes of it, before the root. */
export function convertSources(
  build: Builder,
  root: Instruction,
  convert: (source: Register, position: number) => Register,
): void {
  let position = 0;
  root.operands.forEach((operand, index) => {
    if (operand.kind !== 'register' || operand.isDef || !operand.register.type) return;
    build.before(root);
    const converted = convert(operand.register, position++);
    if (converted !== operand.register) build.setOperand(root, index, converted);
  });
}

/** A boolean becomes a lane mask, and anything else goes into VGPRs. */
export function toVector(build: Builder, source: Register): Register {
  if (source.type !== S1)
    return bankOf(source) === 'vgpr' ? source : on(build, 'vgpr').value('COPY', source.type!, source);
  if (bankOf(source) !== 'sgpr') return source;
  return on(build, 'vcc').value('G_AMDGPU_COPY_VCC_SCC', S1, on(build, 'sgpr').value('G_ANYEXT', S32, source));
}

export function sourcesToVector(build: Builder, root: Instruction): void {
  convertSources(build, root, (source) => toVector(build, source));
}

/** A scalar boolean's other bits are undefined, so they are cleared before it is tested. */
export function toCondition(build: Builder, source: Register): Register {
  const scalar = on(build, 'sgpr');
  return scalar.value('G_AND', S32, scalar.value('G_ANYEXT', S32, source), scalar.constant(1));
}

/** Has the root make 32 bits in an SGPR, from which the narrower result is cut. */
export function widenResult(build: Builder, root: Instruction, index: number): void {
  const narrow = root.virtual(index);
  const wide = on(build, 'sgpr').register(S32);
  build.setOperand(root, index, wide);
  if (narrow.users.length > 0) build.after(root).value('G_TRUNC', narrow, wide);
}

/** Reads a VGPR value into SGPRs, with `readDword` for each of its dwords. */
export function readLane(
  build: Builder,
  source: Register,
  result: Register | LowLevelType,
  readDword: (result: Register | LowLevelType, dword: Register) => Register,
): Register {
  const type = source.type!;
  if (type.bits === 32) return readDword(result, source);
  const part = !type.isVector ? S32 : type.element.bits === 16 ? V2S16 : type.element;
  const parts = on(build, 'vgpr')
    .unmerge(source, part)
    .map((each) => readLane(build, each, part, readDword));
  return on(build, 'sgpr').merge(result, parts);
}

/** Has the root make its uniform result on the vector side, and brings that back to an SGPR. */
export function readResultBack(build: Builder, root: Instruction): void {
  const scalar = on(build, 'sgpr');
  const [result, type] = [root.register(0), root.type(0)];
  const made = on(build, type === S1 ? 'vcc' : 'vgpr').register(type);
  build.setOperand(root, 0, made);
  build.after(root);
  if (type.bits >= 32) readLane(build, made, result, (to, dword) => scalar.value(READ_ANY_LANE, to, dword));
  else if (type === S1) scalar.value('G_TRUNC', result, scalar.value('G_AMDGPU_COPY_SCC_VCC', S32, made));
  else
    scalar.value('G_TRUNC', result, scalar.value(READ_ANY_LANE, S32, on(build, 'vgpr').value('G_ANYEXT', S32, made)));
}
