import type { Instruction } from '../../../../mir/instruction.ts';
import type { MachineOpcode } from '../../../../mir/names.ts';
import { use } from '../../../../mir/operands.ts';
import type { Register, RegisterClass } from '../../../../mir/registers.ts';
import { ANY_SCALAR, typesThat } from '../../../../mir/type-tests.ts';
import { S1, V2S16, V2S32 } from '../../../../mir/types.ts';
import type { Source } from '../../../../rewrite/builder.ts';
import { onBank, sized, typed, withFeature } from '../../../../rewrite/guards.ts';
import { bankOf, classOnBank, subclassWithSubRegister } from '../../../../target/register-classes.ts';
import { LO16 } from '../../../../target/sub-registers.ts';
import { dwordsOf } from '../../builder.ts';
import type { SelectBuilder } from '../../builder.ts';
import { rule } from '../../context.ts';
import type { SelectGuard, SelectRule } from '../../context.ts';
import { HALF_REGISTERS, SAME_BANK } from '../../guards.ts';
import { spanAt } from './tuples.ts';

const opcodes = ['G_TRUNC'] as const;

/** SDWA's numbers for the halves of a register, and for leaving the rest of the result alone. */
const SDWA = { lowWord: 4, highWord: 5, preserve: 2 };

const KEEPS_BANK: SelectGuard = {
  ...SAME_BANK,
  holds: (root, context) => root.type(0) === S1 || SAME_BANK.holds(root, context, root),
};
const FITS_HALF = typed(
  0,
  typesThat('at most 16 bits', ({ bits }) => bits <= 16),
);
const PAIR_TO_HALVES = [SAME_BANK, typed(0, V2S16), typed(1, V2S32)];

/** Both registers take their class from the source's bank, even where the result is a boolean. Returns the result's. */
function constrainBoth(build: SelectBuilder, root: Instruction): RegisterClass {
  const bank = bankOf(root.register(1))!;
  const [result, source] = [root.register(0), root.register(1)];
  const resultClass = classOnBank(bank, result.bits, build.target);
  build.constrain(source, classOnBank(bank, source.bits, build.target));
  build.constrain(result, resultClass);
  return resultClass!;
}

function elements(build: SelectBuilder, root: Instruction): [RegisterClass, Register, Register] {
  const home = constrainBoth(build, root);
  return [home, build.copy(home, dwordsOf(root.register(1), 0)), build.copy(home, dwordsOf(root.register(1), 1))];
}

interface Packing {
  readonly guards: readonly SelectGuard[];
  shiftUp(value: Register): [MachineOpcode, ...Source[]];
  readonly move: MachineOpcode;
  readonly and: MachineOpcode;
  readonly or: MachineOpcode;
}

function pack(unit: string, { guards, shiftUp, move, and, or }: Packing): SelectRule {
  return rule({
    id: `select.truncate.pack-${unit}`,
    killed: 'left alone',
    inheritsNothing: true,
    opcodes,
    guards: [...PAIR_TO_HALVES, ...guards],
    emit(build, root) {
      const [home, low, high] = elements(build, root);
      const emit = (opcode: MachineOpcode, ...sources: Source[]): Register =>
        build.unconstrained(opcode, [home], sources).register(0);
      const top = emit(...shiftUp(high));
      build.unconstrained(or, root.results, [top, emit(and, low, emit(move, 0xffff))]);
    },
    why: () =>
      'Two 16-bit elements share one register, so the second is shifted up, the first masked, and both joined.',
  });
}

export const truncateRules: readonly SelectRule[] = [
  rule({
    id: 'select.truncate.half-register',
    killed: 'left alone',
    inheritsNothing: true,
    opcodes,
    guards: [KEEPS_BANK, onBank(1, 'vgpr'), sized(1, 32), FITS_HALF, HALF_REGISTERS],
    emit(build, root) {
      constrainBoth(build, root);
      build.copy(root.register(0), use(root.register(1), { subRegister: LO16 }));
    },
    why: (root) => `The low half of ${root.register(1)} is a register of its own here, so this copies it.`,
  }),
  rule({
    id: 'select.truncate.pack-in-place',
    inheritsNothing: true,
    opcodes,
    guards: [...PAIR_TO_HALVES, onBank(0, 'vgpr'), withFeature('sdwa', 'sub-dword addressing (SDWA)')],
    emit(build, root) {
      const [, low, high] = elements(build, root);
      const fields = { src0: high, dst_sel: SDWA.highWord, dst_unused: SDWA.preserve, src0_sel: SDWA.lowWord };
      const implicit = [use(low, { isImplicit: true, tiedTo: 0 })];
      build.unconstrained('V_MOV_B32_sdwa', [root.register(0)], fields, { implicit });
    },
    why: () => 'One SDWA move writes the second element over the top half of the first.',
  }),
  pack('vector', {
    guards: [onBank(0, 'vgpr')],
    shiftUp: (value) => ['V_LSHLREV_B32_e64', 16, value],
    move: 'V_MOV_B32_e32',
    and: 'V_AND_B32_e64',
    or: 'V_OR_B32_e64',
  }),
  pack('scalar', {
    guards: [],
    shiftUp: (value) => ['S_LSHL_B32', value, 16],
    move: 'S_MOV_B32',
    and: 'S_AND_B32',
    or: 'S_OR_B32',
  }),
  rule({
    id: 'select.truncate.copy',
    inheritsNothing: true,
    opcodes,
    guards: [KEEPS_BANK, typed(0, ANY_SCALAR)],
    emit(build, root) {
      constrainBoth(build, root);
      const [result, source] = [root.register(0), root.register(1)];
      const subRegister = source.bits > 32 ? spanAt(0, Math.max(32, result.bits)) : undefined;
      build.constrain(source, subclassWithSubRegister(source.registerClass!, subRegister));
      build.edit(root, { opcode: 'COPY', operands: root.operands.with(1, use(source, { subRegister })) });
    },
    why: (root) =>
      `Readers of ${root.register(0)} ignore its bits from bit ${root.register(0).bits} up, so a copy truncates for free.`,
  }),
];
