// Multiply-adds in single precision that convert halves on the way in or out.
import { flushesDenormalsOf } from '../../../../mir/function-info.ts';
import type { Instruction } from '../../../../mir/instruction.ts';
import { directConstantOf, producer } from '../../../../mir/look.ts';
import type { Register } from '../../../../mir/registers.ts';
import { S16, S32, V2S16 } from '../../../../mir/types.ts';
import { onBank, targetLacks, typed } from '../../../../rewrite/guards.ts';
import { registerClass } from '../../../../target/register-classes.ts';
import type { Subtarget } from '../../../../target/subtarget.ts';
import type { NamedSources, SelectBuilder } from '../../builder.ts';
import { rule } from '../../context.ts';
import type { SelectContext, SelectGuard, SelectRule } from '../../context.ts';
import { Modifier, readInPlace, sourceOperands, withModifiers } from '../../source-modifiers.ts';
import type { ModifiedSource } from '../../source-modifiers.ts';

interface Mix {
  readonly operation: Instruction;
  readonly sources: readonly ModifiedSource[];
}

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
  if (!shift) return undefined;
  const amount = producer(shift.register(2), 'COPY')?.register(1) ?? shift.register(2);
  if (directConstantOf(amount) !== 16n) return undefined;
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

function mixOf(operation: Instruction | undefined): Mix | undefined {
  if (!operation || !['G_FMA', 'G_FMAD', 'G_FMUL'].includes(operation.opcode) || operation.type(0) !== S32)
    return undefined;
  return { operation, sources: operation.sources.map(mixSource) };
}

function roundedMixOf(half: Register): Mix | undefined {
  const wide = producer(half, 'G_FPTRUNC')?.register(1);
  return wide?.definition && mixOf(producer(wide, wide.definition.opcode));
}

const family = (target: Subtarget): string => (target.has('fma-mix-insts') ? 'V_FMA_MIX' : 'V_MAD_MIX');

function hasMix({ operation: { opcode } }: Mix, { target, fn }: SelectContext): boolean {
  if (target.has('fma-mix-insts')) return opcode !== 'G_FMAD';
  return target.has('mad-mix-insts') && opcode !== 'G_FMA' && flushesDenormalsOf(fn.info, 32);
}

const isAvailable: SelectGuard<Mix> = {
  holds: (_root, context, mix) => hasMix(mix, context),
  whyNot: (_root, { target }, { operation }) =>
    target.has('mad-mix-insts') && operation.opcode !== 'G_FMA'
      ? `${target.name}'s mixed-precision form flushes denormals, and this function keeps them.`
      : `${target.name} lacks a mixed-precision ${operation.opcode}.`,
};

const operandsOf = (build: SelectBuilder, { sources }: Mix): NamedSources =>
  sourceOperands(build, sources, readInPlace);

export const mixedPrecisionRules: readonly SelectRule[] = [
  rule({
    id: 'select.float.mix',
    opcodes: ['G_FMA', 'G_FMAD'],
    shape: 'a source that is extended from a half',
    match: (root) => [mixOf(root)].find((mix) => mix?.sources.some(({ modifiers }) => modifiers & IS_HALF)),
    guards: [onBank(0, 'vgpr'), isAvailable],
    emit: (build, mix, { target }, root) =>
      build.machine(`${family(target)}_F32`, root.results, operandsOf(build, mix)),
    why: ({ sources }) =>
      `The mixed-precision form reads ${sources
        .filter(({ modifiers }) => modifiers & IS_HALF)
        .map(({ register }) => register)
        .join(' and ')} as a half, so no separate conversion is needed.`,
  }),
  rule({
    id: 'select.float.mix.low-half',
    opcodes: ['G_FPTRUNC'],
    shape: 'a single-precision product or multiply-add as its source',
    match: (root) => roundedMixOf(root.register(0)),
    guards: [onBank(0, 'vgpr'), typed(0, S16), isAvailable],
    emit(build, mix, { target }, root) {
      if (target.usesRealTrue16) build.machine('V_FMA_MIX_F16_t16', root.results, operandsOf(build, mix));
      else
        build.machine(`${family(target)}LO_F16`, root.results, {
          ...operandsOf(build, mix),
          vdst_in: build.unconstrained('IMPLICIT_DEF', [registerClass('vgpr_32')], []).register(0),
        });
    },
    why: ({ operation }) =>
      `The mixed-precision form computes ${operation.register(0)} and rounds it to a half in one instruction.`,
  }),
  rule({
    id: 'select.float.mix.high-half',
    opcodes: ['G_BUILD_VECTOR'],
    shape: 'a rounded single-precision product or multiply-add as its second element',
    match: (root) => (root.type(0) === V2S16 ? roundedMixOf(root.register(2)) : undefined),
    guards: [onBank(0, 'vgpr'), targetLacks('16-bit VGPRs', (target) => target.usesRealTrue16), isAvailable],
    emit: (build, mix, { target }, root) =>
      build.machine(`${family(target)}HI_F16`, root.results, { ...operandsOf(build, mix), vdst_in: root.register(1) }),
    why: ({ operation }, _context, root) =>
      `The mixed-precision form computes ${operation.register(0)} and rounds it into the half above ${root.register(1)}.`,
  }),
];
