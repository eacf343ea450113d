// Plain arithmetic runs on the scalar ALU if its operands are scalar and that ALU has the operation.
import { LOGIC, SHIFTS } from '../../../../lowering/opcode-groups.ts';
import type { Instruction } from '../../../../mir/instruction.ts';
import { directConstantOf } from '../../../../mir/look.ts';
import type { GenericOpcode, OpcodeName, Operation } from '../../../../mir/names.ts';
import { S16, S32, V2S16 } from '../../../../mir/types.ts';
import { on, partType } from '../../../../lowering/banked.ts';
import type { Builder } from '../../../../rewrite/builder.ts';
import { sized, targetHas, typed } from '../../../../rewrite/guards.ts';
import { extensionFor, operateOnPackedHalves } from '../../../../lowering/packed-halves.ts';
import type { Guard, Rule } from '../../../../rewrite/rule.ts';
import { allOn, allScalar, bankAt, bankRule, neitherIs64, perLaneCause, vectorOperands } from '../bank-rule.ts';
import { widenResult, widenSource } from '../widening.ts';

const MIN_MAX: readonly GenericOpcode[] = ['G_SMIN', 'G_SMAX', 'G_UMIN', 'G_UMAX'];
const WIDENED: readonly GenericOpcode[] = ['G_ADD', 'G_SUB', 'G_MUL', 'G_ABS', ...SHIFTS, ...MIN_MAX];

const scalarFloat = targetHas('scalar floating-point instructions', (target) => target.has('salu-float'));

const hasVectorBank: Guard = {
  holds: (root) => root.register(1).bank === 'vgpr',
  whyNot: (root) => `${root.register(1)} is not on the vgpr bank; a register class does not count.`,
};

/** What the scalar ALU can do, and on what conditions. */
const SCALAR_FORMS: readonly { id: string; opcodes: readonly Operation[]; guards: readonly Guard[] }[] = [
  {
    id: 'integer',
    opcodes: [
      'G_ADD',
      'G_SUB',
      'G_MUL',
      'G_ABS',
      'G_PTR_ADD',
      'G_PTRMASK',
      'G_SHUFFLE_VECTOR',
      ...LOGIC,
      ...SHIFTS,
      ...MIN_MAX,
    ],
    guards: [],
  },
  {
    id: 'multiply-high',
    opcodes: ['G_UMULH', 'G_SMULH'],
    guards: [targetHas('a scalar multiply-high', (target) => target.has('gfx9-insts'))],
  },
  {
    id: 'float',
    opcodes: [
      'G_FADD',
      'G_FSUB',
      'G_FMUL',
      'G_FMA',
      'G_FFLOOR',
      'G_FCEIL',
      'G_INTRINSIC_ROUNDEVEN',
      'G_INTRINSIC_TRUNC',
      'G_FMINNUM',
      'G_FMAXNUM',
      'G_FMINIMUM',
      'G_FMAXIMUM',
      'G_FMINIMUMNUM',
      'G_FMAXIMUMNUM',
      'G_STRICT_FADD',
      'G_STRICT_FSUB',
      'G_STRICT_FMUL',
      'G_STRICT_FMA',
    ],
    guards: [scalarFloat, typed(0, S16, S32)],
  },
  {
    id: 'float-integer',
    opcodes: ['G_FPTOSI', 'G_FPTOUI', 'G_SITOFP', 'G_UITOFP'],
    guards: [scalarFloat, sized(0, 32), sized(1, 32)],
  },
  { id: 'float-resize', opcodes: ['G_FPTRUNC', 'G_FPEXT'], guards: [scalarFloat, ...neitherIs64] },
  { id: 'float-pack', opcodes: ['llvm.amdgcn.cvt.pkrtz'], guards: [scalarFloat] },
  {
    id: 'transcendental',
    opcodes: [
      'G_FSQRT',
      'G_FEXP2',
      'G_FLOG2',
      'llvm.amdgcn.exp2',
      'llvm.amdgcn.log',
      'llvm.amdgcn.rcp',
      'llvm.amdgcn.rsq',
      'llvm.amdgcn.sqrt',
    ],
    guards: [
      targetHas('transcendental instructions that write an SGPR', (target) => target.has('pseudo-scalar-trans')),
      sized(0, 16, 32),
    ],
  },
];

