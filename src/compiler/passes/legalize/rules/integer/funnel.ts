// Funnel shifts and rotations. The only one in hardware is the 32-bit funnel shift to the right.
import { Flag } from '../../../../mir/instruction.ts';
import type { Instruction } from '../../../../mir/instruction.ts';
import { producerThroughCopies } from '../../../../mir/look.ts';
import type { GenericOpcode, OpcodeName } from '../../../../mir/names.ts';
import type { Register } from '../../../../mir/registers.ts';
import { S32, V2S16 } from '../../../../mir/types.ts';
import type { CseBuilder } from '../../../../rewrite/cse-builder.ts';
import { NotModelled } from '../../../../rewrite/failures.ts';
import { Calculator } from '../../actions/calculator.ts';
import { padElementwise } from '../../actions/elements.ts';
import { both, hasPacked, instructionIs, isPowerOfTwo, pairOf } from '../../conditions.ts';
import { legal, lower, piecesOfExactly, scalarize, variant, when } from '../../rows.ts';
import { table } from '../../table.ts';
import type { Expansion, Retype } from '../../table.ts';

const isLeft = ({ opcode }: Instruction): boolean => opcode.endsWith('L');

function isNeverWhole(root: Instruction): boolean {
  const [count, { bits }] = [root.register(3), root.type(0).element];
  const elements = producerThroughCopies(count, 'G_BUILD_VECTOR')?.sources ?? [count];
  return elements.every((element) => {
    const value = producerThroughCopies(element, 'G_CONSTANT')?.immediate(1);
    if (value === undefined) return producerThroughCopies(element, 'G_IMPLICIT_DEF') !== undefined;
    return BigInt.asUintN(element.bits, value) % BigInt(bits) !== 0n;
  });
}

const neverShiftsWholly = instructionIs(
  isNeverWhole,
  'the count is undefined or a constant that is no multiple of the width',
  'the count may be a multiple of the width',
);

const calculatorsFor = (build: CseBuilder, root: Instruction): Calculator[] =>
  [root.type(0), root.sources.at(-1)!.type!].map((type) => new Calculator(build, type));

const funnelByNegatedCount: Expansion = (build, root) => {
  const [math, counts] = calculatorsFor(build, root);
  const [high, low, count] = root.sources;
  math.into(root.register(0), 'G_FSHR', high, low, counts.op('G_SUB', 0, count));
};

const funnelTheOtherWay: Expansion = (build, root) => {
  const [math, counts] = calculatorsFor(build, root);
  const [high, low, count] = root.sources;

  const one = counts.constant(1);
  const nudgedLow = math.op('G_FSHR', high, low, one);
  math.into(root.register(0), 'G_FSHR', math.op('G_LSHR', high, one), nudgedLow, counts.not(count));
};

/** The count modulo the width, and what that lacks of the width less one. */
function complementaryCounts(counts: Calculator, count: Register, bits: number): Register[] {
  const mask = counts.constant(bits - 1);
  if (isPowerOfTwo(bits)) return [counts.op('G_AND', count, mask), counts.op('G_AND', counts.not(count), mask)];
  const reduced = counts.op('G_UREM', count, bits);
  return [reduced, counts.op('G_SUB', mask, reduced)];
}

function joinShifts(build: CseBuilder, root: Instruction, forward: Register, backward: Register[]): void {
  const math = new Calculator(build, root.type(0));
  const [high, low] = root.sources;

  const shift = (opcode: OpcodeName, value: Register, steps: Register[]): Register =>
    steps.reduce((moved, step) => math.op(opcode, moved, step), value);
  const upper = shift('G_SHL', high, isLeft(root) ? [forward] : backward);
  const lower = shift('G_LSHR', low, isLeft(root) ? backward : [forward]);
  build.flagged(Flag.disjoint, 'G_OR', root.register(0), upper, lower);
}

const funnelBySingleShifts: Expansion = (build, root) => {
  const [counts, { bits }] = [new Calculator(build, root.type(3)), root.type(0).element];
  const forward = counts.op('G_UREM', root.register(3), bits);
  joinShifts(build, root, forward, [counts.op('G_SUB', bits, forward)]);
};

/** One way takes two steps, since one shift by the whole width would be undefined. */
const funnelByShifts: Expansion = (build, root) => {
  const counts = new Calculator(build, root.type(3));
  const [forward, backward] = complementaryCounts(counts, root.register(3), root.type(0).element.bits);
  joinShifts(build, root, forward, [counts.constant(1), backward]);
};

const rotateByFunnel: Expansion = (build, root) => {
  const math = new Calculator(build, S32);
  const [value, count] = root.sources;
  math.into(root.register(0), 'G_FSHR', value, value, isLeft(root) ? math.op('G_SUB', 0, count) : count);
};

const rotateByShifts: Expansion = (build, root) => {
  const [math, counts] = calculatorsFor(build, root);
  const [value, count] = root.sources;
  const { bits } = math.type;
  const [onward, back]: GenericOpcode[] = isLeft(root) ? ['G_SHL', 'G_LSHR'] : ['G_LSHR', 'G_SHL'];
  const [zero, mask] = [counts.constant(0), counts.constant(bits - 1)];
  const negated = isPowerOfTwo(bits) ? counts.op('G_SUB', zero, count) : undefined;
  const reduced = negated ? counts.op('G_AND', count, mask) : counts.op('G_UREM', count, bits);
  const moved = math.op(onward, value, reduced);
  const rest = negated ? counts.op('G_AND', negated, mask) : counts.op('G_SUB', mask, reduced);
  const wrapped = math.op(back, negated ? value : math.op(back, value, counts.constant(1)), rest);
  build.flagged(Flag.disjoint, 'G_OR', root.register(0), moved, wrapped);
};

const isDword = pairOf([S32, S32]);
const byShifts = [
  lower('by-single-shifts', 'is put together from a left and a right shift', funnelBySingleShifts, neverShiftsWholly),
  lower('by-shifts', 'is put together from a left and a right shift, one of them in two steps', funnelByShifts),
];
const inPairs = [
  when(
    both(hasPacked, pairOf([V2S16, V2S16])),
    byShifts.map((row) => variant('packed', row)),
  ),
  piecesOfExactly(0, V2S16),
];

const padFunnel: Retype = (build, root, type) => {
  if (root.type(3) !== root.type(0)) throw new NotModelled(`${root.opcode} on ${root.type(0)} by ${root.type(3)}`);
  padElementwise(build, root, type);
};

export const funnelRules = [
  ...table({
    family: 'funnel.right',
    opcodes: ['G_FSHR'],
    pad: padFunnel,
    rows: [legal(isDword), inPairs, scalarize(0), byShifts],
  }),
  ...table({
    family: 'funnel.left',
    opcodes: ['G_FSHL'],
    pad: padFunnel,
    rows: [
      when(hasPacked, inPairs),
      scalarize(0),
      lower(
        'negated',
        'becomes a funnel shift to the right by the negated count',
        funnelByNegatedCount,
        isDword,
        neverShiftsWholly,
      ),
      lower('rightwards', 'becomes a funnel shift to the right, which the GPU has', funnelTheOtherWay, isDword),
      byShifts,
    ],
  }),
  ...table({
    family: 'rotate',
    opcodes: ['G_ROTL', 'G_ROTR'],
    rows: [
      scalarize(0),
      lower('by-funnel', 'becomes a funnel shift of the value with itself', rotateByFunnel, isDword),
      lower('by-shifts', 'is put together from a left and a right shift', rotateByShifts),
    ],
  }),
];
