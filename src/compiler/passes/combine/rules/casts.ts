// Extensions and truncations, which cancel or move to where they cost less.
import { largest, lowMask } from '../../../analysis/bit-facts.ts';
import { knownBits } from '../../../analysis/known-bits.ts';
import { Flag } from '../../../mir/instruction.ts';
import type { Instruction } from '../../../mir/instruction.ts';
import { throughCopies } from '../../../mir/look.ts';
import type { OpcodeName } from '../../../mir/names.ts';
import { isRegisterOperand } from '../../../mir/operands.ts';
import type { Register } from '../../../mir/registers.ts';
import { S32 } from '../../../mir/types.ts';
import type { Found } from '../../../rewrite/matcher.ts';
import {
  acrossCopies,
  allOf,
  anyOf,
  behindCopies,
  immediateAs,
  named,
  once,
  rest,
  tree,
  where,
} from '../../../rewrite/patterns.ts';
import type { Pattern } from '../../../rewrite/patterns.ts';
import { emits, identity, patternRule, rule } from '../context.ts';
import type { CombineRule } from '../context.ts';
import { copied, widthOf } from '../facts/constants.ts';
import { isTruncationFree, isZeroExtensionFree, shiftAmountType } from '../facts/costs.ts';
import { isReadOnce, READ_ONCE, readersOf } from '../facts/readers.ts';

const EXTENSIONS = ['G_ANYEXT', 'G_ZEXT', 'G_SEXT'] as const;

export const twoExtensions = patternRule({
  id: 'combine.extend.twice',
  pattern: acrossCopies(
    anyOf(
      tree('G_ANYEXT', named('decisive', once(tree(EXTENSIONS, 'value')))),
      tree('G_ZEXT', named('decisive', once(tree('G_ZEXT', 'value')))),
      tree('G_SEXT', named('decisive', once(tree('G_SEXT', 'value')))),
      named('decisive', tree(['G_ZEXT', 'G_SEXT'], once(tree('G_ANYEXT', 'value')))),
    ),
  ),
  guards: [{ emits: ({ decisive, result, value }) => [decisive.opcode, result.type!, value.type!] }],
  emit: (build, { decisive, result, value }) =>
    build.flagged(decisive.flags & Flag.nneg, decisive.opcode, result, value),
  why: ({ decisive, value }) => `One ${decisive.opcode} of ${value} does the work of both extensions.`,
});

type Resize = { value: Register; extension: Instruction };

/** Two resizes in a row become a copy, a truncation or an extension, as the sizes call for. */
function inOneStep(
  name: string,
  pattern: Pattern<Resize>,
  [truncated, extended]: readonly number[],
  because: string,
): CombineRule[] {
  const rows: readonly (readonly [string, number, (found: Resize) => OpcodeName, number])[] = [
    ['same', 0, () => 'COPY', 0],
    ['narrower', -1, () => 'G_TRUNC', truncated],
    ['wider', 1, ({ extension }) => extension.opcode, extended],
  ];
  return rows.map(([size, growth, opcodeOf, flags]) =>
    patternRule({
      id: `combine.${name}.${size}`,
      pattern: acrossCopies(pattern),
      guards: [
        {
          needs: ({ result, value }) => Math.sign(result.bits - value.bits) === growth,
          otherwise: `The result is not ${growth ? `${size} than` : 'as wide as'} the value that it started from.`,
        },
        ...(growth ? [emits<Found<Resize>>((found) => [opcodeOf(found), found.result.type!, found.value.type!])] : []),
      ],
      emit: (build, found) => build.flagged(flags, opcodeOf(found), found.result, found.value),
      why: (found) => `${because}, so one ${opcodeOf(found)} of ${found.value} does.`,
    }),
  );
}

const promising = (flag: 'nuw' | 'nsw'): Pattern<{ value: Register }> =>
  where(
    tree('G_TRUNC', 'value'),
    (truncation) => truncation.has(flag),
    () => `the truncation has no flag ${flag}`,
  );

export const truncatedExtension = inOneStep(
  'truncate.of-extension',
  tree('G_TRUNC', named('extension', once(tree(EXTENSIONS, 'value')))),
  [0, 0],
  'The truncation cuts off bits that the extension added',
);
export const signExtendedBack = inOneStep(
  'extend.sign-of-lossless',
  named('extension', tree('G_SEXT', promising('nsw'))),
  [Flag.nsw, 0],
  'The flag nsw promises that the truncation keeps the signed value',
);
export const zeroExtendedBack = inOneStep(
  'extend.zero-of-lossless',
  named('extension', tree('G_ZEXT', promising('nuw'))),
  [Flag.nuw, Flag.nneg],
  'The flag nuw promises that the truncation keeps the value',
);

