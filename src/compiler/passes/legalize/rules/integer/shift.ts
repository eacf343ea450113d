// Shifts, and the extraction of bit fields.
import type { Instruction } from '../../../../mir/instruction.ts';
import { constantOf } from '../../../../mir/look.ts';
import type { OpcodeName } from '../../../../mir/names.ts';
import type { Register } from '../../../../mir/registers.ts';
import { S16, S32, S64, scalar, V2S16 } from '../../../../mir/types.ts';
import type { LowLevelType } from '../../../../mir/types.ts';
import type { CseBuilder } from '../../../../rewrite/cse-builder.ts';
import { Calculator } from '../../actions/calculator.ts';
import { convertResult, convertSource, sourcePositions } from '../../actions/operands.ts';
import {
  either,
  has16Bit,
  hasPacked,
  instructionIs,
  isVector,
  narrowerThan,
  pairOf,
  typeIs,
  widerThan,
} from '../../conditions.ts';
import type { Condition } from '../../conditions.ts';
import {
  atLeast,
  atMost,
  clamp,
  inItsWay,
  legal,
  piecesUpTo,
  scalarize,
  toPowerOfTwo,
  unsupported,
  variant,
  when,
} from '../../rows.ts';
import { table } from '../../table.ts';
import type { Retype, Row } from '../../table.ts';
import { LongShift, shiftPartsByConstant, shiftPartsByVariable } from './long-shift.ts';
import { atLeastNarrowestNative } from './widths.ts';

const EXTENSIONS = new Map<OpcodeName, OpcodeName>([
  ['G_ASHR', 'G_SEXT'],
  ['G_LSHR', 'G_ZEXT'],
]);

/** Type 0 is the value's, in operand 1. Type 1 is that of the counts that follow it. */
const widenValueOrCounts: Retype = (build, root, type, index) => {
  if (index === 1) {
    for (const position of sourcePositions(root).slice(1)) convertSource(build, root, position, type, 'G_ZEXT');
    return;
  }
  convertSource(build, root, 1, type, EXTENSIONS.get(root.opcode) ?? 'G_ANYEXT');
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

const hasManyParts = widerThan(0, MANY_PARTS * 64 - 1);

const hasKnownCount = instructionIs(
  (root) => constantOf(root.register(2)) !== undefined,
  'the count is a constant',
  'the count is not a constant',
);

function knownCount(root: Instruction): bigint {
  return BigInt.asUintN(root.type(2).bits, constantOf(root.register(2))!);
}

function halved(build: CseBuilder, root: Instruction): HalvedShift {
  const math = new Calculator(build, scalar(root.type(0).bits / 2));
  const halves = build.unmergeAfresh(math.type, root.register(1));
  return new HalvedShift(math, new Calculator(build, root.type(2)), root.opcode, halves);
}

function inParts(
  name: string,
  note: string,
  shift: (build: CseBuilder, root: Instruction, part: LowLevelType) => Register[],
  ...conditions: Condition[]
): Row {
  const retype: Retype = (build, root, part) => build.merge(root.register(0), shift(build, root, part));
  return inItsWay(name, atMost(0, S64), { retype, note }, ...conditions);
}

const wideShifts = [
  inParts(
    'parts-by-constant',
    'and each part is made from the one or two that its bits come from',
    (build, root, part) => shiftPartsByConstant(new LongShift(build, root, part), Number(knownCount(root))),
    hasManyParts,
    hasKnownCount,
  ),
  inParts(
    'parts-by-variable',
    'and each part is selected from what every count of whole parts would give',
    (build, root, part) => shiftPartsByVariable(new LongShift(build, root, part), root.register(2)),
    hasManyParts,
  ),
  inParts(
    'halves-by-constant',
    'by halving, and the count says which bits cross between the halves',
    (build, root) => shiftByConstant(halved(build, root), knownCount(root)),
    hasKnownCount,
  ),
  inParts(
    'halves-by-variable',
    'by halving, with selects on whether the count reaches past one half',
    (build, root) => {
      const half = build.constant(root.type(2), root.type(0).bits / 2);
      return shiftByVariable(halved(build, root), root.register(2), half);
    },
  ),
];

export const shiftRules = [
  ...table({
    family: 'shift',
    opcodes: ['G_SHL', 'G_LSHR', 'G_ASHR'],
    widen: widenValueOrCounts,
    narrow: (build, root, type) => convertSource(build, root, 2, type, 'G_TRUNC'),
    rows: [
      legal(pairOf([S32, S32], [S64, S32])),
      when(hasPacked, variant('v2s16', legal(pairOf([V2S16, V2S16]))), piecesUpTo(0, V2S16)),
      when(
        has16Bit,
        variant('s16', legal(pairOf([S16, S16]))),
        when(narrowerThan(0, 17), atLeast(1, S16)),
        when(typeIs(0, S16), atMost(1, S16)),
      ),
      clamp(1, S32, S32),
      when(has16Bit, variant('short', toPowerOfTwo(0, 16))),
      toPowerOfTwo(0, 32),
      atLeastNarrowestNative,
      wideShifts,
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
