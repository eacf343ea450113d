// Describes a machine opcode from the parts of its name: unit, operation, data type and encoding.
import { byName } from './generic-opcodes.ts';

const WHOLE_NAMES = byName({
  S_ENDPGM: 'Ends the wave. Tests list registers on it to keep them alive.',
  S_SETPC_B64_return: 'Returns, by jumping to the address in an SGPR pair.',
  S_NOP: 'Does nothing for some cycles.',
  S_WAITCNT: 'Waits for earlier memory accesses to finish.',
  S_BRANCH: 'Jumps to a block.',
  S_CBRANCH_SCC0: 'Jumps if SCC is 0.',
  S_CBRANCH_SCC1: 'Jumps if SCC is 1.',
  S_CBRANCH_VCCZ: 'Jumps if VCC has no bit set.',
  S_CBRANCH_VCCNZ: 'Jumps if VCC has any bit set.',
  S_CBRANCH_EXECZ: 'Jumps if no lane is active.',
  S_CBRANCH_EXECNZ: 'Jumps if any lane is active.',
  S_SET_GPR_IDX_ON: 'Starts GPR indexing: until it ends, an index is added to the VGPR numbers of moves.',
  S_SET_GPR_IDX_OFF: 'Ends GPR indexing.',
  V_MOV_B32_indirect_read: 'Under GPR indexing, reads the VGPR that lies the index beyond the one named.',
  V_MOV_B32_indirect_write: 'Under GPR indexing, writes the VGPR that lies the index beyond the one named.',
  V_SWAP_B32: 'Exchanges the values of two VGPRs, in each active lane.',
  V_READFIRSTLANE_B32: "Copies the first active lane's value from a VGPR to an SGPR.",
  V_READLANE_B32: "Copies one chosen lane's value from a VGPR to an SGPR.",
  V_WRITELANE_B32: 'Writes a scalar into one chosen lane of a VGPR.',
});

