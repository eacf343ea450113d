// Intrinsics that compute a value in each lane.
import type { Instruction } from '../../../../mir/instruction.ts';
import type { MachineOpcode, OpcodeName, Operation } from '../../../../mir/names.ts';
import { S32, S64, V2S16 } from '../../../../mir/types.ts';
import type { LowLevelType } from '../../../../mir/types.ts';
import { before, since, typed } from '../../../../rewrite/guards.ts';
import type { Subtarget } from '../../../../target/subtarget.ts';
import { sideBySide } from '../../builder.ts';
import { naturalClass } from '../../classes.ts';
import { rule } from '../../context.ts';
import type { SelectRule } from '../../context.ts';
import { readPackedSource, withPackedModifiers } from '../../packed-modifiers.ts';
import { WHOLE_REGISTERS } from '../../guards.ts';
import {
  modifiedSources,
  Modifier,
  readerFor,
  readSource,
  sourceOperands,
  unmodified,
  withModifiers,
} from '../../source-modifiers.ts';
import { binary, formRules, ternary, unary } from '../forms.ts';
import type { Form } from '../forms.ts';
import { immediatesOf } from './arguments.ts';

const [UNARY, BINARY, TERNARY] = [unary(S32), binary(S32), ternary(S32)];

const PLAIN_FORMS: readonly Form[] = [
  ['llvm.amdgcn.mul.u24', BINARY, 'V_MUL_U32_U24_e64'],
  ['llvm.amdgcn.mul.i24', BINARY, 'V_MUL_I32_I24_e64'],
  ['llvm.amdgcn.mulhi.u24', BINARY, 'V_MUL_HI_U32_U24_e64'],
  ['llvm.amdgcn.mulhi.i24', BINARY, 'V_MUL_HI_I32_I24_e64'],
  ['llvm.amdgcn.mbcnt.lo', BINARY, 'V_MBCNT_LO_U32_B32_e64'],
  ['llvm.amdgcn.mbcnt.hi', BINARY, 'V_MBCNT_HI_U32_B32_e64'],

  [['llvm.amdgcn.cvt.pk.i16', 'G_AMDGPU_CVT_PK_I16_I32'], [V2S16, S32, S32], 'V_CVT_PK_I16_I32_e64'],
  ['llvm.amdgcn.cvt.pk.u16', [V2S16, S32, S32], 'V_CVT_PK_U16_U32_e64'],
  ['llvm.amdgcn.sad.u8', TERNARY, 'V_SAD_U8_e64', 'sad-insts'],
  ['llvm.amdgcn.sad.hi.u8', TERNARY, 'V_SAD_HI_U8_e64', 'sad-insts'],
  ['llvm.amdgcn.sad.u16', TERNARY, 'V_SAD_U16_e64', 'sad-insts'],
  ['llvm.amdgcn.msad.u8', TERNARY, 'V_MSAD_U8_e64'],
];

/** LLVM folds a sign change of the first source here too, and loses it: these have no field for modifiers. */
const BYTE_FORMS: readonly Form[] = [
  ['llvm.amdgcn.sffbh', UNARY, 'V_FFBH_I32_e64'],
  ['llvm.amdgcn.alignbyte', TERNARY, 'V_ALIGNBYTE_B32_e64', before(9, 'the V_ALIGNBYTE_B32 without modifiers')],
  ['llvm.amdgcn.lerp', TERNARY, 'V_LERP_U8_e64', 'lerp-inst'],
  ['llvm.amdgcn.perm', TERNARY, 'V_PERM_B32_e64', since(8, 'V_PERM_B32_e64')],
  ['llvm.amdgcn.ubfe', TERNARY, 'V_BFE_U32_e64'],
  ['llvm.amdgcn.sbfe', TERNARY, 'V_BFE_I32_e64'],
];

const HALF_PAIRS = [S32, V2S16, V2S16, S32];

const ACCUMULATING_DOT_FORMS: readonly Form[] = [
  ['llvm.amdgcn.fdot2', HALF_PAIRS, 'V_DOT2C_F32_F16_e32', 'dot5-insts'],
  ['llvm.amdgcn.sdot2', HALF_PAIRS, 'V_DOT2C_I32_I16_e32', 'dot4-insts'],
  ['llvm.amdgcn.sdot4', TERNARY, 'V_DOT4C_I32_I8_e32', 'dot6-insts'],
  ['llvm.amdgcn.sdot8', TERNARY, 'V_DOT8C_I32_I4_e32', 'dot3-insts'],
];

