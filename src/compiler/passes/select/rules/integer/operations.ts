// One generic operation, one machine instruction. The bank and the type choose the column.
import { S16, S32, S64, V2S16 } from '../../../../mir/types.ts';
import { spelt } from '../../../../target/decode.ts';
import type { Subtarget } from '../../../../target/subtarget.ts';
import type { SelectBuilder } from '../../builder.ts';
import type { SelectGuard, SelectRule } from '../../context.ts';
import { shapeRule, HAS_16_BIT, since, slotsOn, withFeature } from '../../shape-rule.ts';
import { compute, halfOpcode } from '../../sequences.ts';
import { tree } from '../../shapes.ts';
import type { Found } from '../../shapes.ts';
import { computeHalf, computePacked, lostSignClause, withoutSign } from './sources.ts';

interface Operation {
  readonly generic: string;
  /** Completes "one scalar instruction …". */
  readonly does: string;
  readonly scalar?: string;
  readonly vector: string | ((target: Subtarget) => string);
  readonly half?: string;
  readonly packed?: string;
  readonly saturates?: boolean;
  /** The 32-bit forms that are known to hand `killed` on. */
  readonly handsOnKill?: readonly ('scalar' | 'vector')[];
  /** Conditions for the scalar form, and for the other forms. */
  readonly scalarNeeds?: readonly SelectGuard<Found>[];
  readonly needs?: readonly SelectGuard[];
}

const SCALAR_SOURCES = slotsOn('sgpr', 'a', 'b');
const SCALAR_HIGH_MULTIPLY = [since(9, 'a scalar multiply for the high bits'), SCALAR_SOURCES];
const CLAMPS = { saturates: true, needs: [withFeature('int-clamp-insts', 'the clamp bit on integer instructions')] };
const SIGNED_CLAMPS = { saturates: true, needs: [since(9, 'signed adds with a clamp bit')] };

/** Before gfx9, every vector add and subtract also writes a carry. */
export function carryless(stem: 'ADD' | 'SUB', target: Subtarget): string {
  return target.has('add-no-carry-insts') ? spelt`V_${stem}_U32_e64` : spelt`V_${stem}_CO_U32_e64`;
}
const add = (target: Subtarget): string => carryless('ADD', target);
const subtract = (target: Subtarget): string => carryless('SUB', target);

// prettier-ignore
export const OPERATIONS: readonly Operation[] = [
  { generic: 'G_ADD', does: 'adds', handsOnKill: ['scalar', 'vector'], scalar: 'S_ADD_I32', vector: add, half: 'V_ADD_U16', packed: 'V_PK_ADD_U16',
    scalarNeeds: [SCALAR_SOURCES] },
  { generic: 'G_SUB', does: 'subtracts', handsOnKill: ['vector'], scalar: 'S_SUB_I32', vector: subtract, half: 'V_SUB_U16',
    packed: 'V_PK_SUB_I16', scalarNeeds: [SCALAR_SOURCES] },
  { generic: 'G_MUL', does: 'multiplies', handsOnKill: ['scalar'], scalar: 'S_MUL_I32', vector: 'V_MUL_LO_U32_e64', half: 'V_MUL_LO_U16',
    packed: 'V_PK_MUL_LO_U16' },
  { generic: 'G_UMULH', does: 'gives the top half of the product', scalar: 'S_MUL_HI_U32', vector: 'V_MUL_HI_U32_e64',
    scalarNeeds: SCALAR_HIGH_MULTIPLY, handsOnKill: ['scalar'] },
  { generic: 'G_SMULH', does: 'gives the top half of the product', scalar: 'S_MUL_HI_I32', vector: 'V_MUL_HI_I32_e64',
    scalarNeeds: SCALAR_HIGH_MULTIPLY, handsOnKill: ['scalar'] },
  { generic: 'G_UADDSAT', does: 'adds and clamps', vector: add, half: 'V_ADD_U16', packed: 'V_PK_ADD_U16', ...CLAMPS },
  { generic: 'G_USUBSAT', does: 'subtracts and clamps', vector: subtract, half: 'V_SUB_U16', packed: 'V_PK_SUB_U16',
    ...CLAMPS },
  { generic: 'G_SADDSAT', does: 'adds and clamps', vector: 'V_ADD_I32_e64', half: 'V_ADD_I16', packed: 'V_PK_ADD_I16',
    ...SIGNED_CLAMPS },
  { generic: 'G_SSUBSAT', does: 'subtracts and clamps', vector: 'V_SUB_I32_e64', half: 'V_SUB_I16',
    packed: 'V_PK_SUB_I16', ...SIGNED_CLAMPS },
  ...['SMIN', 'SMAX', 'UMIN', 'UMAX'].map((name) => {
    const stem = `${name.slice(1)}_${name[0] === 'S' ? 'I' : 'U'}`;
    return { generic: `G_${name}`, does: `picks the ${name.endsWith('MIN') ? 'smaller' : 'larger'} value`,
      scalar: spelt`S_${stem}32`, vector: spelt`V_${stem}32_e64`, half: `V_${stem}16`, packed: `V_PK_${stem}16`,
      handsOnKill: ['scalar', 'vector'] as const };
  }),
];

