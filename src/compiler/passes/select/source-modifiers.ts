// A vector instruction can negate a source, or take its absolute value, for free.
import type { Instruction } from '../../mir/instruction.ts';
import { floatConstantOf, producer, producerThroughCopies, throughCopies } from '../../mir/look.ts';
import type { OpcodeName, OperandName } from '../../mir/names.ts';
import type { Register } from '../../mir/registers.ts';
import type { Source } from '../../rewrite/builder.ts';
import { memoized } from '../../target/decode.ts';
import { operandIndex } from '../../target/opcodes.ts';
import { bankOf } from '../../target/register-classes.ts';
import type { SelectBuilder } from './builder.ts';

/** The bits of a `src0_modifiers` operand. Packed instructions use the bit of `abs` to negate the high half. */
export const Modifier = { neg: 1, abs: 2, negHigh: 2, opSel: 4, opSelHigh: 8 } as const;

export interface ModifiedSource {
  /** What the generic instruction reads. */
  readonly original: Register;
  /** What the machine instruction reads. */
  readonly register: Register;
  readonly modifiers: number;
}

interface ModifierOptions {
  /** The instruction passes bits through unchanged, so it cannot stand in for the rounding of `0 - x`. */
  readonly keepsBits?: boolean;
}

export function unmodified(register: Register): ModifiedSource {
  return { original: register, register, modifiers: 0 };
}

/** Looks through a negation, and then through an absolute value. */
export function withModifiers(original: Register, options?: ModifierOptions): ModifiedSource {
  const origin = throughCopies(original);
  const subtraction = options?.keepsBits ? undefined : producer(origin, 'G_FSUB');
  if (subtraction && floatConstantOf(subtraction.register(1)) === 0) {
    return { original, register: subtraction.register(2), modifiers: Modifier.neg };
  }
  const negated = producer(origin, 'G_FNEG')?.register(1);
  const absolute = producer(negated ? throughCopies(negated) : origin, 'G_FABS')?.register(1);
  const modifiers = (negated ? Modifier.neg : 0) | (absolute ? Modifier.abs : 0);
  return { original, register: absolute ?? negated ?? original, modifiers };
}

export function modifiedSources({ sources }: Instruction): ModifiedSource[] {
  return sources.map((source) => withModifiers(source));
}

export function isSignChange(source: Register): boolean {
  return (producerThroughCopies(source, 'G_FNEG') ?? producerThroughCopies(source, 'G_FABS')) !== undefined;
}

/** A fold may uncover an SGPR. Reading it could pass the constant bus limit, so it is copied to where the original is. */
export function readSource(build: SelectBuilder, { original, register, modifiers }: ModifiedSource): Register {
  if (!modifiers || bankOf(register) === 'vgpr') return register;
  const { type, bank, registerClass } = original;
  return build.value('COPY', { type, bank, registerClass }, register);
}

type SourceReader = (build: SelectBuilder, source: ModifiedSource) => Register;

export const readInPlace: SourceReader = (_build, { register }) => register;

/** LLVM's patterns for arithmetic that can pick halves of registers leave an uncovered SGPR where it is. */
export const readerFor = memoized((opcode: OpcodeName): SourceReader =>
  operandIndex(opcode, 'op_sel') === undefined || /LDEXP|MINMAX|MAXMIN|MUMM/.test(opcode) ? readSource : readInPlace,
);

/** The operands `src0`, `src0_modifiers`, `src1` and so on, up to `src2`. A number stands for an inline constant. */
export function sourceOperands(
  build: SelectBuilder,
  sources: readonly (ModifiedSource | number | bigint)[],
  read: SourceReader = readSource,
): Partial<Record<OperandName, Source>> {
  const { 0: first, 1: second, 2: third } = sources;
  return {
    src0: typeof first === 'object' ? read(build, first) : first,
    src1: typeof second === 'object' ? read(build, second) : second,
    src2: typeof third === 'object' ? read(build, third) : third,
    src0_modifiers: modifiersOf(first),
    src1_modifiers: modifiersOf(second),
    src2_modifiers: modifiersOf(third),
  };
}

function modifiersOf(source: ModifiedSource | number | bigint | undefined): number {
  return typeof source === 'object' ? source.modifiers : 0;
}

/** A clause on the modifiers that were folded in, to end a sentence with; empty if there are none. */
export function modifierClause(sources: readonly ModifiedSource[]): string {
  const folded = sources.flatMap(({ register, modifiers }) => {
    const magnitude = modifiers & Modifier.abs ? `|${register}|` : `${register}`;
    return modifiers & (Modifier.neg | Modifier.abs) ? (modifiers & Modifier.neg ? '-' : '') + magnitude : [];
  });
  return folded.length ? `, reading ${folded.join(' and ')} through a free source modifier` : '';
}
