// Pseudos that stood in for real instructions so that earlier passes would treat them with care.
import type { Instruction } from '../../../mir/instruction.ts';
import type { OpcodeName } from '../../../mir/names.ts';
import { use } from '../../../mir/operands.ts';
import type { PhysicalRegister } from '../../../mir/registers.ts';
import type { Builder } from '../../../rewrite/builder.ts';
import { shortName, tuple } from '../../../target/physical-registers.ts';
import { bundle } from '../bundle.ts';
import { implicitOperands, partOf, physical, rule } from '../context.ts';
import type { ExpandRule } from '../context.ts';

const TERMINATOR_STEMS = ['MOV', 'AND', 'ANDN2', 'OR', 'XOR', 'AND_SAVEEXEC'] as const;

/** Each terminator pseudo, and the instruction that it stands for. */
const TERMINATORS = new Map<OpcodeName, OpcodeName>(
  TERMINATOR_STEMS.flatMap((stem) =>
    ([32, 64] as const).map((bits) => [`S_${stem}_B${bits}_term`, `S_${stem}_B${bits}`] as const),
  ),
);

const RETURN_ADDRESS = tuple('sgpr', 30, 2);

const PARKS_SGPR = 'marked an SGPR that is parked in one lane of a VGPR';
const SWITCHES_LANES = 'marked where inactive lanes are switched on or off';

/** `purpose` completes "The pseudo …". */
function renaming(
  id: string,
  opcodes: OpcodeName[],
  real: (waveSize: 32 | 64) => OpcodeName,
  purpose: string,
): ExpandRule {
  return rule({
    id,
    opcodes,
    emit: (build, root, { target }) => build.edit(root, { opcode: real(target.waveSize) }),
    why: (root, { target }) => `${root.opcode} ${purpose}; to the hardware it is a plain ${real(target.waveSize)}.`,
  });
}

/** gfx12 gives the 48-bit program counter without its sign extension. */
function emitProgramCounter(build: Builder, to: PhysicalRegister, root?: Instruction): Instruction[] {
  if (root) build.edit(root, { opcode: 'S_GETPC_B64' });
  const read = root ?? build.emit('S_GETPC_B64', [to], []);
  if (root) build.after(root);
  return build.target.generation < 12 ? [read] : [read, build.emit('S_SEXT_I32_I16', [partOf(to, 1)], [partOf(to, 1)])];
}

export const standInRules: readonly ExpandRule[] = [
  rule({
    id: 'expand.terminator',
    opcodes: [...TERMINATORS.keys()],
    emit: (build, root) => build.edit(root, { opcode: TERMINATORS.get(root.opcode) }),
    why: ({ opcode }) =>
      `${opcode} counted as a terminator only so that allocation would put nothing after this change of lanes.`,
  }),
  renaming('expand.lane-spill', ['SI_SPILL_S32_TO_VGPR'], () => 'V_WRITELANE_B32', PARKS_SGPR),
  renaming('expand.lane-reload', ['SI_RESTORE_S32_FROM_VGPR'], () => 'V_READLANE_B32', PARKS_SGPR),
  renaming(
    'expand.wide-multiply',
    ['S_MUL_U64_U32_PSEUDO', 'S_MUL_I64_I32_PSEUDO'],
    () => 'S_MUL_U64',
    'recorded that both factors fit 32 bits',
  ),
  renaming('expand.whole-wave.enter', ['ENTER_STRICT_WWM'], (size) => `S_OR_SAVEEXEC_B${size}`, SWITCHES_LANES),
  renaming(
    'expand.whole-wave.exit',
    ['EXIT_STRICT_WWM', 'EXIT_STRICT_WQM'],
    (size) => `S_MOV_B${size}`,
    SWITCHES_LANES,
  ),
  rule({
    id: 'expand.whole-quad',
    opcodes: ['ENTER_STRICT_WQM'],
    emit: (build, root, { target: { exec, waveSize } }) => {
      build.emit(`S_MOV_B${waveSize}`, [physical(root, 0)], [exec]);
      build.emit(`S_WQM_B${waveSize}`, [exec], [exec]);
    },
    why: (root) =>
      `EXEC is saved in ${shortName(physical(root, 0))}, and then widened to every quad that has an active lane.`,
  }),
  rule({
    id: 'expand.set-inactive',
    opcodes: ['V_SET_INACTIVE_B32'],
    emit: (build, root) =>
      void build.emit(
        'V_CNDMASK_B32_e64',
        [physical(root, 0)],
        [3, 4, 1, 2, 5].map((index) => root.operands[index]),
      ),
    why: (root) =>
      `With every lane switched on, the saved mask ${root.register(5)} selects between the active and the inactive value.`,
  }),
  rule({
    id: 'expand.return',
    opcodes: ['SI_RETURN'],
    emit: (build, root) =>
      void build.emit('S_SETPC_B64_return', [], [use(RETURN_ADDRESS, { isUndef: true })], {
        implicit: implicitOperands(root),
      }),
    why: () => `A function returns by jumping to the address that its caller left in ${shortName(RETURN_ADDRESS)}.`,
  }),
  rule({
    id: 'expand.program-counter',
    opcodes: ['S_GETPC_B64_pseudo'],
    emit: (build, root) => void emitProgramCounter(build, physical(root, 0), root),
    why: (_root, { target }) =>
      target.generation < 12
        ? `On ${target.name}, S_GETPC_B64 gives the whole address.`
        : `On ${target.name}, S_GETPC_B64 gives 48 bits, which must be sign-extended.`,
  }),
  rule({
    id: 'expand.relative-address',
    opcodes: ['SI_PC_ADD_REL_OFFSET'],
    emit: (build, root) => {
      const to = physical(root, 0);
      const read = emitProgramCounter(build, to);
      const adds = (['S_ADD_U32', 'S_ADDC_U32'] as const).map((opcode, dword) => {
        const half = root.operands[1 + dword];
        // The linker counts from the literal, which lies this many bytes past the address that S_GETPC_B64 gives.
        const distance = BigInt(4 * read.length + 8 * dword);
        const offset = half.kind === 'global' ? { ...half, offset: half.offset + distance } : half;
        return build.emit(opcode, [partOf(to, dword)], [partOf(to, dword), offset]);
      });
      bundle(build, [...read, ...adds]);
    },
    why: () =>
      'The address is the program counter plus an offset, which holds only while the bundle keeps these instructions together.',
  }),
];
