// Which bits of a generic register are certain. Folds depend on the answers, so they are exactly as precise as LLVM's.
import type { Instruction } from '../mir/instruction.ts';
import { constantOf } from '../mir/look.ts';
import type { Register } from '../mir/registers.ts';
import type { Subtarget } from '../target/subtarget.ts';
import * as bits from './bit-facts.ts';
import type { KnownBits } from './bit-facts.ts';
import { frameIndexBits, loadedBits, workItemIdBits } from './leaf-bits.ts';
import { structuralSignBits } from './sign-bits.ts';

export type { KnownBits } from './bit-facts.ts';

const maxDepth = ({ optimizes }: Subtarget): number => (optimizes ? 6 : 2);
// Copies cost no depth, and llc reads a cycle of them.
const MAX_COPIES = 1000;

/** One step of the search: a register, and the instruction that defines it. */
interface Step {
  readonly register: Register;
  readonly definition: Instruction;
  readonly width: number;
  readonly target: Subtarget;
  readonly depth: number;
  /** The elements that matter, one bit each. */
  readonly lanes: bigint;
  /** The facts of operand `index`, for the same elements unless others are given. */
  of(index: number, lanes?: bigint): KnownBits;
}

type Transfer = (step: Step) => KnownBits | undefined;

const binary =
  (combine: (a: KnownBits, b: KnownBits) => KnownBits): Transfer =>
  ({ of }) =>
    combine(of(1), of(2));
const extension =
  (extend: typeof bits.resize): Transfer =>
  ({ of, width }) =>
    extend(of(1), width);
const scalarOnly =
  (transfer: Transfer): Transfer =>
  (step) =>
    step.register.type?.isVector ? undefined : transfer(step);
const fits =
  (count: number): Transfer =>
  ({ width }) =>
    bits.fittingIn(width, count);
const countUpTo = (width: number, most: number): KnownBits => bits.fittingIn(width, bits.bitLength(BigInt(most)));
const each = (operations: string, transfer: Transfer): Record<string, Transfer> =>
  Object.fromEntries(operations.split(' ').map((operation) => [operation, transfer]));

const signExtendInPlace: Transfer = ({ of, definition, width }) =>
  bits.signExtend(bits.resize(of(1), Number(definition.immediate(2))), width);

const incoming: Transfer = ({ definition, of, width }) =>
  definition.sources.map((_, index) => bits.resize(of(1 + 2 * index), width)).reduce(bits.either);

/** For a vector made of equal parts. */
const parts: Transfer = ({ definition, of, lanes }) => {
  const { length } = definition.type(1);
  const wanted = definition.sources.flatMap((_, index) => {
    const partLanes = BigInt.asUintN(length, lanes >> BigInt(index * length));
    return partLanes ? [of(index + 1, partLanes)] : [];
  });
  return wanted.length ? wanted.reduce(bits.either) : undefined;
};

const unmerged: Transfer = ({ definition, register, of, width, lanes }) => {
  const [index, last] = [definition.results.indexOf(register), definition.defCount];
  const source = definition.type(last);
  if (!source.isVector) return register.type!.isVector ? undefined : bits.field(of(last, 1n), index * width, width);
  if (source.element !== register.type!.element) return undefined;
  return of(last, lanes << BigInt(index * register.type!.length));
};

const extractedElement: Transfer = ({ definition, of }) => {
  const { length } = definition.type(1);
  const index = constantOf(definition.register(2));
  return of(1, index !== undefined && index >= 0n && index < length ? 1n << index : bits.lowMask(length));
};

const shuffled: Transfer = ({ definition, of, lanes }) => {
  const { length } = definition.type(1);
  const picks = definition.operand(3, 'shuffleMask').mask.filter((_, lane) => (lanes >> BigInt(lane)) & 1n);
  if (!picks.length || picks.includes(-1)) return undefined;
  return picks.map((pick) => of(pick < length ? 1 : 2, 1n << BigInt(pick % length))).reduce(bits.either);
};

function bitField({ of, width }: Step): KnownBits {
  const size = of(3);
  const limit = (count: bigint): number => (count < width ? Number(count) : width);
  const mask = bits.facts(width, ~bits.lowMask(limit(bits.largest(size))), bits.lowMask(limit(size.ones)));
  return bits.and(bits.shiftRight(of(1), of(2)), mask);
}

