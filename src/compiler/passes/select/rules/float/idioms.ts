// Operations that have no instruction of their own, or that another instruction does more cheaply.
import { flushesDenormalsOf } from '../../../../mir/function-info.ts';
import type { Instruction } from '../../../../mir/instruction.ts';
import { constantOf, producer } from '../../../../mir/look.ts';
import type { Register } from '../../../../mir/registers.ts';
import { S32, S64, V2S16 } from '../../../../mir/types.ts';
import { onBank, targetHas, targetLacks, typed } from '../../../../rewrite/guards.ts';
import type { NamedSources, SelectBuilder } from '../../builder.ts';
import { rule } from '../../context.ts';
import type { SelectRule } from '../../context.ts';
import { readPackedSource, withPackedModifiers } from '../../packed-modifiers.ts';
import {
  floatConstantOf,
  Modifier,
  modifierClause,
  readInPlace,
  readSource,
  sourceOperands,
  unmodified,
  withModifiers,
} from '../../source-modifiers.ts';
import type { ModifiedSource } from '../../source-modifiers.ts';
import { formRule, since, vectorOpcode } from '../forms.ts';
import type { Form } from '../forms.ts';
import { isSignChange, modifiedSources } from './arithmetic.ts';
import { floatBits } from './conversions.ts';
import { amdgcn, HALVES, hasFloatMad, strict } from './operations.ts';
import { isCanonical } from './value-facts.ts';

const ANY_NAN = 3;
const JUST_BELOW_ONE = 0x3fefffffffffffffn;

const doubleMaxForms = (operation: string): Form[] => [
  [operation, 's64 s64', 'V_MAX_NUM_F64', since(12)],
  [operation, 's64 s64', 'V_MAX_F64'],
];

function floatOperands(build: SelectBuilder, sources: readonly Register[]): NamedSources {
  if (sources[0].type!.isVector) {
    const read = new Map(
      [...new Set(sources)].map((source) => [source, readPackedSource(build, withPackedModifiers(source))]),
    );
    return sourceOperands(
      build,
      sources.map((source) => withPackedModifiers(source)),
      (_build, { original }) => read.get(original)!,
    );
  }
  return sourceOperands(
    build,
    sources.map((source) => withModifiers(source)),
  );
}

function emitMaxWithItself(build: SelectBuilder, opcode: string, root: Instruction, clamp: number): void {
  build.machine(opcode, root.results, { ...floatOperands(build, [root.register(1), root.register(1)]), clamp });
}

/** Finds a factor of ±2^n that is no inline constant. */
function scaling(root: Instruction): { source: ModifiedSource; exponent: number } | undefined {
  for (const [value, factor] of [root.sources, root.sources.toReversed()]) {
    const constant = floatConstantOf(factor) ?? NaN;
    const exponent = Math.round(Math.log2(Math.abs(constant)));
    if (!Number.isFinite(exponent) || 2 ** exponent !== Math.abs(constant) || (exponent >= -1 && exponent <= 2))
      continue;
    if (constant > 0) return { source: withModifiers(value), exponent };
    const absolute = producer(value, 'G_FABS')?.register(1);
    const modifiers = Modifier.neg | (absolute ? Modifier.abs : 0);
    return { source: { original: value, register: absolute ?? value, modifiers }, exponent };
  }
  return undefined;
}

function legacyProductAndAddend({ sources }: Instruction): Register[] | undefined {
  for (const [addend, product] of [sources, sources.toReversed()]) {
    const factors = producer(product, amdgcn('fmul.legacy'))?.sources;
    if (factors) return [...factors, addend];
  }
  return undefined;
}