const VECTOR_ONLY: readonly GenericOpcode[] = [
  'G_SADDSAT',
  'G_SSUBSAT',
  'G_UADDSAT',
  'G_USUBSAT',
  'G_FMAD',
  'G_FLDEXP',
  'G_STRICT_FLDEXP',
  'G_FMINNUM_IEEE',
  'G_FMAXNUM_IEEE',
  'G_FCANONICALIZE',
  'G_BSWAP',
  'G_FSHR',
  'G_INTRINSIC_FPTRUNC_ROUND',
  'G_AMDGPU_FMIN_LEGACY',
  'G_AMDGPU_FMAX_LEGACY',
  'G_AMDGPU_RCP_IFLAG',
  'G_AMDGPU_CVT_F32_UBYTE0',
  'G_AMDGPU_CVT_F32_UBYTE1',
  'G_AMDGPU_CVT_F32_UBYTE2',
  'G_AMDGPU_CVT_F32_UBYTE3',
  'G_AMDGPU_CVT_PK_I16_I32',
  'G_AMDGPU_SMED3',
  'G_AMDGPU_FMED3',
];

/** A shift amount must keep its value, and the -1 of a bitwise not must stay recognisable. */
function secondExtension(root: Instruction): OpcodeName {
  if (SHIFTS.some((shift) => shift === root.opcode)) return 'G_ZEXT';
  const isNot = root.opcode === 'G_XOR' && directConstantOf(root.register(2)) === -1n;
  return isNot ? 'G_SEXT' : extensionFor(root.opcode);
}

function widenOperation(build: Builder, root: Instruction): void {
  widenSource(build, root, 1, 'sgpr', extensionFor(root.opcode));
  if (root.operands.length > 2) widenSource(build, root, 2, 'sgpr', secondExtension(root));
  widenResult(build, root, 0, 'sgpr');
}

function negateAndTakeLarger(build: Builder, root: Instruction): void {
  const vector = on(build, 'vgpr');
  const [type, value] = [root.type(0), root.register(1)];
  const element = vector.constant(0, type.element);
  const zero = type.isVector ? vector.merge(type, Array(type.length).fill(element)) : element;
  vector.value('G_SMAX', root.register(0), value, vector.value('G_SUB', type, zero, value));
}

export const arithmeticRules: Rule[] = [
  bankRule({
    id: 'scalar.widen',
    opcodes: [...WIDENED, ...LOGIC],
    guards: [allScalar, typed(0, S16)],
    needs: allOn('sgpr'),
    adjust: widenOperation,
    why: () => 'Every operand is in SGPRs, but the scalar ALU has no 16-bit arithmetic, so this is done in 32 bits.',
  }),
  bankRule({
    id: 'scalar.unpack',
    opcodes: WIDENED,
    guards: [allScalar, typed(0, V2S16)],
    needs: allOn('sgpr'),
    expand: (build, root) => operateOnPackedHalves(build, root, { masksFirst: false }),
    why: () =>
      'Every operand is in SGPRs, but the scalar ALU has no packed arithmetic, so each half is done in 32 bits.',
  }),
  ...SCALAR_FORMS.map(({ id, opcodes, guards }) =>
    bankRule({
      id: `scalar.${id}`,
      opcodes,
      guards: [allScalar, ...guards],
      needs: allOn('sgpr'),
      why: (root) => `Every operand is in SGPRs, so ${root.register(0)} is computed once for the whole wave.`,
    }),
  ),
  bankRule({
    id: 'vector.logic-halves',
    opcodes: LOGIC,
    guards: [sized(0, 64)],
    needs: ['halves'],
    expand(build, root, [result]) {
      const half = partType(root.type(0), 2);
      const [left, right] = [1, 2].map((index) => on(build, bankAt(root, index)).unmerge(root.register(index), half));
      for (const part of [0, 1])
        build.emit(root.opcode, [result[part]], [left[part], right[part]], { flags: root.flags });
    },
    why: (root) => `${perLaneCause(root)}, and the vector ALU has only 32-bit logic, so each half is done apart.`,
  }),
  bankRule({
    id: 'vector.absolute',
    opcodes: ['G_ABS'],
    guards: [hasVectorBank],
    needs: vectorOperands,
    expand: negateAndTakeLarger,
    why: (root) =>
      `${perLaneCause(root)}, and the vector ALU has no integer abs, so it takes the larger of the value and its negation.`,
  }),
  bankRule({
    id: 'vector',
    opcodes: [...SCALAR_FORMS.flatMap(({ opcodes }) => opcodes), ...VECTOR_ONLY],
    needs: vectorOperands,
    why: (root, { target }) =>
      `${perLaneCause(root) ?? `The scalar ALU of ${target.name} has no ${root.operation} for ${root.type(0)}`}, so the vector ALU computes ${root.register(0)} in VGPRs.`,
  }),
];
