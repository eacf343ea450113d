// AND, OR and XOR, alone and with their neighbours.
import { constantOf } from '../../../../mir/look.ts';
import type { MachineOpcode } from '../../../../mir/names.ts';
import { ofSize } from '../../../../mir/type-tests.ts';
import { S1, S16, S32, S64, V2S16, V2S32, V4S16 } from '../../../../mir/types.ts';
import { capturesOn, since, withFeature } from '../../../../rewrite/guards.ts';
import { anyOf, either, not, ofType, once, registerThat, tree } from '../../../../rewrite/patterns.ts';
import type { Pattern } from '../../../../rewrite/patterns.ts';
import { patternRule, rule } from '../../context.ts';
import type { SelectRule } from '../../context.ts';
import { compute, joinHalves, step } from '../../sequences.ts';
import { maskOpcode, wordOpcode } from '../../spellings.ts';
import { HALF_REGISTERS } from '../../guards.ts';
import { extractRules } from './bit-fields.ts';
import { bitSelectRules, blendRules } from './bit-select.ts';
import { computeHalf } from './sources.ts';
import { fused, maskedAmount, SIDES, sole, soleShiftBy } from './vocabulary.ts';
import type { ThreeSources, TwoSources } from './vocabulary.ts';

const GENERICS = { AND: 'G_AND', OR: 'G_OR', XOR: 'G_XOR' } as const;
const INVERSES = { AND: 'NAND', OR: 'NOR', XOR: 'XNOR' } as const;
const NAMES = ['AND', 'OR', 'XOR'] as const;

type Name = (typeof NAMES)[number];

const soleUseOf = (name: Name) => sole(tree(GENERICS[name], 'a', 'b'));

const ALL_ONES_VECTOR = registerThat(
  undefined,
  'a vector of -1',
  ({ definition }) =>
    (definition?.opcode === 'G_BUILD_VECTOR' || definition?.opcode === 'G_BUILD_VECTOR_TRUNC') &&
    definition.sources.every((element) => constantOf(element, { floats: true, anyExtend: true }) === -1n),
);

const scalarFolds: readonly SelectRule[] = [
  ...(['AND', 'OR'] as const).map((name) =>
    patternRule({
      id: `select.logic.scalar-${name.toLowerCase()}-not`,
      pattern: anyOf(
        either(GENERICS[name], not('b'), 'a'),
        either(GENERICS[name], tree('G_XOR', 'b', ALL_ONES_VECTOR), 'a'),
      ),
      on: ['sgpr', S16, S32, S64, V2S16, V2S32, V4S16],
      emit: (build, { result, a, b }) => compute(build, wordOpcode(`S_${name}N2`, result.bits), result, [a, b]),
      why: ({ b }) => `The scalar ${name} has a form that inverts its second source, so ${b} needs no NOT of its own.`,
    }),
  ),
  ...NAMES.map((name) =>
    patternRule({
      id: `select.logic.scalar-${INVERSES[name].toLowerCase()}`,
      pattern: not(soleUseOf(name)),
      on: ['sgpr', S32, S64],
      emit: (build, { result, a, b }) => compute(build, wordOpcode(`S_${INVERSES[name]}`, result.bits), result, [a, b]),
      why: ({ inner }) => `${inner} is read only to be inverted, so one scalar ${INVERSES[name]} does both steps.`,
    }),
  ),
  patternRule({
    id: 'select.logic.scalar-not',
    pattern: not('a'),
    on: ['sgpr', S32, S64],
    emit: (build, { result, a }) => compute(build, wordOpcode('S_NOT', result.bits), result, [a]),
    why: ({ a }) => `An exclusive or with -1 inverts ${a}, and a NOT needs no constant.`,
  }),
];

const maskFolds: readonly SelectRule[] = [
  patternRule({
    id: 'select.logic.mask-nor',
    pattern: not(soleUseOf('OR')),
    on: ['vcc', S1],
    emit: (build, { result, a, b }, { target }) => compute(build, maskOpcode('S_NOR', target), result, [a, b]),
    why: ({ a, b }) => `${a} and ${b} are lane masks, so one scalar NOR joins and inverts them for all lanes.`,
  }),
  patternRule({
    id: 'select.logic.mask-bit-clear',
    pattern: not(once(tree('G_TRUNC', ofType('a', ofSize(32))))),
    on: ['vcc', S1],
    emit: (build, { result, a }) => compute(build, 'V_CMP_NE_U32_e64', result, [step(build, 'V_AND_B32_e64', 1, a), 1]),
    why: ({ a }) => `The inverse of bit 0 of ${a} comes straight from a compare that asks whether the bit is not 1.`,
  }),
];

function xnor(name: string, pattern: Pattern<TwoSources>): SelectRule {
  return patternRule({
    id: `select.logic.vector-${name}`,
    pattern,
    on: ['vgpr', S32],
    guards: [withFeature('dl-insts', 'V_XNOR_B32')],
    emit: (build, { result, a, b }) => compute(build, 'V_XNOR_B32_e64', result, [a, b]),
    why: ({ a, b }) => `An exclusive or of ${a} and ${b} with one inversion is an XNOR.`,
  });
}
const xorOfInverse = either('G_XOR', not('a'), 'b');

function clamped<Source extends string>(source: Source, lowest: number) {
  return tree('G_AMDGPU_SMED3', tree('G_ASHR', source, 'c'), lowest, lowest + 255);
}

