// The dense (WMMA) and sparse (SWMMAC) matrix multiply-adds of generations 11 and 12, which work in VGPRs.
import type { Instruction } from '../../../../mir/instruction.ts';
import { constantOf, producer, producerThroughCopies, throughCopies } from '../../../../mir/look.ts';
import type { OpcodeName } from '../../../../mir/names.ts';
import type { Register } from '../../../../mir/registers.ts';
import type { Source } from '../../../../rewrite/builder.ts';
import { NotModelled } from '../../../../rewrite/failures.ts';
import { onBank } from '../../../../rewrite/guards.ts';
import { isInlineConstant, isInlineInteger } from '../../../../target/inline-constants.ts';
import { intrinsicNames } from '../../../../target/intrinsics.ts';
import { isAvailable, opcodeInfo, operandClass } from '../../../../target/opcodes.ts';
import { registerClass } from '../../../../target/register-classes.ts';
import type { Subtarget } from '../../../../target/subtarget.ts';
import { sideBySide } from '../../builder.ts';
import type { SelectBuilder } from '../../builder.ts';
import { rule } from '../../context.ts';
import type { SelectContext, SelectRule } from '../../context.ts';
import { Modifier } from '../../source-modifiers.ts';
import { immediatesOf } from './arguments.ts';

const DENSE = /^llvm\.amdgcn\.wmma\.(\w+)\.16x16x(?:16|32(?=\.iu4))\.(\w+)/;
const SPARSE = /^llvm\.amdgcn\.swmmac\.(\w+)\.16x16x(?:32|64(?=\.iu4))\.(\w+)/;

interface Product {
  readonly root: Instruction;
  readonly opcode: OpcodeName;
  /** As the name spells them: `f32`, `iu8`. */
  readonly sums: string;
  readonly factors: string;
}

/** The intrinsics take any types, but each instruction has one size of matrix for each size of wave. */
function fitsTypes({ root, opcode, sums, factors }: Product, target: Subtarget): boolean {
  const info = opcodeInfo(opcode)!;
  const [left, right, sum] = root.sources;
  const fits = (register: Register, name: 'vdst' | 'src0' | 'src1', format: string): boolean =>
    register.bits === operandClass(info, info.operandNames.indexOf(name), target)?.bits &&
    register.type?.element.bits === (format.endsWith('f16') ? 16 : 32);
  return (
    sum?.type === root.type(0) && fits(sum, 'vdst', sums) && fits(left, 'src0', factors) && fits(right, 'src1', factors)
  );
}

function productOf(root: Instruction, { target }: SelectContext): Product | undefined {
  const [, sums, factors] = DENSE.exec(root.operation) ?? SPARSE.exec(root.operation)!;
  const name = root.operation.replace('llvm.amdgcn', 'V').toUpperCase().replaceAll('.', '_');
  const wave = `w${target.waveSize}`;
  const opcode = opcodeInfo(target.generation === 11 ? `${name}_twoaddr_${wave}` : `${name}_${wave}_twoaddr`)?.name;
  if (!opcode || !isAvailable(opcode, target) || target.has('gfx1250-insts')) return undefined;
  // Only generation 11 can put a 16-bit sum in the high halves.
  if (target.generation > 11 && sums.endsWith('f16') && immediatesOf(root)[0]) return undefined;
  const product = { root, opcode, sums, factors };
  return fitsTypes(product, target) ? product : undefined;
}

function sourcesOfAll(parts: readonly Register[], opcode: 'G_FNEG' | 'G_FABS'): Register[] | undefined {
  const sources = parts.flatMap((part) => producer(part, opcode)?.register(1) ?? []);
  return sources.length === parts.length ? sources : undefined;
}

/** From generation 12, a sign change of every element is free. Returns the modifiers and the matrix without it. */
function withSigns(build: SelectBuilder, matrix: Register, format: string, isSum: boolean): [number, Register] {
  const isFloat = build.target.generation >= 12 && (format === 'f16' || format === 'f32');
  const parts = isFloat
    ? producer(matrix, format === 'f16' ? 'G_CONCAT_VECTORS' : 'G_BUILD_VECTOR')?.sources
    : undefined;
  const negated = parts && sourcesOfAll(parts, 'G_FNEG');
  const absolute = parts && isSum ? sourcesOfAll(negated ?? parts, 'G_FABS') : undefined;
  const dwords = absolute ?? negated;
  if (!dwords) return [Modifier.opSelHigh, matrix];
  const signs = isSum ? (negated ? Modifier.neg : 0) | (absolute ? Modifier.abs : 0) : Modifier.neg | Modifier.negHigh;
  const tuple = registerClass(dwords.length === 8 ? 'vreg_256' : dwords.length === 4 ? 'vreg_128' : 'vreg_64');
  return [Modifier.opSelHigh | signs, build.regSequence(tuple, sideBySide(dwords)).register(0)];
}

/** The two factors, each after its modifiers. Integers use the bit of negation to say that they are signed. */
function factorOperands(build: SelectBuilder, { root, factors }: Product): Source[] {
  return root.sources.slice(0, 2).flatMap((matrix, position): Source[] => {
    if (factors.startsWith('iu'))
      return [Modifier.opSelHigh | (immediatesOf(root, 3)[position] ? Modifier.neg : 0), matrix];
    return factors.endsWith('f16') ? withSigns(build, matrix, factors, false) : [matrix];
  });
}

