import type { Instruction } from '../../../../mir/instruction.ts';
import { use } from '../../../../mir/operands.ts';
import type { Register, RegisterClass } from '../../../../mir/registers.ts';
import { S1, V2S16, V2S32 } from '../../../../mir/types.ts';
import { onBank, sized, typed } from '../../../../rewrite/guards.ts';
import { bankOf, classOnBank, subclassWithSubRegister } from '../../../../target/register-classes.ts';
import { LO16 } from '../../../../target/sub-registers.ts';
import { dwordsOf } from '../../builder.ts';
import type { SelectBuilder } from '../../builder.ts';
import { rule } from '../../context.ts';
import type { SelectGuard, SelectRule } from '../../context.ts';
import { HALF_REGISTERS, withFeature } from '../../shape-rule.ts';
import { spanAt } from './tuples.ts';

const opcodes = ['G_TRUNC'];

/** SDWA's numbers for the halves of a register, and for leaving the rest of the result alone. */
const SDWA = { lowWord: 4, highWord: 5, preserve: 2 };

const SAME_BANK: SelectGuard = {
  holds: (root) => root.type(0) === S1 || bankOf(root.register(0)) === bankOf(root.register(1)),
  whyNot: (root) => `${root.register(0)} and ${root.register(1)} are on different banks.`,
};
const SCALAR_RESULT: SelectGuard = {
  holds: (root) => root.type(0).isScalar,
  whyNot: (root) => `${root.register(0)} is a vector.`,
};
const FITS_HALF: SelectGuard = {
  holds: (root) => root.register(0).bits <= 16,
  whyNot: (root) => `${root.register(0)} has more than 16 bits.`,
};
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

export const truncateRules: readonly SelectRule[] = [
  rule({
    id: 'select.truncate.half-register',
    killed: 'left alone',
    inheritsNothing: true,
    opcodes,
    guards: [SAME_BANK, onBank(1, 'vgpr'), sized(1, 32), FITS_HALF, HALF_REGISTERS],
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
  rule({
    id: 'select.truncate.pack',
    killed: 'left alone',
    inheritsNothing: true,
    opcodes,
    guards: PAIR_TO_HALVES,
    emit(build, root) {
      const [home, low, high] = elements(build, root);
      const emit = (opcode: string, ...sources: (Register | number)[]): Register =>
        build.unconstrained(opcode, [home], sources).register(0);
      const isVector = home.file === 'vgpr';
      const top = isVector ? emit('V_LSHLREV_B32_e64', 16, high) : emit('S_LSHL_B32', high, 16);
      const mask = emit(isVector ? 'V_MOV_B32_e32' : 'S_MOV_B32', 0xffff);
      const bottom = emit(isVector ? 'V_AND_B32_e64' : 'S_AND_B32', low, mask);
      build.unconstrained(isVector ? 'V_OR_B32_e64' : 'S_OR_B32', [root.register(0)], [top, bottom]);
    },
    why: () =>
      'Two 16-bit elements share one register, so the second is shifted up, the first masked, and both joined.',
  }),
  rule({
    id: 'select.truncate.copy',
    inheritsNothing: true,
    opcodes,
    guards: [SAME_BANK, SCALAR_RESULT],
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
