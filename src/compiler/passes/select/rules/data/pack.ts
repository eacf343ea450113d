// Two 16-bit values in one register.
import { constantOf } from '../../../../mir/look.ts';
import type { MachineOpcode } from '../../../../mir/names.ts';
import type { Register, RegisterClass } from '../../../../mir/registers.ts';
import { ofSize } from '../../../../mir/type-tests.ts';
import { V2S16 } from '../../../../mir/types.ts';
import type { Source } from '../../../../rewrite/builder.ts';
import { capturesOn, since, sized } from '../../../../rewrite/guards.ts';
import type { Found } from '../../../../rewrite/matcher.ts';
import { behindCopies, constant, ofType, once, tree } from '../../../../rewrite/patterns.ts';
import type { Part, Pattern } from '../../../../rewrite/patterns.ts';
import type { SelectBuilder } from '../../builder.ts';
import { SREG_32, VGPR_32 } from '../../classes.ts';
import { patternRule } from '../../context.ts';
import type { SelectFields, SelectGuard, SelectRule } from '../../context.ts';
import { HALF_REGISTERS, WHOLE_REGISTERS } from '../../guards.ts';
import { compute, joinHalves, lowHalf, step, undefinedValue } from '../../sequences.ts';
import { alignBitOpcode } from '../../spellings.ts';

const HAS_PACK = since(9, 'the packing instructions');
const HAS_HIGH_LOW = since(11, 'S_PACK_HL_B32_B16');

/** V_PERM_B32's selector for the top halves of both its sources. */
const TOP_HALVES = 0x07060302;

const UNDEFINED = tree('G_IMPLICIT_DEF');
const shifted = <Name extends string>(name: Name) => tree('G_LSHR', ofType(name, ofSize(32)), 16);
const top = <Name extends string>(name: Name) => tree('G_TRUNC', shifted(name));
const soleTop = <Name extends string>(name: Name) => tree('G_TRUNC', once(shifted(name)));
/** The top half of a word, where the element is the shift itself. */
const soleShift = <Name extends string>(name: Name) => once(tree('G_LSHR', name, 16));

const pair = <const Low extends Part, const High extends Part>(low: Low, high: High) =>
  tree('G_BUILD_VECTOR', low, high);
/** Its sources may also be words, of which it takes the low halves. */
const anyPair = <const Low extends Part, const High extends Part>(low: Low, high: High) =>
  tree(['G_BUILD_VECTOR', 'G_BUILD_VECTOR_TRUNC'], low, high);

const bitsOf = (element: Register): bigint | undefined => constantOf(element, { floats: true, anyExtend: true });

type Bank = 'sgpr' | 'vgpr';
type Elements = Partial<Record<'a' | 'b', Register>>;

interface Packing<Captures> extends SelectFields {
  readonly guards?: readonly SelectGuard<Found<Captures>>[];
  readonly inheritsNothing?: boolean;
  emit(build: SelectBuilder, found: Found<Captures>): void;
  why(found: Found<Captures>): string;
}

function pack<Captures>(
  name: string,
  bank: Bank,
  pattern: Pattern<Captures>,
  packing: Packing<NoInfer<Captures>>,
): SelectRule {
  const guards = [sized(1, 16, 32), ...(packing.guards ?? [])];
  return patternRule({ ...packing, id: `select.pack.${bank}-${name}`, pattern, on: [bank, V2S16], guards });
}

/** As `pack`, for elements that are on the result's bank. */
function shortcut<Captures extends Elements>(
  name: string,
  bank: Bank,
  pattern: Pattern<Captures>,
  packing: Packing<NoInfer<Captures>>,
): SelectRule {
  return pack(name, bank, pattern, { ...packing, guards: [capturesOn(bank, 'a', 'b'), ...(packing.guards ?? [])] });
}

function scalarPack(halves: `${'L' | 'H'}${'L' | 'H'}`, ...guards: SelectGuard[]): Packing<Required<Elements>> {
  const [low, high] = [...halves].map((half) => (half === 'H' ? 'high' : 'low'));
  return {
    guards,
    emit: (build, { result, a, b }) => compute(build, `S_PACK_${halves}_B32_B16`, result, [a, b]),
    why: ({ a, b }) => `One scalar instruction packs the ${low} half of ${a} and the ${high} half of ${b}.`,
  };
}

