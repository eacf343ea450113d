// Shifts of values so long that all their parts are shifted at once: by whole parts, and then by the odd bits.
import type { Instruction } from '../../../../mir/instruction.ts';
import type { OpcodeName } from '../../../../mir/names.ts';
import type { Register } from '../../../../mir/registers.ts';
import type { LowLevelType } from '../../../../mir/types.ts';
import type { CseBuilder } from '../../../../rewrite/cse-builder.ts';
import { Calculator } from '../../actions/calculator.ts';

export class LongShift {
  readonly math: Calculator;
  readonly counts: Calculator;
  readonly parts: Register[];
  /** The step from a part of the result to the parts that its bits come from. */
  readonly upstream: number;
  readonly onward: OpcodeName;
  readonly back: OpcodeName;
  readonly isArithmetic: boolean;

  constructor(build: CseBuilder, root: Instruction, part: LowLevelType) {
    this.math = new Calculator(build, part);
    this.counts = new Calculator(build, root.type(2));
    this.parts = build.unmergeAfresh(part, root.register(1));
    const isLeft = root.opcode === 'G_SHL';
    this.upstream = isLeft ? -1 : 1;
    [this.onward, this.back] = isLeft ? ['G_SHL', 'G_LSHR'] : ['G_LSHR', 'G_SHL'];
    this.isArithmetic = root.opcode === 'G_ASHR';
  }

  /** What is shifted in. */
  filler(): Register {
    const zero = this.math.constant(0);
    return this.isArithmetic
      ? this.math.op('G_ASHR', this.parts.at(-1)!, this.counts.constant(this.math.type.bits - 1))
      : zero;
  }

  /** The part that lands at `position` after a shift by `steps` parts, and the one whose bits follow it in. */
  feeding(position: number, steps: number, filler: Register): (Register | undefined)[] {
    const at = position + this.upstream * steps;
    return [this.parts[at], this.parts[at + this.upstream] ?? (this.isArithmetic ? filler : undefined)];
  }
}

export function shiftPartsByConstant(shift: LongShift, count: number): Register[] {
  const { math, counts, parts } = shift;
  if (count === 0) return parts;
  const [steps, oddBits] = [Math.floor(count / math.type.bits), count % math.type.bits];
  const [, odd, rest] = [steps, oddBits, math.type.bits - oddBits].map((value) => counts.constant(value));
  const filler = shift.filler();
  return parts.map((_, position) => {
    const [main, following] = shift.feeding(position, steps, filler);
    if (!main || oddBits === 0) return main ?? filler;
    const moved = math.op(following === filler ? 'G_ASHR' : shift.onward, main, odd);
    return following ? math.op('G_OR', moved, math.op(shift.back, following, rest)) : moved;
  });
}

/** Works out each part for every possible number of whole parts, and selects the right one. */
export function shiftPartsByVariable(shift: LongShift, count: Register): Register[] {
  const { math, counts, parts } = shift;
  const isZero = counts.test('eq', count, 0);
  const { bits } = math.type;
  const [log, mask] = [counts.constant(Math.log2(bits)), counts.constant(bits - 1)];
  const [wholeParts, odd] = [counts.op('G_LSHR', count, log), counts.op('G_AND', count, mask)];
  const filler = shift.filler();
  const shifted = ([main, following]: (Register | undefined)[]): Register => {
    const moved = main ? math.op(shift.onward, main, odd) : filler;
    if (!main || !following) return moved;
    const isAligned = counts.test('eq', odd, 0);
    const crossing = math.op(shift.back, following, counts.op('G_SUB', bits, odd));
    return math.op('G_OR', moved, math.op('G_SELECT', isAligned, 0, crossing));
  };
  return parts.map((part, position) => {
    const chosen = parts.reduce(
      (others, _, steps) =>
        math.op(
          'G_SELECT',
          counts.test('eq', wholeParts, steps),
          shifted(shift.feeding(position, steps, filler)),
          others,
        ),
      filler,
    );
    return math.op('G_SELECT', isZero, part, chosen);
  });
}
