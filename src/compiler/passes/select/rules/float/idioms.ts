// Operations that have no instruction of their own, or that another instruction does more cheaply.
import { flushesDenormalsOf } from '../../../../mir/function-info.ts';
import type { Instruction } from '../../../../mir/instruction.ts';
import { constantOf } from '../../../../mir/look.ts';
import type { Register } from '../../../../mir/registers.ts';
import { S32, S64, V2S16 } from '../../../../mir/types.ts';
import { guard, since, targetHas, targetLacks, withFeature } from '../../../../rewrite/guards.ts';
import { either, floatConstant, tree } from '../../../../rewrite/patterns.ts';
import type { Pattern } from '../../../../rewrite/patterns.ts';
import type { Subtarget } from '../../../../target/subtarget.ts';
import { patternRule, rule } from '../../context.ts';
import type { SelectGuard, SelectRule } from '../../context.ts';
import { floatOperands } from '../../packed-modifiers.ts';
import { WHOLE_REGISTERS } from '../../guards.ts';
import {
  isSignChange,
  modifiedSources,
  Modifier,
  modifierClause,
  readInPlace,
  readSource,
  sourceOperands,
  unmodified,
  withModifiers,
} from '../../source-modifiers.ts';
import type { ModifiedSource } from '../../source-modifiers.ts';
import { binary, flavoured, formRules } from '../forms.ts';
import { MUL } from './operations.ts';
import { isCanonical } from './value-facts.ts';

const ANY_NAN = 3;
const JUST_BELOW_ONE = 0x3fefffffffffffffn;

const exponentOf = (factor: number): number => Math.round(Math.log2(Math.abs(factor)));

function powerOfTwo(sign: 1 | -1): Pattern<{ factor: number }> {
  return floatConstant('factor', {
    noun: `a ${sign > 0 ? 'positive' : 'negative'} power of two that is no inline constant`,
    test(factor) {
      const exponent = exponentOf(factor);
      return Number.isFinite(exponent) && sign * 2 ** exponent === factor && (exponent < -1 || exponent > 2);
    },
  });
}

function scaleRule(
  id: string,
  pattern: Pattern<{ value: Register; factor: number }>,
  sourceOf: (value: Register) => ModifiedSource,
  read = readInPlace,
): SelectRule {
  return patternRule({
    id,
    pattern,
    on: ['vgpr', S64],
    emit(build, { result, value, factor }) {
      const amount = unmodified(build.temporary('S_MOV_B32', [exponentOf(factor)]));
      build.machine('V_LDEXP_F64_e64', [result], sourceOperands(build, [sourceOf(value), amount], read));
    },
    why: ({ value, factor }) =>
      `Adding ${exponentOf(factor)} to the exponent of ${sourceOf(value).register} multiplies it without a 64-bit constant.`,
  });
}

type MultiplyAdd = Record<'left' | 'right' | 'addend', Register>;

const flushesFloats: SelectGuard = {
  holds: (_root, { fn }) => flushesDenormalsOf(fn.info, 32),
  whyNot: () => 'The multiply-add flushes denormals, and this function keeps them.',
};

const legacyMultiplyAdd = {
  pattern: either('G_FADD', 'addend', tree('llvm.amdgcn.fmul.legacy', 'left', 'right')),
  on: ['vgpr', S32],
  guards: [withFeature('mad-mac-f32-insts', 'unfused multiply-adds'), flushesFloats],
  why: ({ left, right, addend }: MultiplyAdd) =>
    `With denormals flushed, one multiply-add gives exactly ${left} × ${right} + ${addend}.`,
} as const;

const notCanonicalIn = (root: Instruction, target: Subtarget): Register | undefined =>
  root.sources.find((source) => !isCanonical(source, target));

