// Instructions whose result another register holds already.
import { largest, leadingZeros } from '../../../analysis/bit-facts.ts';
import { knownBits, signBitCount } from '../../../analysis/known-bits.ts';
import type { Register } from '../../../mir/registers.ts';
import {
  acrossCopies,
  allOf,
  ANY,
  anyOf,
  behindCopies,
  constant,
  either,
  immediateAs,
  tree,
} from '../../../rewrite/patterns.ts';
import type { Subtarget } from '../../../target/subtarget.ts';
import { identity, need, patternRule } from '../context.ts';
import { exactFloat, exactly, widthOf } from '../facts/constants.ts';
import { areEqual } from '../facts/readers.ts';

const sameType = need<{ same: Register; result: Register }>(
  ({ same, result }) => same.type === result.type,
  'The value that it started from has another type.',
);

export const copy = identity({
  id: 'combine.copy',
  pattern: tree('COPY', 'same'),
  because: () => 'The copy changes neither type nor bank',
});

export const selectOfEquals = identity({
  id: 'combine.select.equal-arms',
  pattern: tree('G_SELECT', ANY, 'same', 'other'),
  guards: [{ needs: ({ same, other }) => areEqual(same, other), otherwise: 'The two arms are not known to be equal.' }],
  because: () => 'Both arms are equal',
});

export const withZero = identity({
  id: 'combine.identity.zero',
  pattern: tree(
    ['G_SUB', 'G_ADD', 'G_OR', 'G_XOR', 'G_SHL', 'G_ASHR', 'G_LSHR', 'G_PTR_ADD', 'G_ROTL', 'G_ROTR'],
    'same',
    exactly(0),
  ),
  because: ({ root }) => `${root.opcode} with 0 changes nothing`,
});

export const withItself = identity({
  id: 'combine.identity.itself',
  pattern: behindCopies(tree(['G_AND', 'G_OR'], 'same', 'same')),
  because: ({ root }) => `${root.opcode} of a value with itself is that value`,
});

export const ofZero = identity({
  id: 'combine.identity.of-zero',
  pattern: tree(['G_SHL', 'G_LSHR', 'G_ASHR', 'G_SDIV', 'G_UDIV', 'G_SREM', 'G_UREM'], allOf('same', exactly(0)), ANY),
  because: () => 'Shifting or dividing 0 gives 0',
});

export const timesZero = identity({
  id: 'combine.identity.times-zero',
  pattern: tree('G_MUL', ANY, allOf('same', exactly(0))),
  because: () => 'Anything times 0 is 0',
});

export const timesOne = identity({
  id: 'combine.identity.times-one',
  pattern: anyOf(tree('G_MUL', 'same', exactly(1)), tree('G_FMUL', 'same', exactFloat(1))),
  because: () => 'Multiplying by 1 changes nothing',
});

export const plusNegativeZero = identity({
  id: 'combine.identity.plus-negative-zero',
  pattern: tree('G_FADD', 'same', exactFloat(-0)),
  because: () => 'Adding -0.0 changes nothing, not even the sign of a zero',
});

export const plusFloatZero = identity({
  id: 'combine.identity.plus-float-zero',
  pattern: tree('G_FADD', 'same', exactFloat(0)),
  guards: [{ needs: ({ root }) => root.has('nsz'), otherwise: 'Without the flag nsz, -0.0 plus 0.0 has to give 0.0.' }],
  because: () => 'With the flag nsz, adding 0.0 changes nothing that matters',
});

export const timesFloatMinusOne = patternRule({
  id: 'combine.float.times-minus-one',
  pattern: tree('G_FMUL', 'value', exactFloat(-1)),
  emit: (build, { root, result, value }) => build.fresh(root.flags, 'G_FNEG', result, value),
  why: ({ value }) => `Multiplying by -1.0 only flips the sign of ${value}.`,
});

export const doubleNegation = identity({
  id: 'combine.float.double-negation',
  pattern: acrossCopies(tree('G_FNEG', tree('G_FNEG', 'same'))),
  because: () => 'Two negations cancel',
});

export const addedBack = identity({
  id: 'combine.add.undoes-subtract',
  pattern: acrossCopies(tree('G_ADD', tree('G_SUB', 'same', 'term'), 'term')),
  because: ({ term }) => `${term} is subtracted and then added again`,
});

export const addedBeforehand = identity({
  id: 'combine.add.undone-by-subtract',
  pattern: acrossCopies(tree('G_ADD', 'term', tree('G_SUB', 'same', 'term'))),
  because: ({ term }) => `${term} is both added and subtracted`,
});

export const pointerRoundTrip = patternRule({
  id: 'combine.cast.pointer-round-trip',
  pattern: tree('G_INTTOPTR', tree('G_PTRTOINT', 'same')),
  guards: [sameType],
  emit: (build, { result, same }) => build.value('COPY', result, same),
  why: ({ same }) => `The pointer ${same} is made an integer and then a pointer again.`,
});

