// Extensions and truncations that did not cancel, and sign extension within a register.
import { typesThat } from '../../../../mir/type-tests.ts';
import { S1, S16, S32, S64, V2S16, V2S32 } from '../../../../mir/types.ts';
import type { Extension } from '../../../../rewrite/cse-builder.ts';
import { Calculator } from '../../actions/calculator.ts';
import { commonPart, commonWhole } from '../../actions/common-types.ts';
import { convertResult, convertSource, widenAll } from '../../actions/operands.ts';
import { cutInto, mergeLeading, regroup } from '../../actions/parts.ts';
import { either, hasPacked, isScalar, pairOf, typeIs } from '../../conditions.ts';
import type { Condition } from '../../conditions.ts';
import {
  atMost,
  clamp,
  legal,
  legalFor,
  lower,
  piecesOfExactly,
  piecesUpTo,
  scalarize,
  unsupported,
  variant,
  when,
} from '../../rows.ts';
import { giveUp, table } from '../../table.ts';
import type { Expansion, Retype, Row } from '../../table.ts';

const extendByParts: Retype = (build, root, part) => {
  const [result, source] = [root.register(0), root.register(1)];
  const units = cutInto(build, commonPart(commonPart(source.type!, part), result.type!), source);
  mergeLeading(build, result, regroup(build, units, part, commonWhole(result.type!, part), root.opcode as Extension));
};

const extendInRegisterByParts: Retype = (build, root, part) => {
  const keptBits = Number(root.immediate(2));
  if (keptBits < part.bits) {
    convertSource(build, root, 1, part, 'G_TRUNC');
    return convertResult(build, root, 0, part, 'G_SEXT');
  }
  if (root.type(0).bits % part.bits !== 0) giveUp(root, `on ${root.type(0)}, which is no multiple of ${part}`);
  const parts = build.unmergeAfresh(part, root.register(1));
  const topBit = build.constant(part, part.bits - 1);
  const signPart = Math.ceil(keptBits / part.bits) - 1;
  if (keptBits % part.bits !== 0)
    parts[signPart] = build.value('G_SEXT_INREG', part, parts[signPart], keptBits % part.bits);
  if (signPart < parts.length - 1) parts.fill(build.value('G_ASHR', part, parts[signPart], topBit), signPart + 1);
  build.merge(root.register(0), parts);
};

const extendByShifts: Expansion = (build, root) => {
  const math = new Calculator(build, root.type(0));
  const gap = math.constant(math.type.element.bits - Number(root.immediate(2)));
  math.into(root.register(0), 'G_ASHR', math.into(build.register(math.type), 'G_SHL', root.register(1), gap), gap);
};

const byShifts = (condition: Condition): Row =>
  lower('by-shifts', 'shifts left and then arithmetically right', extendByShifts, condition);

const hasRegisterElements = typeIs(
  0,
  typesThat(
    'a vector with elements of 16 bits, or of 32 or more',
    ({ isVector, element }) => isVector && (element === S16 || element.bits >= 32),
  ),
);

export const resizeRules = [
  ...table({
    family: 'extend',
    opcodes: ['G_ANYEXT', 'G_ZEXT', 'G_SEXT'],
    narrow: extendByParts,
    notes: { narrow: 'and the high parts are filled in separately' },
    rows: [legal(typeIs(0, S16, S32, S64), typeIs(1, S1, S16, S32)), scalarize(0), atMost(0, S64), unsupported()],
  }),
  ...table({
    family: 'truncate',
    opcodes: ['G_TRUNC'],
    rows: [
      legal(either(isScalar(0), pairOf([V2S16, V2S32]))),
      piecesUpTo(0, V2S16),
      when(hasRegisterElements, scalarize(0)),
      variant('small-elements', legal()),
    ],
  }),
  ...table({
    family: 'extend-in-register',
    opcodes: ['G_SEXT_INREG'],
    widen: widenAll('G_ANYEXT'),
    narrow: extendInRegisterByParts,
    rows: [
      legalFor(S32, S64),
      clamp(0, S32, S64),
      when(hasPacked, variant('packed', byShifts(typeIs(0, V2S16))), piecesOfExactly(0, V2S16)),
      scalarize(0),
      byShifts(isScalar(0)),
    ],
  }),
];
