// What pays only on the vector unit, and so has to wait until values have their banks.
import { lowMask } from '../../../analysis/bit-facts.ts';
import { isNeverNaN } from '../../../analysis/nan.ts';
import type { Instruction } from '../../../mir/instruction.ts';
import { constantOf, throughCopies } from '../../../mir/look.ts';
import type { OpcodeName } from '../../../mir/names.ts';
import type { Register } from '../../../mir/registers.ts';
import { S16, S32 } from '../../../mir/types.ts';
import { onBank, targetHas } from '../../../rewrite/guards.ts';
import type { Found } from '../../../rewrite/matcher.ts';
import { allOf, anyOf, behindCopies, either, named, registerLeaf, tree, where } from '../../../rewrite/patterns.ts';
import type { Pattern } from '../../../rewrite/patterns.ts';
import { isInlineFloat } from '../../../target/inline-constants.ts';
import { keepsOtherHalf } from '../../../target/memory-limits.ts';
import { bankOf } from '../../../target/register-classes.ts';
import type { CombineBuilder } from '../builder.ts';
import { need, patternRule } from '../context.ts';
import type { CombineRule } from '../context.ts';
import { direct, float, floatOf, floatOrSplatOf, originOf, unsigned, widthOf } from '../facts/constants.ts';
import { isReadOnce, readersOf } from '../facts/readers.ts';

type Bounded<Bound> = { value: Register; least: Bound; most: Bound };

function between<Bound>(
  min: OpcodeName,
  max: OpcodeName,
  least: Pattern<{ least: Bound }>,
  most: Pattern<{ most: Bound }>,
): Pattern<Bounded<Bound>> {
  return anyOf(
    either(min, either(max, 'value', least), most),
    either(max, either(min, 'value', most), least),
  ) as Pattern<Bounded<Bound>>;
}

const hasMedian = need<Found<unknown>>(
  ({ result: { type } }, { target }) => type === S32 || (type === S16 && target.generation >= 9),
  'The GPU has no median of this type.',
);

/** It takes any copy that is there, as LLVM does. */
function inVgpr(build: CombineBuilder, register: Register): Register {
  if (bankOf(register) === 'vgpr') return register;
  const copy = readersOf(register).find((each) => each.opcode === 'COPY' && bankOf(each.register(0)) === 'vgpr');
  return copy?.register(0) ?? build.value('COPY', { type: register.type, bank: 'vgpr' }, register);
}

function emitMedian(
  build: CombineBuilder,
  opcode: OpcodeName,
  { root, result, value, least, most }: Found<Bounded<{ register: Register }>>,
): void {
  build.flagged(
    root.flags,
    opcode,
    result,
    ...[value, least.register, most.register].map((each) => inVgpr(build, each)),
  );
}

function integerBound(source: Register): { value: bigint; register: Register } | undefined {
  const value = constantOf(source);
  return value === undefined ? undefined : { value, register: originOf(source) };
}

const INTEGER_MEDIANS = [
  ['signed', 'G_SMIN', 'G_SMAX', 'G_AMDGPU_SMED3'],
  ['unsigned', 'G_UMIN', 'G_UMAX', 'G_AMDGPU_UMED3'],
] as const;

export const integerMedians = INTEGER_MEDIANS.map(([name, min, max, median]) =>
  patternRule({
    id: `combine.median.${name}`,
    pattern: between(
      min,
      max,
      registerLeaf('least', 'a constant', integerBound),
      registerLeaf('most', 'a constant', integerBound),
    ),
    guards: [
      onBank(0, 'vgpr'),
      hasMedian,
      {
        needs: ({ least, most, result }) =>
          name === 'signed' ? least.value <= most.value : unsigned(least.value, result) <= unsigned(most.value, result),
        otherwise: 'The lower bound is above the upper one.',
      },
    ],
    emit: (build, found) => emitMedian(build, median, found),
    why: ({ value, least, most }) =>
      `Keeping ${value} between ${least.value} and ${most.value} is taking the median of the three.`,
  }),
);

const floatsBetween = (find: typeof floatOf): Pattern<Bounded<NonNullable<ReturnType<typeof floatOf>>>> =>
  anyOf(
    between('G_FMINNUM', 'G_FMAXNUM', float('least', find), float('most', find)),
    between('G_FMINNUM_IEEE', 'G_FMAXNUM_IEEE', float('least', find), float('most', find)),
  );

const NAN_DIFFERS = 'For a NaN it might give another result.';
const CLAMPS = 'Most vector instructions can clamp their result between 0.0 and 1.0 for free.';

export const clamp = patternRule({
  id: 'combine.clamp.extremes',
  pattern: floatsBetween(floatOrSplatOf),
  guards: [
    {
      needs: ({ least, most }) => Object.is(least.value, 0) && most.value === 1,
      otherwise: 'The bounds are not 0.0 and 1.0.',
    },
    {
      needs: (
        { root, result, value },
        {
          fn: {
            info: { mode },
          },
        },
      ) =>
        isNeverNaN(result, 'any') ||
        (mode.ieee && mode.dx10Clamp && root.opcode === 'G_FMINNUM_IEEE' && isNeverNaN(value, 'signalling')),
      otherwise: NAN_DIFFERS,
    },
  ],
  emit: (build, { root, result, value }) => build.flagged(root.flags, 'G_AMDGPU_CLAMP', result, value),
  why: () => CLAMPS,
});

