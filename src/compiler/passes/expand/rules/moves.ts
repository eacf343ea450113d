// Pseudo moves of 64 bits, and those that wait to learn whether they write a VGPR or an AGPR.
import type { Instruction } from '../../../mir/instruction.ts';
import type { OpcodeName } from '../../../mir/names.ts';
import type { PhysicalRegister } from '../../../mir/registers.ts';
import type { Builder } from '../../../rewrite/builder.ts';
import { targetHas } from '../../../rewrite/guards.ts';
import type { Guard } from '../../../rewrite/rule.ts';
import { isInlineConstant } from '../../../target/inline-constants.ts';
import { shortName } from '../../../target/physical-registers.ts';
import {
  hasPackedMove,
  hasWideVectorMove,
  implicitDef,
  PACKED_DEFAULTS,
  PACKED_HIGH,
  PACKED_LOW,
  partOf,
  physical,
  rule,
} from '../context.ts';
import type { ExpandRule } from '../context.ts';

const VECTOR_MOVES = ['V_MOV_B64_PSEUDO', 'AV_MOV_B64_IMM_PSEUDO'] as const;

/** The 64-bit form of DPP can only share a lane within each row. */
const ROW_BROADCASTS = { first: 0x150n, last: 0x15fn };

type Value = PhysicalRegister | bigint;

function valueOf(root: Instruction, index = 1): Value {
  return root.operands[index].kind === 'register' ? physical(root, index) : root.immediate(index);
}

function halves(value: Value): Value[] {
  return [0, 1].map((dword) =>
    typeof value === 'bigint' ? BigInt.asIntN(32, value >> BigInt(32 * dword)) : partOf(value, dword),
  );
}

const show = (value: Value): string => (typeof value === 'bigint' ? String(value) : shortName(value));

function moveByHalves(build: Builder, root: Instruction, opcode: OpcodeName): void {
  const to = physical(root, 0);
  halves(valueOf(root)).forEach((half, dword) =>
    build.emit(opcode, [partOf(to, dword)], [half], { implicit: [implicitDef(to)] }),
  );
}

function describeHalves(root: Instruction): string {
  return `${shortName(physical(root, 0))} is set in two moves, from ${halves(valueOf(root)).map(show).join(' and ')}`;
}

const writesVgprs: Guard = {
  holds: (root) => physical(root, 0).file === 'vgpr',
  whyNot: (root) => `${shortName(physical(root, 0))} is not in VGPRs.`,
};

const fitsOneMove: Guard = {
  holds: (root, { target }) => {
    const value = valueOf(root);
    return typeof value !== 'bigint' || BigInt.asUintN(32, value) === value || isInlineConstant(value, 64, target);
  },
  whyNot: (root) => `${show(valueOf(root))} is no inline constant, and does not fit an unsigned 32-bit literal.`,
};

const fitsPackedMove: Guard = {
  holds: (root, { target }) => {
    const [low, high] = halves(valueOf(root));
    return typeof low === 'bigint' ? low === high && isInlineConstant(low, 32, target) : low.file !== 'agpr';
  },
  whyNot: (root) =>
    `A packed move takes a register pair or one inline constant twice, and ${show(valueOf(root))} is neither.`,
};

const isRowBroadcast: Guard = {
  holds: (root) => root.immediate(3) >= ROW_BROADCASTS.first && root.immediate(3) <= ROW_BROADCASTS.last,
  whyNot: () => 'A 64-bit DPP move can only broadcast within a row.',
};

const hasWideMove = targetHas('a 64-bit vector move', hasWideVectorMove);

export const moveRules: readonly ExpandRule[] = [
  rule({
    id: 'expand.move.scalar',
    opcodes: ['S_MOV_B64_IMM_PSEUDO'],
    guards: [fitsOneMove],
    emit: (build, root) => build.edit(root, { opcode: 'S_MOV_B64' }),
    why: (root) => `${show(valueOf(root))} is an inline constant or fits a 32-bit literal, so one S_MOV_B64 holds it.`,
  }),
  rule({
    id: 'expand.move.scalar-halves',
    opcodes: ['S_MOV_B64_IMM_PSEUDO'],
    emit: (build, root) => moveByHalves(build, root, 'S_MOV_B32'),
    why: (root) => `A literal has only 32 bits, so ${describeHalves(root)}.`,
  }),
  rule({
    id: 'expand.move.vector',
    opcodes: VECTOR_MOVES,
    guards: [writesVgprs, hasWideMove, fitsOneMove],
    emit: (build, root) => build.edit(root, { opcode: 'V_MOV_B64_e32' }),
    why: (root, { target }) => `${target.name} has a 64-bit vector move, which can take ${show(valueOf(root))}.`,
  }),
  rule({
    id: 'expand.move.vector-packed',
    opcodes: VECTOR_MOVES,
    guards: [writesVgprs, targetHas('a packed move of two dwords', hasPackedMove), fitsPackedMove],
    emit: (build, root) => {
      const value = valueOf(root);
      const [source, second] = typeof value === 'bigint' ? [halves(value)[0], PACKED_LOW] : [value, PACKED_HIGH];
      build.emit('V_PK_MOV_B32', [physical(root, 0)], [PACKED_LOW, source, second, source, ...PACKED_DEFAULTS]);
    },
    why: (root, { target }) =>
      `${target.name} has a packed move, which sets both dwords from ${show(valueOf(root))} at once.`,
  }),
  rule({
    id: 'expand.move.vector-halves',
    opcodes: VECTOR_MOVES,
    emit: (build, root) => moveByHalves(build, root, dwordMoveFor(root)),
    why: (root) => `No single move fits, so ${describeHalves(root)}.`,
  }),
  rule({
    id: 'expand.move.either-file',
    opcodes: ['AV_MOV_B32_IMM_PSEUDO'],
    emit: (build, root) => build.edit(root, { opcode: dwordMoveFor(root) }),
    why: (root) => `Allocation chose ${shortName(physical(root, 0))}, which ${dwordMoveFor(root)} writes.`,
  }),
  rule({
    id: 'expand.move.dpp',
    opcodes: ['V_MOV_B64_DPP_PSEUDO'],
    guards: [hasWideMove, isRowBroadcast],
    emit: (build, root) => build.edit(root, { opcode: 'V_MOV_B64_dpp' }),
    why: (_root, { target }) => `${target.name} can broadcast 64 bits within a row in one move.`,
  }),
  rule({
    id: 'expand.move.dpp-halves',
    opcodes: ['V_MOV_B64_DPP_PSEUDO'],
    emit: (build, root) => {
      const controls = root.operands.slice(3).filter(({ kind }) => kind === 'immediate');
      for (const dword of [0, 1]) {
        const [to, old, source] = [0, 1, 2].map((index) => partOf(physical(root, index), dword));
        build.emit('V_MOV_B32_dpp', [to], [old, source, ...controls]);
      }
    },
    why: (root) =>
      `DPP moves 32 bits between lanes, so each dword of ${shortName(physical(root, 0))} gets its own move.`,
  }),
];

function dwordMoveFor(root: Instruction): OpcodeName {
  return physical(root, 0).file === 'agpr' ? 'V_ACCVGPR_WRITE_B32_e64' : 'V_MOV_B32_e32';
}
