// Patterns and conditions that several integer families share.
import { knownBits } from '../../../../analysis/known-bits.ts';
import type { Instruction } from '../../../../mir/instruction.ts';
import { directConstantOf } from '../../../../mir/look.ts';
import type { GenericOpcode, Stem } from '../../../../mir/names.ts';
import type { Register } from '../../../../mir/registers.ts';
import { ofSize } from '../../../../mir/type-tests.ts';
import { S32 } from '../../../../mir/types.ts';
import { guard, since } from '../../../../rewrite/guards.ts';
import { allOf, constant, ofType, once, tree, where } from '../../../../rewrite/patterns.ts';
import type { CapturesOf, Part, Pattern } from '../../../../rewrite/patterns.ts';
import { bankOf } from '../../../../target/register-classes.ts';
import type { Subtarget } from '../../../../target/subtarget.ts';
import { patternRule } from '../../context.ts';
import type { SelectFields, SelectGuard, SelectRule } from '../../context.ts';
import { compute } from '../../sequences.ts';

export type TwoSources = Record<'a' | 'b', Register>;
export type ThreeSources = Record<'a' | 'b' | 'c', Register>;

/** A G_CONSTANT with no copy in between. */
export function directConstant<Name extends string | undefined>(
  name: Name,
  noun: string,
  test?: (value: bigint) => boolean,
): ReturnType<typeof constant<Name>> {
  return constant(name, { noun, test, find: directConstantOf });
}

/** An instruction that only the root reads. Its result is captured as `inner`. */
export function sole<Captures>(pattern: Pattern<Captures>): Pattern<Captures & { inner: Register }> {
  return allOf('inner', once(pattern));
}

export const soleShiftBy = <const Amount extends Part>(
  amount: Amount,
): Pattern<Record<'a' | 'inner', Register> & CapturesOf<Amount>> => sole(tree('G_SHL', 'a', amount));

/** Whether this is an AND that keeps every bit of a shift amount that the hardware reads. */
export function isRedundantMask(and: Instruction, shiftedBits: number, target: Subtarget): boolean {
  const kept = and.opcode === 'G_AND' ? directConstantOf(and.register(2)) : undefined;
  if (kept === undefined) return false;
  const read = BigInt(shiftedBits - 1);
  return (kept & read) === read || ((kept | knownBits(and.register(1), target).zeros) & read) === read;
}

export function maskedAmount<Name extends string>(name: Name, shiftedBits: number): Pattern<Record<Name, Register>> {
  return where(
    tree('G_AND', ofType(name, ofSize(Math.min(shiftedBits, 32))), directConstant(undefined, 'a constant mask')),
    (and, target) => isRedundantMask(and, shiftedBits, target),
    (and) => `the mask in ${and.register(0)} may clear bits of the amount that the shift reads`,
  );
}

/** A negative number that is not an inline constant, though its opposite is. */
export const NEGATED_INLINE = directConstant(
  'addend',
  'a constant from -64 to -17',
  (value) => value >= -64n && value < -16n,
);

const scalarsOf = ({ a, b, c }: ThreeSources): Register[] => [a, b, c].filter((source) => bankOf(source) === 'sgpr');

export const FITS_CONSTANT_BUS = guard<ThreeSources>(
  (found, { target }) => scalarsOf(found).length <= target.constantBusLimit('V_ADD3_U32_e64'),
  (found, { target }) =>
    `It would read the SGPRs ${scalarsOf(found).join(', ')}, and the constant bus of ${target.name} carries ${target.constantBusLimit('V_ADD3_U32_e64')}.`,
);

export const THREE_OPERAND = since(9, 'the three-operand integer instructions');

/** Where the folded operand stands. LLVM tries a whole group of folds on the left before any on the right. */
export interface Side {
  readonly suffix: string;
  place<Captures>(operation: GenericOpcode, folded: Pattern<Captures>): Pattern<Captures & CapturesOf<'c'>>;
}

/** The other operand is captured as `c`. */
export const LEFT: Side = { suffix: '', place: (operation, folded) => tree(operation, folded, 'c') };
export const RIGHT: Side = { suffix: '-right', place: (operation, folded) => tree(operation, 'c', folded) };
export const SIDES = [LEFT, RIGHT];

/** Two 32-bit vector operations in one instruction. `does` is a formula in a, b and c. */
export function fused(
  id: string,
  pattern: Pattern<ThreeSources & { inner: Register }>,
  stem: Stem<'', '_e64'>,
  does: string,
  { available = THREE_OPERAND, killed }: { available?: SelectGuard } & SelectFields = {},
): SelectRule {
  const opcode = `${stem}_e64` as const;
  return patternRule({
    id: `select.${id}`,
    killed,
    pattern,
    on: ['vgpr', S32],
    guards: [available, FITS_CONSTANT_BUS],
    emit: (build, { result, a, b, c }) => compute(build, opcode, result, [a, b, c]),
    why: ({ a, b, c, inner }) =>
      `Only this reads ${inner}, so one ${stem} computes ${does.replace(/\b[abc]\b/g, (name) => `${{ a, b, c }[name]}`)}.`,
  });
}