export const signExtendedInPlace = patternRule({
  id: 'combine.extend.sign-of-truncate',
  pattern: tree('G_SEXT', allOf('narrow', behindCopies(tree('G_TRUNC', 'value')))),
  guards: [
    {
      needs: ({ value, result }) => value.type === result.type,
      otherwise: 'The value that it started from has another type.',
    },
    { needs: ({ narrow }) => widthOf(narrow) >= 8, otherwise: 'Fewer than 8 bits are kept.' },
    { emits: ({ value }) => ['G_SEXT_INREG', value.type!] },
  ],
  emit: (build, { result, value, narrow }) => build.value('G_SEXT_INREG', result, value, widthOf(narrow)),
  why: ({ value }) => `Truncating ${value} and sign-extending it back can be done within its register.`,
});

export const narrowerInPlace = patternRule({
  id: 'combine.sign-extend.narrower',
  pattern: tree(
    'G_SEXT_INREG',
    behindCopies(tree('G_SEXT_INREG', 'value', immediateAs('inner'))),
    immediateAs('outer'),
  ),
  guards: [{ needs: ({ inner, outer }) => outer < inner, otherwise: 'The first extension is from no more bits.' }],
  emit: (build, { result, value, outer }) => build.value('G_SEXT_INREG', result, value, outer),
  why: ({ inner, outer }) => `The extension from ${outer} bits overwrites all that the one from ${inner} bits did.`,
});

export const widerInPlace = identity({
  id: 'combine.sign-extend.wider',
  pattern: tree('G_SEXT_INREG', allOf('same', tree('G_SEXT_INREG', rest())), immediateAs('outer')),
  because: ({ same }) => `${same} is sign-extended from no more bits already`,
});

export const signIsZero = patternRule({
  id: 'combine.sign-extend.of-positive',
  pattern: tree('G_SEXT_INREG', 'value', immediateAs('width')),
  guards: [
    {
      needs: ({ value, width }, { target }) => ((knownBits(value, target).zeros >> (width - 1n)) & 1n) === 1n,
      otherwise: 'The sign is not known to be 0.',
    },
  ],
  emit: (build, { result, value, width }) =>
    build.value('G_AND', result, value, build.constant(result.type!, lowMask(Number(width)))),
  why: ({ value, width }) => `Bit ${width - 1n} of ${value} is known to be 0, so a mask does the same.`,
});

export const intoSelect = patternRule({
  id: 'combine.cast.into-select',
  pattern: tree(
    ['G_ZEXT', 'G_ANYEXT', 'G_TRUNC'],
    behindCopies(once(tree('G_SELECT', 'condition', 'ifTrue', 'ifFalse'))),
  ),
  guards: [
    {
      needs: ({ root, result, ifTrue }) =>
        (root.opcode === 'G_TRUNC' ? isTruncationFree : isZeroExtensionFree)(ifTrue.type!, result.type!),
      otherwise: 'This conversion is not free, so two of them would cost more.',
    },
    { emits: ({ result, condition }) => ['G_SELECT', result.type!, condition.type!] },
  ],
  emit(build, { root, result, condition, ifTrue, ifFalse }) {
    build.value(
      'G_SELECT',
      result,
      condition,
      ...[ifTrue, ifFalse].map((arm) => build.value(root.opcode, result.type!, arm)),
    );
  },
  why: ({ root }) => `This ${root.opcode} is free, so it moves into both arms of the select, where it may fold.`,
});

export const intoElements = patternRule({
  id: 'combine.truncate.elements',
  pattern: tree('G_TRUNC', behindCopies(once(tree('G_BUILD_VECTOR', rest('elements'))))),
  guards: [
    {
      needs: ({ result, elements }) => isTruncationFree(elements[0].type!, result.type!.element),
      otherwise: 'Truncating an element is not free.',
    },
    { emits: ({ result }) => ['G_BUILD_VECTOR', result.type!, result.type!.element] },
  ],
  emit: (build, { result, elements }) =>
    build.merge(
      result,
      elements.map((each) => build.value('G_TRUNC', result.type!.element, each)),
    ),
  why: () => 'Truncating an element is free, so the vector is built from truncated elements.',
});

