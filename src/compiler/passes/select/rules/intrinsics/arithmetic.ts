// Intrinsics that compute a value in each lane.
import type { Instruction } from '../../../../mir/instruction.ts';
import { S32, S64 } from '../../../../mir/types.ts';
import { onBank, typed } from '../../../../rewrite/guards.ts';
import type { Subtarget } from '../../../../target/subtarget.ts';
import { sideBySide } from '../../builder.ts';
import { naturalClass } from '../../classes.ts';
import { rule } from '../../context.ts';
import type { SelectRule } from '../../context.ts';
import { readPackedSource, withPackedModifiers } from '../../packed-modifiers.ts';
import { Modifier, readerFor, readSource, sourceOperands, unmodified, withModifiers } from '../../source-modifiers.ts';
import { modifiedSources } from '../float/arithmetic.ts';
import { amdgcn } from '../float/operations.ts';
import { before, formRule, since } from '../forms.ts';
import type { Form } from '../forms.ts';
import { immediatesOf } from './arguments.ts';

const [UNARY, BINARY, TERNARY] = ['s32 s32', 's32 s32 s32', 's32 s32 s32 s32'];
const MUL24 = Object.entries({ u24: 'U32_U24', i24: 'I32_I24' });

const PLAIN_FORMS: readonly Form[] = [
  ...MUL24.flatMap(([name, types]): Form[] => [
    [amdgcn(`mul.${name}`), BINARY, `V_MUL_${types}`],
    [amdgcn(`mulhi.${name}`), BINARY, `V_MUL_HI_${types}`],
  ]),
  [amdgcn('mbcnt.lo'), BINARY, 'V_MBCNT_LO_U32_B32'],
  [amdgcn('mbcnt.hi'), BINARY, 'V_MBCNT_HI_U32_B32'],

  [`${amdgcn('cvt.pk.i16')} G_AMDGPU_CVT_PK_I16_I32`, 'v2s16 s32 s32', 'V_CVT_PK_I16_I32'],
  [amdgcn('cvt.pk.u16'), 'v2s16 s32 s32', 'V_CVT_PK_U16_U32'],
  [amdgcn('sad.u8'), TERNARY, 'V_SAD_U8', 'sad-insts'],
  [amdgcn('sad.hi.u8'), TERNARY, 'V_SAD_HI_U8', 'sad-insts'],
  [amdgcn('sad.u16'), TERNARY, 'V_SAD_U16', 'sad-insts'],
  [amdgcn('msad.u8'), TERNARY, 'V_MSAD_U8'],
];

/** LLVM folds a sign change of the first source here too, and loses it: these have no field for modifiers. */
const BYTE_FORMS: readonly Form[] = [
  [amdgcn('sffbh'), UNARY, 'V_FFBH_I32'],
  [amdgcn('alignbyte'), TERNARY, 'V_ALIGNBYTE_B32', before(9)],
  [amdgcn('lerp'), TERNARY, 'V_LERP_U8', 'lerp-inst'],
  [amdgcn('perm'), TERNARY, 'V_PERM_B32', since(8)],
  [amdgcn('ubfe'), TERNARY, 'V_BFE_U32'],
  [amdgcn('sbfe'), TERNARY, 'V_BFE_I32'],
];

const HALF_PAIRS = 's32 v2s16 v2s16 s32';

const ACCUMULATING_DOT_FORMS: readonly Form[] = [
  [amdgcn('fdot2'), HALF_PAIRS, 'V_DOT2C_F32_F16_e32', 'dot5-insts'],
  [amdgcn('sdot2'), HALF_PAIRS, 'V_DOT2C_I32_I16_e32', 'dot4-insts'],
  [amdgcn('sdot4'), TERNARY, 'V_DOT4C_I32_I8_e32', 'dot6-insts'],
  [amdgcn('sdot8'), TERNARY, 'V_DOT8C_I32_I4_e32', 'dot3-insts'],
];

const DOT_FORMS: readonly Form[] = [
  [amdgcn('fdot2'), HALF_PAIRS, 'V_DOT2_F32_F16', 'dot10-insts'],
  [amdgcn('sdot2'), HALF_PAIRS, 'V_DOT2_I32_I16', 'dot2-insts'],
  [amdgcn('udot2'), HALF_PAIRS, 'V_DOT2_U32_U16', 'dot2-insts'],
  [amdgcn('udot4'), TERNARY, 'V_DOT4_U32_U8', 'dot7-insts'],
  [amdgcn('udot8'), TERNARY, 'V_DOT8_U32_U4', 'dot7-insts'],
  [amdgcn('sdot4'), TERNARY, 'V_DOT4_I32_I8', 'dot1-insts'],
  [amdgcn('sdot8'), TERNARY, 'V_DOT8_I32_I4', 'dot1-insts'],
  [`${amdgcn('sdot4')} ${amdgcn('sudot4')}`, TERNARY, 'V_DOT4_I32_IU8', 'dot8-insts'],
  [`${amdgcn('sdot8')} ${amdgcn('sudot8')}`, TERNARY, 'V_DOT8_I32_IU4', 'dot8-insts'],
];

