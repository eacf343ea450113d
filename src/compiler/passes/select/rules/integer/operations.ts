// One generic operation, one machine instruction. The bank and the type choose the column.
import type { GenericOpcode, MachineOpcode, OpcodeName, Stem } from '../../../../mir/names.ts';
import { S16, S32, S64, V2S16 } from '../../../../mir/types.ts';
import { onBank, since, withFeature } from '../../../../rewrite/guards.ts';
import type { Subtarget } from '../../../../target/subtarget.ts';
import { rule } from '../../context.ts';
import type { SelectGuard, SelectRule } from '../../context.ts';
import { compute } from '../../sequences.ts';
import { carryless, halfOpcode, spellingOn } from '../../spellings.ts';
import type { Spelling } from '../../spellings.ts';
import { HAS_16_BIT } from '../../guards.ts';
import { computeHalf, computePacked, KEEPS_SIGN, LOSES_SIGN } from './sources.ts';
import type { SourceReading } from './sources.ts';

type LongStem = Stem<'', '_e64'>;

interface Operation {
  readonly generic: GenericOpcode;
  /** Completes "one scalar instruction …". */
  readonly does: string;
  readonly scalar?: MachineOpcode;
  readonly vector: Spelling;
  /** How the 32-bit vector form reads its first source. */
  readonly first?: SourceReading;
  readonly half?: LongStem;
  readonly packed?: MachineOpcode;
  readonly saturates?: boolean;
  /** The 32-bit forms that are known to hand `killed` on. */
  readonly handsOnKill?: readonly ('scalar' | 'vector')[];
  /** Conditions for the scalar form, and for the other forms. */
  readonly scalarNeeds?: readonly SelectGuard[];
  readonly needs?: readonly SelectGuard[];
}

const SCALAR_SOURCES = [onBank(1, 'sgpr'), onBank(2, 'sgpr')];
const HIGH_MULTIPLY = {
  does: 'gives the top half of the product',
  first: LOSES_SIGN,
  handsOnKill: ['scalar'],
  scalarNeeds: [since(9, 'a scalar multiply for the high bits'), ...SCALAR_SOURCES],
} as const;
const CLAMPS = { saturates: true, needs: [withFeature('int-clamp-insts', 'the clamp bit on integer instructions')] };
const SIGNED_CLAMPS = { saturates: true, needs: [since(9, 'signed adds with a clamp bit')] };

const vectorAdd = carryless('V_ADD_U32_e64', 'V_ADD_CO_U32_e64');
export const vectorSubtract = carryless('V_SUB_U32_e64', 'V_SUB_CO_U32_e64');

function extremum(generic: GenericOpcode, stem: `${'MIN' | 'MAX'}_${'I' | 'U'}`): Operation {
  return {
    generic,
    does: `picks the ${stem.startsWith('MIN') ? 'smaller' : 'larger'} value`,
    scalar: `S_${stem}32`,
    vector: `V_${stem}32_e64`,
    half: `V_${stem}16`,
    packed: `V_PK_${stem}16`,
    handsOnKill: ['scalar', 'vector'],
  };
}

// prettier-ignore
export const OPERATIONS: readonly Operation[] = [
  { generic: 'G_ADD', does: 'adds', scalar: 'S_ADD_I32', vector: vectorAdd, half: 'V_ADD_U16', packed: 'V_PK_ADD_U16',
    scalarNeeds: SCALAR_SOURCES, handsOnKill: ['scalar', 'vector'] },
  { generic: 'G_SUB', does: 'subtracts', scalar: 'S_SUB_I32', vector: vectorSubtract, half: 'V_SUB_U16',
    packed: 'V_PK_SUB_I16', scalarNeeds: SCALAR_SOURCES, handsOnKill: ['vector'] },
  { generic: 'G_MUL', does: 'multiplies', scalar: 'S_MUL_I32', vector: 'V_MUL_LO_U32_e64', half: 'V_MUL_LO_U16',
    packed: 'V_PK_MUL_LO_U16', first: LOSES_SIGN, handsOnKill: ['scalar'] },
  { generic: 'G_UMULH', scalar: 'S_MUL_HI_U32', vector: 'V_MUL_HI_U32_e64', ...HIGH_MULTIPLY },
  { generic: 'G_SMULH', scalar: 'S_MUL_HI_I32', vector: 'V_MUL_HI_I32_e64', ...HIGH_MULTIPLY },
  { generic: 'G_UADDSAT', does: 'adds and clamps', vector: vectorAdd, half: 'V_ADD_U16', packed: 'V_PK_ADD_U16',
    ...CLAMPS },
  { generic: 'G_USUBSAT', does: 'subtracts and clamps', vector: vectorSubtract, half: 'V_SUB_U16',
    packed: 'V_PK_SUB_U16', ...CLAMPS },
  { generic: 'G_SADDSAT', does: 'adds and clamps', vector: 'V_ADD_I32_e64', half: 'V_ADD_I16', packed: 'V_PK_ADD_I16',
    ...SIGNED_CLAMPS },
  { generic: 'G_SSUBSAT', does: 'subtracts and clamps', vector: 'V_SUB_I32_e64', half: 'V_SUB_I16',
    packed: 'V_PK_SUB_I16', ...SIGNED_CLAMPS },
  extremum('G_SMIN', 'MIN_I'),
  extremum('G_SMAX', 'MAX_I'),
  extremum('G_UMIN', 'MIN_U'),
  extremum('G_UMAX', 'MAX_U'),
];

