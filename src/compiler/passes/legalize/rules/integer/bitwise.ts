// Logic, and the reversal of bits and bytes.
import { roundUp } from '../../../../mir/rounding.ts';
import { typesThat } from '../../../../mir/type-tests.ts';
import { S1, S16, S32, S64, V2S16, V2S32, V4S16 } from '../../../../mir/types.ts';
import type { LowLevelType } from '../../../../mir/types.ts';
import { Calculator } from '../../actions/calculator.ts';
import { convertSource, replaceResult, widenAll } from '../../actions/operands.ts';
import { cutIntoParts, joinParts } from '../../actions/parts.ts';
import { has16Bit, narrowerThan, typeIs, widerThan } from '../../conditions.ts';
import {
  atMost,
  clamp,
  legalFor,
  lower,
  padSmallOddVector,
  piecesOfExactly,
  scalarize,
  split,
  toPowerOfTwo,
  unsupported,
  variant,
  when,
} from '../../rows.ts';
import { giveUp, table } from '../../table.ts';
import type { Expansion, Retype } from '../../table.ts';

/** Repeats the instruction on each part of its sources of the result's type. Other sources go to every part. */
export const narrowPartwise: Retype = (build, root, part) => {
  const shared = root.opcode === 'G_SELECT' ? root.sources.slice(0, 1) : [];
  const [lefts, rights] = root.sources.slice(-2).map((source) => cutIntoParts(build, source, part));
  const parts = lefts.map((left, at) => build.value(root.opcode, left.type!, ...shared, left, rights[at]));
  joinParts(build, root.register(0), parts);
};

/** Reversing more bits leaves the wanted ones at the top. */
const reverseAndShiftDown: Retype = (build, root, type) => {
  convertSource(build, root, 1, type, 'G_ANYEXT');
  replaceResult(build, root, 0, type, (result, reversed) => {
    const gap = build.constant(root.opcode === 'G_BSWAP' ? build.register(type) : type, type.bits - result.bits);
    build.value('G_TRUNC', result, build.value('G_LSHR', type, reversed, gap));
  });
};

const reverseParts: Retype = (build, root, part) => {
  if (root.type(0).bits % part.bits !== 0) giveUp(root, `on ${root.type(0)}, which is no multiple of ${part}`);
  const parts = build.unmergeAfresh(part, root.register(1)).reverse();
  build.merge(
    root.register(0),
    parts.map((each) => build.value(root.opcode, part, each)),
  );
};

const swapOuterBytes: Expansion = (build, root) => {
  const math = new Calculator(build, root.type(0));
  const distance = math.constant(roundUp(math.type.bits, 8) - 8);
  const raised = math.op('G_SHL', root.register(1), distance);
  math.into(root.register(0), 'G_OR', math.op('G_LSHR', root.register(1), distance), raised);
};

const isWideWithSmallElements = typeIs(
  0,
  typesThat(
    'a vector of over 64 bits with elements of under 64',
    (type) => type.isVector && type.bits > 64 && type.element.bits < 64,
  ),
);
const about64Bits = (type: LowLevelType): LowLevelType =>
  type.withLength(Math.floor((type.length + 1) / Math.ceil(type.bits / 64)));

const reversal = { widen: reverseAndShiftDown, narrow: reverseParts };

export const bitwiseRules = [
  ...table({
    family: 'logic',
    opcodes: ['G_AND', 'G_OR', 'G_XOR'],
    widen: widenAll('G_ANYEXT'),
    narrow: narrowPartwise,
    notes: { narrow: 'one part at a time' },
    rows: [
      legalFor(S1, S16, S32, S64, V2S16, V4S16, V2S32),
      clamp(0, S32, S64),
      padSmallOddVector(0),
      variant('to-about-64-bits', split(0, about64Bits, isWideWithSmallElements)),
      toPowerOfTwo(0),
      scalarize(0),
      unsupported(),
    ],
  }),
  ...table({
    family: 'reverse-bits',
    opcodes: ['G_BITREVERSE'],
    ...reversal,
    rows: [legalFor(S32, S64), clamp(0, S32, S64), scalarize(0), toPowerOfTwo(0)],
  }),
  ...table({
    family: 'swap-bytes',
    opcodes: ['G_BSWAP'],
    ...reversal,
    rows: [
      legalFor(S32),
      when(has16Bit, legalFor(S16, V2S16), piecesOfExactly(0, V2S16), toPowerOfTwo(0)),
      lower('by-shifts', 'swaps its outer bytes with two shifts', swapOuterBytes, narrowerThan(0, 25)),
      when(widerThan(0, 32), variant('long', toPowerOfTwo(0))),
      atMost(0, S32),
      scalarize(0),
    ],
  }),
];