const clampOf = (root: Instruction): bigint => immediatesOf(root, 1).at(-1)!;

/** In the forms for mixed signs, the negation bit says that the source is signed. */
function dotSources(root: Instruction, opcode: string, target: Subtarget) {
  const signs = root.operation.includes('sudot') ? immediatesOf(root, 3) : [1n, 1n];
  return root.sources.map((source, index) => {
    const packed = withPackedModifiers(source, target.has('gfx940-insts') || target.generation >= 11);
    return opcode.includes('_IU') && index < 2 && signs[index]
      ? { ...packed, modifiers: packed.modifiers | Modifier.neg }
      : packed;
  });
}

const isDivisionType = typed(0, S32, S64);

export const arithmeticIntrinsicRules: readonly SelectRule[] = [
  formRule({
    id: 'intrinsic.vector',
    killed: 'handed on',
    bank: 'vgpr',
    forms: PLAIN_FORMS,
    emit: (build, opcode, root) =>
      build.machine(opcode, root.results, sourceOperands(build, root.sources.map(unmodified))),
    why: (opcode, root) => `${root.operation} stands for the instruction ${opcode}.`,
  }),
  formRule({
    id: 'intrinsic.bytes-and-fields',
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
  formRule({
    id: 'intrinsic.align-bytes',
    bank: 'vgpr',
    forms: [
      [amdgcn('alignbyte'), TERNARY, 'V_ALIGNBYTE_B32', (target) => !target.usesRealTrue16 && target.generation > 10],
      [amdgcn('alignbyte'), TERNARY, 'V_ALIGNBYTE_B32_opsel', before(11)],
    ],
    emit: (build, opcode, root) =>
      build.machine(opcode, root.results, sourceOperands(build, modifiedSources(root), readerFor(opcode))),
    why: (opcode, root) => `${opcode} shifts the pair ${root.sources[0]}:${root.sources[1]} right by whole bytes.`,
  }),
  formRule({
    id: 'intrinsic.scalar',
    bank: 'sgpr',
    forms: [
      [amdgcn('sffbh'), UNARY, 'S_FLBIT_I32'],
      [amdgcn('s.bitreplicate'), 's64 s32', 'S_BITREPLICATE_B64_B32', since(9)],
      ...[32, 64].flatMap((bits): Form[] => [
        [amdgcn('s.quadmask'), `s${bits} s${bits}`, `S_QUADMASK_B${bits}`],
        [amdgcn('s.wqm'), `s${bits} s${bits}`, `S_WQM_B${bits}`],
      ]),
    ],
    emit: (build, opcode, root) => build.machine(opcode, root.results, root.sources),
    why: (opcode, root) => `${root.register(0)} is uniform, so one ${opcode} serves the wave.`,
  }),
  formRule({
    id: 'intrinsic.wide-product',
    bank: 'vgpr',
    forms: MUL24.map(([name, types]) => [amdgcn(`mul.${name}`), 's64 s32 s32', `V_MUL_${types}`]),
    emit(build, opcode, root) {
      const high = build.temporary(opcode.replace('MUL', 'MUL_HI'), root.sources);
      const low = build.temporary(opcode, [...root.sources, 0]);
      build.regSequence(root.register(0), sideBySide([low, high]));
      build.constrain(root.register(0), naturalClass(root.register(0), build.target));
    },
    why: () => 'The product of two 24-bit numbers has 48 bits, so one instruction makes each word of it.',
  }),
  formRule({
    id: 'intrinsic.dot.accumulate',
    bank: 'vgpr',
    forms: ACCUMULATING_DOT_FORMS,
    guards: [{ holds: (root) => !clampOf(root), whyNot: () => 'The short encoding cannot clamp.' }],
    emit: (build, opcode, root) => build.machine(opcode, root.results, root.sources),
    why: (_opcode, root) =>
      `With no clamping, the short form can add the dot product into the register of ${root.sources[2]}.`,
  }),
  formRule({
    id: 'intrinsic.dot',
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
  rule({
    id: 'select.intrinsic.division.scale',
    inheritsNothing: true,
    opcodes: [amdgcn('div.scale')],
    guards: [isDivisionType],
    emit(build, root) {
      const [numerator, denominator] = root.sources;
      const scaled = immediatesOf(root, 1)[0] ? numerator : denominator;
      const operands = { src0: scaled, src1: denominator, src2: numerator };
      build.machine(`V_DIV_SCALE_F${root.type(0).bits}_e64`, root.results, operands, { dead: [] });
    },
    why: (root) =>
      `The ${immediatesOf(root)[0] ? 'numerator' : 'denominator'} is scaled so that the steps of the division cannot overflow, and ${root.register(1)} records where.`,
  }),
  rule({
    id: 'select.intrinsic.division.unscale',
    opcodes: [amdgcn('div.fmas')],
    guards: [onBank(0, 'vgpr'), isDivisionType],
    emit(build, root, { target }) {
      const wasScaled = root.sources[3];
      build.copy(target.vcc, wasScaled);
      build.machine(
        `V_DIV_FMAS_F${root.type(0).bits}_e64`,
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