/** From gfx10, the 16-bit unsigned add and subtract say "no carry" in their names. */
export function halfArithmetic(stem: string, target: Subtarget): string {
  return halfOpcode(target.generation >= 10 ? stem.replace(/(ADD|SUB)_U16/, '$1_NC_U16') : stem, target);
}

const losesSign = (generic: string): boolean => generic.includes('MUL');

function emitVector(build: SelectBuilder, opcode: string, { root, result, a, b }: Found, clamp: number): void {
  const first = losesSign(root.opcode) ? withoutSign(build, a) : a;
  compute(build, opcode, result, [first, b], { clamp });
}

function rulesFor(operation: Operation): SelectRule[] {
  const { generic, does, scalar, vector, half, packed, scalarNeeds, needs = [] } = operation;
  const name = `select.${generic.slice(2).toLowerCase()}`;
  const shape = tree(generic, 'a', 'b');
  const clamp = Number(operation.saturates ?? false);
  const rules = [
    scalar &&
      shapeRule({
        id: `${name}.scalar`,
        killed: operation.handsOnKill?.includes('scalar') ? 'handed on' : undefined,
        shape,
        on: ['sgpr', S32],
        guards: scalarNeeds,
        emit: (build, { result, a, b }) => compute(build, scalar, result, [a, b]),
        why: ({ result }) => `${result} is uniform, so one scalar instruction ${does} for the whole wave.`,
      }),
    shapeRule({
      id: `${name}.vector`,
      killed: operation.handsOnKill?.includes('vector') ? 'handed on' : undefined,
      shape,
      on: ['vgpr', S32],
      guards: needs,
      emit: (build, found, target) =>
        emitVector(build, typeof vector === 'string' ? vector : vector(target), found, clamp),
      why: ({ result, a }) =>
        `${result} is on the vgpr bank, so a vector instruction ${does} in each lane${losesSign(generic) ? lostSignClause(a) : ''}.`,
    }),
    half &&
      shapeRule({
        id: `${name}.half`,
        shape,
        on: ['vgpr', S16],
        guards: [HAS_16_BIT, ...needs],
        emit: (build, { result, a, b }, target) =>
          computeHalf(build, halfArithmetic(half, target), result, [a, b], clamp),
        why: ({ result }) => `${result} has 16 bits, so a 16-bit vector instruction ${does} in each lane.`,
      }),
    packed &&
      shapeRule({
        id: `${name}.packed`,
        shape,
        on: ['vgpr', V2S16],
        guards: clamp ? [withFeature('vop3p', 'packed instructions')] : [],
        emit: (build, { result, a, b }) => computePacked(build, packed, result, [a, b], clamp),
        why: ({ result }) =>
          `Both elements of ${result} share a VGPR, so one packed instruction ${does} in both halves.`,
      }),
  ];
  return rules.filter((each) => typeof each === 'object');
}

const widePseudos = (['ADD', 'SUB'] as const).flatMap((stem) =>
  (['sgpr', 'vgpr'] as const).map((bank) =>
    shapeRule({
      id: `select.${stem.toLowerCase()}.${bank === 'sgpr' ? 'scalar' : 'vector'}-64`,
      shape: tree(`G_${stem}`, 'a', 'b'),
      on: [bank, S64],
      emit: (build, { result, a, b }) => build.machine(`${bank[0].toUpperCase()}_${stem}_U64_PSEUDO`, [result], [a, b]),
      why: ({ result }) => `${result} has 64 bits, so a pseudo stands for the two instructions that a carry will link.`,
    }),
  ),
);

export const operationRules: readonly SelectRule[] = [
  ...OPERATIONS.flatMap(rulesFor),
  ...widePseudos,
  shapeRule({
    id: 'select.mul.scalar-64',
    shape: tree('G_MUL', 'a', 'b'),
    on: ['sgpr', S64],
    guards: [since(12, 'a 64-bit scalar multiply')],
    emit: (build, { result, a, b }) => compute(build, 'S_MUL_U64', result, [a, b]),
    why: ({ result }, target) =>
      `${result} is uniform, and the scalar unit of ${target.name} multiplies 64 bits at once.`,
  }),
];
