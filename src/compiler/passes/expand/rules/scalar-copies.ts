import { use } from '../../../mir/operands.ts';
import type { PhysicalRegister } from '../../../mir/registers.ts';
import { VCC, VCC_LO } from '../../../target/physical-registers.ts';
import type { ExpandRule } from '../context.ts';
import { copyRule, ofWidth, sourceOf } from '../copy.ts';
import type { Copy } from '../copy.ts';
import { describeOrder, planMoves } from '../tuple-moves.ts';
import type { Move } from '../tuple-moves.ts';

const widthOf = ({ bits }: PhysicalRegister): 32 | 64 => (bits === 64 ? 64 : 32);

/** S_MOV_B64 needs an even register on both sides. */
function scalarMoves(copy: Copy): Move[] {
  return planMoves(copy, (offset) => (copy.to.first + offset) % 2 === 0 && (copy.from.first + offset) % 2 === 0);
}

function describeMoves(copy: Copy): string {
  const moves = scalarMoves(copy);
  const pairs = moves.filter(({ to }) => to.count === 2).length;
  if (pairs === moves.length) return `${pairs} 64-bit moves`;
  if (pairs === 0) return `${moves.length} 32-bit moves, since a 64-bit move needs an even register on both sides`;
  return `${moves.length} moves, 64 bits wide where both sides start on an even register`;
}

export const scalarCopyRules: readonly ExpandRule[] = [
  copyRule({
    id: 'expand.copy.sgpr',
    to: ['sgpr'],
    from: ['sgpr'],
    widths: ofWidth(32, 64),
    emit: (build, copy) => void build.emit(`S_MOV_B${widthOf(copy.to)}`, [copy.to], [sourceOf(copy)]),
    why: (to, from, copy) =>
      `${from} and ${to} are both scalar, and one scalar move carries their ${copy.to.bits} bits.`,
  }),
  copyRule({
    id: 'expand.copy.sgpr-tuple',
    to: ['sgpr'],
    from: ['sgpr'],
    emit: (build, copy) => {
      for (const { to, from, wholeDef, wholeUse } of scalarMoves(copy)) {
        build.emit(`S_MOV_B${widthOf(to)}`, [to], [use(from)], { implicit: [...wholeUse, ...wholeDef] });
      }
    },
    why: (to, from, copy) => `${from} goes to ${to} in ${describeMoves(copy)}, ${describeOrder(copy)}.`,
  }),
  copyRule({
    id: 'expand.copy.from-scc',
    to: ['sgpr'],
    from: ['scc'],
    widths: { description: 'one bit', fit: (to) => to.bits === 32 || to.bits === 64 },
    emit: (build, { to }) => void build.emit(`S_CSELECT_B${widthOf(to)}`, [to], [1, 0]),
    why: (to) => `SCC is a single bit that no move can read, so a select puts 1 or 0 in ${to}.`,
  }),
  copyRule({
    id: 'expand.copy.to-scc',
    to: ['scc'],
    from: ['sgpr'],
    widths: { description: 'one bit', fit: (_to, from) => from.bits === 32 || from.bits === 64 },
    emit: (build, copy) => void build.emit(`S_CMP_LG_U${widthOf(copy.from)}`, [], [sourceOf(copy), 0]),
    why: (_to, from) => `No move can write SCC, so it is set by comparing ${from} with 0.`,
  }),
  copyRule({
    id: 'expand.copy.to-vcc',
    to: ['sgpr'],
    from: ['vgpr'],
    widths: {
      description: 'a boolean for each lane',
      fit: (to, from) => (to === VCC || to === VCC_LO) && from.bits === 32,
    },
    emit: (build, copy) => void build.emit('V_CMP_NE_U32_e32', [], [0, sourceOf(copy)]),
    why: (to, from) => `${to} holds one bit for each lane, which comparing ${from} with 0 gives.`,
  }),
];
