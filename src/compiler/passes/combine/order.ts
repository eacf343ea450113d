// Which rules each combiner has. The first that fits wins, so for each opcode they stand in the order that llc tries them.
import type { CombineRule } from './context.ts';
import * as banked from './rules/banked.ts';
import * as fields from './rules/bit-fields.ts';
import * as casts from './rules/casts.ts';
import * as compares from './rules/compares.ts';
import * as division from './rules/division.ts';
import * as floats from './rules/floats.ts';
import * as folding from './rules/folding.ts';
import * as fusion from './rules/fusion.ts';
import * as gpu from './rules/gpu-forms.ts';
import * as same from './rules/identities.ts';
import * as loads from './rules/loads.ts';
import * as logic from './rules/logic.ts';
import * as merges from './rules/merges.ts';
import * as negation from './rules/negation.ts';
import * as overflow from './rules/overflow.ts';
import * as pointers from './rules/pointers.ts';
import * as selects from './rules/selects.ts';
import * as shifts from './rules/shifts.ts';
import * as sums from './rules/sums.ts';
import * as undef from './rules/undefined.ts';
import * as vectors from './rules/vectors.ts';

/** Before the legalizer, after it, and after bank selection. */
export type Turn = 1 | 2 | 3;
type Rules = readonly (CombineRule | readonly CombineRule[])[];

const early = (...rules: Rules): [Turn[], Rules] => [[1, 2], rules];
const always = (...rules: Rules): [Turn[], Rules] => [[1, 2, 3], rules];
const only = (turn: Turn, ...rules: Rules): [Turn[], Rules] => [[turn], rules];

