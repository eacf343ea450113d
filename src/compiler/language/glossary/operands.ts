// Names an instruction's operands, and decodes the immediates that are really bit fields.
import { decodeFloat, floatFormatOf } from '../../mir/floats.ts';
import { isSubRegisterPosition } from '../../syntax/mir/operand-roles.ts';
import { opcodeInfo } from '../../target/opcodes.ts';
import { subRegisterIndexByNumber } from '../../target/sub-registers.ts';
import type { Subtarget } from '../../target/subtarget.ts';
import { byName } from './generic-opcodes.ts';
import { describeSubRegister } from './words.ts';

const PURPOSES = byName({
  'vdst sdst': 'The result.',
  'src0 src1 src2': 'A source: a register, or a constant.',
  'src0_modifiers src1_modifiers src2_modifiers': 'What is done to the next operand, for free, as it is read.',
  clamp: 'When 1, a float result is kept between 0 and 1, and an integer one saturates.',
  omod: 'Scales a float result, for free.',
  'op_sel op_sel_hi neg_lo neg_hi': 'For the assembler only: in MIR, the source modifiers hold these bits.',
  'sbase saddr': 'The base address, which all lanes share.',
  'vaddr addr vaddr0 vaddr1': "Each lane's address, or its offset from the base.",
  'offset offset0 offset1': 'A constant that is added to the address.',
  soffset: 'A scalar byte offset that is added to the address.',
  'srsrc rsrc': 'The descriptor of the buffer or image.',
  'vdata data0 data1': 'The data.',
  cpol: 'The cache policy.',
  gds: 'When 1, the access goes to GDS in place of LDS.',
  dmask: 'Which channels of the texel are wanted.',
  tfe: 'When 1, a status word follows the data.',
  d16: 'When 1, the channels have 16 bits.',
  index: 'The sub-register at which it starts.',
});

const GENERIC_OPERANDS = byName({
  'G_LOAD G_ZEXTLOAD G_SEXTLOAD': 'result address',
  G_STORE: 'value address',
  G_PTR_ADD: 'result pointer bytes',
  G_SELECT: 'result condition if-true if-false',
  'G_SHL G_LSHR G_ASHR': 'result value amount',
  'G_ICMP G_FCMP': 'result predicate left right',
  'G_FMA G_FMAD': 'result a b c',
  'G_UADDO G_USUBO G_UADDE G_USUBE': 'result carry-out left right carry-in',
  G_EXTRACT_VECTOR_ELT: 'result vector position',
  G_INSERT_VECTOR_ELT: 'result vector element position',
  G_EXTRACT: 'result value first-bit',
  G_INSERT: 'result value part first-bit',
  'G_UBFX G_SBFX': 'result value first-bit width',
  G_BRCOND: 'condition target',
});

const IMAGE_ARGUMENTS = ['dmask', 'x', 'y', 'rsrc', 'tfe', 'cpol'];

export interface OperandSite {
  readonly opcode: string;
  readonly intrinsic: string | undefined;
  readonly index: number;
  readonly defCount: number;
  readonly text: string;
}

function nameOf({ opcode, intrinsic, index, defCount }: OperandSite): string | undefined {
  if (intrinsic === 'llvm.amdgcn.image.load.2d') return IMAGE_ARGUMENTS[index - defCount - 1];
  const operands = opcodeInfo(opcode)?.operands ?? [];
  if (isSubRegisterPosition(opcode, index) || (opcode.includes('_INDIRECT_REG_') && index === operands.length - 1))
    return 'index';
  return operands[index]?.name ?? GENERIC_OPERANDS.get(opcode)?.split(' ')[index];
}

function setBits(value: bigint, names: readonly string[]): string {
  return names.filter((name, bit) => name && (value >> BigInt(bit)) & 1n).join(', ') || 'none';
}

function cachePolicy(value: bigint, target: Subtarget): string {
  if (target.generation >= 12)
    return `temporal hint ${value & 7n}, scope ${['CU', 'SE', 'device', 'system'][Number((value >> 3n) & 3n)]}`;
  if (target.has('gfx940-insts')) return setBits(value, ['sc0', 'nt', '', 'swz', 'sc1']);
  return setBits(value, [
    'glc (globally coherent)',
    'slc (streaming)',
    'dlc (device-level coherent)',
    'swz (swizzled)',
    'scc',
  ]);
}

function shortestFloat(width: number, pattern: bigint): number {
  const value = decodeFloat(floatFormatOf(width)!, pattern);
  return width === 64 ? value : Number(value.toPrecision(width === 32 ? 8 : 5));
}

function asNumber(opcode: string, value: bigint): string {
  const width = Number([...opcode.matchAll(/_[BIUF](16|32|64)/g)].at(-1)?.[1] ?? 32);
  const pattern = BigInt.asUintN(width, value);
  const hex = `0x${pattern.toString(16)}`;
  const isLikelyFloat =
    /_F\d/.test(opcode) || (/MOV|CNDMASK|CSELECT/.test(opcode) && pattern >> BigInt(width - 9) !== 0n);
  return isLikelyFloat ? `${hex}, or ${shortestFloat(width, pattern)} as a float` : hex;
}

function decode(name: string, value: bigint, { opcode }: OperandSite, target: Subtarget): string | undefined {
  if (name === 'dmask') return setBits(value, ['red', 'green', 'blue', 'alpha']);
  if (name === 'cpol') return cachePolicy(value, target);
  if (name === 'omod') return ['none', 'times 2', 'times 4', 'times 0.5'][Number(value)];
  if (name.endsWith('_modifiers')) {
    const packed = [
      'negate the low value',
      'negate the high value',
      'low value from the high half',
      'high value from the high half',
    ];
    return setBits(
      value,
      opcode.startsWith('V_PK_') ? packed : ['negate', 'absolute value', 'read the high half', 'write the high half'],
    );
  }
  if (name === 'offset' && opcode.startsWith('S_'))
    return target.generation < 8 ? `${value} dwords, or ${4n * value} bytes` : `${value} bytes`;
  return /^src\d$/.test(name) ? asNumber(opcode, value) : undefined;
}

export function describeOperand(site: OperandSite, target: Subtarget): { title: string; text: string } | undefined {
  const name = nameOf(site);
  if (!name) return undefined;
  const value = /^-?\d{1,20}$/.test(site.text) ? BigInt(site.text) : undefined;
  const subRegister = name === 'index' && value !== undefined ? subRegisterIndexByNumber(Number(value)) : undefined;
  const meaning = value === undefined ? undefined : decode(name, value, site, target);
  const isCarry = name === 'sdst' && site.index === 1;
  const sentences = [
    isCarry ? 'The carry of each lane, as a mask.' : PURPOSES.get(name),
    subRegister && `Here ${describeSubRegister(subRegister)}`,
    meaning && `Here: ${meaning}.`,
  ];
  return { title: `Operand ${site.index}: ${name}`, text: sentences.filter(Boolean).join(' ') };
}

/** `float 0x3FB99999A0000000` is written as the bits of a double, and `half 0xH3C00` as its own. */
export function describeFloatLiteral(text: string): string | undefined {
  const [, isHalf, digits] = /^0x(H)?([\dA-F]{4}|[\dA-F]{16})$/.exec(text) ?? [];
  if (!digits || (digits.length === 4) !== Boolean(isHalf)) return undefined;
  return `The float ${shortestFloat(isHalf ? 16 : 64, BigInt(`0x${digits}`))}.`;
}