export const idiomRules: readonly SelectRule[] = [
  formRule({
    id: 'float.canonicalize.max',
    killed: 'left alone',
    bank: 'vgpr',
    forms: [
      ['G_FCANONICALIZE', 's16 s16', 'V_MAX_F16', HALVES],
      ['G_FCANONICALIZE', 's32 s32', 'V_MAX_F32', since(9)],
      ['G_FCANONICALIZE', 'v2s16 v2s16', 'V_PK_MAX_F16'],
      ...doubleMaxForms('G_FCANONICALIZE'),
    ],
    guards: [
      {
        holds: (_root, { target, fn }) => target.generation >= 9 || !flushesDenormalsOf(fn.info, 64),
        whyNot: (_root, { target }) => `This function flushes denormals, and ${target.name}'s maximum never does.`,
      },
    ],
    emit: (build, opcode, root) => emitMaxWithItself(build, opcode, root, 0),
    why: (_opcode, root) =>
      `The maximum of ${root.register(1)} and itself changes nothing, except to quiet a NaN and to flush a denormal if the mode says so.`,
  }),
  formRule({
    id: 'float.canonicalize.multiply',
    killed: 'left alone',
    bank: 'vgpr',
    forms: [
      ...[16, 32, 64].map((bits): Form => ['G_FCANONICALIZE', `s${bits} s${bits}`, `V_MUL_F${bits}`]),
      ['G_FCANONICALIZE', 'v2s16 v2s16', 'V_PK_MUL_F16'],
      ['G_FCANONICALIZE', 'v2s32 v2s32', 'V_PK_MUL_F32', 'packed-fp32-ops'],
    ],
    emit(build, opcode, root) {
      const { element, isVector } = root.type(0);
      const negated = isVector || element === S64 ? undefined : producer(root.register(1), 'G_FNEG')?.register(1);
      const source = (isVector ? withPackedModifiers : withModifiers)(negated ?? root.register(1));
      const one = floatBits(negated ? -1 : 1, element.bits);
      build.machine(
        opcode,
        root.results,
        sourceOperands(build, [one, source], isVector ? readPackedSource : readSource),
      );
    },
    why: (_opcode, root) =>
      `Multiplying ${root.register(1)} by one changes nothing, except to quiet a NaN and to flush a denormal if the mode says so.`,
  }),
  formRule({
    id: 'float.clamp',
    bank: 'vgpr',
    forms: [
      ['G_AMDGPU_CLAMP', 's16 s16', 'V_MAX_F16'],
      ['G_AMDGPU_CLAMP', 's32 s32', 'V_MAX_F32'],
      ['G_AMDGPU_CLAMP', 'v2s16 v2s16', 'V_PK_MAX_F16', 'vop3p'],
      ...doubleMaxForms('G_AMDGPU_CLAMP'),
    ],
    emit: (build, opcode, root) => emitMaxWithItself(build, opcode, root, 1),
    why: (_opcode, root) =>
      `Any float instruction can clamp its result to [0, 1]; the maximum of ${root.register(1)} and itself does nothing else.`,
  }),
  formRule({
    id: 'float.minimum-by-three',
    bank: 'vgpr',
    forms: ['MINIMUM', 'MAXIMUM'].flatMap((name): Form[] => [
      [`G_F${name}`, 's32 s32 s32', `V_${name}3_F32`, 'gfx950-insts'],
      [`G_F${name}`, 'v2s16 v2s16 v2s16', `V_PK_${name}3_F16`, 'gfx950-insts'],
    ]),
    emit(build, opcode, root) {
      const [left, right] = root.sources;
      build.machine(opcode, root.results, floatOperands(build, [left, right, right]));
    },
    why: (opcode, root, target) =>
      `${target.name} has only the three-operand ${opcode}, so ${root.register(2)} is given twice.`,
  }),
  rule({
    id: 'select.float.scale',
    opcodes: strict('FMUL').split(' '),
    shape: 'a power of two that is no inline constant as a factor',
    match: scaling,
    guards: [onBank(0, 'vgpr'), typed(0, S64)],
    emit(build, { source, exponent }, _context, root) {
      const amount = unmodified(build.temporary('S_MOV_B32', [exponent]));
      const isFromFactor = root.sources.some((factor) => floatConstantOf(factor)! < 0);
      build.machine(
        'V_LDEXP_F64_e64',
        root.results,
        sourceOperands(build, [source, amount], isFromFactor ? readInPlace : readSource),
      );
    },
    why: ({ source, exponent }) =>
      `Adding ${exponent} to the exponent of ${source.register} multiplies it without a 64-bit constant.`,
  }),
  rule({
    id: 'select.float.legacy-multiply-add',
    opcodes: ['G_FADD'],
    shape: 'llvm.amdgcn.fmul.legacy as an operand',
    match: legacyProductAndAddend,
    guards: [
      onBank(0, 'vgpr'),
      typed(0, S32),
      targetHas('unfused multiply-adds', hasFloatMad),
      {
        holds: (_root, { fn }) => flushesDenormalsOf(fn.info, 32),
        whyNot: () => 'The multiply-add flushes denormals, and this function keeps them.',
      },
    ],
    emit(build, sources, { target }, root) {
      const accumulates = (target.generation < 8 || target.generation === 10) && !sources.some(isSignChange);
      const operands = accumulates ? sourceOperands(build, sources.map(unmodified)) : floatOperands(build, sources);
      build.machine(`V_${accumulates ? 'MAC' : 'MAD'}_LEGACY_F32_e64`, root.results, operands);
    },
    why: ([left, right, addend]) =>
      `With denormals flushed, one multiply-add gives exactly ${left} × ${right} + ${addend}.`,
  }),
  rule({
    id: 'select.float.power',
    opcodes: ['G_FPOW'],
    guards: [onBank(0, 'vgpr'), typed(0, S32)],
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
    guards: [onBank(0, 'vgpr'), typed(0, S64), targetLacks('a 64-bit floor', ({ generation }) => generation >= 7)],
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
    shape: 'two halves that come out of floating-point arithmetic',
    match(root, { target }) {
      if (
        root.type(0) !== V2S16 ||
        root.sources.every((source) => constantOf(source, { floats: true, anyExtend: true }) !== undefined)
      )
        return undefined;
      return root.sources.every((source) => isCanonical(source, target)) ? modifiedSources(root) : undefined;
    },
    guards: [
      onBank(0, 'vgpr'),
      targetHas('a packing instruction', ({ generation }) => generation >= 9),
      targetLacks('16-bit VGPRs', (target) => target.usesRealTrue16),
    ],
    emit: (build, sources, { target }, root) =>
      build.machine(vectorOpcode('V_PACK_B32_F16', target), root.results, sourceOperands(build, sources)),
    why: (sources) =>
      `Both halves are already canonical, so the float instruction that packs them cannot change them${modifierClause(sources)}.`,
  }),
];