export const narrowerOperation = patternRule({
  id: 'combine.truncate.operation',
  pattern: tree(
    'G_TRUNC',
    behindCopies(
      named('wide', once(tree(['G_ADD', 'G_SUB', 'G_MUL', 'G_AND', 'G_OR', 'G_XOR'], 'value', copied('known')))),
    ),
  ),
  guards: [{ emits: ({ wide, result }) => [wide.opcode, result.type!] }],
  emit: (build, { result, wide }) =>
    build.value(wide.opcode, result, ...wide.sources.map((each) => build.value('G_TRUNC', result.type!, each))),
  why: ({ wide, result }) =>
    `The low bits of a ${wide.opcode} depend only on low bits, so it is done as ${result.type}.`,
});

const truncatedShift = (
  opcodes: readonly OpcodeName[],
): Pattern<{ shift: Instruction; value: Register; amount: Register }> =>
  tree('G_TRUNC', allOf(READ_ONCE, behindCopies(named('shift', tree(opcodes, 'value', 'amount')))));

export const narrowerLeftShift = patternRule({
  id: 'combine.truncate.left-shift',
  pattern: truncatedShift(['G_SHL']),
  guards: [
    {
      needs: ({ amount, result }, { target }) => largest(knownBits(amount, target)) < widthOf(result),
      otherwise: 'The amount may be too large for the narrow type.',
    },
    { emits: ({ result }, { target }) => ['G_SHL', result.type!, shiftAmountType(result.type!, target)] },
  ],
  emit: (build, { result, value, amount }) =>
    build.forward(result, build.value('G_SHL', result.type!, build.value('G_TRUNC', result.type!, value), amount)),
  why: ({ result }) => `The low bits of a left shift depend only on low bits, so it is done as ${result.type}.`,
});

export const narrowerRightShift = patternRule({
  id: 'combine.truncate.right-shift',
  pattern: truncatedShift(['G_LSHR', 'G_ASHR']),
  guards: [
    {
      needs: ({ value, result }) => widthOf(value) > 32 && widthOf(result) < 32,
      otherwise: 'It does not go from more than 32 bits to fewer.',
    },
    {
      needs: ({ result }) => readersOf(result).every(({ opcode }) => opcode !== 'G_STORE'),
      otherwise: 'The result is stored, and may be one of several parts.',
    },
    {
      needs: ({ amount, result }, { target }) => largest(knownBits(amount, target)) <= 32 - widthOf(result),
      otherwise: 'It may keep bits from above the low 32.',
    },
    { emits: ({ shift, result }) => [shift.opcode, result.type!.withElement(S32), result.type!.withElement(S32)] },
  ],
  emit(build, { result, shift, value, amount }) {
    const middle = result.type!.withElement(S32);
    build.value('G_TRUNC', result, build.value(shift.opcode, middle, build.value('G_TRUNC', middle, value), amount));
  },
  why: ({ value }) => `All the bits that are kept come from the low 32 of ${value}, so a 32-bit shift does.`,
});

function extensionOfPhi(root: Instruction): Instruction | undefined {
  if (root.type(0).isVector || !isReadOnce(root.register(0))) return undefined;
  return readersOf(root.register(0)).find(({ opcode }) => EXTENSIONS.some((each) => each === opcode));
}

function absorbsExtension(phi: Instruction): boolean {
  const origins = new Set(phi.sources.map((source) => throughCopies(source).definition));
  return (
    origins.size <= 2 &&
    [...origins].every((origin) => /^G_(LOAD|TRUNC|[SZ]EXT|ANYEXT|CONSTANT)$/.test(origin?.opcode ?? ''))
  );
}

export const intoPhi = rule<Instruction>({
  id: 'combine.extend.into-phi',
  opcodes: ['G_PHI'],
  shape: 'a scalar that only an extension reads',
  match: extensionOfPhi,
  guards: [
    {
      needs: (extension, _context, root) => extension.opcode === 'G_ANYEXT' || absorbsExtension(root),
      otherwise: 'The incoming values would not absorb the extension.',
    },
  ],
  emit(build, extension, _context, root) {
    const extended = new Map<Register, Register>();
    for (const source of new Set(root.sources)) {
      const origin = source.definition!;
      build.at(origin.block!, origin.next?.isPhi ? origin.block!.firstNonPhi : origin.next);
      extended.set(source, build.value(extension.opcode, extension.type(0), source));
    }
    const incoming = root.operands
      .slice(1)
      .map((each) => (isRegisterOperand(each) ? extended.get(each.register)! : each));
    build.before(root).fresh(0, 'G_PHI', extension.register(0), ...incoming);
    build.erase(extension);
    build.keepRoot();
  },
  why: (extension) =>
    `Only a ${extension.opcode} reads the phi, so each incoming value is extended where it is made, and may absorb that.`,
});
