// Merges and unmerges that did not cancel. Parts of less than a dword are packed and unpacked with shifts.
import type { Instruction } from '../../../../mir/instruction.ts';
import { def, use } from '../../../../mir/operands.ts';
import type { Register } from '../../../../mir/registers.ts';
import { roundUp } from '../../../../mir/rounding.ts';
import { ofSize, typesThat } from '../../../../mir/type-tests.ts';
import { S16, S32, scalar, V2S16 } from '../../../../mir/types.ts';
import type { LowLevelType } from '../../../../mir/types.ts';
import type { CseBuilder } from '../../../../rewrite/cse-builder.ts';
import { Calculator } from '../../actions/calculator.ts';
import { commonPart, commonWhole } from '../../actions/common-types.ts';
import { chunks } from '../../actions/elements.ts';
import { cutInto } from '../../actions/parts.ts';
import { isPowerOfTwo, typeIs, vectorOf } from '../../conditions.ts';
import type { Condition } from '../../conditions.ts';
import { BUFFER_POINTERS, MAX_REGISTER_BITS } from '../../register-types.ts';
import {
  atLeast,
  atMost,
  clamp,
  legal,
  lower,
  padSmallOddVector,
  scalarize,
  split,
  toPowerOfTwo,
  variant,
  when,
} from '../../rows.ts';
import { giveUp, table } from '../../table.ts';
import type { Expansion, Retype, Row, Rows } from '../../table.ts';
import { fillsRegisters } from './tuples.ts';

/** The bits of a pointer or vector as one integer. */
export function asInteger(build: CseBuilder, root: Instruction, value: Register): Register {
  const type = value.type!;
  if (type.isScalar) return value;
  if (BUFFER_POINTERS.includes(type)) giveUp(root, `on ${type}, whose bits are not an address`);
  const integers =
    type.isVector && type.element.isPointer ? build.cast(type.withElement(scalar(type.element.bits)), value) : value;
  return build.cast(scalar(type.bits), integers);
}

function packInto(build: CseBuilder, root: Instruction, type: LowLevelType): void {
  const math = new Calculator(build, type);
  const [result, [first, ...others]] = [root.register(0), root.sources];
  const packed = others.reduce(
    (low, part, at) => {
      const shifted = math.op('G_SHL', math.op('G_ZEXT', part), (at + 1) * part.bits);
      return math.into(
        at === others.length - 1 && type === result.type ? result : build.register(type),
        'G_OR',
        low,
        shifted,
      );
    },
    math.op('G_ZEXT', first),
  );
  if (packed !== result) build.value(type.bits > result.bits ? 'G_TRUNC' : 'G_INTTOPTR', result, packed);
}

function unpackFrom(build: CseBuilder, root: Instruction, whole: Register): void {
  const math = new Calculator(build, whole.type!);
  root.results.forEach((result, at) =>
    build.value('G_TRUNC', result, at === 0 ? whole : math.op('G_LSHR', whole, at * result.bits)),
  );
}

/** An unmerge into given registers that later ones may reuse. */
function unmergeInto(build: CseBuilder, results: readonly Register[], source: Register): void {
  build.insert('G_UNMERGE_VALUES', [...results.map((result) => def(result)), use(source)]);
}

const mergeWiderParts: Retype = (build, root, wide) => {
  const result = root.register(0);

  if (wide.bits >= result.bits) return packInto(build, root, wide);
  const unit = commonPart(root.type(1), wide);
  const units = root.sources.flatMap((part) => cutInto(build, unit, part));
  const whole = scalar(roundUp(result.bits, wide.bits));
  units.push(...Array(whole.bits / unit.bits - units.length).fill(build.undefined(unit)));
  const parts = chunks(units, wide.bits / unit.bits).map((group) => build.merge(wide, group));
  if (whole.bits === result.bits) build.merge(result, parts);
  else build.value('G_TRUNC', result, build.merge(whole, parts));
};