function elementsOf(matrix: Register): readonly Register[] {
  const whole = producerThroughCopies(matrix, 'G_CONCAT_VECTORS');
  if (whole) return whole.sources.flatMap(elementsOf);
  return (
    (producerThroughCopies(matrix, 'G_BUILD_VECTOR') ?? producerThroughCopies(matrix, 'G_BUILD_VECTOR_TRUNC'))
      ?.sources ?? [matrix]
  );
}

/** The inline constant that every element of the sum is, if there is one. */
function inlineSum({ root, sums }: Product, target: Subtarget): bigint | undefined {
  if (target.generation < 12) return undefined;
  const elements = elementsOf(root.sources[2]);
  const defined = elements.filter((element) => !producerThroughCopies(element, 'G_IMPLICIT_DEF'));
  const values = new Set(defined.map((element) => constantOf(element, { floats: true, anyExtend: true })));
  const [value] = values;
  if (values.size > 1 || value === undefined) return undefined;
  if (defined.length < elements.length) throw new NotModelled('a constant matrix with undefined elements', root);
  const isWholeNumber = elements[0].bits === 16 && constantOf(elements[0]) !== undefined;
  if (sums === 'bf16' && !isWholeNumber) throw new NotModelled('a matrix of bfloat constants', root);
  return (isWholeNumber ? isInlineInteger(value) : isInlineConstant(value, elements[0].bits, target))
    ? value
    : undefined;
}

const clampOf = ({ root, factors }: Product): bigint[] => (factors.startsWith('iu') ? [immediatesOf(root, 3)[2]] : []);

/** The operands that are left only repeat the modifiers for the assembler. */
function emitPadded(build: SelectBuilder, opcode: OpcodeName, root: Instruction, sources: readonly Source[]): void {
  const padding = new Array<Source>(opcodeInfo(opcode)!.operands.length - 1 - sources.length).fill(0);
  build.machine(opcode, root.results, [...sources, ...padding]);
}

function emitDense(build: SelectBuilder, product: Product, constant?: bigint): void {
  const { root, opcode, sums } = product;
  // LLVM tries for a constant sum first, and leaves behind the negated factors that it gathered for that.
  if (constant === undefined) factorOperands(build, product);
  const factors = factorOperands(build, product);
  const [signs, sum] =
    constant === undefined ? withSigns(build, root.sources[2], sums, true) : [Modifier.opSelHigh, constant];
  const half = sums.endsWith('f16') && immediatesOf(root)[0] ? Modifier.opSel : 0;
  const modifiers = opcodeInfo(opcode)!.operandNames.includes('src2_modifiers') ? [signs | half] : [];
  const chosen = constant === undefined ? opcode : opcodeInfo(opcode.replace('twoaddr', 'threeaddr'))!.name;
  emitPadded(build, chosen, root, [...factors, ...modifiers, sum, ...clampOf(product)]);
}

/** A register holds several indices, and a key picks one, in place of a shift. */
function indexOperands({ root, factors }: Product, { waveSize }: Subtarget): Source[] {
  const bits = root.operation.includes('x64') ? 1024 / waveSize : factors === 'iu4' ? 16 : 512 / waveSize;
  if (bits === 32) return [root.sources[3]];
  const origin = throughCopies(root.sources[3]);
  const index = origin.definition?.register(0) ?? origin;
  const shift = producer(index, 'G_LSHR');
  const amount = shift?.type(1).bits === 32 ? Number(constantOf(shift.register(2))) : NaN;
  return (bits === 8 ? amount % 8 === 0 : amount === 16) ? [shift!.register(1), amount / bits] : [index, 0];
}

const multiplies = ({ sources: [left, right] }: Instruction): string =>
  `The whole wave multiplies the matrices ${left} and ${right} together`;

const head = { shape: 'matrices of a size that this GPU and size of wave have', guards: [onBank(0, 'vgpr')] };
const DENSE_NAMES = intrinsicNames().filter((name) => DENSE.test(name));

export const waveMatrixRules: readonly SelectRule[] = [
  rule({
    ...head,
    id: 'select.intrinsic.wave-matrix.constant-sum',
    opcodes: DENSE_NAMES,
    shape: 'on generation 12, a sum whose elements are all one inline constant',
    match(root, context) {
      const product = productOf(root, context);
      const constant = product && inlineSum(product, context.target);
      return constant === undefined ? undefined : { product: product!, constant };
    },
    emit: (build, { product, constant }) => emitDense(build, product, constant),
    why: ({ product }) => `${multiplies(product.root)}, and adds an inline constant, which takes no registers.`,
  }),
  rule({
    ...head,
    id: 'select.intrinsic.wave-matrix',
    opcodes: DENSE_NAMES,
    match: productOf,
    emit: (build, product) => emitDense(build, product),
    why: ({ root }) => `${multiplies(root)}, and adds ${root.sources[2]}.`,
  }),
  rule({
    ...head,
    id: 'select.intrinsic.wave-matrix.sparse',
    opcodes: intrinsicNames().filter((name) => SPARSE.test(name)),
    match: productOf,
    emit: (build, product, { target }, root) =>
      emitPadded(build, product.opcode, root, [
        ...factorOperands(build, product),
        root.sources[2],
        ...indexOperands(product, target),
        ...clampOf(product),
      ]),
    why: ({ root }) =>
      `${multiplies(root)}, and adds ${root.sources[2]}. ${root.sources[3]} says where the zeros of the first are.`,
  }),
];