const OPERATIONS = byName({
  'MOV MOVK ACCVGPR_MOV': 'Copies a value',
  ACCVGPR_READ: 'Copies an AGPR to a VGPR',
  ACCVGPR_WRITE: 'Copies a value to an AGPR',
  MOVRELS: 'Reads the register that lies M0 beyond the one named',
  MOVRELD: 'Writes the register that lies M0 beyond the one named',
  'ADD ADD_NC': 'Adds',
  ADD_CO: 'Adds, with a carry out',
  ADDC: 'Adds, with a carry in and out',
  ADD3: 'Adds three values',
  'SUB SUB_NC': 'Subtracts',
  SUB_CO: 'Subtracts, with a borrow out',
  SUBB: 'Subtracts, with a borrow in and out',
  SUBREV: 'Subtracts the first source from the second',
  MUL: 'Multiplies',
  MUL_LO: 'Multiplies, keeping the low half',
  MUL_HI: 'Multiplies, keeping the high half',
  MAD: 'Computes a * b + c',
  MAC: 'Adds a * b to its own result register',
  FMA: 'Computes a * b + c with one rounding',
  FMAC: 'Adds a * b to its own result register, with one rounding',
  MIN: 'Takes the smaller value',
  MAX: 'Takes the larger value',
  MIN3: 'Takes the smallest of three values',
  MAX3: 'Takes the largest of three values',
  MED3: 'Takes the middle one of three values',
  ABS: 'Takes the absolute value',
  NOT: 'Inverts each bit',
  AND: 'Computes a & b',
  OR: 'Computes a | b',
  XOR: 'Computes a ^ b',
  NAND: 'Computes ~(a & b)',
  NOR: 'Computes ~(a | b)',
  XNOR: 'Computes ~(a ^ b)',
  ANDN2: 'Computes a & ~b',
  ORN2: 'Computes a | ~b',
  OR3: 'Computes a | b | c',
  XOR3: 'Computes a ^ b ^ c',
  AND_OR: 'Computes (a & b) | c',
  XAD: 'Computes (a ^ b) + c',
  BITOP3: 'Applies a truth table to the bits of three values',
  AND_SAVEEXEC: 'Saves EXEC, then keeps only the lanes of the source active',
  OR_SAVEEXEC: 'Saves EXEC, then also makes the lanes of the source active',
  LSHL: 'Shifts left',
  LSHR: 'Shifts right, filling with zeros',
  ASHR: 'Shifts right, filling with the sign',
  LSHLREV: 'Shifts the second source left by the first',
  LSHRREV: 'Shifts the second source right by the first, filling with zeros',
  ASHRREV: 'Shifts the second source right by the first, filling with the sign',
  LSHL_ADD: 'Computes (a << b) + c',
  ADD_LSHL: 'Computes (a + b) << c',
  LSHL_OR: 'Computes (a << b) | c',
  ALIGNBIT: 'Shifts two values right as one, keeping the low half',
  BFE: 'Extracts a bit field',
  BFI: 'Takes bits from the second source where the first has ones, and from the third elsewhere',
  BFM: 'Makes a run of ones',
  PERM: 'Picks bytes from two values',
  'BCNT BCNT1': 'Counts the set bits',
  'BREV BFREV': 'Reverses the bits',
  'FFBH FLBIT': 'Finds the first set bit from the top',
  'FFBL FF1': 'Finds the first set bit from the bottom',
  SEXT: 'Widens with the sign',
  'PACK PACK_LL PACK_LH PACK_HL PACK_HH': 'Packs two 16-bit halves into one register',
  CSELECT: 'Takes the first source if SCC is 1, and otherwise the second',
  CNDMASK: "Takes the second source where the lane's bit in the mask is 1, and otherwise the first",
  CVT: 'Converts the second type to the first',
  'RCP RCP_IFLAG': 'Approximates the reciprocal',
  RSQ: 'Approximates the reciprocal of the square root',
  SQRT: 'Approximates the square root',
  FLOOR: 'Rounds down',
  CEIL: 'Rounds up',
  TRUNC: 'Rounds towards zero',
  RNDNE: 'Rounds to the nearest whole number, ties to even',
  FRACT: 'Takes the fractional part',
  LDEXP: 'Multiplies by a power of two',
  'DIV_SCALE DIV_FMAS DIV_FIXUP': 'Does one step of an exact division',
});

const RELATIONS = byName({
  EQ: 'equal to',
  'NE LG': 'not equal to',
  LT: 'less than',
  LE: 'at most',
  GT: 'greater than',
  GE: 'at least',
  O: 'ordered with',
  U: 'unordered with',
});

const TYPE_KINDS = byName({ B: 'bits', I: 'signed', U: 'unsigned', F: 'float' });

const MEMORIES = byName({
  S: 'constant memory through the scalar cache, once for the whole wave',
  GLOBAL: 'global memory, for each lane',
  FLAT: 'whichever memory each lane points into',
  SCRATCH: "each lane's private memory",
  BUFFER: 'memory through a buffer descriptor, for each lane',
  DS: "LDS, the work-group's shared memory, for each lane",
  IMAGE: 'an image through its descriptor, for each lane',
});

const SUFFIXES: readonly (readonly [RegExp, string])[] = [
  [/_e32$/, 'This is the short encoding, without modifiers.'],
  [/_e64$/, 'This is the long encoding, which has room for modifiers and three sources.'],
  [/^V_PK_/, 'It works on two packed values at once.'],
  [/_term$/, 'It counts as a terminator, so that nothing is placed after it.'],
  [/_PSEUDO/i, 'It is a pseudo: a later pass turns it into real instructions.'],
  [/_SADDR/, 'The address is a base in SGPRs plus a 32-bit offset for each lane.'],
  [/_ADDR64/, 'Each lane has a 64-bit address.'],
  [/LOAD.*(?<!SGPR)_IMM(_ec)?$/, 'The offset is an immediate in the instruction.'],
  [/_IMM_ci/, 'The offset is a 32-bit literal after the instruction, which only gfx7 allows.'],
  [/LOAD.*_SGPR/, 'The offset is in an SGPR.'],
  [/_ec$/, 'Its result may not overlap its address, so that it can be replayed.'],
  [/_RTN/, 'It gives the old value.'],
];

