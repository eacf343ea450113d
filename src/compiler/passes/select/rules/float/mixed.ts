// Multiply-adds in single precision that convert halves on the way in or out.
import { copiedConstantOf } from '../../../../analysis/constant-offset.ts';
import { flushesDenormalsOf } from '../../../../mir/function-info.ts';
import type { Instruction } from '../../../../mir/instruction.ts';
import { producer } from '../../../../mir/look.ts';
import type { Register } from '../../../../mir/registers.ts';
import { S16, S32, V2S16 } from '../../../../mir/types.ts';
import { targetHas, withFeature } from '../../../../rewrite/guards.ts';
import { allOf, named, ofType, rest, tree } from '../../../../rewrite/patterns.ts';
import type { Destination } from '../../../../rewrite/builder.ts';
import type { Pattern } from '../../../../rewrite/patterns.ts';
import type { NamedSources, SelectBuilder } from '../../builder.ts';
import { VGPR_16, VGPR_32 } from '../../classes.ts';
import { patternRule, rule } from '../../context.ts';
import type { SelectGuard, SelectRule } from '../../context.ts';
import { joinHalves, undefinedValue } from '../../sequences.ts';
import { HALF_REGISTERS, WHOLE_REGISTERS } from '../../guards.ts';
import { Modifier, readInPlace, sourceOperands, withModifiers } from '../../source-modifiers.ts';
import type { ModifiedSource } from '../../source-modifiers.ts';

/** In these instructions, the bit that otherwise picks the high half says that the source is a half. */
const IS_HALF = Modifier.opSelHigh;

/** An absolute value hides every sign change inside it. */
function moreModifiers(source: ModifiedSource): ModifiedSource {
  if (source.modifiers & Modifier.abs) return source;
  const { register, modifiers } = withModifiers(source.register);
  return { ...source, register, modifiers: source.modifiers ^ modifiers };
}

export function wordWithHighHalf(half: Register): Register | undefined {
  const word = producer(half, 'G_TRUNC')?.register(1);
  const shift = word && producer(word, 'G_LSHR');
  if (!shift || copiedConstantOf(shift.register(2)) !== 16n) return undefined;
  return producer(shift.register(1), 'G_BITCAST')?.register(1) ?? shift.register(1);
}

function mixSource(original: Register): ModifiedSource {
  const outer = withModifiers(original);
  const extension = producer(outer.register, 'G_FPEXT');
  if (!extension) return outer;
  const half = moreModifiers({ original, register: extension.register(1), modifiers: outer.modifiers | IS_HALF });
  const word = wordWithHighHalf(half.register);
  return word ? moreModifiers({ original, register: word, modifiers: half.modifiers | Modifier.opSel }) : half;
}

const operandsOf = (build: SelectBuilder, operation: Instruction): NamedSources =>
  sourceOperands(build, operation.sources.map(mixSource), readInPlace);

const halvesReadBy = ({ sources }: Instruction): Register[] =>
  sources.map(mixSource).flatMap(({ register, modifiers }) => (modifiers & IS_HALF ? register : []));

const readsHalf: SelectGuard = {
  holds: (root) => halvesReadBy(root).length > 0,
  whyNot: () => 'No source is extended from a half.',
};

const HAS_FUSED = withFeature('fma-mix-insts', 'a mixed-precision G_FMA');

const HAS_UNFUSED: readonly SelectGuard[] = [
  targetHas('a mixed-precision G_FMAD', (target) => target.has('mad-mix-insts') && !target.has('fma-mix-insts')),
  {
    holds: (_root, { fn }) => flushesDenormalsOf(fn.info, 32),
    whyNot: (_root, { target }) =>
      `${target.name}'s mixed-precision form flushes denormals, and this function keeps them.`,
  },
];

function rounded(multiplyAdd: 'G_FMA' | 'G_FMAD'): Pattern<{ operation: Instruction }> {
  return tree('G_FPTRUNC', allOf(ofType(undefined, S32), named('operation', tree([multiplyAdd, 'G_FMUL'], rest()))));
}

function roundedAs<Name extends string>(
  name: Name,
  multiplyAdd: 'G_FMA' | 'G_FMAD',
): Pattern<Record<Name, Instruction>> {
  return tree('G_FPTRUNC', allOf(ofType(undefined, S32), named(name, tree(multiplyAdd, rest()))));
}

const explainRounding = ({ operation }: { operation: Instruction }): string =>
  `The mixed-precision form computes ${operation.register(0)} and rounds it to a half in one instruction.`;

