// Comparisons and class tests.
import type { Instruction } from '../../../../mir/instruction.ts';
import { use } from '../../../../mir/operands.ts';
import type { Register } from '../../../../mir/registers.ts';
import { S16, S32, S64 } from '../../../../mir/types.ts';
import { NotModelled } from '../../../../rewrite/failures.ts';
import { onBank, typed } from '../../../../rewrite/guards.ts';
import { spelt } from '../../../../target/decode.ts';
import { SCC } from '../../../../target/physical-registers.ts';
import { registerClass } from '../../../../target/register-classes.ts';
import { LO16 } from '../../../../target/sub-registers.ts';
import type { SelectBuilder } from '../../builder.ts';
import { rule } from '../../context.ts';
import type { SelectGuard, SelectRule } from '../../context.ts';
import { modifierClause, sourceOperands, unmodified, withModifiers } from '../../source-modifiers.ts';
import { formRule, vectorOpcode } from '../forms.ts';
import type { Form } from '../forms.ts';
import { modifiedSources } from './arithmetic.ts';
import { amdgcn, HALVES } from './operations.ts';

/** In the order of LLVM's predicate numbers. An unordered test is the negation of the opposite ordered one. */
export const FLOAT_CONDITIONS: Readonly<Record<string, string>> = {
  false: 'F',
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
  true: 'TRU',
};

const predicateOf = (root: Instruction): string => root.operand(1, 'predicate').name;
const testName = (root: Instruction): string => spelt`CMP_${FLOAT_CONDITIONS[predicateOf(root)]}_F${root.type(2).bits}`;

const dependsOnData = (root: Instruction): boolean => !['true', 'false'].includes(predicateOf(root));

const dependsOnOperands: SelectGuard = {
  holds: dependsOnData,
  whyNot: (root) => `LLVM has no pattern for the predicate "${predicateOf(root)}".`,
};

const hasThatWidth: SelectGuard = {
  holds: (root, { target }) => root.type(2) !== S16 || target.has(HALVES),
  whyNot: (_root, { target }) => `${target.name} lacks 16-bit instructions.`,
};

function classForms(operation: string, maskType: string): Form[] {
  return [16, 32, 64].map((bits) => [
    operation,
    `s1 s${bits}${maskType}`,
    `V_CMP_CLASS_F${bits}`,
    bits === 16 ? HALVES : undefined,
  ]);
}

function classMask(build: SelectBuilder, root: Instruction, isTrue16: boolean): Register {
  const half = registerClass('vgpr_16');
  if (root.opcode === 'G_IS_FPCLASS') return build.temporary('V_MOV_B32_e32', [root.immediate(2)]);
  const [, mask] = root.sources;
  if (!isTrue16) return mask;
  const extraction = build.unconstrained('COPY', [half], [use(mask, { subRegister: LO16 })]);
  build.constrainOperand(extraction, 1, registerClass('vgpr_32'));
  return extraction.register(0);
}

export const compareRules: readonly SelectRule[] = [
  rule({
    id: 'select.float.compare.vector',
    killed: 'left alone',
    opcodes: ['G_FCMP'],
    guards: [onBank(0, 'vcc'), typed(2, S16, S32, S64), hasThatWidth, dependsOnOperands],
    emit: (build, root, { target }) =>
      build.machine(
        vectorOpcode(spelt`V_${testName(root)}`, target),
        root.results,
        sourceOperands(build, modifiedSources(root)),
      ),
    why: (root) =>
      `Each lane tests "${predicateOf(root)}" and sets its own bit of the mask ${root.register(0)}${modifierClause(modifiedSources(root))}.`,
  }),
  rule({
    id: 'select.float.compare.scalar',
    inheritsNothing: true,
    killed: 'handed on',
    opcodes: ['G_FCMP'],
    guards: [
      onBank(0, 'sgpr'),
      typed(2, S16, S32),
      {
        holds: (root, { target }) => root.type(2) === S32 || target.has('salu-float'),
        whyNot: (_root, { target }) => `${target.name} cannot compare halves on the scalar unit.`,
      },
    ],
    emit(build, root) {
      if (!dependsOnData(root))
        throw new NotModelled('a scalar G_FCMP that is always true or false, for which LLVM emits nonsense');
      build.machine(`S_${testName(root)}`, [], root.sources, { dead: [] });
      build.constrain(build.copy(root.register(0), SCC), registerClass('sreg_32'));
    },
    why: (root) =>
      `${root.register(0)} is uniform, so the scalar unit tests "${predicateOf(root)}" once and leaves the answer in $scc.`,
  }),
  formRule({
    id: 'float.class',
    bank: 'vcc',
    forms: [...classForms('G_IS_FPCLASS', ''), ...classForms(amdgcn('class'), ' s32')],
    emit(build, opcode, root) {
      const mask = classMask(build, root, opcode.includes('_t16'));
      const value = withModifiers(root.sources[0], { keepsBits: root.opcode === 'G_IS_FPCLASS' });
      build.machine(opcode, root.results, sourceOperands(build, [value, unmodified(mask)]));
    },
    why: (opcode, root) =>
      `${opcode} tests ${root.sources[0]} against a mask with one bit for each kind of float, such as NaN or infinity.`,
  }),
];
