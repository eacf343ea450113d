// Two 16-bit values in one register.
import type { Instruction } from '../../../../mir/instruction.ts';
import { constantOf, producer, producerThroughCopies } from '../../../../mir/look.ts';
import type { Register } from '../../../../mir/registers.ts';
import { V2S16 } from '../../../../mir/types.ts';
import { onBank, sized, typed } from '../../../../rewrite/guards.ts';
import { bankOf } from '../../../../target/register-classes.ts';
import type { SelectBuilder } from '../../builder.ts';
import { SREG_32, VGPR_32 } from '../../classes.ts';
import { rule } from '../../context.ts';
import type { SelectGuard, SelectRule } from '../../context.ts';
import { shapeRule, HALF_REGISTERS, since, slotsOn, WHOLE_REGISTERS } from '../../shape-rule.ts';
import type { ShapeRule } from '../../shape-rule.ts';
import { alignBitOpcode, compute, joinHalves, lowHalf, step, undefinedValue } from '../../sequences.ts';
import { ofBits, once, tree } from '../../shapes.ts';
import type { Found, Shape, Slot, Tree } from '../../shapes.ts';

const opcodes = ['G_BUILD_VECTOR', 'G_BUILD_VECTOR_TRUNC'];
const PACKS = [typed(0, V2S16), onBank(0, 'sgpr', 'vgpr'), sized(1, 16, 32)];
const HAS_PACK = since(9, 'the packing instructions');

/** V_PERM_B32's selector for the top halves of both its sources. */
const TOP_HALVES = 0x07060302;

const UNDEFINED = tree('G_IMPLICIT_DEF');
const shifted = (slot: Slot): Tree => tree('G_LSHR', ofBits(slot, 32), 16);
const top = (slot: Slot): Tree => tree('G_TRUNC', shifted(slot));
const soleTop = (slot: Slot): Tree => tree('G_TRUNC', once(shifted(slot)));
const pair = (low: Shape, high: Shape): Tree => tree('G_BUILD_VECTOR', low, high);
const homeOf = (root: Instruction) => (bankOf(root.register(0)) === 'vgpr' ? VGPR_32 : SREG_32);

function pack(
  name: string,
  bank: 'sgpr' | 'vgpr',
  shape: ShapeRule['shape'],
  rest: Pick<ShapeRule, 'guards' | 'emit' | 'why'>,
): SelectRule {
  const guards: SelectGuard<Found>[] = [slotsOn(bank, 'a', 'b'), ...(rest.guards ?? [])];
  return shapeRule({ ...rest, id: `select.pack.${bank}-${name}`, shape, on: [bank, V2S16], guards });
}

function scalarPack(halves: string, shape: Tree, guard: SelectGuard): SelectRule {
  const [low, high] = [...halves].map((half) => (half === 'H' ? 'high' : 'low'));
  return pack(`${low}-${high}`, 'sgpr', shape, {
    guards: [guard],
    emit: (build, { result, a, b }) => compute(build, `S_PACK_${halves}_B32_B16`, result, [a, b]),
    why: ({ a, b }) => `One scalar instruction packs the ${low} half of ${a} and the ${high} half of ${b}.`,
  });
}

/** Shapes whose halves need no masking, or no shifting, or are already where they belong. */
const shortcuts: readonly SelectRule[] = [
  scalarPack('HH', pair(soleTop('a'), soleTop('b')), HAS_PACK),
  pack('high-high', 'vgpr', pair(top('a'), top('b')), {
    guards: [HAS_PACK, WHOLE_REGISTERS],
    emit: (build, { result, a, b }) =>
      compute(build, 'V_PERM_B32_e64', result, [b, a, step(build, 'S_MOV_B32', TOP_HALVES)]),
    why: ({ a, b }) => `One byte permute takes the high halves of ${a} and ${b}, with no shifts.`,
  }),
  scalarPack('LH', pair('a', soleTop('b')), HAS_PACK),
  pack('high-low', 'vgpr', pair(top('a'), 'b'), {
    guards: [WHOLE_REGISTERS],
    emit: (build, { result, a, b }, target) => compute(build, alignBitOpcode(target), result, [b, a, 16]),
    why: ({ a, b }) => `The high half of ${a} and the low half of ${b} are what a funnel shift by 16 leaves.`,
  }),
  scalarPack('HL', pair(soleTop('a'), 'b'), since(11, 'S_PACK_HL_B32_B16')),
  pack('low-high', 'vgpr', pair('a', top('b')), {
    guards: [HAS_PACK, WHOLE_REGISTERS],
    emit: (build, { result, a, b }) =>
      compute(build, 'V_BFI_B32_e64', result, [step(build, 'S_MOV_B32', 0xffff), a, b]),
    why: ({ a, b }) => `The halves of ${a} and ${b} are already in place, so a bit select joins them.`,
  }),
  pack('truncated-up', 'vgpr', pair(UNDEFINED, tree('G_TRUNC', ofBits('c', 32))), {
    guards: [HALF_REGISTERS],
    emit(build, { result, c }) {
      const high = lowHalf(build, c);
      joinHalves(build, result, [undefinedValue(build), high]);
    },
    why: ({ c }) => `The first element may be anything, and the second is the low half of ${c}.`,
  }),
  ...(['sgpr', 'vgpr'] as const).flatMap((bank) => {
    const isScalar = bank === 'sgpr';
    const shiftUp = (name: string, low: Shape, guards: SelectGuard[]): SelectRule =>
      pack(name, bank, pair(low, 'b'), {
        guards,
        emit: (build, { result, b }) =>
          isScalar
            ? compute(build, 'S_LSHL_B32', result, [b, 16])
            : compute(build, 'V_LSHLREV_B32_e64', result, [16, b]),
        why: ({ b }) => `The first element can be 0, so shifting ${b} up by 16 makes the whole vector.`,
      });
    const guards = isScalar ? [] : [WHOLE_REGISTERS];
    return [
      shiftUp('above-zero', 0, guards),
      pack('below-zero', bank, pair('a', 0), {
        guards,
        emit(build, { result, a }) {
          const mask = step(build, isScalar ? 'S_MOV_B32' : 'V_MOV_B32_e32', 0xffff);
          compute(build, isScalar ? 'S_AND_B32' : 'V_AND_B32_e64', result, [mask, a]);
        },
        why: ({ a }) => `The second element is 0, so masking ${a} with 65535 makes the whole vector.`,
      }),
      shiftUp('above-undefined', UNDEFINED, [WHOLE_REGISTERS]),
      pack('below-undefined', bank, pair('a', UNDEFINED), {
        guards,
        emit: (build, { root, result, a }) =>
          build.bindClasses(build.unconstrained('COPY', [result], [a]), homeOf(root)),
        why: ({ a }) => `The second element may be anything, so a copy of ${a} serves.`,
      }),
    ];
  }),
  pack('halves', 'vgpr', [pair(UNDEFINED, 'b'), pair('a', UNDEFINED), pair('a', 'b')], {
    guards: [HALF_REGISTERS],
    emit: (build, { result, a, b }) =>
      joinHalves(build, result, [a ?? undefinedValue(build), b ?? undefinedValue(build)]),
    why: () => 'Each element is a 16-bit register, so a REG_SEQUENCE puts them side by side.',
  }),
  pack('low-low', 'vgpr', pair('a', 'b'), {
    guards: [HAS_PACK],
    emit(build, { result, a, b }) {
      const low = step(build, 'V_AND_B32_e64', step(build, 'V_MOV_B32_e32', 0xffff), a);
      compute(build, 'V_LSHL_OR_B32_e64', result, [b, 16, low]);
    },
    why: ({ a, b }) => `${a} is masked to 16 bits, and one instruction shifts ${b} up and joins the two.`,
  }),
  scalarPack('LL', pair('a', 'b'), HAS_PACK),
];