const DOT_FORMS: readonly Form[] = [
  ['llvm.amdgcn.fdot2', HALF_PAIRS, 'V_DOT2_F32_F16', 'dot10-insts'],
  ['llvm.amdgcn.sdot2', HALF_PAIRS, 'V_DOT2_I32_I16', 'dot2-insts'],
  ['llvm.amdgcn.udot2', HALF_PAIRS, 'V_DOT2_U32_U16', 'dot2-insts'],
  ['llvm.amdgcn.udot4', TERNARY, 'V_DOT4_U32_U8', 'dot7-insts'],
  ['llvm.amdgcn.udot8', TERNARY, 'V_DOT8_U32_U4', 'dot7-insts'],
  ['llvm.amdgcn.sdot4', TERNARY, 'V_DOT4_I32_I8', 'dot1-insts'],
  ['llvm.amdgcn.sdot8', TERNARY, 'V_DOT8_I32_I4', 'dot1-insts'],
  [['llvm.amdgcn.sdot4', 'llvm.amdgcn.sudot4'], TERNARY, 'V_DOT4_I32_IU8', 'dot8-insts'],
  [['llvm.amdgcn.sdot8', 'llvm.amdgcn.sudot8'], TERNARY, 'V_DOT8_I32_IU4', 'dot8-insts'],
];

const clampOf = (root: Instruction): bigint => immediatesOf(root, 1).at(-1)!;

/** In the forms for mixed signs, the negation bit says that the source is signed. */
function dotSources(root: Instruction, opcode: OpcodeName, target: Subtarget) {
  const signs = root.operation.includes('sudot') ? immediatesOf(root, 3) : [1n, 1n];
  return root.sources.map((source, index) => {
    const packed = withPackedModifiers(source, target.has('gfx940-insts') || target.generation >= 11);
    return opcode.includes('_IU') && index < 2 && signs[index]
      ? { ...packed, modifiers: packed.modifiers | Modifier.neg }
      : packed;
  });
}

function wideProduct(
  name: string,
  operation: Operation,
  lowWord: MachineOpcode,
  highWord: MachineOpcode,
): SelectRule[] {
  return formRules({
    id: `select.intrinsic.wide-product.${name}`,
    bank: 'vgpr',
    forms: [[operation, [S64, S32, S32], lowWord]],
    emit(build, opcode, root) {
      const high = build.temporary(highWord, root.sources);
      const low = build.temporary(opcode, [...root.sources, 0]);
      build.regSequence(root.register(0), sideBySide([low, high]));
      build.constrain(root.register(0), naturalClass(root.register(0), build.target));
    },
    why: () => 'The product of two 24-bit numbers has 48 bits, so one instruction makes each word of it.',
  });
}

function divisionRules(type: LowLevelType, scale: MachineOpcode, unscale: MachineOpcode): SelectRule[] {
  return [
    rule({
      id: `select.intrinsic.division.scale.f${type.bits}`,
      inheritsNothing: true,
      opcodes: ['llvm.amdgcn.div.scale'],
      guards: [typed(0, type)],
      emit(build, root) {
        const [numerator, denominator] = root.sources;
        const scaled = immediatesOf(root, 1)[0] ? numerator : denominator;
        const operands = { src0: scaled, src1: denominator, src2: numerator };
        build.machine(scale, root.results, operands, { dead: [] });
      },
      why: (root) =>
        `The ${immediatesOf(root)[0] ? 'numerator' : 'denominator'} is scaled so that the steps of the division cannot overflow, and ${root.register(1)} records where.`,
    }),
    rule({
      id: `select.intrinsic.division.unscale.f${type.bits}`,
      opcodes: ['llvm.amdgcn.div.fmas'],
      on: ['vgpr', type],
      emit(build, root, { target }) {
        const wasScaled = root.sources[3];
        build.copy(target.vcc, wasScaled);
        build.machine(
          unscale,
          root.results,
          sourceOperands(
            build,
            root.sources.slice(0, 3).map((source) => withModifiers(source)),
          ),
        );
      },
      why: (root) =>
        `The last multiply-add of a division undoes the scaling in the lanes of ${root.sources[3]}, which it reads from $vcc.`,
    }),
  ];
}