function comparison(relation: string, isScalar: boolean): string | undefined {
  const words =
    RELATIONS.get(relation) ?? (RELATIONS.has(relation.slice(1)) && `not ${RELATIONS.get(relation.slice(1))}`);
  return words
    ? `Sets ${isScalar ? 'SCC' : "each lane's bit in a mask"} if the first source is ${words} the second`
    : undefined;
}

function arithmetic(name: string): string | undefined {
  const [, unit, stem, types] = /^(S|V|AV)_(?:PK_)?(.+?)((?:_[BIUF]\d+)+)(?:_|$)/.exec(name) ?? [];
  const action = stem?.startsWith('CMP_') ? comparison(stem.slice('CMP_'.length), unit === 'S') : OPERATIONS.get(stem);
  if (!action) return undefined;
  const kinds = types
    .slice(1)
    .split('_')
    .map((type) => `${type.slice(1)}${type[0] === 'B' ? '' : '-bit'} ${TYPE_KINDS.get(type[0])}`);
  return `${action} (${kinds.join(', ')}), ${unit === 'S' ? 'once for the wave, on the scalar unit' : 'in each active lane'}.`;
}

function indirect(name: string): string | undefined {
  const [, direction, means, count] = /_INDIRECT_REG_(READ|WRITE)_(MOVREL|GPR_IDX)_B\d+_V(\d+)/.exec(name) ?? [];
  if (!direction) return undefined;
  const how = means === 'MOVREL' ? 'the index in M0' : 'GPR indexing';
  return `${direction === 'READ' ? 'Reads' : 'Replaces'} one of a tuple's ${count} elements, by ${how}. The last operand is the sub-register at index 0.`;
}

function amountOf(size: string): string {
  const [isDwords, count = '1'] = /^DWORD(?:X(\d+))?/.exec(size) ?? [];
  const bits = isDwords
    ? 32 * Number(count)
    : /BYTE/.test(size)
      ? 8
      : /SHORT/.test(size)
        ? 16
        : /^[BIU](\d+)/.exec(size)?.[1];
  return bits ? `${bits} bits` : 'data';
}

function access(name: string): string | undefined {
  const [, unit, kind, isPair, rest] =
    /^([A-Z]+)_(?:BUFFER_)?(LOAD|READ|STORE|WRITE|ATOMIC)(2)?_(\w+)/.exec(name) ?? [];
  const memory = MEMORIES.get(unit);
  if (!memory) return undefined;
  if (kind === 'ATOMIC') return `Applies ${rest.split('_')[0].toLowerCase()}, as one step, to ${memory}.`;
  const amount = `${isPair ? 'twice ' : ''}${amountOf(rest)}`;
  return kind === 'LOAD' || kind === 'READ' ? `Loads ${amount} from ${memory}.` : `Stores ${amount} to ${memory}.`;
}

export function describeMachineOpcode(name: string): string | undefined {
  const [, file, bits, direction] = /^SI_SPILL_([SVA])(\d+)_(SAVE|RESTORE)$/.exec(name) ?? [];
  if (direction === 'SAVE')
    return `A spill: puts ${bits} bits of ${file}GPRs aside, so that other values can use them.`;
  if (direction) return `A reload: fetches ${bits} bits that were spilled back into ${file}GPRs.`;
  const text = WHOLE_NAMES.get(name) ?? indirect(name) ?? access(name) ?? arithmetic(name);
  return text && [text, ...SUFFIXES.flatMap(([pattern, remark]) => (pattern.test(name) ? remark : []))].join(' ');
}
