// Comparisons and class tests.
import type { Instruction } from '../../../../mir/instruction.ts';
import type { MachineOpcode, OpcodeName, Operation } from '../../../../mir/names.ts';
import type { Register } from '../../../../mir/registers.ts';
import { S1, S16, S32, S64 } from '../../../../mir/types.ts';
import type { LowLevelType } from '../../../../mir/types.ts';
import { NotModelled } from '../../../../rewrite/failures.ts';
import { typed, withFeature } from '../../../../rewrite/guards.ts';
import { memoized } from '../../../../target/decode.ts';
import { SCC } from '../../../../target/physical-registers.ts';
import type { SelectBuilder } from '../../builder.ts';
import { SREG_32, VGPR_16 } from '../../classes.ts';
import { rule } from '../../context.ts';
import type { SelectGuard, SelectRule } from '../../context.ts';
import { lowHalf } from '../../sequences.ts';
import { HALF_REGISTERS, HAS_16_BIT } from '../../guards.ts';
import { modifiedSources, modifierClause, sourceOperands, unmodified, withModifiers } from '../../source-modifiers.ts';
import { flavoured, formRules } from '../forms.ts';
import type { Form } from '../forms.ts';
import { HALVES } from './operations.ts';

/** In the order of LLVM's predicate numbers, from 1. An unordered test is the negation of the opposite ordered one. */
export const FLOAT_CONDITIONS = {
  oeq: 'EQ',
  ogt: 'GT',
  oge: 'GE',
  olt: 'LT',
  ole: 'LE',
  one: 'LG',
  ord: 'O',
  uno: 'U',
  ueq: 'NLG',
  ugt: 'NLE',
  uge: 'NLT',
  ult: 'NGE',
  ule: 'NGT',
  une: 'NEQ',
} as const;

type Condition = (typeof FLOAT_CONDITIONS)[keyof typeof FLOAT_CONDITIONS];

const CONDITIONS: ReadonlyMap<string, Condition> = new Map(Object.entries(FLOAT_CONDITIONS));

const predicateOf = (root: Instruction): string => root.operand(1, 'predicate').name;
const conditionOf = (root: Instruction): Condition | undefined => CONDITIONS.get(predicateOf(root));

const dependsOnOperands: SelectGuard = {
  holds: (root) => conditionOf(root) !== undefined,
  whyNot: (root) => `LLVM has no pattern for the predicate "${predicateOf(root)}".`,
};

function vectorCompare(type: LowLevelType, bits: 16 | 32 | 64, ...needs: SelectGuard[]): SelectRule {
  const opcodeFor = memoized((condition: Condition): MachineOpcode => `V_CMP_${condition}_F${bits}_e64`);
  return rule({
    id: `select.float.compare.vector.f${bits}`,
    killed: 'left alone',
    opcodes: ['G_FCMP'],
    on: ['vcc'],
    guards: [typed(2, type), ...needs, dependsOnOperands],
    emit: (build, root, { target }) =>
      build.machine(
        flavoured(opcodeFor(conditionOf(root)!), target),
        root.results,
        sourceOperands(build, modifiedSources(root)),
      ),
    why: (root) =>
      `Each lane tests "${predicateOf(root)}" and sets its own bit of the mask ${root.register(0)}${modifierClause(modifiedSources(root))}.`,
  });
}

function scalarCompare(type: LowLevelType, bits: 16 | 32, ...needs: SelectGuard[]): SelectRule {
  return rule({
    id: `select.float.compare.scalar.f${bits}`,
    killed: 'handed on',
    inheritsNothing: true,
    opcodes: ['G_FCMP'],
    on: ['sgpr'],
    guards: [typed(2, type), ...needs],
    emit(build, root) {
      const condition = conditionOf(root);
      if (!condition)
        throw new NotModelled('a scalar G_FCMP that is always true or false, for which LLVM emits nonsense');
      build.machine(`S_CMP_${condition}_F${bits}`, [], root.sources, { dead: [] });
      build.constrain(build.copy(root.register(0), SCC), SREG_32);
    },
    why: (root) =>
      `${root.register(0)} is uniform, so the scalar unit tests "${predicateOf(root)}" once and leaves the answer in $scc.`,
  });
}

const classForms = (operation: Operation, ...mask: LowLevelType[]): Form[] => [
  [operation, [S1, S16, ...mask], 'V_CMP_CLASS_F16_e64', HALVES],
  [operation, [S1, S32, ...mask], 'V_CMP_CLASS_F32_e64'],
  [operation, [S1, S64, ...mask], 'V_CMP_CLASS_F64_e64'],
];

function emitClassTest(build: SelectBuilder, opcode: OpcodeName, root: Instruction, mask: Register): void {
  const value = withModifiers(root.sources[0], { keepsBits: root.opcode === 'G_IS_FPCLASS' });
  build.machine(opcode, root.results, sourceOperands(build, [value, unmodified(mask)]));
}

const explainClassTest = (opcode: OpcodeName, root: Instruction): string =>
  `${opcode} tests ${root.sources[0]} against a mask with one bit for each kind of float, such as NaN or infinity.`;

export const compareRules: readonly SelectRule[] = [
  vectorCompare(S16, 16, HAS_16_BIT),
  vectorCompare(S32, 32),
  vectorCompare(S64, 64),
  scalarCompare(S16, 16, withFeature('salu-float', 'scalar compares of halves')),
  scalarCompare(S32, 32),
  ...formRules({
    id: 'select.float.class.constant-mask',
    bank: 'vcc',
    forms: classForms('G_IS_FPCLASS'),
    emit: (build, opcode, root) =>
      emitClassTest(build, opcode, root, build.temporary('V_MOV_B32_e32', [root.immediate(2)])),
    why: explainClassTest,
  }),
  ...formRules({
    id: 'select.float.class.true16',
    bank: 'vcc',
    forms: [['llvm.amdgcn.class', [S1, S16, S32], 'V_CMP_CLASS_F16_e64', HALF_REGISTERS]],
    emit: (build, opcode, root) => emitClassTest(build, opcode, root, lowHalf(build, root.sources[1], VGPR_16)),
    why: explainClassTest,
  }),
  ...formRules({
    id: 'select.float.class',
    bank: 'vcc',
    forms: classForms('llvm.amdgcn.class', S32),
    emit: (build, opcode, root) => emitClassTest(build, opcode, root, root.sources[1]),
    why: explainClassTest,
  }),
];
