import type { OpcodeName } from '../../../mir/names.ts';
import { use } from '../../../mir/operands.ts';
import type { Builder } from '../../../rewrite/builder.ts';
import { targetHas } from '../../../rewrite/guards.ts';
import type { Guard } from '../../../rewrite/rule.ts';
import { shortName } from '../../../target/physical-registers.ts';
import { hasPackedMove, hasWideVectorMove, implicitUse, PACKED_DEFAULTS, PACKED_HIGH, PACKED_LOW } from '../context.ts';
import type { ExpandRule } from '../context.ts';
import { copyRule, ofWidth, sourceOf } from '../copy.ts';
import type { Copy } from '../copy.ts';
import { describeOrder, planMoves } from '../tuple-moves.ts';

/** One `opcode` for each register, or for each pair. */
export function emitMoves(build: Builder, opcode: OpcodeName, copy: Copy, inPairs = false): void {
  for (const { to, from, isKill, wholeDef, wholeUse } of planMoves(copy, () => inPairs)) {
    const source = use(from, { isKill: isKill && wholeUse.length === 0 });
    build.emit(opcode, [to], [source], { implicit: [...wholeDef, ...wholeUse] });
  }
}

/** Completes "v[0:3] goes to v[4:7] …". */
export function describeMoves(copy: Copy, opcode: string, width = 1): string {
  const count = copy.to.count / width;
  return count === 1 ? `with one ${opcode}` : `with ${count} ${opcode}, ${describeOrder(copy)}`;
}

const inEvenPairs: Guard<Copy> = {
  holds: (_root, _context, { to, from }) => to.count % 2 === 0 && to.first % 2 === 0 && from.first % 2 === 0,
  whyNot: (_root, _context, { to, from }) =>
    to.count % 2
      ? `${shortName(to)} does not divide into pairs.`
      : `${shortName(to.first % 2 ? to : from)} does not start on an even register.`,
};

/** The apertures, such as `src_shared_base`, have no upper half that a 32-bit move could name. */
const hasNamedDwords: Guard<Copy> = {
  holds: (_root, _context, { from }) => from.count === 1 || !from.file.startsWith('src_'),
  whyNot: (_root, _context, { from }) => `${shortName(from)} can be read only as a whole.`,
};

export const vectorCopyRules: readonly ExpandRule[] = [
  copyRule({
    id: 'expand.copy.vgpr-pairs',
    to: ['vgpr'],
    from: ['vgpr', 'sgpr'],
    guards: [inEvenPairs, targetHas('a 64-bit vector move', hasWideVectorMove)],
    emit: (build, copy) => emitMoves(build, 'V_MOV_B64_e32', copy, true),
    why: (to, from, copy, { target }) =>
      `${target.name} can move an even pair at once, so ${from} goes to ${to} ${describeMoves(copy, 'V_MOV_B64', 2)}.`,
  }),
  copyRule({
    id: 'expand.copy.vgpr-packed',
    to: ['vgpr'],
    from: ['vgpr', 'sgpr'],
    guards: [inEvenPairs, targetHas('a packed move of two dwords', hasPackedMove)],
    emit: (build, copy) => {
      for (const { to, from, isKill, wholeDef } of planMoves(copy, () => true)) {
        const implicit = [implicitUse(copy.from, { isKill }), ...wholeDef];
        build.emit('V_PK_MOV_B32', [to], [PACKED_LOW, from, PACKED_HIGH, from, ...PACKED_DEFAULTS], { implicit });
      }
    },
    why: (to, from, copy, { target }) =>
      `${target.name} has a packed move for an even pair, so ${from} goes to ${to} ${describeMoves(copy, 'V_PK_MOV_B32', 2)}.`,
  }),
  copyRule({
    id: 'expand.copy.vgpr',
    to: ['vgpr'],
    from: ['vgpr', 'sgpr'],
    guards: [hasNamedDwords],
    emit: (build, copy) => emitMoves(build, 'V_MOV_B32_e32', copy),
    why: (to, from, copy) =>
      `A vector move writes 32 bits of each active lane, so ${from} goes to ${to} ${describeMoves(copy, 'V_MOV_B32')}.`,
  }),
  copyRule({
    id: 'expand.copy.scc-to-vgpr',
    to: ['vgpr'],
    from: ['scc'],
    widths: ofWidth(32),
    emit: (build, copy) => void build.emit('V_MOV_B32_e32', [copy.to], [sourceOf(copy)]),
    why: (to) => `LLVM treats SCC as any other scalar source here, and moves it to ${to}.`,
  }),
];