function packedShift(sign: string, opcode: MachineOpcode, pattern: Pattern<ThreeSources>): SelectRule {
  return patternRule({
    id: `select.logic.shift-and-pack-${sign}`,
    pattern,
    on: ['vgpr', S32],
    guards: [withFeature('ashr-pk-insts', 'the instructions that shift, clamp and pack')],
    emit: (build, { result, a, b, c }) => compute(build, opcode, result, [a, b, c]),
    why: ({ a, b, c }) =>
      `One instruction shifts ${a} and ${b} right by ${c}, clamps each to a byte, and packs the two.`,
  });
}

const joinedHalves = patternRule({
  id: 'select.logic.join-halves',
  pattern: either(
    'G_OR',
    tree('G_BITCAST', tree('G_BUILD_VECTOR', 0, ofType('b', ofSize(16)))),
    tree('G_ZEXT', ofType('a', ofSize(16))),
  ),
  on: ['vgpr', S32],
  guards: [HALF_REGISTERS, capturesOn('vgpr', 'b')],
  emit: (build, { result, a, b }) => joinHalves(build, result, [a, b]),
  why: ({ a, b }) => `${a} fills only the low half and ${b} only the high half, so they just go side by side.`,
});

const shifted = soleShiftBy(ofType('b', ofSize(32)));

const vectorFolds: readonly SelectRule[] = [
  packedShift(
    'signed',
    'V_ASHR_PK_I8_I32_e64',
    either('G_OR', tree('G_AND', clamped('a', -128), 255), tree('G_SHL', clamped('b', -128), 8)),
  ),
  packedShift('unsigned', 'V_ASHR_PK_U8_I32_e64', either('G_OR', clamped('a', 0), tree('G_SHL', clamped('b', 0), 8))),
  ...blendRules,
  joinedHalves,
  fused(
    'logic.shifted-or-masked',
    either('G_OR', soleShiftBy(maskedAmount('b', 32)), 'c'),
    'V_LSHL_OR_B32',
    '(a << b) | c',
  ),
  xnor('inverted-xor', not(soleUseOf('XOR'))),
  xnor('sole-xor-of-inverse', once(xorOfInverse)),
  ...bitSelectRules,
  ...extractRules,
  ...SIDES.flatMap(({ suffix, place }) => [
    fused(`logic.and-or${suffix}`, place('G_OR', soleUseOf('AND')), 'V_AND_OR_B32', '(a & b) | c', {
      killed: 'handed on',
    }),
    fused(`logic.or3${suffix}`, place('G_OR', soleUseOf('OR')), 'V_OR3_B32', 'a | b | c', {
      killed: suffix ? undefined : 'handed on',
    }),
    fused(`logic.shifted-or${suffix}`, place('G_OR', shifted), 'V_LSHL_OR_B32', '(a << b) | c'),
  ]),
  patternRule({
    id: 'select.logic.vector-not',
    pattern: not('a'),
    on: ['vgpr', S32],
    emit: (build, { result, a }) => compute(build, 'V_NOT_B32_e32', result, [a]),
    why: ({ a }) => `An exclusive or with -1 inverts ${a}, and a NOT needs no constant.`,
  }),
  fused('logic.xor3', either('G_XOR', soleUseOf('XOR'), 'c'), 'V_XOR3_B32', 'a ^ b ^ c', {
    available: since(10, 'V_XOR3_B32'),
  }),
  xnor('xor-of-inverse', xorOfInverse),
];

function plainRules(name: Name): SelectRule[] {
  const [scalar, vector] = [`S_${name}`, `V_${name}_B32_e64`] as const;
  const opcodes = [GENERICS[name]];
  const idOn = (unit: string): string => `select.logic.${unit}-${name.toLowerCase()}`;
  return [
    rule({
      id: idOn('half'),
      opcodes,
      on: ['vgpr', S16],
      guards: [HALF_REGISTERS],
      emit: (build, root) => computeHalf(build, `V_${name}_B16_t16_e64`, root.register(0), root.sources),
      why: (root) => `${root.register(0)} is half of a VGPR, so it takes the 16-bit ${name}.`,
    }),
    rule({
      id: idOn('vector'),
      killed: 'handed on',
      opcodes,
      on: ['vgpr', S16, S32, V2S16],
      emit: (build, root) => compute(build, vector, root.register(0), root.sources),
      why: (root) => `${root.register(0)} is on the vgpr bank, so a vector ${name} runs in each lane.`,
    }),
    rule({
      id: idOn('mask'),
      killed: 'handed on',
      opcodes,
      on: ['vcc'],
      emit: (build, root, { target }) => compute(build, maskOpcode(scalar, target), root.register(0), root.sources),
      why: (root, { target }) =>
        `${root.register(0)} has one bit for each lane, so one scalar ${name} serves all ${target.waveSize} lanes.`,
    }),
    rule({
      id: idOn('scalar'),
      killed: 'handed on',
      opcodes,
      on: ['sgpr'],
      emit: (build, root) => compute(build, wordOpcode(scalar, root.register(0).bits), root.register(0), root.sources),
      why: (root) => `${root.register(0)} is uniform, so one scalar ${name} serves the whole wave.`,
    }),
  ];
}

export const logicRules: readonly SelectRule[] = [
  ...maskFolds,
  ...scalarFolds,
  ...vectorFolds,
  ...NAMES.flatMap(plainRules),
];