export const arithmeticIntrinsicRules: readonly SelectRule[] = [
  ...formRules({
    id: 'select.intrinsic.vector',
    killed: 'handed on',
    bank: 'vgpr',
    forms: PLAIN_FORMS,
    emit: (build, opcode, root) =>
      build.machine(opcode, root.results, sourceOperands(build, root.sources.map(unmodified))),
    why: (opcode, root) => `${root.operation} stands for the instruction ${opcode}.`,
  }),
  ...formRules({
    id: 'select.intrinsic.bytes-and-fields',
    bank: 'vgpr',
    forms: BYTE_FORMS,
    emit: (build, opcode, root) =>
      build.machine(opcode, root.results, {
        ...sourceOperands(build, root.sources.map(unmodified)),
        src0: readSource(build, withModifiers(root.sources[0])),
      }),
    why(opcode, root) {
      const fault = withModifiers(root.sources[0]).modifiers
        ? `; LLVM 22 wrongly drops the sign change in ${root.sources[0]}`
        : '';
      return `${root.operation} stands for the instruction ${opcode}${fault}.`;
    },
  }),
  ...formRules({
    id: 'select.intrinsic.align-bytes',
    bank: 'vgpr',
    forms: [
      [
        'llvm.amdgcn.alignbyte',
        TERNARY,
        'V_ALIGNBYTE_B32_e64',
        since(11, 'the V_ALIGNBYTE_B32 of generation 11'),
        WHOLE_REGISTERS,
      ],
      ['llvm.amdgcn.alignbyte', TERNARY, 'V_ALIGNBYTE_B32_opsel_e64', before(11, 'V_ALIGNBYTE_B32_opsel_e64')],
    ],
    emit: (build, opcode, root) =>
      build.machine(opcode, root.results, sourceOperands(build, modifiedSources(root), readerFor(opcode))),
    why: (opcode, root) => `${opcode} shifts the pair ${root.sources[0]}:${root.sources[1]} right by whole bytes.`,
  }),
  ...formRules({
    id: 'select.intrinsic.scalar',
    bank: 'sgpr',
    forms: [
      ['llvm.amdgcn.sffbh', UNARY, 'S_FLBIT_I32'],
      ['llvm.amdgcn.s.bitreplicate', [S64, S32], 'S_BITREPLICATE_B64_B32', since(9, 'S_BITREPLICATE_B64_B32')],
      ['llvm.amdgcn.s.quadmask', UNARY, 'S_QUADMASK_B32'],
      ['llvm.amdgcn.s.quadmask', unary(S64), 'S_QUADMASK_B64'],
      ['llvm.amdgcn.s.wqm', UNARY, 'S_WQM_B32'],
      ['llvm.amdgcn.s.wqm', unary(S64), 'S_WQM_B64'],
    ],
    emit: (build, opcode, root) => build.machine(opcode, root.results, root.sources),
    why: (opcode, root) => `${root.register(0)} is uniform, so one ${opcode} serves the wave.`,
  }),
  ...wideProduct('unsigned', 'llvm.amdgcn.mul.u24', 'V_MUL_U32_U24_e64', 'V_MUL_HI_U32_U24_e64'),
  ...wideProduct('signed', 'llvm.amdgcn.mul.i24', 'V_MUL_I32_I24_e64', 'V_MUL_HI_I32_I24_e64'),
  ...formRules({
    id: 'select.intrinsic.dot.accumulate',
    bank: 'vgpr',
    forms: ACCUMULATING_DOT_FORMS,
    guards: [{ holds: (root) => !clampOf(root), whyNot: () => 'The short encoding cannot clamp.' }],
    emit: (build, opcode, root) => build.machine(opcode, root.results, root.sources),
    why: (_opcode, root) =>
      `With no clamping, the short form can add the dot product into the register of ${root.sources[2]}.`,
  }),
  ...formRules({
    id: 'select.intrinsic.dot',
    bank: 'vgpr',
    forms: DOT_FORMS,
    emit: (build, opcode, root) =>
      build.machine(opcode, root.results, {
        ...sourceOperands(build, dotSources(root, opcode, build.target), readPackedSource),
        clamp: clampOf(root),
      }),
    why: (opcode, { sources: [left, right, sum] }) =>
      `${opcode} multiplies the parts of ${left} and ${right} in pairs, and adds all the products to ${sum}.`,
  }),
  ...divisionRules(S32, 'V_DIV_SCALE_F32_e64', 'V_DIV_FMAS_F32_e64'),
  ...divisionRules(S64, 'V_DIV_SCALE_F64_e64', 'V_DIV_FMAS_F64_e64'),
];