/** From gfx10, the 16-bit unsigned add and subtract say "no carry" in their names. */
const RENAMED = new Map<LongStem, LongStem>([
  ['V_ADD_U16', 'V_ADD_NC_U16'],
  ['V_SUB_U16', 'V_SUB_NC_U16'],
]);

export function halfArithmetic(stem: LongStem, target: Subtarget): OpcodeName {
  return halfOpcode(target.generation >= 10 ? (RENAMED.get(stem) ?? stem) : stem, target);
}

export const shortName = (generic: GenericOpcode): string => generic.slice('G_'.length).toLowerCase();

function rulesFor(operation: Operation): SelectRule[] {
  const { generic, does, scalar, vector, first = KEEPS_SIGN, half, packed, scalarNeeds, needs = [] } = operation;
  const name = `select.${shortName(generic)}`;
  const opcodes = [generic];
  const clamp = Number(operation.saturates ?? false);
  const rules = [
    scalar &&
      rule({
        id: `${name}.scalar`,
        killed: operation.handsOnKill?.includes('scalar') ? 'handed on' : undefined,
        opcodes,
        on: ['sgpr', S32],
        guards: scalarNeeds,
        emit: (build, root) => compute(build, scalar, root.register(0), root.sources),
        why: (root) => `${root.register(0)} is uniform, so one scalar instruction ${does} for the whole wave.`,
      }),
    rule({
      id: `${name}.vector`,
      killed: operation.handsOnKill?.includes('vector') ? 'handed on' : undefined,
      opcodes,
      on: ['vgpr', S32],
      guards: needs,
      emit(build, root, { target }) {
        const sources = [first.read(build, root.register(1)), root.register(2)];
        compute(build, spellingOn(target, vector), root.register(0), sources, { clamp });
      },
      why: (root) =>
        `${root.register(0)} is on the vgpr bank, so a vector instruction ${does} in each lane${first.clause(root.register(1))}.`,
    }),
    half &&
      rule({
        id: `${name}.half`,
        opcodes,
        on: ['vgpr', S16],
        guards: [HAS_16_BIT, ...needs],
        emit: (build, root, { target }) =>
          computeHalf(build, halfArithmetic(half, target), root.register(0), root.sources, clamp),
        why: (root) => `${root.register(0)} has 16 bits, so a 16-bit vector instruction ${does} in each lane.`,
      }),
    packed &&
      rule({
        id: `${name}.packed`,
        opcodes,
        on: ['vgpr', V2S16],
        guards: clamp ? [withFeature('vop3p', 'packed instructions')] : [],
        emit: (build, root) => computePacked(build, packed, root.register(0), root.sources, clamp),
        why: (root) =>
          `Both elements of ${root.register(0)} share a VGPR, so one packed instruction ${does} in both halves.`,
      }),
  ];
  return rules.filter((each) => typeof each === 'object');
}

const WIDE_PSEUDOS = [
  ['add.scalar-64', 'G_ADD', 'sgpr', 'S_ADD_U64_PSEUDO'],
  ['add.vector-64', 'G_ADD', 'vgpr', 'V_ADD_U64_PSEUDO'],
  ['sub.scalar-64', 'G_SUB', 'sgpr', 'S_SUB_U64_PSEUDO'],
  ['sub.vector-64', 'G_SUB', 'vgpr', 'V_SUB_U64_PSEUDO'],
] as const;

export const operationRules: readonly SelectRule[] = [
  ...OPERATIONS.flatMap(rulesFor),
  ...WIDE_PSEUDOS.map(([name, generic, bank, opcode]) =>
    rule({
      id: `select.${name}`,
      opcodes: [generic],
      on: [bank, S64],
      emit: (build, root) => build.machine(opcode, root.results, root.sources),
      why: (root) =>
        `${root.register(0)} has 64 bits, so a pseudo stands for the two instructions that a carry will link.`,
    }),
  ),
  rule({
    id: 'select.mul.scalar-64',
    opcodes: ['G_MUL'],
    on: ['sgpr', S64],
    guards: [since(12, 'a 64-bit scalar multiply')],
    emit: (build, root) => compute(build, 'S_MUL_U64', root.register(0), root.sources),
    why: (root, { target }) =>
      `${root.register(0)} is uniform, and the scalar unit of ${target.name} multiplies 64 bits at once.`,
  }),
];