export const integerRoundTrip = patternRule({
  id: 'combine.cast.integer-round-trip',
  pattern: acrossCopies(tree('G_PTRTOINT', tree('G_INTTOPTR', 'value'))),
  emit: (build, { result, value }) => build.resize('G_ZEXT', result, value),
  why: ({ value }) => `The integer ${value} is made a pointer and then an integer again.`,
});

export const castRoundTrip = identity({
  id: 'combine.cast.round-trip',
  pattern: acrossCopies(
    anyOf(tree('G_BITCAST', tree('G_BITCAST', 'same')), tree('G_FPTRUNC', tree('G_FPEXT', 'same'))),
  ),
  guards: [sameType],
  mayCopy: true,
  because: () => 'The second conversion undoes the first',
});

export const anyExtendedBack = identity({
  id: 'combine.extend.any-of-truncate',
  pattern: tree('G_ANYEXT', behindCopies(tree('G_TRUNC', 'same'))),
  because: () => 'The high bits may be anything, such as what was cut off',
});

export const zeroExtendedBack = identity({
  id: 'combine.extend.zero-of-truncate',
  pattern: tree('G_ZEXT', allOf('narrow', tree('G_TRUNC', 'same'))),
  guards: [
    {
      needs: ({ same, narrow }, { target }) => leadingZeros(knownBits(same, target)) >= widthOf(same) - widthOf(narrow),
      otherwise: 'The bits that were cut off are not known to be 0.',
    },
  ],
  because: () => 'The bits that were cut off are known to be 0',
});

const lowPart = tree('G_BITCAST', 'same');
const highPart = tree('G_LSHR', lowPart, constant('shift'));

export const rebuiltVector = identity({
  id: 'combine.vector.rebuilt',
  pattern: anyOf(
    tree('G_BUILD_VECTOR', tree('G_TRUNC', lowPart), tree('G_IMPLICIT_DEF')),
    tree('G_BUILD_VECTOR', tree('G_TRUNC', lowPart), tree('G_TRUNC', highPart)),
    tree('G_BUILD_VECTOR_TRUNC', lowPart, highPart),
  ),
  guards: [
    sameType,
    {
      needs: ({ shift, result }) => shift === undefined || Number(shift) === widthOf(result),
      otherwise: 'The shift is not by one element.',
    },
  ],
  mayCopy: true,
  because: ({ same }) => `The vector is built from the halves of ${same}`,
});

export const lowElement = identity({
  id: 'combine.truncate.low-element',
  pattern: tree('G_TRUNC', tree('G_BITCAST', tree('G_BUILD_VECTOR', 'same', ANY))),
  guards: [sameType],
  mayCopy: true,
  because: () => 'The low half of a pair is its first element',
});

export const highElement = identity({
  id: 'combine.truncate.high-element',
  pattern: tree('G_TRUNC', tree('G_LSHR', tree('G_BITCAST', tree('G_BUILD_VECTOR', ANY, 'same')), constant('shift'))),
  guards: [
    sameType,
    { needs: ({ shift, same }) => Number(shift) === same.bits, otherwise: 'The shift is not by one element.' },
  ],
  mayCopy: true,
  because: () => 'The high half of a pair is its second element',
});

/** Wherever `inner` may have a 1, `outer` certainly has. */
const isWithin = (inner: Register, outer: Register, target: Subtarget): boolean =>
  (largest(knownBits(inner, target)) & ~knownBits(outer, target).ones) === 0n;

function isAnyBitKnown(register: Register, target: Subtarget): boolean {
  const { zeros, ones } = knownBits(register, target);
  return (zeros | ones) !== 0n;
}

export const needlessAnd = identity({
  id: 'combine.and.needless',
  pattern: either('G_AND', 'same', 'mask'),
  guards: [
    {
      needs: ({ same, mask, root }, { target }) =>
        isAnyBitKnown(root.register(2), target) && isWithin(same, mask, target),
      otherwise: 'As far as is known, it may clear a bit.',
    },
  ],
  because: ({ same, mask }) => `${mask} has a 1 wherever ${same} can have one`,
});

export const needlessOr = identity({
  id: 'combine.or.needless',
  pattern: either('G_OR', 'same', 'more'),
  guards: [
    {
      needs: ({ same, more }, { target }) => isWithin(more, same, target),
      otherwise: 'As far as is known, it may set a bit.',
    },
  ],
  because: ({ same, more }) => `${same} has a 1 wherever ${more} can have one`,
});

export const needlessSignExtension = identity({
  id: 'combine.sign-extend.needless',
  pattern: tree('G_SEXT_INREG', 'same', immediateAs('width')),
  guards: [
    {
      needs: ({ same, width }, { target }) => signBitCount(same, target) > widthOf(same) - Number(width),
      otherwise: 'The high bits are not known to be copies of the sign.',
    },
  ],
  mayCopy: true,
  because: ({ same, width }) => `${same} is known to be sign-extended from ${width} bits already`,
});
