// The type rules of generic opcodes. Each gives the rest of a sentence that starts with the opcode.
import type { Instruction } from '../mir/instruction.ts';
import type { Operand } from '../mir/operands.ts';
import { AddressSpace } from '../mir/types.ts';
import type { LowLevelType } from '../mir/types.ts';
import { intrinsicInfo } from '../target/intrinsics.ts';
import { counted } from './operands.ts';
import type { Fault } from './operands.ts';

type Rule = (instruction: Instruction) => Fault;

const SHAPES = {
  'a scalar': (type: LowLevelType) => type.isScalar,
  'a pointer': (type: LowLevelType) => type.isPointer,
  'a vector': (type: LowLevelType) => type.isVector,
  'a scalar or a pointer': (type: LowLevelType) => !type.isVector,
  'a pointer or a vector of pointers': (type: LowLevelType) => type.element.isPointer,
  'a scalar or a vector of scalars': (type: LowLevelType) => type.element.isScalar,
};

const KINDS = {
  immediate: 'a plain number',
  integer: 'a number with its type, such as i32 1',
  float: 'a float with its type, such as float 1.0',
  shuffleMask: 'a mask, such as shufflemask(0, 1)',
} satisfies Partial<Record<Operand['kind'], string>>;

function is(shape: keyof typeof SHAPES, ...indices: number[]): Rule {
  const fits = SHAPES[shape];
  return (instruction) => {
    for (const index of indices) {
      const type = instruction.type(index);
      if (!fits(type)) return `needs ${instruction.register(index)} to be ${shape}, but it is ${type}`;
    }
    return undefined;
  };
}

const operandIs =
  (index: number, kind: keyof typeof KINDS): Rule =>
  ({ operands }) =>
    operands[index].kind !== kind && `takes as operand ${index} ${KINDS[kind]}`;

/** A condition on the types of two operands. */
const between =
  (first: number, second: number, requirement: string, holds: (a: LowLevelType, b: LowLevelType) => boolean): Rule =>
  (instruction) => {
    const [a, b] = [instruction.type(first), instruction.type(second)];
    return (
      !holds(a, b) &&
      `${requirement}, but ${instruction.register(first)} is ${a} and ${instruction.register(second)} is ${b}`
    );
  };

const sameLength = (first: number, second: number): Rule =>
  between(first, second, 'works element by element', (a, b) => a.length === b.length);
const integers = [is('a scalar or a vector of scalars', 0, 1), sameLength(0, 1)];
const pointersAt = (...indices: number[]): Rule => is('a pointer or a vector of pointers', ...indices);

const onlyRegisters: Rule = ({ operands }) =>
  operands.some(({ kind }) => kind !== 'register') && 'takes only registers';

function oneType(noun: string, types: readonly (LowLevelType | undefined)[]): Fault {
  const other = types.find((type) => type !== types[0]);
  return other && `needs its ${noun} to have one type, but they have ${types[0]} and ${other}`;
}

const alikeSources: Rule = ({ sources }) =>
  oneType(
    'sources',
    sources.map(({ type }) => type),
  );

/** The pieces are every operand but `whole`, which is the first or the last. */
const addsUp =
  (measure: 'bits' | 'length', isWholeLast = false): Rule =>
  (instruction) => {
    const count = instruction.operands.length - 1;
    const [whole, piece] = [instruction.type(isWholeLast ? count : 0), instruction.type(isWholeLast ? 0 : 1)];
    const [total, unit] = [count * piece[measure], measure === 'bits' ? 'bit' : 'element'];
    return (
      total !== whole[measure] &&
      `has ${counted(count, 'piece')} of ${piece}, or ${counted(total, unit)}, but ${whole} has ${whole[measure]}`
    );
  };

const unmerge: Rule = (instruction) => {
  const types = instruction.operands.map((_, index) => instruction.type(index));
  const source = types.pop()!;
  const keepsElements =
    !types[0].isVector || (source.isVector && (source.element === types[0].element || source.element.isPointer));
  return (
    oneType('results', types) || (!keepsElements && `cannot split ${source} into ${types[0]}, which has other elements`)
  );
};

const constantSize: Rule = (instruction) => {
  const value = instruction.operands[1];
  const floatBits = { half: 16, bfloat: 16, float: 32, double: 64, x86_fp80: 80, fp128: 128, ppc_fp128: 128 };
  const bits = value.kind === 'float' ? floatBits[value.format] : instruction.operand(1, 'integer').bits;
  return (
    bits !== instruction.type(0).bits &&
    `has a value of ${counted(bits, 'bit')} for a register of ${instruction.type(0)}`
  );
};

const access: Rule = (instruction) => {
  const { opcode, memory } = instruction;
  const value = instruction.type(0);
  if (memory.length !== 1) {
    return `needs one memory operand, such as ':: (${opcode === 'G_STORE' ? 'store' : 'load'} (${value}), addrspace ${instruction.type(1).addressSpace})'`;
  }
  const [{ type, ordering }] = memory;
  if (ordering === 'acq_rel' || ordering === (opcode === 'G_STORE' ? 'acquire' : 'release'))
    return `cannot be ${ordering}`;
  if (!type) return undefined;
  if (opcode.endsWith('EXTLOAD'))
    return type.bits >= value.bits && `must widen what it loads, but ${type} is no narrower than ${value}`;
  return (
    Math.ceil(type.bits / 8) > Math.ceil(value.bits / 8) &&
    `accesses ${type}, which is wider than its register's ${value}`
  );
};