function packedConstant(root: Instruction): bigint | undefined {
  const [low, high] = root.sources.map((source) => constantOf(source, { floats: true, anyExtend: true }));
  if (low === undefined || high === undefined) return undefined;
  return BigInt.asUintN(16, low) | (BigInt.asUintN(16, high) << 16n);
}

/** Comes before the floating-point folds of G_BUILD_VECTOR. */
export const packedConstantRule = rule({
  id: 'select.pack.constant',
  inheritsNothing: true,
  killed: 'left alone',
  opcodes,
  shape: 'two constants',
  match: (root) => (root.type(0) === V2S16 ? packedConstant(root) : undefined),
  guards: PACKS,
  emit(build, value, _context, root) {
    const home = homeOf(root);
    build.unconstrained(home === VGPR_32 ? 'V_MOV_B32_e32' : 'S_MOV_B32', [root.register(0)], [value]);
    build.constrain(root.register(0), home);
  },
  why: (value) => `Both elements are constants, so the vector is the one number 0x${value.toString(16)}.`,
});

function unshifted(register: Register): Register | undefined {
  const shift = register.isVirtual && register.useCount === 1 ? producer(register, 'G_LSHR') : undefined;
  return shift && constantOf(shift.register(2)) === 16n ? shift.register(1) : undefined;
}

function packScalars(build: SelectBuilder, root: Instruction): void {
  const [result, [first, second]] = [root.register(0), root.sources];
  const [low, high] = [unshifted(first), unshifted(second)];
  if (low && !high && constantOf(second, { floats: true, anyExtend: true }) === 0n) {
    build.machine('S_LSHR_B32', [result], [low, 16], { flags: 0 });
    return;
  }
  const takesHigh = low && (high || build.target.generation >= 11);
  const opcode = `S_PACK_${takesHigh ? 'H' : 'L'}${high ? 'H' : 'L'}_B32_B16`;
  compute(build, opcode, result, [takesHigh ? low : first, high ?? second]);
}

export const packRules: readonly SelectRule[] = [
  ...shortcuts,
  rule({
    id: 'select.pack.first-only',
    killed: 'left alone',
    opcodes,
    shape: 'an undefined second element',
    match: (root) => producerThroughCopies(root.register(2), 'G_IMPLICIT_DEF') && root,
    guards: PACKS,
    emit(build, root) {
      for (const index of [0, 1]) build.constrain(root.register(index), homeOf(root));
      build.edit(root, { opcode: 'COPY', operands: root.operands.slice(0, 2) });
    },
    why: (root) => `The second element may be anything, so a copy of ${root.register(1)} serves.`,
  }),
  rule({
    id: 'select.pack.vector',
    inheritsNothing: true,
    opcodes,
    guards: [...PACKS, onBank(0, 'vgpr')],
    emit(build, root) {
      const low = compute(build, 'V_AND_B32_e32', VGPR_32, [0xffff, root.register(1)]);
      compute(build, 'V_LSHL_OR_B32_e64', root.register(0), [root.register(2), 16, low]);
    },
    why: (root) => `${root.register(1)} is masked to 16 bits, and ${root.register(2)} is shifted up and joined to it.`,
  }),
  rule({
    id: 'select.pack.scalar',
    opcodes,
    guards: PACKS,
    emit: packScalars,
    why: (root) =>
      `One scalar instruction takes a half of ${root.sources.join(' and of ')}, and does any shift by 16 that made them.`,
  }),
];
