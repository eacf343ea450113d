// Constants, undefined values and freezes.
import { integer } from '../../../mir/operands.ts';
import { ANY_POINTER, typesThat } from '../../../mir/type-tests.ts';
import { S1, S16, S32, S64, scalar, vector } from '../../../mir/types.ts';
import { NotModelled } from '../../../rewrite/failures.ts';
import { pieceLengths } from '../actions/elements.ts';
import { convertResult, widenAll } from '../actions/operands.ts';
import { joinParts } from '../actions/parts.ts';
import { either, typeIs } from '../conditions.ts';
import { MAX_REGISTER_BITS } from '../register-types.ts';
import {
  clamp,
  elementsAtLeast,
  legal,
  narrow,
  padSmallOddVector,
  piecesUpTo,
  toPowerOfTwo,
  unsupported,
} from '../rows.ts';
import { giveUp, table } from '../table.ts';
import type { Retype } from '../table.ts';
import { dwordVectorLengths, fitsClass } from './vector/tuples.ts';

const widenConstant: Retype = (build, root, type) => {
  const [value, { bits }] = [root.immediate(1), root.type(0)];
  build.setOperand(root, 1, integer(type.bits, bits % 8 === 0 ? value : BigInt.asUintN(bits, value)));
  convertResult(build, root, 0, type);
};

const constantByParts: Retype = (build, root, part) => {
  const value = root.immediate(1);
  const parts = pieceLengths(root.type(0).bits, part.bits).map((bits, at) =>
    build.constant(scalar(bits), value >> BigInt(at * part.bits)),
  );
  joinParts(build, root.register(0), parts);
};

const placeholderByParts: Retype = (build, root, part) => {
  const [result, [source]] = [root.register(0), root.sources];
  if (part.isVector) throw new NotModelled(`${root.opcode} of ${result.type}`);
  if (source && result.bits % part.bits !== 0) giveUp(root, `of ${result.type}, which is no multiple of ${part}`);
  if (source)
    build.merge(
      result,
      build.unmerge(part, source).map((each) => build.value('G_FREEZE', part, each)),
    );
  else if (result.bits % part.bits !== 0) build.value('G_ANYEXT', result, build.undefined(part));
  else build.merge(result, Array(result.bits / part.bits).fill(build.undefined(part)));
};

const hasHugeElements = typeIs(
  0,
  typesThat('wider than any register', ({ element }) => element.bits > MAX_REGISTER_BITS),
);

export const valueRules = [
  ...table({
    family: 'constant',
    opcodes: ['G_CONSTANT'],
    widen: widenConstant,
    narrow: constantByParts,
    rows: [legal(typeIs(0, S1, S16, S32, S64, ANY_POINTER)), clamp(0, S32, S64), toPowerOfTwo(0)],
  }),
  ...table({
    family: 'undefined',
    opcodes: ['G_IMPLICIT_DEF', 'G_FREEZE'],
    widen: widenAll('G_ANYEXT'),
    narrow: placeholderByParts,
    rows: [
      legal(either(fitsClass(0), typeIs(0, S1, S16))),
      dwordVectorLengths,
      padSmallOddVector(0),
      elementsAtLeast(0, S32),
      narrow(0, (type) => type.withElement(scalar(MAX_REGISTER_BITS)), hasHugeElements),
      toPowerOfTwo(0, 32),
      piecesUpTo(0, vector(16, S32)),
      unsupported(),
    ],
  }),
];