const OFFSET_BITS: Readonly<Record<number, number>> = {
  [AddressSpace.bufferFatPointer]: 32,
  [AddressSpace.bufferResource]: 48,
  [AddressSpace.bufferStridedPointer]: 32,
};

const pointerOffset: Rule = (instruction) => {
  const [pointer, offset] = [instruction.type(1).element, instruction.type(2).element];
  const bits = OFFSET_BITS[pointer.addressSpace!] ?? pointer.bits;
  return (
    offset.bits !== bits &&
    `needs an offset of s${bits} for ${pointer}, but ${instruction.register(2)} is ${instruction.type(2)}`
  );
};

const bitRange =
  (whole: number, part: number, offset: number): Rule =>
  (instruction) => {
    const [outer, inner, start] = [instruction.type(whole), instruction.type(part), instruction.immediate(offset)];
    if (inner.bits >= outer.bits) return `needs a part narrower than the whole, but they are ${inner} and ${outer}`;
    return start + BigInt(inner.bits) > outer.bits && `reaches past the end of ${outer} with ${inner} at bit ${start}`;
  };

const subvector =
  (whole: number, part: number, index: number): Rule =>
  (instruction) => {
    const [outer, inner, start] = [
      instruction.type(whole),
      instruction.type(part),
      Number(instruction.immediate(index)),
    ];
    const fits = inner.element === outer.element && start % inner.length === 0 && start + inner.length <= outer.length;
    return !fits && `finds no aligned ${inner} at element ${start} of ${outer}`;
  };

const keepsBank: Rule = (instruction) => {
  const [to, from] = [instruction.register(0), instruction.register(1)];
  const isMoved = to.registerClass
    ? to.registerClass !== from.registerClass
    : from.bank && to.bank && from.bank !== to.bank;
  return Boolean(isMoved) && 'cannot change the bank or the class of a register';
};

const widthInRegister: Rule = (instruction) => {
  const [width, { bits }] = [instruction.immediate(2), instruction.type(1).element];
  return (width < 1 || width >= bits) && `needs a width from 1 to ${bits - 1}, not ${width}`;
};

const index32 =
  (index: number): Rule =>
  (instruction) =>
    instruction.type(index).bits !== 32 &&
    `takes an index of 32 bits, but ${instruction.register(index)} is ${instruction.type(index)}`;

const shuffleMask: Rule = (instruction) => {
  const { mask } = instruction.operand(3, 'shuffleMask');
  const [result, available] = [instruction.type(0), 2 * instruction.type(1).length];
  if (mask.length !== result.length) return `needs a mask of ${counted(result.length, 'element')} to make ${result}`;
  return mask.some((lane) => lane >= available) && `picks from ${available} elements, numbered from 0`;
};

const intrinsicForm: Rule = ({ opcode, intrinsic }) => {
  const info = intrinsic === undefined ? undefined : intrinsicInfo(intrinsic);
  if (!info) return 'starts with the intrinsic, such as intrinsic(@llvm.amdgcn.rcp)';
  const wanted = `G_INTRINSIC${info.isConvergent ? '_CONVERGENT' : ''}${info.hasSideEffects ? '_W_SIDE_EFFECTS' : ''}`;
  return opcode !== wanted && `is the wrong opcode for ${intrinsic}, which takes ${wanted}`;
};

const memoryOperands =
  (count: number): Rule =>
  ({ memory }) =>
    memory.length !== count && `needs ${counted(count, 'memory operand')}`;

