// Comparisons, and the choices made from them.
import type { Instruction } from '../../../../mir/instruction.ts';
import type { OpcodeName } from '../../../../mir/names.ts';
import { ANY_POINTER, typesThat } from '../../../../mir/type-tests.ts';
import { AddressSpace, pointer, S1, S16, S32, S64, V2S16, V2S32, V4S16, vector } from '../../../../mir/types.ts';
import { Calculator } from '../../actions/calculator.ts';
import { convertResult, convertSource, widenAll } from '../../actions/operands.ts';
import { cutIntoParts } from '../../actions/parts.ts';
import { both, has16Bit, hasPacked, instructionIs, not, pairOf, typeIs } from '../../conditions.ts';
import type { LegalizeRule } from '../../context.ts';
import {
  atMost,
  clamp,
  inItsWay,
  legal,
  lower,
  padSmallOddVector,
  piecesUpTo,
  scalarize,
  toPowerOfTwo,
  unsupported,
  variant,
  when,
} from '../../rows.ts';
import { table } from '../../table.ts';
import type { Expansion, Retype, Row } from '../../table.ts';
import { narrowPartwise } from './bitwise.ts';
import { atLeastNarrowestNative, nativeWidths } from './widths.ts';

const predicateOf = (root: Instruction): string => root.operand(1, 'predicate').name;

const widenComparison: Retype = (build, root, type) => {
  const extension = predicateOf(root).startsWith('s') ? 'G_SEXT' : 'G_ZEXT';
  for (const position of [2, 3]) convertSource(build, root, position, type, extension);
};

const testsEquality = instructionIs(
  (root) => ['eq', 'ne'].includes(predicateOf(root)),
  'only equality matters',
  'the order matters',
);

const equateByParts: Retype = (build, root, part) => {
  const [lefts, rights] = root.sources.map((source) => cutIntoParts(build, source, part));
  const math = new Calculator(build, part);
  const zero = math.constant(0);
  const differences = lefts.map((left, at) => math.op('G_XOR', left, rights[at]));
  const difference = differences.reduce((a, b) => math.op('G_OR', a, b));
  build.compare(predicateOf(root), root.register(0), difference, zero);
};

/** The highest part that differs decides, and only the top one has a sign. */
const compareByParts: Retype = (build, root, part) => {
  const [result, predicate] = [root.register(0), predicateOf(root)];
  const [lefts, rights] = root.sources.map((source) => cutIntoParts(build, source, part));

  const unsigned = predicate.replace(/^s/, 'u');
  let verdict = build.compare(unsigned, build.register(result.type!), lefts[0], rights[0]);
  for (let at = 1; at < lefts.length; at++) {
    const isTop = at === lefts.length - 1;
    const byThisPart = build.compare(isTop ? predicate : unsigned, result.type!, lefts[at], rights[at]);
    const isTie = build.compare('eq', result.type!, lefts[at], rights[at]);
    verdict = build.value('G_SELECT', isTop ? result : build.register(result.type!), isTie, verdict, byThisPart);
  }
};

const widenSelect: Retype = (build, root, type) => {
  for (const position of [2, 3]) convertSource(build, root, position, type, 'G_ANYEXT');
  convertResult(build, root, 0, type);
};

const WINNING_TESTS = new Map<OpcodeName, string>([
  ['G_SMIN', 'slt'],
  ['G_SMAX', 'sgt'],
  ['G_UMIN', 'ult'],
  ['G_UMAX', 'ugt'],
]);

const compareAndSelect: Expansion = (build, root) => {
  const [left, right] = root.sources;
  build.value(
    'G_SELECT',
    root.register(0),
    build.compare(WINNING_TESTS.get(root.opcode)!, S1, left, right),
    left,
    right,
  );
};

const absoluteBySignMask: Expansion = (build, root) => {
  const math = new Calculator(build, root.type(0));
  const sign = math.op('G_ASHR', root.register(1), math.type.bits - 1);
  math.into(root.register(0), 'G_XOR', math.op('G_ADD', root.register(1), sign), sign);
};

function extremumTable(family: string, opcodes: readonly OpcodeName[], expansion: Row): LegalizeRule[] {
  return table({
    family,
    opcodes,
    widen: (build, root, type, index) =>
      widenAll(root.opcode.startsWith('G_U') ? 'G_ZEXT' : 'G_SEXT')(build, root, type, index),
    rows: [
      nativeWidths,
      when(hasPacked, piecesUpTo(0, V2S16)),
      when(both(has16Bit, not(hasPacked)), variant('unpacked', toPowerOfTwo(0))),
      atLeastNarrowestNative,
      toPowerOfTwo(0),
      scalarize(0),
      expansion,
    ],
  });
}

const POINTER_PAIRS = [AddressSpace.local, AddressSpace.private].map((space) => vector(2, pointer(space)));
const hasOddLength = typeIs(
  0,
  typesThat('a vector of odd length', (type) => type.isVector && type.length % 2 === 1),
);

export const compareRules = [
  ...table({
    family: 'compare',
    opcodes: ['G_ICMP'],
    widen: widenComparison,
    narrow: compareByParts,
    notes: { widen: 'with an extension that keeps the order', narrow: 'and the highest part that differs decides' },
    rows: [
      legal(typeIs(1, S32, S64, ANY_POINTER), typeIs(0, S1, S32)),
      when(has16Bit, variant('s16', legal(pairOf([S1, S16])))),
      toPowerOfTwo(1),
      inItsWay(
        'equality',
        atMost(1, S64),
        { retype: equateByParts, note: 'and the differences of the parts are ORed together' },
        testsEquality,
      ),
      clamp(1, S32, S64),
      scalarize(0),
      unsupported(),
    ],
  }),
  ...table({
    family: 'select',
    opcodes: ['G_SELECT'],
    widen: widenSelect,
    narrow: narrowPartwise,
    rows: [
      legal(typeIs(0, S16, S32, S64, V2S16, V4S16, V2S32, ...POINTER_PAIRS, ANY_POINTER), typeIs(1, S1, S32)),
      clamp(0, S16, S64),
      scalarize(1),
      padSmallOddVector(0),
      when(hasOddLength, variant('odd-length', scalarize(0))),
      [V2S32, ...POINTER_PAIRS].map((pair) => piecesUpTo(0, pair)),
      scalarize(0),
      toPowerOfTwo(0),
      unsupported(),
    ],
  }),
  ...extremumTable('min-max', [...WINNING_TESTS.keys()], lower('by-select', 'compares and selects', compareAndSelect)),
  ...extremumTable(
    'absolute',
    ['G_ABS'],
    lower('by-sign-mask', 'adds a mask of the sign and then flips by it', absoluteBySignMask),
  ),
];
