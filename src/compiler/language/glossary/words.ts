// Types, banks, classes, physical registers, address spaces and flags.
import { pointer } from '../../mir/types.ts';
import { findPhysicalRegister, shortName } from '../../target/physical-registers.ts';
import { findRegisterClass } from '../../target/register-classes.ts';
import { findSubRegisterIndex } from '../../target/sub-registers.ts';
import type { SubRegisterIndex } from '../../mir/registers.ts';
import { byName } from './generic-opcodes.ts';

export const BANKS = byName({
  sgpr: 'The scalar bank: one value for the whole wave.',
  vgpr: 'The vector bank: one value for each lane.',
  agpr: 'The accumulator bank: vector registers for the matrix unit.',
  vcc: 'The lane-mask bank: a boolean for each lane, kept as one bit each in scalar registers.',
  _: 'No bank or class yet. Bank selection will choose one.',
});

export const OPERAND_FLAGS = byName({
  implicit: 'The instruction reads this register, though its encoding does not name it.',
  'implicit-def': 'The instruction writes this register, though its encoding does not name it.',
  killed: 'This is the last read of the value, so its register is free afterwards.',
  dead: 'Nothing reads this result.',
  undef: 'On a read, the value does not matter. On a write to a sub-register, the rest of the tuple does not.',
  'early-clobber':
    'This result is written before the sources have been read, so it may not share a register with them.',
  renamable: 'A later pass may swap this physical register for another.',
  internal: 'The value comes from within the same bundle.',
  'tied-def': 'This source must be in the same register as the result with that number.',
});

export const INSTRUCTION_FLAGS = byName({
  nuw: 'No unsigned wrap: if the result wraps, it is poison.',
  nsw: 'No signed wrap: if the result overflows, it is poison.',
  nusw: 'The signed offset does not make the unsigned address wrap.',
  inbounds: 'The address stays within the object that the pointer points into.',
  exact: 'No set bit is shifted or divided away.',
  disjoint: 'The operands have no set bit in common, so this or is also an add.',
  nneg: 'The operand is not negative.',
  samesign: 'The operands have the same sign.',
  nnan: 'Passes may assume that there is no NaN.',
  ninf: 'Passes may assume that there is no infinity.',
  nsz: 'The sign of a zero does not matter.',
  arcp: 'A division may become a multiplication by the reciprocal.',
  contract: 'This may be fused with a neighbour, as in a multiply-add.',
  afn: 'An approximation will do.',
  reassoc: 'The operations may be regrouped.',
  nofpexcept: 'Nothing depends on the floating-point exceptions that this could raise.',
  noconvergent: 'This does not depend on which lanes are active.',
  'frame-setup frame-destroy': "Part of the function's prologue or epilogue.",
});

export const MEMORY_WORDS = byName({
  'load store': 'A memory operand: it describes the access for passes, and is no input to the instruction.',
  invariant: 'The memory does not change while the function runs.',
  dereferenceable: 'The address is valid, so the load may be moved or widened.',
  volatile: 'The access may not be removed or merged, or reordered with other volatile ones.',
  'non-temporal': 'The data is unlikely to be used again, so it need not be cached.',
  'amdgpu-noclobber': 'Nothing has written this memory since the kernel began, so a scalar load is safe.',
  'align basealign': 'The address is a multiple of this many bytes.',
  'from into': 'Names the pointer in LLVM IR. Bank selection makes a load scalar only if that pointer is uniform.',
  'monotonic acquire release acq_rel seq_cst unordered': 'The access is atomic, with this ordering.',
});

const HEADER_KEYS = byName({
  legalized: 'The legalizer has run: every generic instruction has types that the GPU can handle.',
  regBankSelected: 'Every generic register has a bank.',
  selected: 'Instruction selection has run: no generic instruction is left.',
  failedISel: 'A pass gave up on this function, and later ones skip it.',
  tracksRegLiveness: 'Live-ins are complete, so the verifier checks that each physical register has a value when read.',
  liveins: 'The physical registers that hold values on entry.',
  successors: 'The blocks that may run next, with their probabilities out of 0x80000000.',
});

const ADDRESS_SPACES = [
  'flat: it may point into global, local or private memory',
  "global: the GPU's main memory",
  'region: GDS, shared by the whole GPU',
  'local: LDS, shared by one work-group',
  'constant: global memory that does not change, which scalar loads can read',
  "private: each lane's own stack",
  'constant, with 32-bit addresses',
  'a buffer descriptor with an offset',
  'a buffer descriptor',
  'a buffer descriptor with an index and an offset',
];

export function describeAddressSpace(number: number): string {
  return `Address space ${number} is ${ADDRESS_SPACES[number] ?? 'not one that AMD GPUs define'}.`;
}

