// Multiplication: its low half, its high half, and whether it overflowed.
import { lowMask } from '../../../../analysis/bit-facts.ts';
import type { Instruction } from '../../../../mir/instruction.ts';
import type { OpcodeName } from '../../../../mir/names.ts';
import type { Register } from '../../../../mir/registers.ts';
import { S32, S64, S8, scalar, vector } from '../../../../mir/types.ts';
import { Calculator } from '../../actions/calculator.ts';
import { widenAll } from '../../actions/operands.ts';
import { gpuHas, hasPacked, typeIs } from '../../conditions.ts';
import type { Condition } from '../../conditions.ts';
import { atLeast, atMost, legalFor, lower, piecesUpTo, scalarize, variant, when } from '../../rows.ts';
import { giveUp, table } from '../../table.ts';
import type { Expansion, Retype, Row } from '../../table.ts';
import { multiplyByChains } from './multiply-chains.ts';
import { arithmeticWidths } from './widths.ts';

const isSigned = ({ opcode }: Instruction): boolean => opcode.startsWith('G_S');
const extensionFor = (root: Instruction): OpcodeName => (isSigned(root) ? 'G_SEXT' : 'G_ZEXT');

/** Long multiplication: each column sums the low and high halves that land in it, and the last column's carries. */
const multiplyByColumns: Retype = (build, root, part) => {
  if (root.opcode === 'G_SMULH' || root.type(0).bits % part.bits !== 0) giveUp(root, `on ${root.type(0)}`);
  const math = new Calculator(build, part);
  const [lefts, rights] = root.sources.map((source) => build.unmergeAfresh(part, source));
  const products = (opcode: OpcodeName, column: number): Register[] =>
    rights.flatMap((right, at) => (lefts[column - at] ? math.op(opcode, lefts[column - at], right) : []));
  const columnCount = lefts.length * (root.opcode === 'G_UMULH' ? 2 : 1);
  const columns: Register[] = [];
  let carries: Register | undefined;
  for (let column = 0; column < columnCount; column++) {
    const terms = [...products('G_MUL', column), ...products('G_UMULH', column - 1), ...(carries ? [carries] : [])];
    carries = undefined;
    const add = (total: Register, term: Register): Register => {
      if (column === columnCount - 1) return math.op('G_ADD', total, term);
      const [sum, carry] = math.withCarry('G_UADDO', total, term);
      const count = math.op('G_ZEXT', carry);
      carries = carries ? math.op('G_ADD', carries, count) : count;
      return sum;
    };
    columns.push(terms.reduce(add));
  }
  build.merge(root.register(0), columns.slice(-lefts.length));
};

const highHalfOfWideProduct: Expansion = (build, root) => {
  const { bits } = root.type(0).element;
  const math = new Calculator(build, root.type(0).withElement(scalar(2 * bits)));
  const product = math.op('G_MUL', ...root.sources.map((source) => math.op(extensionFor(root), source)));
  build.value('G_TRUNC', root.register(0), math.op(isSigned(root) ? 'G_ASHR' : 'G_LSHR', product, bits));
};

const overflowInWideProduct: Retype = (build, root, type) => {
  const [result, overflow] = root.results;
  const math = new Calculator(build, type);
  const factors = root.sources.map((source) => math.op(extensionFor(root), source));
  const [product, wideOverflow] =
    type.bits < 2 * result.bits
      ? build.emit(root.opcode, [type, overflow.type!], factors).results
      : [math.op('G_MUL', ...factors)];
  build.value('G_TRUNC', result, product);
  const kept = isSigned(root)
    ? build.value('G_SEXT_INREG', type, product, result.bits)
    : math.op('G_AND', product, lowMask(result.bits));
  const lostBits = build.compare('ne', wideOverflow ? overflow.type! : overflow, product, kept);
  if (wideOverflow) build.value('G_OR', overflow, wideOverflow, lostBits);
};

const overflowByHighHalf: Expansion = (build, root) => {
  const [result, overflow] = root.results;
  const math = new Calculator(build, result.type!);
  build.before(build.insert('G_MUL', root.operands.toSpliced(1, 1), root.flags));
  const high = math.op(isSigned(root) ? 'G_SMULH' : 'G_UMULH', ...root.sources);
  const zero = math.constant(0);
  build.after(root);
  build.compare('ne', overflow, high, isSigned(root) ? math.op('G_ASHR', result, result.bits - 1) : zero);
};

const V2S8 = vector(2, S8);
const byDoubleWidth = (...conditions: Condition[]): Row =>
  lower(
    'by-double-width',
    'multiplies at twice the width and shifts the high half down',
    highHalfOfWideProduct,
    ...conditions,
  );

export const multiplyRules = [
  ...table({
    family: 'multiply',
    opcodes: ['G_MUL'],
    widen: widenAll('G_ANYEXT'),
    notes: { narrow: 'by long multiplication' },
    narrow: multiplyByColumns,
    rows: [
      when(
        gpuHas('a 64-bit scalar multiply', (target) => target.generation >= 12),
        legalFor(S64),
      ),
      arithmeticWidths,
      lower(
        'by-multiply-add',
        'sums the products of its dwords with chains of multiply-adds',
        multiplyByChains,
        gpuHas('a 32 × 32 + 64-bit multiply-add', (target) => target.generation >= 7),
      ),
      atMost(0, S32),
    ],
  }),
  ...table({
    family: 'multiply-high',
    opcodes: ['G_UMULH', 'G_SMULH'],
    narrow: multiplyByColumns,
    rows: [
      legalFor(S32),
      atMost(0, S32),
      when(hasPacked, piecesUpTo(0, V2S8), variant('v2s8', byDoubleWidth(typeIs(0, V2S8)))),
      scalarize(0),
      byDoubleWidth(),
    ],
  }),
  ...table({
    family: 'multiply-overflow',
    opcodes: ['G_UMULO', 'G_SMULO'],
    widen: overflowInWideProduct,
    rows: [
      scalarize(0),
      atLeast(0, S32),
      lower('by-high-half', 'checks that the high half only extends the low half', overflowByHighHalf),
    ],
  }),
];
