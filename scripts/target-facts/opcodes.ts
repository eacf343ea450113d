import type { Dump, DumpedOpcode, DumpedOperand } from './dump-types.ts';
import { operandNames } from './operand-names.ts';
import { deltas, Pool } from './pool.ts';

const TARGET_FLAG_BITS = {
  SALU: 0,
  VALU: 1,
  SOP1: 2,
  SOP2: 3,
  SOPC: 4,
  SOPK: 5,
  SOPP: 6,
  VOP1: 7,
  VOP2: 8,
  VOPC: 9,
  VOP3: 10,
  VOP3P: 12,
  VINTRP: 13,
  SDWA: 14,
  DPP: 15,
  TRANS: 16,
  MUBUF: 17,
  MTBUF: 18,
  SMRD: 19,
  MIMG: 20,
  VIMAGE: 21,
  VSAMPLE: 22,
  EXP: 23,
  FLAT: 24,
  DS: 25,
  SPILL: 26,
  GLOBAL: 51,
  MAI: 54,
  SCRATCH: 56,
  WMMA: 59,
  isAtomicWithoutResult: 57,
  isAtomicWithResult: 58,
  isNeverUniform: 61,
};

const FIRST_GENERIC_TYPE = 6;
const GENERIC_IMMEDIATE = 12;
const PLAIN_IMMEDIATES = new Set([1, 4, GENERIC_IMMEDIATE]);

// A stem is what the encodings, addressing modes and widths of one operation have in common.
const SUFFIX = new RegExp(
  '_(V\\d+|e32|e64|dpp8?|sdwa|t16|fake16|nosdst|ADDR64|BOTHEN|IDXEN|OFFEN|OFFSET|VBUFFER|TFE|SADDR|RTN|IMM|SGPR|' +
    'agpr|gfx\\d\\w*|mac|vgprcd|twoaddr|threeaddr|nsa|term|ST|SVS|[sn]a|f[468])(_.*)?$',
);

/** Pseudo opcodes, and the real encodings that llc emits because they have no pseudo. */
export function appearsInMir({ name, traits }: DumpedOpcode): boolean {
  return (
    traits.includes('isPseudo') ||
    /^IMAGE_|^V_MOV_B32_dpp8_gfx1[012]$|^S_(BUFFER_)?LOAD_.*_IMM_ci$|^V_DUAL_.*_gfx1[12]$|^V_ILLEGAL$/.test(name)
  );
}

function operandKind({ type, classes }: DumpedOperand): string {
  if (type >= FIRST_GENERIC_TYPE && type < GENERIC_IMMEDIATE) return `type${type - FIRST_GENERIC_TYPE}`;
  if (classes.every((id) => id < 0)) return type === 0 || type === 2 ? 'unknown' : 'immediate';
  return type === 2 || type === 0 || PLAIN_IMMEDIATES.has(type) ? 'register' : 'source';
}

function traitsOf(opcode: DumpedOpcode): string {
  const flags = Object.entries(TARGET_FLAG_BITS).filter(([, bit]) => (BigInt(opcode.targetFlags) >> BigInt(bit)) & 1n);
  const traits = opcode.traits.map((trait) => (trait === 'hasUnmodeledSideEffects' ? 'hasSideEffects' : trait));
  return [...traits, ...flags.map(([name]) => name)].join(' ');
}

/** The tables that src/compiler/target/opcodes.ts decodes. `profiles` are the distinct sets of encodable opcodes. */
export function compactOpcodes(dump: Dump, profiles: readonly string[]): Record<string, string[]> {
  const names = operandNames(dump);
  const [operands, operandLists, behaviours, suffixLists, families] = Array.from({ length: 5 }, () => new Pool());
  const operandRow = (operand: DumpedOperand): string => {
    const classes = new Set(operand.classes).size > 1 ? operand.classes : operand.classes.slice(0, 1);
    const fields = [names.get(operand.name), operandKind(operand), operand.tiedTo, Number(operand.isEarlyClobber)];
    return [...fields, classes.join(' ')].join();
  };

  const stems = new Map<string, { suffix: string; operandList: number; behaviour: number }[]>();
  dump.opcodes.forEach((opcode, number) => {
    if (!appearsInMir(opcode)) return;
    const stem = opcode.name.replace(SUFFIX, '');
    const availability = profiles.reduce((mask, profile, bit) => mask | (Number(profile[number]) << bit), 0);
    const implicit = [opcode.implicitDefs, opcode.implicitUses].map((list) => list.join(' ').toLowerCase());
    if (!stems.has(stem)) stems.set(stem, []);
    stems.get(stem)!.push({
      suffix: opcode.name.slice(stem.length),
      operandList: operandLists.add(opcode.operands.map((operand) => operands.add(operandRow(operand))).join(' ')),
      behaviour: behaviours.add([opcode.defCount, traitsOf(opcode), ...implicit, availability].join()),
    });
  });

  const familyOfStem = [...stems.values()].map((members) => {
    const suffixes = suffixLists.add(members.map(({ suffix }) => suffix).join(' '));
    const columns = (['operandList', 'behaviour'] as const).map((key) => deltas(members.map((member) => member[key])));
    return families.add([suffixes, ...columns].join());
  });
  return {
    stems: [[...stems.keys()].join(' '), deltas(familyOfStem)],
    families: families.rows,
    suffixLists: suffixLists.rows,
    operandLists: operandLists.rows,
    operands: operands.rows,
    behaviours: behaviours.rows,
  };
}