const signedBitField: Transfer = (step) => {
  const { of, width } = step;
  const spare = bits.subtract(bits.exactly(width, BigInt(width)), bits.zeroExtend(of(3), width));
  return bits.shiftRight(bits.shiftLeft(bitField(step), spare), spare, bits.signExtend);
};

const sumOrCarry: Transfer = (step) => {
  const { register, definition, of } = step;
  if (register === definition.register(1)) return fits(1)(step);
  const carryIn = definition.opcode.endsWith('E') ? of(4) : bits.exactly(1, 0n);
  const possible = [carryIn.ones & 1n, ~carryIn.zeros & 1n];
  const [left, right] = [of(2), of(3)];
  return possible.map((carry) => bits.add(left, right, carry)).reduce(bits.either);
};

const laneCount =
  (countBits: (target: Subtarget) => number): Transfer =>
  ({ of, width, target }) =>
    bits.add(bits.fittingIn(width, countBits(target)), of(3));

const TRANSFERS: Readonly<Record<string, Transfer | undefined>> = {
  G_CONSTANT: ({ definition, width }) => bits.exactly(width, definition.immediate(1)),
  G_FRAME_INDEX: ({ definition, target }) => frameIndexBits(definition, target),
  ...each('G_PHI PHI', incoming),
  ...each('G_BUILD_VECTOR G_CONCAT_VECTORS', parts),
  G_MERGE_VALUES: ({ definition, of }) => bits.concatenate(definition.sources.map((_, index) => of(index + 1))),
  G_UNMERGE_VALUES: unmerged,
  G_EXTRACT_VECTOR_ELT: extractedElement,
  G_SHUFFLE_VECTOR: shuffled,

  G_ADD: binary(bits.add),
  // Buffer pointers are not integers.
  G_PTR_ADD: scalarOnly(({ of, width }) => (width > 64 ? undefined : bits.add(of(1), bits.resize(of(2), width)))),
  G_SUB: binary(bits.subtract),
  G_MUL: binary(bits.multiply),
  G_UMULH: binary((a, b) => bits.multiplyHigh(a, b, bits.zeroExtend)),
  G_SMULH: binary((a, b) => bits.multiplyHigh(a, b, bits.signExtend)),
  G_AND: binary(bits.and),
  G_OR: binary(bits.or),
  G_XOR: binary(bits.xor),
  G_SMIN: binary(bits.signedMin),
  G_SMAX: binary(bits.signedMax),
  G_UMIN: binary(bits.unsignedMin),
  G_UMAX: binary(bits.unsignedMax),
  G_SHL: binary(bits.shiftLeft),
  G_LSHR: binary(bits.shiftRight),
  G_ASHR: binary((value, amount) => bits.shiftRight(value, amount, bits.signExtend)),
  G_ABS: ({ of, definition, width, target, depth }) =>
    bits.both(
      bits.absolute(of(1)),
      bits.fittingIn(width, width + 1 - signBitCount(definition.register(1), target, depth + 1)),
    ),
  G_SELECT: ({ of }) => bits.either(of(2), of(3)),
  ...each('G_ICMP G_FCMP', scalarOnly(fits(1))),
  ...each('G_UADDO G_UADDE G_SADDO G_SADDE', sumOrCarry),
  ...each('G_USUBO G_USUBE G_SSUBO G_SSUBE G_UMULO G_SMULO', (step) =>
    step.register === step.definition.register(1) ? fits(1)(step) : undefined,
  ),

  G_ANYEXT: extension(bits.resize),
  G_SEXT: extension(bits.signExtend),
  ...each('G_ZEXT G_TRUNC', extension(bits.zeroExtend)),
  ...each('G_INTTOPTR G_PTRTOINT', scalarOnly(extension(bits.zeroExtend))),
  ...each('G_SEXT_INREG G_ASSERT_SEXT', signExtendInPlace),
  G_ASSERT_ZEXT: ({ of, definition, width }) =>
    bits.zeroExtend(bits.resize(of(1), Number(definition.immediate(2))), width),
  G_ASSERT_ALIGN: ({ definition, width }) => bits.facts(width, definition.immediate(2) - 1n),

  G_BSWAP: ({ of }) => bits.reverse(of(1), 8),
  G_BITREVERSE: ({ of }) => bits.reverse(of(1), 1),
  G_CTPOP: ({ of, width }) => countUpTo(width, bits.largest(of(1)).toString(2).replaceAll('0', '').length),
  ...each('G_CTLZ G_CTLZ_ZERO_UNDEF', ({ of, width }) => {
    const source = of(1);
    return countUpTo(width, source.width - bits.bitLength(source.ones));
  }),
  G_UBFX: bitField,
  G_SBFX: signedBitField,

  G_LOAD: ({ definition, width }) => bits.resize(loadedBits(definition), width),
  G_ZEXTLOAD: scalarOnly(({ definition, width }) => bits.zeroExtend(loadedBits(definition), width)),
  G_SEXTLOAD: scalarOnly(({ definition, width }) => bits.signExtend(loadedBits(definition), width)),
  G_AMDGPU_BUFFER_LOAD_UBYTE: fits(8),
  G_AMDGPU_BUFFER_LOAD_USHORT: fits(16),
  ...each('G_AMDGPU_SMED3 G_AMDGPU_UMED3', ({ of }) => [of(1), of(2), of(3)].reduce(bits.either)),
  'llvm.amdgcn.workitem.id.x': ({ definition, target }) => workItemIdBits(definition, target, 0),
  'llvm.amdgcn.workitem.id.y': ({ definition, target }) => workItemIdBits(definition, target, 1),
  'llvm.amdgcn.workitem.id.z': ({ definition, target }) => workItemIdBits(definition, target, 2),
  'llvm.amdgcn.groupstaticsize': ({ target, width }) =>
    bits.fittingIn(width, target.has('gfx950-insts') ? 18 : target.generation > 6 ? 17 : 16),
  'llvm.amdgcn.mbcnt.lo': laneCount(({ waveSize }) => Math.log2(waveSize)),
  'llvm.amdgcn.mbcnt.hi': laneCount(() => 5),
};

