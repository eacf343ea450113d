// AND, OR and XOR, alone and with their neighbours.
import { constantOf } from '../../../../mir/look.ts';
import type { Register } from '../../../../mir/registers.ts';
import { S1, S16, S32, S64, V2S16, V2S32, V4S16 } from '../../../../mir/types.ts';
import { onBank } from '../../../../rewrite/guards.ts';
import { spelt, memoized } from '../../../../target/decode.ts';
import { rule } from '../../context.ts';
import type { SelectRule } from '../../context.ts';
import { shapeRule, HALF_REGISTERS, since, slotsOn, withFeature } from '../../shape-rule.ts';
import { compute, joinHalves, maskOpcode, step } from '../../sequences.ts';
import { either, not, ofBits, once, tree } from '../../shapes.ts';
import type { Leaf, Shape, Slot, Tree } from '../../shapes.ts';
import { extractRules } from './bit-fields.ts';
import { bitSelectRules, blendRule } from './bit-select.ts';
import { computeHalf } from './sources.ts';
import { fused, maskedAmount, SIDES } from './vocabulary.ts';

const NAMES = ['AND', 'OR', 'XOR'] as const;
const INVERSES = { AND: 'NAND', OR: 'NOR', XOR: 'XNOR' };
const both = (name: string): Tree => tree(`G_${name}`, 'a', 'b');
const nameOf = memoized((opcode: string): string => opcode.slice('G_'.length));
const scalarOpcode = (name: string, { bits }: Register): string => spelt`S_${name}_B${bits > 32 ? 64 : 32}`;

const ALL_ONES_VECTOR: Leaf = {
  text: 'a vector of -1',
  accepts: ({ definition }) =>
    definition?.opcode.startsWith('G_BUILD_VECTOR') === true &&
    definition.sources.every((element) => constantOf(element, { floats: true, anyExtend: true }) === -1n),
};

const scalarFolds: readonly SelectRule[] = [
  ...(['AND', 'OR'] as const).map((name) =>
    shapeRule({
      id: `select.logic.scalar-${name.toLowerCase()}-not`,
      shape: [not('b'), tree('G_XOR', 'b', ALL_ONES_VECTOR)].map((inverted) => either(`G_${name}`, inverted, 'a')),
      on: ['sgpr', S16, S32, S64, V2S16, V2S32, V4S16],
      emit: (build, { result, a, b }) => compute(build, scalarOpcode(`${name}N2`, result), result, [a, b]),
      why: ({ b }) => `The scalar ${name} has a form that inverts its second source, so ${b} needs no NOT of its own.`,
    }),
  ),
  ...NAMES.map((name) =>
    shapeRule({
      id: `select.logic.scalar-${INVERSES[name].toLowerCase()}`,
      shape: not(once(both(name))),
      on: ['sgpr', S32, S64],
      emit: (build, { result, a, b }) => compute(build, scalarOpcode(INVERSES[name], result), result, [a, b]),
      why: ({ exclusive }) =>
        `${exclusive[0]} is read only to be inverted, so one scalar ${INVERSES[name]} does both steps.`,
    }),
  ),
  shapeRule({
    id: 'select.logic.scalar-not',
    shape: not('a'),
    on: ['sgpr', S32, S64],
    emit: (build, { result, a }) => compute(build, scalarOpcode('NOT', result), result, [a]),
    why: ({ a }) => `An exclusive or with -1 inverts ${a}, and a NOT needs no constant.`,
  }),
];

const maskFolds: readonly SelectRule[] = [
  shapeRule({
    id: 'select.logic.mask-nor',
    shape: not(once(both('OR'))),
    on: ['vcc', S1],
    emit: (build, { result, a, b }, target) => compute(build, maskOpcode('S_NOR', target), result, [a, b]),
    why: ({ a, b }) => `${a} and ${b} are lane masks, so one scalar NOR joins and inverts them for all lanes.`,
  }),
  shapeRule({
    id: 'select.logic.mask-bit-clear',
    shape: not(once(tree('G_TRUNC', ofBits('a', 32)))),
    on: ['vcc', S1],
    emit: (build, { result, a }) => compute(build, 'V_CMP_NE_U32_e64', result, [step(build, 'V_AND_B32_e64', 1, a), 1]),
    why: ({ a }) => `The inverse of bit 0 of ${a} comes straight from a compare that asks whether the bit is not 1.`,
  }),
];

function xnor(name: string, shape: Tree): SelectRule {
  return shapeRule({
    id: `select.logic.vector-${name}`,
    shape,
    on: ['vgpr', S32],
    guards: [withFeature('dl-insts', 'V_XNOR_B32')],
    emit: (build, { result, a, b }) => compute(build, 'V_XNOR_B32_e64', result, [a, b]),
    why: ({ a, b }) => `An exclusive or of ${a} and ${b} with one inversion is an XNOR.`,
  });
}
const xorOfInverse = either('G_XOR', not('a'), 'b');