const unmergeWiderParts: Retype = (build, root, wide) => {
  const [part, [source], { results }] = [root.type(0), root.sources, root];
  if (source.type!.isVector) giveUp(root, `of ${source.type} into ${part}`);
  const extended = (value: Register, type: LowLevelType): Register =>
    type.bits > value.bits ? build.value('G_ANYEXT', type, value) : value;
  if (wide.bits >= source.bits) return unpackFrom(build, root, extended(asInteger(build, root, source), wide));
  const whole = commonWhole(source.type!, wide);
  if (source.type!.isPointer && whole.bits > source.bits) giveUp(root, `of ${source.type} into ${part}`);
  const wideParts = build.unmerge(wide, extended(source, whole));
  if (wide.bits % part.bits === 0) {
    const spare = Array.from({ length: whole.bits / part.bits - results.length }, () => build.register(part));
    chunks([...results, ...spare], wide.bits / part.bits).forEach((group, at) =>
      unmergeInto(build, group, wideParts[at]),
    );
    return;
  }
  const unit = commonPart(wide, part);
  const groups = chunks(
    wideParts.flatMap((each) => cutInto(build, unit, each)),
    part.bits / unit.bits,
  );
  results.forEach((result, at) => build.merge(result, groups[at]));
};

const unmergeInTwoSteps: Retype = (build, root, piece, index) => {
  const [part, [source]] = [root.type(0), root.sources];
  if (index !== 1 || piece === part || source.bits % piece.bits !== 0 || piece.bits % part.bits !== 0) {
    giveUp(root, `of ${source.type} into ${part}`);
  }
  const groups = chunks(root.results, piece.bits / part.bits);
  build.unmerge(piece, source).forEach((each, at) => unmergeInto(build, groups[at], each));
};

const unmergeByShifts: Expansion = (build, root) => {
  if (root.type(0).isPointer) giveUp(root, 'into pointers');
  unpackFrom(build, root, asInteger(build, root, root.sources[0]));
};

/** The tables ask for these changes, and the combiner goes by that, but LLVM cannot carry them out. */
const beyondLlvm: Retype = (_build, root) => giveUp(root, `between ${root.type(0)} and ${root.sources[0].type}`);

const hasIrregularElements = (index: number): Condition =>
  typeIs(
    index,
    typesThat(
      'a vector whose elements are not a power of two from 8 to 512 bits',
      ({ isVector, element: { bits } }) => isVector && (bits < 8 || bits > 512 || !isPowerOfTwo(bits)),
    ),
  );

function smallPartRows(whole: number, part: number, byShifts: Row): Rows {
  return [
    legal(fillsRegisters(0), fillsRegisters(1)),
    when(typeIs(whole, ofSize(32)), byShifts),
    atLeast(part, S16),
    toPowerOfTwo(part, 16),
  ];
}

const WIDEST_PART = scalar(512);
const WIDEST_WHOLE = scalar(MAX_REGISTER_BITS);

export const mergeRules = [
  ...table({
    family: 'merge',
    opcodes: ['G_MERGE_VALUES'],
    widen: mergeWiderParts,
    narrow: beyondLlvm,
    rows: [
      smallPartRows(
        0,
        1,
        lower('by-shifts', 'shifts its parts into place and ORs them', (build, root) => packInto(build, root, S32)),
      ),
      clamp(1, S32, WIDEST_PART),
      atMost(0, WIDEST_WHOLE),
    ],
  }),
  ...table({
    family: 'unmerge',
    opcodes: ['G_UNMERGE_VALUES'],
    widen: unmergeWiderParts,
    split: unmergeInTwoSteps,
    narrow: beyondLlvm,
    pad: beyondLlvm,
    rows: [
      smallPartRows(1, 0, lower('by-shifts', 'shifts each part down and truncates it', unmergeByShifts)),
      padSmallOddVector(1),
      split(1, V2S16, typeIs(0, S16), vectorOf(1, S16)),
      clamp(0, S32, WIDEST_PART),
      [0, 1].map((index) =>
        when(
          hasIrregularElements(index),
          variant(index === 0 ? 'irregular-parts' : 'irregular-whole', scalarize(index)),
        ),
      ),
      atMost(1, WIDEST_WHOLE),
      scalarize(0),
      scalarize(1),
    ],
  }),
];
