// Small runs of instructions that many rules emit.
import type { OpcodeName } from '../../mir/names.ts';
import { def, use } from '../../mir/operands.ts';
import type { Register, RegisterClass, SubRegisterIndex } from '../../mir/registers.ts';
import type { Destination, Source } from '../../rewrite/builder.ts';
import { opcodeInfo } from '../../target/opcodes.ts';
import { registerClass } from '../../target/register-classes.ts';
import { HI16, LO16, subRegisterAt } from '../../target/sub-registers.ts';
import { sideBySide, TEMPORARY } from './builder.ts';
import type { NamedSources, SelectBuilder } from './builder.ts';
import { SREG_64, VGPR_16, VGPR_32, VREG_64 } from './classes.ts';

/** The classes of the two halves of any scalar pair. */
export const SCALAR_LOW = registerClass('sreg_32_xexec_hi_and_sreg_32_xm0');
export const SCALAR_HIGH = registerClass('sreg_32_xm0');

/** Emits an ALU instruction from its plain sources. Modifiers are 0 unless named, and a carry-out is dead. */
export function compute(
  build: SelectBuilder,
  opcode: OpcodeName,
  result: Destination,
  { 0: src0, 1: src1, 2: src2 }: readonly Source[],
  others?: NamedSources,
): Register {
  const hasCarryOut = opcodeInfo(opcode)?.defCount === 2;
  const results = hasCarryOut ? [result, def(build.register({}), { isDead: true })] : [result];
  return build.machine(opcode, results, others ? { src0, src1, src2, ...others } : { src0, src1, src2 }).register(0);
}

/** As `compute`, into a new register. */
export function step(build: SelectBuilder, opcode: OpcodeName, ...sources: Source[]): Register {
  return compute(build, opcode, TEMPORARY, sources);
}

export function undefinedValue(build: SelectBuilder, result = TEMPORARY): Register {
  return build.unconstrained('IMPLICIT_DEF', [result], []).register(0);
}

/** Copies a part of `source`, which has to be in the class `whole`. */
export function copyPart(
  build: SelectBuilder,
  result: Destination,
  source: Register,
  subRegister: SubRegisterIndex,
  [part, whole]: readonly [RegisterClass, RegisterClass],
): Register {
  return build.bindClasses(build.unconstrained('COPY', [result], [use(source, { subRegister })]), part, whole);
}

export function vectorDword(build: SelectBuilder, pair: Register, dword: number, result = TEMPORARY): Register {
  return copyPart(build, result, pair, subRegisterAt(dword), [VGPR_32, VREG_64]);
}

export function lowHalf(build: SelectBuilder, source: Register, result = TEMPORARY): Register {
  return copyPart(build, result, source, LO16, [VGPR_16, VGPR_32]);
}

export function vectorPair(build: SelectBuilder, result: Destination, low: Register, high: Register): Register {
  return build.bindClasses(build.regSequence(result, sideBySide([low, high])), VREG_64, VGPR_32, VGPR_32);
}

export function scalarPair(build: SelectBuilder, result: Destination, low: Register, high: Register): Register {
  return build.bindClasses(build.regSequence(result, sideBySide([low, high])), SREG_64, SCALAR_LOW, SCALAR_HIGH);
}

/** Two 16-bit registers as one VGPR, or as the first of two. */
export function joinHalves(
  build: SelectBuilder,
  result: Destination,
  [low, high, upperDword]: readonly Register[],
): Register {
  const halves = [[low, LO16] as const, [high, HI16] as const];
  if (!upperDword) return build.bindClasses(build.regSequence(result, halves), VGPR_32, VGPR_16, VGPR_16);
  const sequence = build.regSequence(result, [...halves, [upperDword, subRegisterAt(1)]]);
  return build.bindClasses(sequence, VREG_64, VGPR_16, VGPR_16, VGPR_32);
}

/** Builds a 64-bit vector result one dword at a time, the high one first. */
export function byDwords(build: SelectBuilder, result: Register, make: (dword: number) => Register): void {
  const high = make(1);
  vectorPair(build, result, make(0), high);
}