export const idiomRules: readonly SelectRule[] = [
  ...formRules({
    id: 'select.float.minimum-by-three',
    bank: 'vgpr',
    forms: [
      ['G_FMINIMUM', binary(S32), 'V_MINIMUM3_F32_e64', 'gfx950-insts'],
      ['G_FMAXIMUM', binary(S32), 'V_MAXIMUM3_F32_e64', 'gfx950-insts'],
      ['G_FMINIMUM', binary(V2S16), 'V_PK_MINIMUM3_F16', 'gfx950-insts'],
      ['G_FMAXIMUM', binary(V2S16), 'V_PK_MAXIMUM3_F16', 'gfx950-insts'],
    ],
    emit(build, opcode, root) {
      const [left, right] = root.sources;
      build.machine(opcode, root.results, floatOperands(build, [left, right, right]));
    },
    why: (opcode, root, target) =>
      `${target.name} has only the three-operand ${opcode}, so ${root.register(2)} is given twice.`,
  }),
  scaleRule('select.float.scale', either(MUL, 'value', powerOfTwo(1)), withModifiers, readSource),
  scaleRule('select.float.scale.negated-absolute', either(MUL, tree('G_FABS', 'value'), powerOfTwo(-1)), (value) => ({
    ...unmodified(value),
    modifiers: Modifier.neg | Modifier.abs,
  })),
  scaleRule('select.float.scale.negated', either(MUL, 'value', powerOfTwo(-1)), (value) => ({
    ...unmodified(value),
    modifiers: Modifier.neg,
  })),
  patternRule({
    ...legacyMultiplyAdd,
    id: 'select.float.legacy-multiply-add.accumulate',
    guards: [
      ...legacyMultiplyAdd.guards,
      targetHas('V_MAC_LEGACY_F32_e64', ({ generation }) => generation < 8 || generation === 10),
      guard<MultiplyAdd>(
        ({ left, right, addend }) => ![left, right, addend].some(isSignChange),
        () => 'A source is negated or an absolute value, and the short encoding has no modifiers.',
      ),
    ],
    emit: (build, { result, left, right, addend }) =>
      build.machine('V_MAC_LEGACY_F32_e64', [result], { src0: left, src1: right, src2: addend }),
  }),
  patternRule({
    ...legacyMultiplyAdd,
    id: 'select.float.legacy-multiply-add',
    emit: (build, { result, left, right, addend }) =>
      build.machine('V_MAD_LEGACY_F32_e64', [result], floatOperands(build, [left, right, addend])),
  }),
  rule({
    id: 'select.float.power',
    opcodes: ['G_FPOW'],
    on: ['vgpr', S32],
    emit(build, root) {
      const [base, exponent] = modifiedSources(root);
      const logarithm = unmodified(build.temporary('V_LOG_F32_e64', sourceOperands(build, [base])));
      const product = build.temporary('V_MUL_LEGACY_F32_e64', sourceOperands(build, [exponent, logarithm]));
      build.machine('V_EXP_F32_e64', root.results, { src0: product });
    },
    why: (root) => `The power is 2 to the ${root.register(2)} × log2(${root.register(1)}).`,
  }),
  rule({
    id: 'select.float.floor-by-fraction',
    opcodes: ['G_FFLOOR'],
    on: ['vgpr', S64],
    guards: [targetLacks('a 64-bit floor', ({ generation }) => generation >= 7)],
    emit(build, root) {
      const [source] = modifiedSources(root);
      const isNaN = build.temporary('V_CMP_CLASS_F64_e64', { src0: readSource(build, source), src1: ANY_NAN });
      const limit = build.temporary('V_MOV_B64_PSEUDO', [JUST_BELOW_ONE]);
      const rawFraction = build.temporary('V_FRACT_F64_e64', sourceOperands(build, [source]));
      const bounded = build.temporary('V_MIN_F64_e64', { src0: rawFraction, src1: limit });
      const fraction = build.temporary('V_CNDMASK_B64_PSEUDO', [bounded, readSource(build, source), isNaN]);
      build.machine('V_ADD_F64_e64', root.results, {
        ...sourceOperands(build, [source]),
        src1: fraction,
        src1_modifiers: Modifier.neg,
      });
    },
    why: (root, { target }) =>
      `${target.name} has no 64-bit floor, so the fraction of ${root.register(1)} is kept below 1 and subtracted.`,
  }),
  rule({
    id: 'select.float.pack',
    opcodes: ['G_BUILD_VECTOR'],
    on: ['vgpr', V2S16],
    guards: [
      since(9, 'a packing instruction'),
      WHOLE_REGISTERS,
      {
        holds: (root) =>
          root.sources.some((source) => constantOf(source, { floats: true, anyExtend: true }) === undefined),
        whyNot: () => 'Both halves are constants, so the pair is one too.',
      },
      {
        holds: (root, { target }) => !notCanonicalIn(root, target),
        whyNot: (root, { target }) =>
          `${notCanonicalIn(root, target)} is not known to be canonical, so a float instruction might change it.`,
      },
    ],
    emit: (build, root, { target }) =>
      build.machine(
        flavoured('V_PACK_B32_F16_e64', target),
        root.results,
        sourceOperands(build, modifiedSources(root)),
      ),
    why: (root) =>
      `Both halves are already canonical, so the float instruction that packs them cannot change them${modifierClause(modifiedSources(root))}.`,
  }),
];
