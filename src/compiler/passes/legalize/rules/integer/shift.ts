// Shifts, and the extraction of bit fields.
import { constantOf } from '../../../../mir/look.ts';
import type { OpcodeName } from '../../../../mir/names.ts';
import type { Register } from '../../../../mir/registers.ts';
import { S16, S32, S64, scalar, V2S16 } from '../../../../mir/types.ts';
import { Calculator } from '../../actions/calculator.ts';
import { convertResult, convertSource, sourcePositions } from '../../actions/operands.ts';
import { either, has16Bit, hasPacked, isVector, narrowerThan, pairOf, typeIs, widerThan } from '../../conditions.ts';
import { atLeast, atMost, clamp, legal, piecesUpTo, scalarize, toPowerOfTwo, unsupported, when } from '../../rows.ts';
import { table } from '../../table.ts';
import type { Retype } from '../../table.ts';
import { shiftManyParts } from './long-shift.ts';
import { atLeastNarrowestNative } from './widths.ts';

const EXTENSIONS: Record<string, OpcodeName> = { G_ASHR: 'G_SEXT', G_LSHR: 'G_ZEXT' };

/** Type 0 is the value's, in operand 1. Type 1 is that of the counts that follow it. */
const widenValueOrCounts: Retype = (build, root, type, index) => {
  if (index === 1) {
    for (const position of sourcePositions(root).slice(1)) convertSource(build, root, position, type, 'G_ZEXT');
    return;
  }
  convertSource(build, root, 1, type, EXTENSIONS[root.opcode] ?? 'G_ANYEXT');
  convertResult(build, root, 0, type);
};

/** A shift on two halves. Bits move from the `source` half into the `sink` half. */
class HalvedShift {
  readonly source: Register;
  readonly sink: Register;
  readonly isLeft: boolean;

  constructor(
    readonly math: Calculator,
    readonly counts: Calculator,
    readonly opcode: OpcodeName,
    halves: Register[],
  ) {
    this.isLeft = opcode === 'G_SHL';
    [this.source, this.sink] = this.isLeft ? halves : halves.toReversed();
  }

  /** What the source half becomes once all its bits have left. */
  emptied(): Register {
    const { math, counts } = this;
    return this.opcode === 'G_ASHR'
      ? math.op('G_ASHR', this.source, counts.constant(math.type.bits - 1))
      : math.constant(0);
  }

  shiftSource(count: Register): Register {
    return this.math.op(this.opcode, this.source, count);
  }

  /** The sink's own bits, moved along. */
  staying(count: Register): Register {
    return this.math.op(this.isLeft ? 'G_SHL' : 'G_LSHR', this.sink, count);
  }

  /** The bits that cross from the source. `rest` is the half's width less the count. */
  crossing(rest: Register): Register {
    return this.math.op(this.isLeft ? 'G_LSHR' : 'G_SHL', this.source, rest);
  }

  /** Makes the new halves, the low one first. */
  lowThenHigh(source: () => Register, sink: () => Register): Register[] {
    return this.isLeft ? [source(), sink()] : [sink(), source()];
  }
}

function shiftByConstant(shift: HalvedShift, count: bigint): Register[] {
  const { math, counts } = shift;
  const half = BigInt(math.type.bits);
  const emptied = (): Register => shift.emptied();
  if (count === 0n) return shift.isLeft ? [shift.source, shift.sink] : [shift.sink, shift.source];
  if (count > 2n * half) return Array(2).fill(emptied());
  if (count === half) return shift.lowThenHigh(emptied, () => shift.source);
  if (count > half) return shift.lowThenHigh(emptied, () => shift.shiftSource(counts.constant(count - half)));
  return shift.lowThenHigh(
    () => shift.shiftSource(counts.constant(count)),
    () => math.op('G_OR', shift.staying(counts.constant(count)), shift.crossing(counts.constant(half - count))),
  );
}

function shiftByVariable(shift: HalvedShift, count: Register, half: Register): Register[] {
  const { math, counts } = shift;
  const [excess, rest] = [counts.op('G_SUB', count, half), counts.op('G_SUB', half, count)];
  const zero = counts.constant(0);
  const [isShort, isZero] = [counts.test('ult', count, half), counts.test('eq', count, zero)];
  const shortSource = shift.shiftSource(count);
  const shortSink = math.op(
    'G_OR',
    ...shift.lowThenHigh(
      () => shift.crossing(rest),
      () => shift.staying(count),
    ),
  );
  const [longSource, longSink] = [shift.emptied(), shift.shiftSource(excess)];
  return shift.lowThenHigh(
    () => math.op('G_SELECT', isShort, shortSource, longSource),
    () => math.op('G_SELECT', isZero, shift.sink, math.op('G_SELECT', isShort, shortSink, longSink)),
  );
}

/** From this many parts on, LLVM shifts them all at once rather than halving the value again and again. */
const MANY_PARTS = 8;

const narrowShift: Retype = (build, root, part, index) => {
  if (index === 1) return convertSource(build, root, 2, part, 'G_TRUNC');
  const [value, count] = root.sources;
  if (value.bits >= MANY_PARTS * part.bits) return shiftManyParts(build, root, part);
  const [math, counts] = [new Calculator(build, scalar(value.bits / 2)), new Calculator(build, count.type!)];
  const halved = (): HalvedShift => new HalvedShift(math, counts, root.opcode, build.unmergeAfresh(math.type, value));
  const known = constantOf(count);
  if (known !== undefined)
    return void build.merge(root.register(0), shiftByConstant(halved(), BigInt.asUintN(count.bits, known)));
  const half = counts.constant(math.type.bits);
  build.merge(root.register(0), shiftByVariable(halved(), count, half));
};

export const shiftRules = [
  ...table({
    family: 'shift',
    opcodes: ['G_SHL', 'G_LSHR', 'G_ASHR'],
    widen: widenValueOrCounts,
    narrow: narrowShift,
    rows: [
      legal(pairOf([S32, S32], [S64, S32])),
      when(hasPacked, legal(pairOf([V2S16, V2S16])), piecesUpTo(0, V2S16)),
      when(
        has16Bit,
        legal(pairOf([S16, S16])),
        when(narrowerThan(0, 17), atLeast(1, S16)),
        when(typeIs(0, S16), atMost(1, S16)),
      ),
      clamp(1, S32, S32),
      when(has16Bit, toPowerOfTwo(0, 16)),
      toPowerOfTwo(0, 32),
      atLeastNarrowestNative,
      atMost(0, S64),
      scalarize(0),
      unsupported(),
    ],
  }),
  ...table({
    family: 'bit-field',
    opcodes: ['G_UBFX', 'G_SBFX'],
    widen: widenValueOrCounts,
    rows: [
      legal(pairOf([S32, S32], [S64, S32])),
      atLeast(1, S32),
      unsupported(either(widerThan(1, 32), widerThan(0, 64), isVector(0))),
      atLeast(0, S32),
      toPowerOfTwo(0),
    ],
  }),
];