interface Unit {
  readonly bank: Bank;
  readonly home: RegisterClass;
  readonly guards: readonly SelectGuard[];
  readonly move: MachineOpcode;
  readonly and: MachineOpcode;
  shiftUp(value: Register): [MachineOpcode, Source[]];
}

const UNITS: readonly Unit[] = [
  {
    bank: 'sgpr',
    home: SREG_32,
    guards: [],
    move: 'S_MOV_B32',
    and: 'S_AND_B32',
    shiftUp: (value) => ['S_LSHL_B32', [value, 16]],
  },
  {
    bank: 'vgpr',
    home: VGPR_32,
    guards: [WHOLE_REGISTERS],
    move: 'V_MOV_B32_e32',
    and: 'V_AND_B32_e64',
    shiftUp: (value) => ['V_LSHLREV_B32_e64', [16, value]],
  },
];

/** Vectors of which one element is 0 or undefined. */
function halfEmpty({ bank, home, guards, move, and, shiftUp }: Unit): SelectRule[] {
  const shiftedUp: Packing<{ b: Register }> = {
    emit(build, { result, b }) {
      const [opcode, sources] = shiftUp(b);
      compute(build, opcode, result, sources);
    },
    why: ({ b }) => `The first element can be 0, so shifting ${b} up by 16 makes the whole vector.`,
  };
  return [
    shortcut('above-zero', bank, pair(0, 'b'), { ...shiftedUp, guards }),
    shortcut('below-zero', bank, pair('a', 0), {
      guards,
      emit: (build, { result, a }) => compute(build, and, result, [step(build, move, 0xffff), a]),
      why: ({ a }) => `The second element is 0, so masking ${a} with 65535 makes the whole vector.`,
    }),
    shortcut('above-undefined', bank, pair(UNDEFINED, 'b'), { ...shiftedUp, guards: [WHOLE_REGISTERS] }),
    shortcut('below-undefined', bank, pair('a', UNDEFINED), {
      guards,
      emit: (build, { result, a }) => build.bindClasses(build.unconstrained('COPY', [result], [a]), home),
      why: ({ a }) => `The second element may be anything, so a copy of ${a} serves.`,
    }),
  ];
}

const SIDE_BY_SIDE = {
  guards: [HALF_REGISTERS],
  why: () => 'Each element is a 16-bit register, so a REG_SEQUENCE puts them side by side.',
};

/** Shapes whose halves need no masking, or no shifting, or are already where they belong. */
const shortcuts: readonly SelectRule[] = [
  shortcut('high-high', 'sgpr', pair(soleTop('a'), soleTop('b')), scalarPack('HH', HAS_PACK)),
  shortcut('high-high', 'vgpr', pair(top('a'), top('b')), {
    guards: [HAS_PACK, WHOLE_REGISTERS],
    emit: (build, { result, a, b }) =>
      compute(build, 'V_PERM_B32_e64', result, [b, a, step(build, 'S_MOV_B32', TOP_HALVES)]),
    why: ({ a, b }) => `One byte permute takes the high halves of ${a} and ${b}, with no shifts.`,
  }),
  shortcut('low-high', 'sgpr', pair('a', soleTop('b')), scalarPack('LH', HAS_PACK)),
  shortcut('high-low', 'vgpr', pair(top('a'), 'b'), {
    guards: [WHOLE_REGISTERS],
    emit: (build, { result, a, b }) => compute(build, alignBitOpcode(build.target), result, [b, a, 16]),
    why: ({ a, b }) => `The high half of ${a} and the low half of ${b} are what a funnel shift by 16 leaves.`,
  }),
  shortcut('high-low', 'sgpr', pair(soleTop('a'), 'b'), scalarPack('HL', HAS_HIGH_LOW)),
  shortcut('low-high', 'vgpr', pair('a', top('b')), {
    guards: [HAS_PACK, WHOLE_REGISTERS],
    emit: (build, { result, a, b }) =>
      compute(build, 'V_BFI_B32_e64', result, [step(build, 'S_MOV_B32', 0xffff), a, b]),
    why: ({ a, b }) => `The halves of ${a} and ${b} are already in place, so a bit select joins them.`,
  }),
  pack('truncated-up', 'vgpr', pair(UNDEFINED, tree('G_TRUNC', ofType('word', ofSize(32)))), {
    guards: [HALF_REGISTERS],
    emit(build, { result, word }) {
      const high = lowHalf(build, word);
      joinHalves(build, result, [undefinedValue(build), high]);
    },
    why: ({ word }) => `The first element may be anything, and the second is the low half of ${word}.`,
  }),
  ...UNITS.flatMap(halfEmpty),
  shortcut('half-above-undefined', 'vgpr', pair(UNDEFINED, 'b'), {
    ...SIDE_BY_SIDE,
    emit: (build, { result, b }) => joinHalves(build, result, [undefinedValue(build), b]),
  }),
  shortcut('half-below-undefined', 'vgpr', pair('a', UNDEFINED), {
    ...SIDE_BY_SIDE,
    emit: (build, { result, a }) => joinHalves(build, result, [a, undefinedValue(build)]),
  }),
  shortcut('halves', 'vgpr', pair('a', 'b'), {
    ...SIDE_BY_SIDE,
    emit: (build, { result, a, b }) => joinHalves(build, result, [a, b]),
  }),
  shortcut('low-low', 'vgpr', pair('a', 'b'), {
    guards: [HAS_PACK],
    emit(build, { result, a, b }) {
      const low = step(build, 'V_AND_B32_e64', step(build, 'V_MOV_B32_e32', 0xffff), a);
      compute(build, 'V_LSHL_OR_B32_e64', result, [b, 16, low]);
    },
    why: ({ a, b }) => `${a} is masked to 16 bits, and one instruction shifts ${b} up and joins the two.`,
  }),
  shortcut('low-low', 'sgpr', pair('a', 'b'), scalarPack('LL', HAS_PACK)),
];

