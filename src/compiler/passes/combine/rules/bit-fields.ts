// Shifts and masks that pick out a field, or that join two values as a funnel shift.
import { bitLength, lowMask } from '../../../analysis/bit-facts.ts';
import type { OpcodeName } from '../../../mir/names.ts';
import type { Register } from '../../../mir/registers.ts';
import { S32, S64 } from '../../../mir/types.ts';
import { typed } from '../../../rewrite/guards.ts';
import type { Found } from '../../../rewrite/matcher.ts';
import {
  acrossCopies,
  allOf,
  ANY,
  anyOf,
  constant,
  either,
  immediateAs,
  once,
  tree,
} from '../../../rewrite/patterns.ts';
import type { Pattern } from '../../../rewrite/patterns.ts';
import type { CombineBuilder } from '../builder.ts';
import { identity, need, patternRule } from '../context.ts';
import type { CombineRule } from '../context.ts';
import { directOrSplat, exactly, isLowMask, small, unsigned, widthOf } from '../facts/constants.ts';

const hasExtract = typed(0, S32, S64);
const staysInside = need<Found<{ down: bigint }>>(
  ({ down, result }) => down >= 0n && down < result.bits,
  'The shift is by the whole width or more.',
);

function extract(
  build: CombineBuilder,
  opcode: OpcodeName,
  { result, value }: Found<{ value: Register }>,
  offset: bigint,
  width: number,
): void {
  const size = build.constant(S32, width);
  build.value(opcode, result, value, build.constant(S32, offset), size);
}

export const shiftThenMask = patternRule({
  id: 'combine.field.shift-then-mask',
  pattern: tree(
    'G_AND',
    once(tree('G_LSHR', 'value', small('down'))),
    small('mask', { noun: 'a mask of low bits', test: (value) => (value & (value + 1n)) === 0n }),
  ),
  guards: [hasExtract, staysInside],
  emit: (build, found) => extract(build, 'G_UBFX', found, found.down, bitLength(unsigned(found.mask, found.result))),
  why: ({ value, down }) =>
    `The shift and the mask pick a field of ${value} at bit ${down}, which one instruction can do.`,
});

export const shiftThenExtend = patternRule({
  id: 'combine.field.shift-then-extend',
  pattern: tree('G_SEXT_INREG', once(tree(['G_ASHR', 'G_LSHR'], 'value', small('down'))), immediateAs('width')),
  guards: [
    hasExtract,
    {
      needs: ({ down, width, result }) => down >= 0n && down + width <= result.bits,
      otherwise: 'The field would reach past the top.',
    },
  ],
  emit: (build, { result, value, down, width }) =>
    build.value('G_SBFX', result, value, build.constant(S32, down), build.constant(S32, width)),
  why: ({ value, down, width }) =>
    `This picks a signed field of ${width} bits of ${value} at bit ${down}, which one instruction can do.`,
});

export const twoShifts = (
  [
    ['unsigned', 'G_LSHR', 'G_UBFX'],
    ['signed', 'G_ASHR', 'G_SBFX'],
  ] as const
).map(([name, opcode, extraction]) =>
  patternRule({
    id: `combine.field.${name}-shifts`,
    pattern: tree(opcode, once(tree('G_SHL', 'value', small('up'))), small('down')),
    guards: [
      hasExtract,
      staysInside,
      {
        needs: ({ up, down }) => up >= 0n && (name === 'signed' ? up < down : up <= down),
        otherwise: 'It does not shift down far enough to pick a field.',
      },
    ],
    emit: (build, found) =>
      extract(build, extraction, found, found.down - found.up, found.result.bits - Number(found.down)),
    why: ({ value, up, down }) =>
      `The two shifts pick a field of ${value} at bit ${down - up}, which one instruction can do.`,
  }),
);

const maskedAndShifted = tree(['G_LSHR', 'G_ASHR'], once(either('G_AND', 'value', small('mask'))), small('down'));
const filledBelow = ({ mask, down, result }: Found<{ mask: bigint; down: bigint }>): bigint =>
  unsigned(mask, result) | lowMask(Number(down));

export const maskShiftedOut = patternRule({
  id: 'combine.field.empty',
  pattern: maskedAndShifted,
  guards: [
    hasExtract,
    staysInside,
    { needs: ({ mask, down }) => mask >> down === 0n, otherwise: 'The shift keeps a bit of the mask.' },
  ],
  emit: (build, { result }) => build.constant(result, 0),
  why: () => 'The shift drops every bit that the mask keeps, so the result is 0.',
});