export function describeType(text: string): string | undefined {
  const [, length, kind, number] = /^(?:<(\d+) x )?([spif])(\d+)>?$/.exec(text) ?? [];
  if (!kind) return undefined;
  const bits = kind === 'p' ? pointer(Number(number)).bits : Number(number);
  const remark =
    kind === 'p' ? describeAddressSpace(Number(number)) : 'The opcode decides whether that is an integer or a float.';
  if (length)
    return `A vector of ${length} ${kind === 'p' ? 'pointers' : 'elements'} of ${bits} bits: ${Number(length) * bits} bits in all.`;
  if (kind !== 'p' && bits === 1)
    return 'A boolean. It becomes SCC or an SGPR if it is uniform, and otherwise a lane mask.';
  return `A ${kind === 'p' ? 'pointer' : 'scalar'} of ${bits} bits. ${remark}`;
}

const FILES = byName({ sgpr: 'SGPRs', vgpr: 'VGPRs', agpr: 'AGPRs', av: 'VGPRs or AGPRs', vs: 'VGPRs or SGPRs' });
const CLASS_REMARKS: readonly (readonly [RegExp, string])[] = [
  [/^sreg/, 'Special scalar registers such as VCC belong to it too.'],
  [/xm0/, 'M0 is left out.'],
  [/xexec/, 'EXEC is left out.'],
  [/align2/, 'The tuple must start at an even register.'],
];

export function describeClass(name: string): string | undefined {
  const registerClass = findRegisterClass(name);
  if (!registerClass) return undefined;
  const remarks = CLASS_REMARKS.flatMap(([pattern, remark]) => (pattern.test(name) ? remark : []));
  return [
    `A register class: ${registerClass.bits} bits in ${FILES.get(registerClass.file) ?? 'special registers'}.`,
    ...remarks,
  ].join(' ');
}

const PHYSICAL_FILES = byName({
  sgpr: 'Scalar: one value for the whole wave.',
  vgpr: 'Vector: one value for each lane.',
  agpr: 'Accumulator: one value for each lane, for the matrix unit.',
  ttmp: 'Kept for the trap handler. From gfx12, the hardware also puts work-group numbers here.',
  exec: 'The execution mask: vector instructions affect only the lanes whose bit is set.',
  vcc: 'The vector condition code: the default lane mask of compares and carries.',
  scc: 'The scalar condition code: one bit, set by scalar compares and arithmetic.',
  m0: 'A scalar register that holds the index of relative moves and, before gfx9, the LDS limit.',
  mode: 'The floating-point mode: rounding and denormals.',
  flat_scr: 'The base of private memory, for flat addresses.',
  noreg: 'No register.',
});

/** By either spelling: `$sgpr4_sgpr5` or `s[4:5]`. */
export function describePhysicalRegister(text: string): string | undefined {
  const [, letter, first, last = first] = /^([sva])\[?(\d+)(?::(\d+)\])?$/.exec(text) ?? [];
  const register = letter ? undefined : findPhysicalRegister(text.slice(1));
  const purpose = PHYSICAL_FILES.get(register?.file ?? `${letter}gpr`);
  const count = register?.count ?? Number(last) - Number(first) + 1;
  if (!purpose || count < 2 || !/gpr/.test(register?.file ?? 'gpr')) return purpose;
  return `A tuple of ${count} registers${register ? `, ${shortName(register)}` : ''}. ${purpose}`;
}

export function describeSubRegister({ name, offset, bits }: SubRegisterIndex): string {
  if (bits < 32) return `${name} is bits ${offset} to ${offset + bits - 1}.`;
  const [first, last] = [offset / 32, (offset + bits) / 32 - 1];
  return `${name} is ${first === last ? `dword ${first}` : `dwords ${first} to ${last}`} of a tuple.`;
}

const RELATIONS = byName({
  eq: 'equal',
  ne: 'not equal',
  lt: 'less than',
  le: 'at most',
  gt: 'greater than',
  ge: 'at least',
});

export function describePredicate(name: string, isFloat: boolean): string | undefined {
  if (name === 'ord' || name === 'uno') return name === 'ord' ? 'Neither is a NaN.' : 'Either is a NaN.';
  const relation = RELATIONS.get(name.slice(-2));
  if (!relation || name.length === 2) return relation && `Holds if ${relation}.`;
  if (isFloat) return `Holds if ${relation}${name[0] === 'u' ? ', or if either is a NaN' : ', and neither is a NaN'}.`;
  return `Holds if ${relation}, as ${name[0] === 'u' ? 'unsigned' : 'signed'} integers.`;
}

export function describeWord(word: string): string | undefined {
  const index = findSubRegisterIndex(word);
  const tables = [BANKS, OPERAND_FLAGS, INSTRUCTION_FLAGS, MEMORY_WORDS, HEADER_KEYS];
  return (
    tables.find((table) => table.has(word))?.get(word) ?? (index && describeSubRegister(index)) ?? describeClass(word)
  );
}