const joined = ({ low, high }: Record<'low' | 'high', bigint>): bigint =>
  BigInt.asUintN(16, low) | (BigInt.asUintN(16, high) << 16n);

/** These come before the floating-point folds of G_BUILD_VECTOR. */
export const packedConstantRules = UNITS.map(({ bank, home, move }) =>
  pack('constant', bank, anyPair(constant('low', { find: bitsOf }), constant('high', { find: bitsOf })), {
    killed: 'left alone',
    inheritsNothing: true,
    emit(build, found) {
      build.unconstrained(move, [found.result], [joined(found)]);
      build.constrain(found.result, home);
    },
    why: (found) => `Both elements are constants, so the vector is the one number 0x${joined(found).toString(16)}.`,
  }),
);

const ZERO = constant(undefined, { noun: '0', find: bitsOf, test: (value) => value === 0n });

export const packRules: readonly SelectRule[] = [
  ...shortcuts,
  ...UNITS.map(({ bank, home }) =>
    pack('first-only', bank, anyPair('a', behindCopies(UNDEFINED)), {
      killed: 'left alone',
      emit(build, { root, result, a }) {
        for (const register of [result, a]) build.constrain(register, home);
        build.edit(root, { opcode: 'COPY', operands: root.operands.slice(0, 2) });
      },
      why: ({ a }) => `The second element may be anything, so a copy of ${a} serves.`,
    }),
  ),
  pack('general', 'vgpr', anyPair('a', 'b'), {
    inheritsNothing: true,
    emit: (build, { result, a, b }) =>
      compute(build, 'V_LSHL_OR_B32_e64', result, [b, 16, compute(build, 'V_AND_B32_e32', VGPR_32, [0xffff, a])]),
    why: ({ a, b }) => `${a} is masked to 16 bits, and ${b} is shifted up and joined to it.`,
  }),
  pack('shift-shift', 'sgpr', anyPair(soleShift('a'), soleShift('b')), scalarPack('HH')),
  pack('shift-zero', 'sgpr', anyPair(soleShift('a'), ZERO), {
    inheritsNothing: true,
    emit: (build, { result, a }) => compute(build, 'S_LSHR_B32', result, [a, 16]),
    why: ({ a }) => `The second element is 0, so shifting ${a} down by 16 makes the whole vector.`,
  }),
  pack('shift-low', 'sgpr', anyPair(soleShift('a'), 'b'), scalarPack('HL', HAS_HIGH_LOW)),
  pack('low-shift', 'sgpr', anyPair('a', soleShift('b')), scalarPack('LH')),
  pack('general', 'sgpr', anyPair('a', 'b'), scalarPack('LL')),
];