export const maskThenShift = patternRule({
  id: 'combine.field.mask-then-shift',
  pattern: maskedAndShifted,
  guards: [
    hasExtract,
    staysInside,
    { needs: (found) => isLowMask(filledBelow(found)), otherwise: 'The mask has a gap.' },
    { needs: ({ root, mask }) => root.opcode === 'G_LSHR' || mask >= 0n, otherwise: 'The shift copies the sign bit.' },
  ],
  emit: (build, found) =>
    extract(build, 'G_UBFX', found, found.down, bitLength(filledBelow(found)) - Number(found.down)),
  why: ({ value, down }) =>
    `The mask and the shift pick a field of ${value} at bit ${down}, which one instruction can do.`,
});

function funnel(
  name: string,
  opcode: OpcodeName,
  pattern: Pattern<{ high: Register; low: Register; amount: Register; whole: bigint; part?: bigint }>,
): CombineRule {
  return patternRule({
    id: `combine.funnel.${name}`,
    pattern,
    guards: [
      {
        needs: ({ whole, part = 0n, result }) => Number(whole + part) === widthOf(result),
        otherwise: 'The two amounts do not add up to the width.',
      },
      { emits: ({ result, amount }) => [opcode, result.type!, amount.type!] },
    ],
    emit: (build, { result, high, low, amount }) => build.value(opcode, result, high, low, amount),
    why: ({ high, low }) => `The two amounts add up to the width, so this shifts ${high} and ${low} as one value.`,
  });
}

const remaining = tree('G_SUB', directOrSplat('whole'), 'amount');

export const funnels = [
  funnel(
    'constant',
    'G_FSHR',
    either(
      'G_OR',
      tree('G_SHL', 'high', directOrSplat('whole')),
      tree('G_LSHR', 'low', allOf('amount', directOrSplat('part'))),
    ),
  ),
  funnel('left', 'G_FSHL', either('G_OR', tree('G_SHL', 'high', 'amount'), tree('G_LSHR', 'low', remaining))),
  funnel('right', 'G_FSHR', either('G_OR', tree('G_SHL', 'high', remaining), tree('G_LSHR', 'low', 'amount'))),
];

export const rotations = (
  [
    ['left', 'G_FSHL', 'G_ROTL'],
    ['right', 'G_FSHR', 'G_ROTR'],
  ] as const
).map(([name, opcode, rotation]) =>
  patternRule({
    id: `combine.funnel.rotates-${name}`,
    pattern: tree(opcode, 'value', 'value', 'amount'),
    guards: [{ emits: ({ value }) => [rotation, value.type!, value.type!] }],
    emit: (build, { root, value, amount }) => build.reshape(root, [value, amount], { opcode: rotation }),
    why: ({ value }) => `Both halves of the funnel are ${value}, so this is a rotation.`,
  }),
);

export const funnelWraps = patternRule({
  id: 'combine.funnel.wraps',
  pattern: tree(['G_FSHL', 'G_FSHR'], 'high', 'low', allOf('amount', constant('count'))),
  guards: [
    {
      needs: ({ count, amount, result }) => unsigned(count, amount) >= result.bits,
      otherwise: 'The amount is less than the width.',
    },
  ],
  emit(build, { root, result, high, low, amount, count }) {
    build.value(
      root.opcode,
      result,
      high,
      low,
      build.constant(amount.type!, unsigned(count, amount) % BigInt(result.bits)),
    );
  },
  why: ({ result }) => `The amount of a funnel shift counts modulo ${result.bits}.`,
});

export const funnelByZero = patternRule({
  id: 'combine.funnel.by-zero',
  pattern: anyOf(tree('G_FSHL', 'value', ANY, exactly(0)), tree('G_FSHR', ANY, 'value', exactly(0))),
  emit: (build, { root, result, value }) => build.fresh(root.flags, 'COPY', result, value),
  why: ({ value }) => `A funnel shift by 0 gives ${value}.`,
});

export const funnelCoversShift = identity({
  id: 'combine.funnel.covers-shift',
  pattern: acrossCopies(
    anyOf(
      either('G_OR', allOf('same', tree('G_FSHL', 'value', ANY, 'amount')), tree('G_SHL', 'value', 'amount')),
      either('G_OR', allOf('same', tree('G_FSHR', ANY, 'value', 'amount')), tree('G_LSHR', 'value', 'amount')),
    ),
  ),
  because: ({ value }) => `The funnel shift has the shifted bits of ${value} already`,
});