export const floatMedian = patternRule({
  id: 'combine.median.float',
  pattern: floatsBetween(floatOf),
  guards: [
    hasMedian,
    { needs: ({ least, most }) => !(least.value > most.value), otherwise: 'The lower bound is above the upper one.' },
    {
      needs: ({ root, result }, { fn }) =>
        (fn.info.mode.ieee && root.opcode === 'G_FMINNUM_IEEE') || isNeverNaN(result, 'any'),
      otherwise: NAN_DIFFERS,
    },
    {
      needs: ({ least, most }, { target }) =>
        [least, most].every(
          ({ register, pattern, format }) => !isReadOnce(register) || isInlineFloat(pattern, format, target),
        ),
      otherwise: 'A bound would need a register of its own.',
    },
  ],
  emit: (build, found) => emitMedian(build, 'G_AMDGPU_FMED3', found),
  why: ({ value, least, most }) =>
    `Keeping ${value} between ${least.value} and ${most.value} is taking the median of the three.`,
});

/** The operand of a median whose other two are 0.0 and 1.0. */
function clampedOperand({ sources }: Instruction): Register | undefined {
  const value = sources.find((each) => !floatOf(each)) ?? sources[0];
  const bounds = sources.toSpliced(sources.indexOf(value), 1).map((each) => floatOf(each)?.value);
  return [0, 1].every((wanted) => bounds.some((bound) => Object.is(bound, wanted))) ? throughCopies(value) : undefined;
}

export const medianAsClamp = patternRule({
  id: 'combine.clamp.median',
  pattern: where(
    tree('G_AMDGPU_FMED3', 'a', 'b', 'last'),
    (root) => clampedOperand(root) !== undefined,
    () => 'its bounds are not 0.0 and 1.0',
  ),
  guards: [
    {
      needs: (
        { root, result, last },
        {
          fn: {
            info: { mode },
          },
        },
      ) =>
        isNeverNaN(result, 'any') ||
        (mode.ieee &&
          mode.dx10Clamp &&
          (isNeverNaN(clampedOperand(root)!, 'signalling') || Object.is(floatOf(last)?.value, 0))),
      otherwise: NAN_DIFFERS,
    },
  ],
  emit: (build, { root, result }) => build.flagged(root.flags, 'G_AMDGPU_CLAMP', result, clampedOperand(root)!),
  why: () => CLAMPS,
});

export const maskedShiftAmount = patternRule({
  id: 'combine.shift.amount-as-mask',
  pattern: tree(['G_SHL', 'G_LSHR', 'G_ASHR'], 'value', allOf('wide', behindCopies(tree('G_ZEXT', 'narrow')))),
  emit(build, { root, result, value, wide, narrow }) {
    const traits = { type: wide.type, bank: bankOf(narrow) };
    const extended = build.value('G_ANYEXT', traits, narrow);
    build.value(
      root.opcode,
      result,
      value,
      build.value('G_AND', traits, extended, build.constant(traits, lowMask(widthOf(narrow)))),
    );
  },
  why: ({ narrow }) =>
    `The extension of ${narrow} is written as a mask, which selection can drop, since a shift reads only the low bits of its amount.`,
});

const copyOf = (wanted: number): Pattern<unknown> =>
  tree('COPY', direct(`constant ${wanted}`, { noun: String(wanted), test: (value) => value === BigInt(wanted) }));
const loadOf = (opcode: OpcodeName, bits: number): Pattern<{ load: Instruction; address: Register }> =>
  named(
    'load',
    where(
      tree(opcode, 'address'),
      ({ memory }) => memory[0]?.type?.bits === bits,
      () => `it does not load ${bits} bits`,
    ),
  );
const signedByte = either('G_AND', loadOf('G_SEXTLOAD', 8), copyOf(0xffff));

const HALF_LOADS = [
  ['low', 'short', loadOf('G_ZEXTLOAD', 16), 'G_AMDGPU_LOAD_D16_LO'],
  ['low', 'byte', loadOf('G_ZEXTLOAD', 8), 'G_AMDGPU_LOAD_D16_LO_U8'],
  ['low', 'signed-byte', signedByte, 'G_AMDGPU_LOAD_D16_LO_I8'],
  ['high', 'short', loadOf('G_ZEXTLOAD', 16), 'G_AMDGPU_LOAD_D16_HI'],
  ['high', 'byte', loadOf('G_ZEXTLOAD', 8), 'G_AMDGPU_LOAD_D16_HI_U8'],
  ['high', 'signed-byte', signedByte, 'G_AMDGPU_LOAD_D16_HI_I8'],
] as const;

export const halfLoads = HALF_LOADS.map(([half, name, loaded, opcode]): CombineRule =>
  patternRule({
    id: `combine.load.${half}-half-${name}`,
    pattern: tree(
      'G_BITCAST',
      either(
        'G_OR',
        either('G_AND', tree('G_BITCAST', 'pair'), copyOf(half === 'low' ? -0x10000 : 0xffff)),
        half === 'low' ? loaded : tree('G_SHL', loaded, copyOf(16)),
      ),
    ),
    guards: [targetHas('loads that keep the other half of a register', keepsOtherHalf)],
    emit: (build, { result, load, address, pair }) =>
      build.emit(opcode, [result], [address, pair], { memory: load.memory }),
    why: ({ pair }) => `One load can fill the ${half} half of ${pair} and keep the other.`,
  }),
);