function packedShift(sign: 'I' | 'U'): SelectRule {
  const range = sign === 'I' ? [-128, 127] : [0, 255];
  const clamped = (slot: Slot): Tree => tree('G_AMDGPU_SMED3', tree('G_ASHR', slot, 'c'), ...range);
  const low = sign === 'I' ? tree('G_AND', clamped('a'), 255) : clamped('a');
  return shapeRule({
    id: 'select.logic.shift-and-pack',
    shape: either('G_OR', low, tree('G_SHL', clamped('b'), 8)),
    on: ['vgpr', S32],
    guards: [withFeature('ashr-pk-insts', 'the instructions that shift, clamp and pack')],
    emit: (build, { result, a, b, c }) => compute(build, `V_ASHR_PK_${sign}8_I32_e64`, result, [a, b, c]),
    why: ({ a, b, c }) =>
      `One instruction shifts ${a} and ${b} right by ${c}, clamps each to a byte, and packs the two.`,
  });
}

const joinedHalves = shapeRule({
  id: 'select.logic.join-halves',
  shape: either('G_OR', tree('G_BITCAST', tree('G_BUILD_VECTOR', 0, ofBits('b', 16))), tree('G_ZEXT', ofBits('a', 16))),
  on: ['vgpr', S32],
  guards: [HALF_REGISTERS, slotsOn('vgpr', 'b')],
  emit: (build, { result, a, b }) => joinHalves(build, result, [a, b]),
  why: ({ a, b }) => `${a} fills only the low half and ${b} only the high half, so they just go side by side.`,
});

const shiftBy = (amount: Shape): Tree => once(tree('G_SHL', 'a', amount));

const vectorFolds: readonly SelectRule[] = [
  packedShift('I'),
  packedShift('U'),
  blendRule,
  joinedHalves,
  fused(
    'logic.shifted-or-masked',
    either('G_OR', shiftBy(maskedAmount('b', 32)), 'c'),
    'V_LSHL_OR_B32',
    '(a << b) | c',
  ),
  xnor('inverted-xor', not(once(both('XOR')))),
  xnor('sole-xor-of-inverse', once(xorOfInverse)),
  ...bitSelectRules,
  ...extractRules,
  ...SIDES.flatMap(({ suffix, place }) => [
    fused(`logic.and-or${suffix}`, place('G_OR', once(both('AND')), 'c'), 'V_AND_OR_B32', '(a & b) | c', {
      killed: 'handed on',
    }),
    fused(`logic.or3${suffix}`, place('G_OR', once(both('OR')), 'c'), 'V_OR3_B32', 'a | b | c', {
      killed: suffix ? undefined : 'handed on',
    }),
    fused(`logic.shifted-or${suffix}`, place('G_OR', shiftBy(ofBits('b', 32)), 'c'), 'V_LSHL_OR_B32', '(a << b) | c'),
  ]),
  shapeRule({
    id: 'select.logic.vector-not',
    shape: not('a'),
    on: ['vgpr', S32],
    emit: (build, { result, a }) => compute(build, 'V_NOT_B32_e32', result, [a]),
    why: ({ a }) => `An exclusive or with -1 inverts ${a}, and a NOT needs no constant.`,
  }),
  fused('logic.xor3', either('G_XOR', once(both('XOR')), 'c'), 'V_XOR3_B32', 'a ^ b ^ c', {
    available: since(10, 'V_XOR3_B32'),
  }),
  xnor('xor-of-inverse', xorOfInverse),
];

const plainRules: readonly SelectRule[] = [
  shapeRule({
    id: 'select.logic.half',
    shape: NAMES.map(both),
    on: ['vgpr', S16],
    guards: [HALF_REGISTERS],
    emit: (build, { root, result, a, b }) => computeHalf(build, `V_${nameOf(root.opcode)}_B16_t16_e64`, result, [a, b]),
    why: ({ root, result }) => `${result} is half of a VGPR, so it takes the 16-bit ${nameOf(root.opcode)}.`,
  }),
  shapeRule({
    id: 'select.logic.vector',
    killed: 'handed on',
    shape: NAMES.map(both),
    on: ['vgpr', S16, S32, V2S16],
    emit: (build, { root, result, a, b }) => compute(build, spelt`V_${nameOf(root.opcode)}_B32_e64`, result, [a, b]),
    why: ({ root, result }) => `${result} is on the vgpr bank, so a vector ${nameOf(root.opcode)} runs in each lane.`,
  }),
  shapeRule({
    id: 'select.logic.mask',
    killed: 'handed on',
    shape: NAMES.map(both),
    on: ['vcc'],
    emit: (build, { root, result, a, b }, target) =>
      compute(build, maskOpcode(spelt`S_${nameOf(root.opcode)}`, target), result, [a, b]),
    why: ({ root, result }, { waveSize }) =>
      `${result} has one bit for each lane, so one scalar ${nameOf(root.opcode)} serves all ${waveSize} lanes.`,
  }),
  rule({
    id: 'select.logic.scalar',
    killed: 'handed on',
    opcodes: NAMES.map((name) => `G_${name}`),
    guards: [onBank(0, 'sgpr')],
    emit: (build, root) =>
      compute(build, scalarOpcode(nameOf(root.opcode), root.register(0)), root.register(0), root.sources),
    why: (root) => `${root.register(0)} is uniform, so one scalar ${nameOf(root.opcode)} serves the whole wave.`,
  }),
];

export const logicRules: readonly SelectRule[] = [...maskFolds, ...scalarFolds, ...vectorFolds, ...plainRules];
