// Counters and the floating-point environment, which live in hardware registers.
import { intrinsic } from '../../../../mir/operands.ts';
import { S32, S64 } from '../../../../mir/types.ts';
import { typeIs } from '../../conditions.ts';
import type { LegalizeRule } from '../../context.ts';
import { legalFor, lower } from '../../rows.ts';
import { table } from '../../table.ts';
import type { Expansion } from '../../table.ts';

/** As S_GETREG names them: the low 23 bits of MODE, and the low 5 of TRAPSTS. */
const FIELDS = [0xb001, 0x2003];

const read: Expansion = (build, root) =>
  build.merge(
    root.register(0),
    FIELDS.map((field) => build.value('G_INTRINSIC_W_SIDE_EFFECTS', S32, intrinsic('llvm.amdgcn.s.getreg'), field)),
  );

const write: Expansion = (build, root) =>
  build.unmerge(S32, root.register(0)).forEach((half, at) => {
    const field = BigInt.asIntN(16, BigInt(FIELDS[at]));
    build.emit('G_INTRINSIC_W_SIDE_EFFECTS', [], [intrinsic('llvm.amdgcn.s.setreg'), field, half]);
  });

const isWhole = typeIs(0, S64);

export const environmentRules: LegalizeRule[] = [
  ...table({ family: 'counter', opcodes: ['G_READCYCLECOUNTER', 'G_READSTEADYCOUNTER'], rows: legalFor(S64) }),
  ...table({
    family: 'environment',
    opcodes: ['G_GET_FPENV'],
    rows: lower('read', 'reads the mode and the trap status', read, isWhole),
  }),
  ...table({
    family: 'environment',
    opcodes: ['G_SET_FPENV'],
    rows: lower('write', 'writes the mode and the trap status', write, isWhole),
  }),
];