const TABLE: Readonly<Record<string, readonly Rule[]>> = {
  G_CONSTANT: [is('a scalar or a pointer', 0), operandIs(1, 'integer'), constantSize],
  G_FCONSTANT: [is('a scalar or a pointer', 0), operandIs(1, 'float'), constantSize],
  'G_LOAD G_STORE G_ZEXTLOAD G_SEXTLOAD': [is('a pointer', 1), access],
  G_PHI: [
    ({ results, sources }) =>
      oneType(
        'result and sources',
        [...results, ...sources].map(({ type }) => type),
      ),
  ],
  G_BITCAST: [
    between(0, 1, 'cannot convert to or from a pointer', (to, from) => to.isPointer === from.isPointer),
    between(0, 1, 'keeps the size', (to, from) => to.bits === from.bits),
    between(0, 1, 'must change the type', (to, from) => to !== from),
  ],
  G_INTTOPTR: [pointersAt(0), is('a scalar or a vector of scalars', 1), sameLength(0, 1)],
  G_PTRTOINT: [is('a scalar or a vector of scalars', 0), pointersAt(1), sameLength(0, 1)],
  G_ADDRSPACE_CAST: [
    pointersAt(0, 1),
    sameLength(0, 1),
    between(0, 1, 'must change the address space', (to, from) => to !== from),
  ],
  G_PTR_ADD: [pointersAt(1), is('a scalar or a vector of scalars', 2), pointerOffset],
  G_PTRMASK: [pointersAt(0), is('a scalar or a vector of scalars', 2), sameLength(0, 2)],
  'G_SEXT G_ZEXT G_ANYEXT G_FPEXT': [...integers, between(0, 1, 'must widen', (to, from) => to.bits > from.bits)],
  'G_TRUNC G_FPTRUNC G_TRUNC_SSAT_S G_TRUNC_SSAT_U G_TRUNC_USAT_U': [
    ...integers,
    between(0, 1, 'must narrow', (to, from) => to.bits < from.bits),
  ],
  G_SELECT: [(instruction) => instruction.type(1).isVector && sameLength(0, 1)(instruction)],
  G_MERGE_VALUES: [onlyRegisters, is('a scalar or a pointer', 0, 1), alikeSources, addsUp('bits')],
  G_UNMERGE_VALUES: [onlyRegisters, unmerge, addsUp('bits', true)],
  G_BUILD_VECTOR: [
    onlyRegisters,
    is('a vector', 0),
    between(0, 1, 'takes the elements of its result', (vector, element) => vector.element === element),
    alikeSources,
    addsUp('length'),
  ],
  G_BUILD_VECTOR_TRUNC: [
    onlyRegisters,
    is('a vector', 0),
    is('a scalar or a pointer', 1),
    alikeSources,
    between(0, 1, 'must narrow its sources', (vector, source) => vector.element.bits < source.bits),
  ],
  G_CONCAT_VECTORS: [
    onlyRegisters,
    is('a vector', 0, 1),
    ({ operands }) => operands.length < 3 && 'takes at least 2 vectors',
    alikeSources,
    addsUp('length'),
  ],
  'G_ICMP G_FCMP': [sameLength(0, 2)],
  'G_SCMP G_UCMP': [
    ...integers,
    (instruction) => instruction.type(0).element.bits < 2 && 'needs at least 2 bits for its result',
  ],
  G_EXTRACT: [operandIs(2, 'immediate'), bitRange(1, 0, 2)],
  G_INSERT: [operandIs(3, 'immediate'), bitRange(0, 2, 3)],
  G_SEXT_INREG: [operandIs(2, 'immediate'), widthInRegister],
  'G_ASSERT_SEXT G_ASSERT_ZEXT': [operandIs(2, 'immediate'), widthInRegister, keepsBank],
  G_BSWAP: [(instruction) => instruction.type(0).element.bits % 16 !== 0 && 'needs a whole number of pairs of bytes'],
  G_SHUFFLE_VECTOR: [
    operandIs(3, 'shuffleMask'),
    is('a vector', 0, 1),
    between(0, 1, 'keeps the type of the elements', (to, from) => to.element === from.element),
    shuffleMask,
  ],
  G_EXTRACT_VECTOR_ELT: [is('a scalar or a pointer', 0), is('a vector', 1), index32(2)],
  G_INSERT_VECTOR_ELT: [is('a vector', 0), is('a scalar or a pointer', 2), index32(3)],
  G_DYN_STACKALLOC: [is('a pointer', 0), is('a scalar', 1), operandIs(2, 'immediate')],
  'G_MEMCPY G_MEMCPY_INLINE G_MEMMOVE': [memoryOperands(2), is('a pointer', 0, 1)],
  'G_MEMSET G_BZERO': [memoryOperands(1), is('a pointer', 0)],
  'G_SBFX G_UBFX': [is('a scalar or a pointer', 0)],
  'G_SHL G_LSHR G_ASHR G_ROTL G_ROTR': [
    between(1, 2, 'takes two scalars or two vectors', (value, amount) => value.isVector === amount.isVector),
  ],
  'G_LROUND G_LLROUND': [sameLength(0, 1)],
  'G_SMIN G_SMAX G_UMIN G_UMAX': [is('a scalar or a vector of scalars', 0)],
  G_EXTRACT_SUBVECTOR: [is('a vector', 0, 1), operandIs(2, 'immediate'), subvector(1, 0, 2)],
  G_INSERT_SUBVECTOR: [is('a vector', 0, 2), operandIs(3, 'immediate'), subvector(0, 2, 3)],
  G_ASSERT_ALIGN: [
    operandIs(2, 'immediate'),
    (instruction) => instruction.immediate(2) < 1 && 'needs an alignment of at least 1',
  ],
  G_PREFETCH: [is('a pointer', 0)],
  G_IS_FPCLASS: [...integers, operandIs(2, 'immediate')],
  'G_INTRINSIC G_INTRINSIC_W_SIDE_EFFECTS G_INTRINSIC_CONVERGENT G_INTRINSIC_CONVERGENT_W_SIDE_EFFECTS': [
    intrinsicForm,
  ],
};

export const GENERIC_RULES: ReadonlyMap<string, readonly Rule[]> = new Map(
  Object.entries(TABLE).flatMap(([opcodes, rules]) => opcodes.split(' ').map((opcode) => [opcode, rules] as const)),
);