function search(register: Register, target: Subtarget, depth: number, lanes: bigint): KnownBits {
  const width = register.type?.element.bits ?? register.bits;
  for (let copies = 0; register.definition?.opcode === 'COPY' && register.type && copies < MAX_COPIES; copies++) {
    const source = register.definition.operand(1, 'register');
    if (source.subRegister || source.register.type?.length !== register.type.length) return bits.facts(width);
    register = source.register;
  }
  const { definition, type } = register;
  if (!definition || !type || depth >= maxDepth(target)) return bits.facts(width);
  const of = (index: number, wanted = lanes): KnownBits =>
    search(definition.register(index), target, depth + 1, wanted);
  const known = TRANSFERS[definition.operation]?.({
    register,
    definition,
    width: type.element.bits,
    target,
    depth,
    lanes,
    of,
  });
  return known ? bits.resize(known, width) : bits.facts(width);
}

/** `depth` is for a caller that has itself looked through some instructions. */
export function knownBits(register: Register, target: Subtarget, depth = 0): KnownBits {
  return search(register, target, depth, bits.lowMask(register.type?.length ?? 1));
}

export function isKnownNonNegative(register: Register, target: Subtarget): boolean {
  return bits.leadingZeros(knownBits(register, target)) > 0;
}

/** How many of the top bits are certainly copies of the sign bit, that bit included. */
export function signBitCount(register: Register, target: Subtarget, depth = 0): number {
  for (let copies = 0; register.definition?.opcode === 'COPY' && copies < MAX_COPIES; copies++) {
    register = register.definition.register(1);
    if (!register.type) return 1;
  }
  const { definition, type } = register;
  if (!definition || !type) return 1;
  if (definition.opcode === 'G_CONSTANT') depth = 0;
  if (depth >= maxDepth(target)) return 1;
  const structural = structuralSignBits({
    definition,
    width: type.element.bits,
    of: (index) => signBitCount(definition.register(index), target, depth + 1),
    known: (index) => knownBits(definition.register(index), target, depth + 1),
  });
  if (structural.isFinal) return structural.count;
  const known = knownBits(register, target, depth);
  return Math.max(structural.count, bits.leadingZeros(known), bits.leadingOnes(known));
}
