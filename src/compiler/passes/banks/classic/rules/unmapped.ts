import type { OpcodeName } from '../../../../mir/names.ts';
import type { Rule } from '../../../../rewrite/rule.ts';
import { opcodeNames } from '../../../../target/opcodes.ts';
import { UNMAPPED_INTRINSICS } from './intrinsics.ts';

const INTRINSIC_CALL = /^G_INTRINSIC(_CONVERGENT)?(_W_SIDE_EFFECTS)?$/;

/** These belong to no target, so they have no register classes from which banks could be read. */
export const UNMAPPED_PSEUDOS: readonly OpcodeName[] = [
  'KILL',
  'FAKE_USE',
  'INSERT_SUBREG',
  'EXTRACT_SUBREG',
  'SUBREG_TO_REG',
  'CONVERGENCECTRL_ENTRY',
  'CONVERGENCECTRL_ANCHOR',
  'CONVERGENCECTRL_LOOP',
];

export const rejectDebugValue: Rule = {
  id: 'banks.debug-value',
  opcodes: ['DBG_VALUE', 'DBG_VALUE_LIST'],
  reject: () =>
    'LLVM 22 itself fails on debug values that name a register. Remove them, or compile with -gline-tables-only.',
};

/** The other rules cover every generic opcode that LLVM has banks for, so it fails on the rest. */
export function rejectUnmapped(rules: readonly Rule[]): Rule {
  const mapped = new Set(rules.flatMap(({ opcodes }) => opcodes));
  const others = opcodeNames().filter(
    (name) => name.startsWith('G_') && !mapped.has(name) && !INTRINSIC_CALL.test(name),
  );
  return {
    id: 'banks.unmapped',
    opcodes: [...others, ...UNMAPPED_PSEUDOS, ...UNMAPPED_INTRINSICS],
    reject: (_match, _context, root) =>
      `This pass knows no banks for ${root.operation}: it expects an earlier pass, such as the legalizer, to replace it.`,
  };
}
