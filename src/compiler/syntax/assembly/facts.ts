// What the generated tables say of each mnemonic.
import { lazy, memoized } from '../../target/decode.ts';
import { gpuSets, mnemonics } from '../../target/generated/mnemonics.ts';
import { opcodeInfo } from '../../target/opcodes.ts';
import type { OpcodeInfo } from '../../target/opcodes.ts';
import { ENCODING_SUFFIX, opcodeSpelling } from './operand-text.ts';
import type { Operation } from './operand-text.ts';

/**
 * What an instruction does with one operand: `r` reads it, `h` reads its low half, `w` writes it, `e` writes it before
 * all sources are read, `x` reads and writes it, `o` writes it but for the lanes that DPP leaves, and `a` reads it and
 * writes it too if the atomic returns. `-` is most often no register.
 */
export type Role = 'r' | 'h' | 'w' | 'e' | 'x' | 'o' | 'a' | '-';

export interface Form {
  readonly opcode: OpcodeInfo;
  readonly roles: readonly Role[];
}

interface Facts {
  readonly gpus: ReadonlySet<string>;
  /** One for each number of operands. */
  readonly forms: readonly Form[];
}

const rowByMnemonic = lazy(() => new Map(mnemonics.map((row) => [row.slice(0, row.indexOf(',')), row])));
const gpuSet = memoized((row: string) => new Set(gpuSets[Number(row)].split(' ')));

const factsOf = memoized((mnemonic: string): Facts | undefined => {
  const [, gpus, ...forms] = rowByMnemonic().get(mnemonic)?.split(',') ?? [];
  if (gpus === undefined) return undefined;
  return {
    gpus: gpuSet(gpus),
    forms: forms.map((form) => {
      const [roles, name] = form.split(':');
      return { roles: [...roles] as Role[], opcode: opcodeInfo(name.replace('=', opcodeSpelling(mnemonic)))! };
    }),
  };
});

/** The assembler picks the encoding where the text names none, and releases of LLVM differ in which they print. */
function spellingsOf({ mnemonic, fields }: Operation): Facts[] {
  const modifiers = fields.at(-1) ?? '';
  const isDpp = /\b(?:quad_perm|row_\w+|wave_\w+|dpp8)\b/.test(modifiers);
  const suffixes = isDpp ? ['_e64_dpp', '_dpp'] : /\b(?:dst|src\d)_sel\b/.test(modifiers) ? ['_sdwa'] : [];
  const stem = mnemonic.replace(ENCODING_SUFFIX, '');
  const spellings =
    stem !== mnemonic && factsOf(mnemonic)
      ? [mnemonic]
      : [...suffixes, '_e64', '', '_e32'].map((suffix) => stem + suffix);
  return spellings.flatMap((spelling) => factsOf(spelling) ?? []);
}

export interface Known extends Form {
  /** The GPUs that have it are in any one of these sets. */
  readonly gpus: readonly ReadonlySet<string>[];
}

export function lookUp(operation: Operation): Known | undefined {
  const spellings = spellingsOf(operation);
  const forms = spellings.flatMap((facts) => facts.forms);
  const form = forms.find(({ roles }) => roles.length === operation.fields.length) ?? forms.at(-1);
  return form && { ...form, gpus: spellings.map(({ gpus }) => gpus) };
}

export function mnemonicNames(): string[] {
  return [...rowByMnemonic().keys()];
}
