// Arithmetic that sticks at the ends of its range.
import type { Instruction } from '../../../../mir/instruction.ts';
import type { Register } from '../../../../mir/registers.ts';
import { S16, S32, V2S16 } from '../../../../mir/types.ts';
import type { LowLevelType } from '../../../../mir/types.ts';
import { Calculator } from '../../actions/calculator.ts';
import { both, condition, either, has16Bit, hasPacked, typeIs } from '../../conditions.ts';
import {
  elementsAtLeast,
  legalFor,
  lower,
  piecesOfExactly,
  scalarize,
  toPowerOfTwo,
  variant,
  when,
} from '../../rows.ts';
import { table } from '../../table.ts';
import type { Expansion, Retype } from '../../table.ts';
import { atLeastNarrowestNative } from './widths.ts';

const isSigned = ({ opcode }: Instruction): boolean => opcode.startsWith('G_S');
const isAddition = ({ opcode }: Instruction): boolean => opcode.includes('ADD');
const signedMinimum = ({ element }: LowLevelType): bigint => 1n << BigInt(element.bits - 1);

/** With the value in the top bits, the wide operation saturates where the narrow one would. */
const saturateInTopBits: Retype = (build, root, type) => {
  const math = new Calculator(build, type);
  const isShift = root.opcode.includes('SHL');
  const left = math.op('G_ANYEXT', root.register(1));
  const right = build.resize(isShift ? 'G_ZEXT' : 'G_ANYEXT', type, root.register(2));
  const gap = math.constant(type.element.bits - root.type(0).element.bits);
  const raised = math.op('G_SHL', left, gap);
  const wide = build.flagged(root.flags, root.opcode, type, raised, isShift ? right : math.op('G_SHL', right, gap));
  build.value('G_TRUNC', root.register(0), math.op(isSigned(root) ? 'G_ASHR' : 'G_LSHR', wide, gap));
};

/** The least and greatest second operands with which a signed result stays in range. */
function signedHeadroom(math: Calculator, root: Instruction): Register[] {
  const left = root.register(1);
  const [most, least] = [math.constant(signedMinimum(math.type) - 1n), math.constant(signedMinimum(math.type))];
  if (!isAddition(root)) {
    return [math.op('G_SUB', math.op('G_SMAX', left, -1), most), math.op('G_SUB', math.op('G_SMIN', left, -1), least)];
  }
  const high = math.op('G_SUB', most, math.op('G_SMAX', left, 0));
  return [math.op('G_SUB', least, math.op('G_SMIN', left, 0)), high];
}

const saturateByClamping: Expansion = (build, root) => {
  const math = new Calculator(build, root.type(0));
  const [left, right] = root.sources;
  const clampSigned = ([low, high]: Register[]): Register => math.op('G_SMIN', math.op('G_SMAX', low, right), high);
  const clamped = isSigned(root)
    ? clampSigned(signedHeadroom(math, root))
    : math.op('G_UMIN', isAddition(root) ? math.not(left) : left, right);
  math.into(root.register(0), isAddition(root) ? 'G_ADD' : 'G_SUB', left, clamped);
};

const saturateOnOverflow: Expansion = (build, root) => {
  const math = new Calculator(build, root.type(0));
  const withOverflow = `G_${isSigned(root) ? 'S' : 'U'}${isAddition(root) ? 'ADD' : 'SUB'}O` as const;
  const [wrapped, overflow] = math.withCarry(withOverflow, ...root.sources);
  const limit = isSigned(root)
    ? math.op('G_ADD', math.op('G_ASHR', wrapped, math.type.bits - 1), signedMinimum(math.type))
    : math.constant(isAddition(root) ? -1 : 0);
  math.into(root.register(0), 'G_SELECT', overflow, limit, wrapped);
};

const saturateShift: Expansion = (build, root) => {
  const math = new Calculator(build, root.type(0));
  const [value, amount] = root.sources;
  const shifted = math.op('G_SHL', value, amount);
  const restored = math.op(isSigned(root) ? 'G_ASHR' : 'G_LSHR', shifted, amount);
  const limits = (isSigned(root) ? [signedMinimum(math.type), signedMinimum(math.type) - 1n] : [-1n]).map((limit) =>
    math.constant(limit),
  );
  const limit = isSigned(root) ? math.op('G_SELECT', math.test('slt', value, 0), ...limits) : limits[0];
  math.into(root.register(0), 'G_SELECT', math.test('ne', value, restored), limit, shifted);
};

const hasMinimum = either(typeIs(0, S32), both(typeIs(0, S16), has16Bit));
const isUnsigned = condition(({ opcode }) => opcode.startsWith('G_U'), 'it is unsigned', 'it is signed');

export const saturateRules = [
  ...table({
    family: 'saturate',
    opcodes: ['G_UADDSAT', 'G_USUBSAT', 'G_SADDSAT', 'G_SSUBSAT'],
    widen: saturateInTopBits,
    notes: { widen: 'with the values in the top bits so that it saturates at the same point' },
    rows: [
      when(
        hasPacked,
        legalFor(S32, S16, V2S16),
        elementsAtLeast(0, S16),
        piecesOfExactly(0, V2S16),
        toPowerOfTwo(0, 32),
      ),
      when(both(has16Bit, isUnsigned), legalFor(S32, S16), variant('unsigned', toPowerOfTwo(0, 16))),
      atLeastNarrowestNative,
      scalarize(0),
      lower('by-clamping', 'first clamps its second operand to what cannot overflow', saturateByClamping, hasMinimum),
      lower('on-overflow', 'wraps, and selects the limit if that overflowed', saturateOnOverflow),
    ],
  }),
  ...table({
    family: 'saturating-shift',
    opcodes: ['G_USHLSAT', 'G_SSHLSAT'],
    widen: saturateInTopBits,
    rows: [
      atLeastNarrowestNative,
      scalarize(0),
      lower('by-shifting-back', 'selects the limit if shifting back does not restore the value', saturateShift),
    ],
  }),
];
