// G_EXTRACT and G_INSERT, which read or replace the bits at a fixed offset.
import { lowMask } from '../../../../analysis/bit-facts.ts';
import type { Instruction } from '../../../../mir/instruction.ts';
import type { Register } from '../../../../mir/registers.ts';
import { ofSize, typesThat } from '../../../../mir/type-tests.ts';
import { S16, scalar } from '../../../../mir/types.ts';
import type { LowLevelType } from '../../../../mir/types.ts';
import type { CseBuilder } from '../../../../rewrite/cse-builder.ts';
import { NotModelled } from '../../../../rewrite/failures.ts';
import { Calculator } from '../../actions/calculator.ts';
import { convertResult, convertSource } from '../../actions/operands.ts';
import { both, either, instructionIs, isVector, typeIs } from '../../conditions.ts';
import type { Condition } from '../../conditions.ts';
import { atLeast, elementsAtLeast, legal, lower, toPowerOfTwo, unsupported, when } from '../../rows.ts';
import { giveUp, table } from '../../table.ts';
import type { Expansion, Retype, Row, Rows } from '../../table.ts';
import { asInteger } from './merge.ts';

interface Range {
  readonly first: number;
  readonly count: number;
}

/** The elements of `whole` that `part` covers, if it starts and ends between elements. */
function elementRange(whole: LowLevelType, offset: number, part: LowLevelType): Range | undefined {
  const [first, count] = [offset / whole.element.bits, part.bits / whole.element.bits];
  return whole.isVector && Number.isInteger(first) && Number.isInteger(count) ? { first, count } : undefined;
}

function shiftDownAndTruncate(build: CseBuilder, root: Instruction, whole: Register): void {
  const offset = root.immediate(2);
  build.value(
    'G_TRUNC',
    root.register(0),
    offset ? new Calculator(build, whole.type!).op('G_LSHR', whole, offset) : whole,
  );
}

const extractedRange = (root: Instruction): Range | undefined =>
  elementRange(root.type(1), Number(root.immediate(2)), root.type(0));

const extractElements: Expansion = (build, root) => {
  const [result, whole, { first, count }] = [root.register(0), root.type(1), extractedRange(root)!];
  if (root.type(0).isVector && root.type(0).element.bits > whole.element.bits)
    throw new NotModelled(`G_EXTRACT of ${result.type} from ${whole}`);
  const elements = build.unmerge(whole.element, root.register(1)).slice(first, first + count);
  if (count === 1) build.value('COPY', result, elements[0]);
  else build.merge(result, elements);
};

const extractByShift: Expansion = (build, root) => {
  const [result, source, whole] = [root.register(0), root.register(1), root.type(1)];

  if (!result.type!.isScalar || !(whole.isScalar || result.type === whole.element))
    giveUp(root, `of ${result.type} from ${whole}`);
  shiftDownAndTruncate(build, root, asInteger(build, root, source));
};

const widenExtract: Retype = (build, root, type, index) => {
  if (index === 1) return convertSource(build, root, 1, type, 'G_ANYEXT');
  if (!root.type(0).isScalar) giveUp(root, `of ${root.type(0)} from ${root.type(1)}`);
  const whole = asInteger(build, root, root.register(1));
  const resizes = root.immediate(2) === 0n || type.bits > whole.bits;
  shiftDownAndTruncate(build, root, resizes ? build.resize('G_ANYEXT', type, whole) : whole);
};

const insertedRange = (root: Instruction): Range | undefined =>
  root.type(2).isPointer ? undefined : elementRange(root.type(0), Number(root.immediate(3)), root.type(2));

const insertElements: Expansion = (build, root) => {
  const [[container, value], { element }, { first, count }] = [root.sources, root.type(0), insertedRange(root)!];
  const elements = build.unmerge(element, container);
  const inserted = count > 1 ? build.unmerge(element, value) : [value];
  build.merge(root.register(0), elements.toSpliced(first, count, ...inserted));
};

const insertByMask: Expansion = (build, root) => {
  const [result, [container, value], offset] = [root.register(0), root.sources, root.immediate(3)];
  const [whole, part] = [result.type!, value.type!];

  if (part.isVector || (whole.isVector && whole.element !== part)) giveUp(root, `of ${part} into ${whole}`);
  const math = new Calculator(build, scalar(whole.bits));
  const old = whole.isScalar ? container : build.cast(math.type, container);
  const extended = math.op('G_ZEXT', asInteger(build, root, value));
  const placed = offset ? math.op('G_SHL', extended, offset) : extended;
  build.cast(result, math.op('G_OR', math.op('G_AND', old, ~(lowMask(part.bits) << offset)), placed));
};

const widenInsert: Retype = (build, root, type, index) => {
  if (index !== 0) giveUp(root, `of ${root.type(2)}, which is under 16 bits`);
  convertSource(build, root, 1, type, 'G_ANYEXT');
  convertResult(build, root, 0, type);
};

const coversElements = (rangeOf: (root: Instruction) => Range | undefined): Condition =>
  instructionIs(
    (root) => rangeOf(root) !== undefined,
    'the part can be taken as whole elements',
    'the part cannot be taken as whole elements',
  );

function rangeRows(whole: number, part: number, ...expansions: Row[]): Rows {
  const sizeIsMultiple = (index: number, bits: number): Condition =>
    typeIs(
      index,
      typesThat(`a multiple of ${bits} bits`, (type) => type.bits % bits === 0),
    );
  const isHalfOfDword = both(typeIs(part, S16), typeIs(whole, ofSize(32)));
  return [
    when(either(isHalfOfDword, isVector(whole)), expansions),
    legal(sizeIsMultiple(whole, 32), sizeIsMultiple(part, 16)),
    atLeast(whole, S16),
    elementsAtLeast(part, S16),
    toPowerOfTwo(whole, 32),
    unsupported(),
  ];
}

export const bitRangeRules = [
  ...table({
    family: 'extract',
    opcodes: ['G_EXTRACT'],
    widen: widenExtract,
    rows: rangeRows(
      1,
      0,
      lower('by-elements', 'picks them out', extractElements, coversElements(extractedRange)),
      lower('by-shift', 'shifts the bits down', extractByShift),
    ),
  }),
  ...table({
    family: 'insert',
    opcodes: ['G_INSERT'],
    widen: widenInsert,
    rows: rangeRows(
      0,
      1,
      lower('by-elements', 'replaces them', insertElements, coversElements(insertedRange)),
      lower('by-mask', 'masks the bits in', insertByMask),
    ),
  }),
];