const ORDER = [
  early(same.copy, sums.ofPointer, undef.repeated, undef.needlessFreeze, undef.earlierFreeze),
  early(vectors.outOfBounds, vectors.builtAtOnce, vectors.picked, vectors.pickedAndTruncated, vectors.onlyTakenApart),
  early(loads.extending, loads.masked, loads.oneElement),
  early(undef.toFloatZero, undef.toZero, undef.toOnes, undef.spreads, undef.gathered, undef.stored),
  only(2, gpu.byteToFloat),
  always(same.selectOfEquals, same.ofZero, same.pointerRoundTrip, same.anyExtendedBack),
  always(same.rebuiltVector, same.lowElement, same.highElement),
  early(casts.intoPhi, sums.ofNegation, logic.beforeBothSides),
  early(pointers.constantsTogether, pointers.constantLast, pointers.constantOutOfIndex),
  always(pointers.chain),
  early(
    compares.settled,
    compares.ofBit,
    compares.cancelling,
    shifts.upAndDown,
    loads.signExtended,
    logic.narrowedByMask,
  ),
  early(selects.knownCondition, selects.ofConstants, selects.ofBooleans),
  always(same.needlessAnd, same.zeroExtendedBack),
  early(same.needlessSignExtension, same.needlessOr, division.remainderAsMask),
  early(casts.narrowerLeftShift, casts.narrowerRightShift, logic.negatedCompares, selects.invertedBranch),
  early(pointers.constantAddress, logic.masksWithNothingShared, logic.masksInARow),
  early(
    overflow.doubled,
    overflow.timesZero,
    overflow.noCarryIn,
    folding.extremeWithNaN,
    logic.xorOfAnd,
    pointers.fromNull,
  ),
  early(shifts.chainToZero, shifts.chain, shifts.throughLogic, loads.joined, division.withRemainder),
  early(fields.funnels, fields.rotations, fields.funnelWraps, shifts.throughConstant),
  early(fields.shiftThenExtend, fields.twoShifts, fields.maskShiftedOut, fields.maskThenShift),
  early(folding.integers, folding.floats, folding.fused),
  always(folding.extension),
  early(division.highProductAsShift, floats.negatedTerm, floats.negatedFactors, logic.setThenCleared, fusion.rules),
  early(folding.intoSelect, sums.sumLessTerm, sums.termLessSum, selects.floatExtreme, floats.subtractedFromZero),
  early(
    folding.integerToTheRight,
    folding.floatToTheRight,
    compares.ofRanges,
    compares.floatTestsSettled,
    compares.floatTestsJoined,
  ),
  early(
    sums.negatedExtremes,
    vectors.joinedElements,
    vectors.abandonedJoin,
    vectors.shuffleOfParts,
    vectors.shuffleOfOne,
  ),
  early(merges.ofExtendedVector),
  always(merges.ofMerge, merges.ofConstant, merges.ofUndefined),
  early(merges.onlyLowPart, merges.ofZeroExtension, merges.rejoined),
  early(
    overflow.unreadCarry,
    overflow.constantToTheRight,
    overflow.ofConstants,
    overflow.plusZero,
    overflow.twoConstants,
    overflow.settled,
  ),
  only(1, gpu.clampedToShort),
  only(2, gpu.shiftedByte, gpu.needlessCanonicalize, gpu.reciprocalRoot, loads.signedBufferLoads, gpu.shortProducts),
  early(negation.rules),
  only(3, banked.integerMedians, banked.clamp, banked.floatMedian, banked.medianAsClamp, banked.halfLoads),

  // LLVM states the rest as patterns, which it tries after the others, and the more detailed ones first.
  early(logic.intoLowHalf),
  early(sums.negatedLeft, sums.minusPlus),
  always(same.addedBack),
  early(sums.ofDifferences, sums.negatedRight),
  always(same.addedBeforehand),
  early(
    sums.ofSubtractedSum,
    sums.plusMinus,
    sums.fromMinus,
    sums.minusMinus,
    sums.negatedBit,
    sums.fromSum,
    sums.timesMinusOne,
  ),
  early(
    compares.bothZero,
    fields.shiftThenMask,
    fields.funnelCoversShift,
    shifts.ofTopPart,
    shifts.ofMiddlePart,
    floats.scaledByChoice,
  ),
  early(logic.byHalves),
  only(3, banked.maskedShiftAmount),
  always(same.withItself, same.withZero, same.timesZero, same.timesOne),
  always(same.plusNegativeZero, same.plusFloatZero, same.timesFloatMinusOne),
  early(sums.constantsTogether, sums.constantLast, sums.subtractedConstant, sums.timesPowerOfTwo),
  early(division.unsignedByPowerOfTwo, division.signedByPowerOfTwo, division.exactByConstant, division.byConstant),
  early(shifts.tooFar, shifts.leavesNothing, shifts.beforeExtension, shifts.betweenReversals, fields.funnelByZero),
  early(merges.withUndefined, merges.withZero, merges.truncatedAsVector, merges.paddedVector),
  early(folding.unaryFloats, folding.zeroAsFloat, floats.magnitudeOfNegation, floats.powerOfZero, floats.constantPower),
  always(same.integerRoundTrip, same.castRoundTrip, same.doubleNegation),
  early(casts.intoSelect, casts.narrowerOperation, casts.intoElements),
  always(casts.twoExtensions, casts.truncatedExtension, casts.signExtendedBack, casts.signExtendedInPlace),
  always(casts.narrowerInPlace, casts.widerInPlace),
  early(casts.zeroExtendedBack, casts.signIsZero, undef.converted, folding.truncation),
  early(compares.constantToTheRight, compares.ofFloatConstants, selects.integerExtremes, selects.undefinedCondition),
  only(2, gpu.legacyExtremes, gpu.medianOfHalves, gpu.dividedByRoot),
  early(floats.sharedDivisor),
  early(
    vectors.putBack,
    vectors.insertedUndefined,
    vectors.justInserted,
    vectors.pastInsertion,
    vectors.fromShuffleGap,
    vectors.ofUndefined,
  ),
  early(vectors.shuffleOfUndefined),
  only(1, vectors.shuffleByElements),
  only(2, shifts.wideByHalves),
];

export function rulesOf(turn: Turn): CombineRule[] {
  return ORDER.flatMap(([turns, rules]) => (turns.includes(turn) ? rules.flat() : []));
}