function familyRules(
  family: 'FMA' | 'MAD',
  multiplyAdd: 'G_FMA' | 'G_FMAD',
  needs: readonly SelectGuard[],
): SelectRule[] {
  const id = `select.float.mix.${family.toLowerCase()}`;
  return [
    rule({
      id,
      opcodes: [multiplyAdd],
      on: ['vgpr', S32],
      guards: [...needs, readsHalf],
      emit: (build, root) => build.machine(`V_${family}_MIX_F32`, root.results, operandsOf(build, root)),
      why: (root) =>
        `The mixed-precision form reads ${halvesReadBy(root).join(' and ')} as a half, so no separate conversion is needed.`,
    }),
    patternRule({
      id: `${id}.low-half`,
      pattern: rounded(multiplyAdd),
      on: ['vgpr', S16],
      guards: [...needs, WHOLE_REGISTERS],
      emit: (build, { result, operation }) =>
        build.machine(`V_${family}_MIXLO_F16`, [result], {
          ...operandsOf(build, operation),
          vdst_in: undefinedValue(build, VGPR_32),
        }),
      why: explainRounding,
    }),
    patternRule({
      id: `${id}.clamped-pair`,
      pattern: tree(
        'G_AMDGPU_CLAMP',
        tree('G_BUILD_VECTOR', roundedAs('low', multiplyAdd), roundedAs('high', multiplyAdd)),
      ),
      on: ['vgpr', V2S16],
      guards: [...needs, WHOLE_REGISTERS],
      emit(build, { result, low, high }) {
        const half = build.machine(`V_${family}_MIXLO_F16`, [VGPR_32], {
          ...operandsOf(build, low),
          clamp: 1,
          vdst_in: undefinedValue(build, VGPR_32),
        });
        build.machine(`V_${family}_MIXHI_F16`, [result], {
          ...operandsOf(build, high),
          clamp: 1,
          vdst_in: half.register(0),
        });
      },
      why: () => 'Two mixed-precision forms each compute, round and clamp one half.',
    }),
    patternRule({
      id: `${id}.clamped-high-half`,
      pattern: tree('G_BUILD_VECTOR', 'low', tree('G_AMDGPU_CLAMP', roundedAs('high', multiplyAdd))),
      on: ['vgpr', V2S16],
      guards: [...needs, WHOLE_REGISTERS],
      emit: (build, { result, low, high }) =>
        build.machine(`V_${family}_MIXHI_F16`, [result], { ...operandsOf(build, high), clamp: 1, vdst_in: low }),
      why: ({ low, high }) =>
        `The mixed-precision form computes ${high.register(0)}, and rounds and clamps it into the half above ${low}.`,
    }),
    patternRule({
      id: `${id}.high-half`,
      pattern: tree('G_BUILD_VECTOR', 'low', rounded(multiplyAdd)),
      on: ['vgpr', V2S16],
      guards: [...needs, WHOLE_REGISTERS],
      emit: (build, { result, low, operation }) =>
        build.machine(`V_${family}_MIXHI_F16`, [result], { ...operandsOf(build, operation), vdst_in: low }),
      why: ({ low, operation }) =>
        `The mixed-precision form computes ${operation.register(0)} and rounds it into the half above ${low}.`,
    }),
  ];
}

const clampedHalf = (build: SelectBuilder, result: Destination, operation: Instruction): Register =>
  build.machine('V_FMA_MIX_F16_t16', [result], { ...operandsOf(build, operation), clamp: 1 }).register(0);

export const mixedPrecisionRules: readonly SelectRule[] = [
  ...familyRules('FMA', 'G_FMA', [HAS_FUSED]),
  ...familyRules('MAD', 'G_FMAD', HAS_UNFUSED),
  patternRule({
    id: 'select.float.mix.fma.true16',
    pattern: rounded('G_FMA'),
    on: ['vgpr', S16],
    guards: [HAS_FUSED, HALF_REGISTERS],
    emit: (build, { result, operation }) => build.machine('V_FMA_MIX_F16_t16', [result], operandsOf(build, operation)),
    why: explainRounding,
  }),
  patternRule({
    id: 'select.float.mix.fma.true16-clamped',
    pattern: tree('G_AMDGPU_CLAMP', roundedAs('operation', 'G_FMA')),
    on: ['vgpr', S16],
    guards: [HAS_FUSED, HALF_REGISTERS],
    emit: (build, { result, operation }) => clampedHalf(build, result, operation),
    why: ({ operation }) => `The mixed-precision form computes ${operation.register(0)}, and rounds and clamps it.`,
  }),
  patternRule({
    id: 'select.float.mix.fma.true16-clamped-pair',
    pattern: tree('G_AMDGPU_CLAMP', tree('G_BUILD_VECTOR', roundedAs('low', 'G_FMA'), roundedAs('high', 'G_FMA'))),
    on: ['vgpr', V2S16],
    guards: [HAS_FUSED, HALF_REGISTERS],
    emit(build, { result, low, high }) {
      const upper = clampedHalf(build, VGPR_16, high);
      joinHalves(build, result, [clampedHalf(build, VGPR_16, low), upper]);
    },
    why: () => 'Two mixed-precision forms each compute, round and clamp one half.',
  }),
];
