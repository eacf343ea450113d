import type { Instruction } from '../../../mir/instruction.ts';
import type { OpcodeName } from '../../../mir/names.ts';
import { use, withFlags } from '../../../mir/operands.ts';
import type { Operand } from '../../../mir/operands.ts';
import type { PhysicalRegister } from '../../../mir/registers.ts';
import type { Builder } from '../../../rewrite/builder.ts';
import { targetHas } from '../../../rewrite/guards.ts';
import type { ExpandContext, ExpandRule } from '../context.ts';
import { copyRule } from '../copy.ts';
import type { Copy, Kind } from '../copy.ts';
import { planMoves } from '../tuple-moves.ts';
import { describeMoves, emitMoves } from './vector-copies.ts';

const READ = 'V_ACCVGPR_READ_B32_e64';
const WRITE = 'V_ACCVGPR_WRITE_B32_e64';

const hasDirectMoves = targetHas('moves to an AGPR from an AGPR or SGPR', (target) => target.has('gfx90a-insts'));

const DIRECT_COPIES: readonly { from: Kind; to: Kind; opcode: OpcodeName; isOnAll: boolean }[] = [
  { from: 'agpr', to: 'vgpr', opcode: READ, isOnAll: true },
  { from: 'vgpr', to: 'agpr', opcode: WRITE, isOnAll: true },
  { from: 'sgpr', to: 'agpr', opcode: WRITE, isOnAll: false },
  { from: 'agpr', to: 'agpr', opcode: 'V_ACCVGPR_MOV_B32', isOnAll: false },
];

/** Reading a register again makes the kill marks since its last reading untrue. */
function reviveSince(build: Builder, first: Instruction, end: Instruction, register: PhysicalRegister): void {
  const kills = (operand: Operand): operand is Operand & { kind: 'register' } =>
    operand.kind === 'register' && operand.isKill && !operand.register.isVirtual && operand.register.overlaps(register);
  for (let instruction = first; instruction !== end; instruction = instruction.next!) {
    if (!instruction.operands.some(kills)) continue;
    const operands = instruction.operands.map((operand) =>
      kills(operand) ? withFlags(operand, { isKill: false }) : operand,
    );
    build.edit(instruction, { operands });
  }
}

function copyThroughVgprs(build: Builder, copy: Copy, { routes }: ExpandContext): void {
  const { root } = copy;
  for (const { to, from, isKill, wholeDef, wholeUse } of planMoves(copy)) {
    const write = copy.to.overlaps(copy.from) ? undefined : routes.reusableWrite(from, root);
    if (write) {
      const source = write.operands[1];
      if (source.kind === 'register' && !source.register.isVirtual) reviveSince(build, write, root, source.register);
      build.emit(WRITE, [to], [write.operands[1]], { implicit: [...wholeDef, ...wholeUse] });
      continue;
    }
    const spare = routes.spareFor(to, root);
    build.emit(from.file === 'agpr' ? READ : 'V_MOV_B32_e32', [spare], [use(from, { isKill })], { implicit: wholeUse });
    build.emit(WRITE, [to], [use(spare, { isKill: true })], { implicit: wholeDef });
  }
}

export const agprCopyRules: readonly ExpandRule[] = [
  ...DIRECT_COPIES.map(({ from, to, opcode, isOnAll }) =>
    copyRule({
      id: `expand.copy.${from}-to-${to}`,
      to: [to],
      from: [from],
      guards: isOnAll ? [] : [hasDirectMoves],
      emit: (build, copy) => emitMoves(build, opcode, copy),
      why: (to, from, copy) =>
        `AGPRs have moves of their own, so ${from} goes to ${to} ${describeMoves(copy, opcode.replace('_e64', ''))}.`,
    }),
  ),
  copyRule({
    id: 'expand.copy.agpr-through-vgpr',
    to: ['agpr'],
    from: ['agpr', 'sgpr'],
    guards: [targetHas('AGPRs', (target) => target.has('mai-insts'))],
    emit: copyThroughVgprs,
    why: (to, from, _copy, { target }) =>
      `${target.name} writes an AGPR only from a VGPR or a constant, so each dword of ${from} reaches ${to} through a spare VGPR, or from what it was last written from.`,
  }),
];
