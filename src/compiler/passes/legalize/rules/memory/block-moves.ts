// Copying and filling a known number of bytes, as plain loads and stores.
import type { StackObject } from '../../../../mir/frame.ts';
import { Flag } from '../../../../mir/instruction.ts';
import type { Instruction } from '../../../../mir/instruction.ts';
import { constantOf, producerThroughCopies } from '../../../../mir/look.ts';
import { pieceOf } from '../../../../mir/memory.ts';
import type { MemoryOperand } from '../../../../mir/memory.ts';
import type { OpcodeName } from '../../../../mir/names.ts';
import { def, integer } from '../../../../mir/operands.ts';
import type { Register } from '../../../../mir/registers.ts';
import { scalar } from '../../../../mir/types.ts';
import type { LowLevelType } from '../../../../mir/types.ts';
import { toOperand } from '../../../../rewrite/builder.ts';
import type { Source } from '../../../../rewrite/builder.ts';
import type { CseBuilder } from '../../../../rewrite/cse-builder.ts';
import { NotModelled } from '../../../../rewrite/failures.ts';
import type { Guard } from '../../../../rewrite/rule.ts';
import { rule } from '../../context.ts';
import type { LegalizeRule } from '../../context.ts';
import { allowsMisaligned, isFastMisaligned } from '../../../../target/memory-limits.ts';
import { load, store } from './pieces.ts';

const WIDEST_STEP = 8;
const LONGEST_BLOCK = 4096;
const [NATURAL_ALIGNMENT, STACK_ALIGNMENT] = [4, 16];

interface Step {
  readonly offset: number;
  readonly type: LowLevelType;
}

/** LLVM reuses no instruction here, not even an equal constant. */
function fresh(build: CseBuilder, opcode: OpcodeName, type: LowLevelType, sources: Source[], flags = 0): Register {
  return build.insert(opcode, [def(build.register(type)), ...sources.map(toOperand)], flags).register(0);
}

function freshConstant(build: CseBuilder, type: LowLevelType, value: number | bigint): Register {
  return fresh(build, 'G_CONSTANT', type, [integer(type.bits, value)]);
}

function offsetFor(build: CseBuilder, base: Register, { offset }: Step): Register | undefined {
  return offset ? freshConstant(build, scalar(base.bits), offset) : undefined;
}

function advance(build: CseBuilder, base: Register, offset: Register | undefined): Register {
  return offset ? fresh(build, 'G_PTR_ADD', base.type!, [base, offset], Flag.nuw | Flag.inbounds) : base;
}

function memoryAt(memory: MemoryOperand, { offset, type }: Step): MemoryOperand {
  return pieceOf(memory, offset, type);
}

const alignmentOfBoth = ({ memory }: Instruction): number =>
  Math.min(...memory.map(({ baseAlignment }) => baseAlignment));

/** The destination, if it is a stack object whose place is still open. */
function movableObject({ fn }: CseBuilder, root: Instruction): StackObject | undefined {
  const slot = producerThroughCopies(root.register(0), 'G_FRAME_INDEX')?.operand(1, 'frameIndex');
  return slot && !slot.isFixed ? fn.frame.objects.find(({ id, isFixed }) => id === slot.index && !isFixed) : undefined;
}

/** Such an object is aligned to suit the first step. A copy asks for no more than the stack has by nature. */
function alignDestination(build: CseBuilder, root: Instruction, [first]: readonly Step[]): void {
  const object = movableObject(build, root);
  if (!object) return;
  const { info, frame } = build.fn;
  const isRealigned = !info.isEntryFunction && frame.objects.some(({ alignment }) => alignment > STACK_ALIGNMENT);
  const alignment = Math.min(
    first.type.bits / 8,
    root.opcode === 'G_MEMSET' || isRealigned ? Infinity : NATURAL_ALIGNMENT,
  );
  if (alignment <= Math.max(alignmentOfBoth(root), object.alignment)) return;
  build.outline.editStackObject(object.id, { alignment });
  if (alignment > Number(frame.carried.maxAlignment ?? 0))
    build.outline.editFrame({ carried: { ...frame.carried, maxAlignment: alignment } });
}

/** Eight bytes at a time if the alignment allows, otherwise one. A last wide step may overlap the one before it. */
function planSteps(build: CseBuilder, root: Instruction, length: number): Step[] {
  const { target } = build;
  if (length > LONGEST_BLOCK) throw new NotModelled(`${root.opcode} of more than ${LONGEST_BLOCK} bytes`);
  const isMovable = movableObject(build, root) !== undefined;
  const { addressSpace } = root.memory[0];
  const alignment = isMovable ? 1 : alignmentOfBoth(root);
  const mayOverlap = root.opcode !== 'G_MEMMOVE' && !root.memory.at(-1)!.isVolatile;
  let width =
    isMovable || alignment >= WIDEST_STEP || allowsMisaligned(target, addressSpace, 8 * WIDEST_STEP, alignment)
      ? WIDEST_STEP
      : 1;
  const steps: Step[] = [];
  for (let offset = 0; offset < length; offset += width) {
    const left = length - offset;
    const overlaps = (): boolean =>
      mayOverlap && offset > 0 && width / 2 < left && isFastMisaligned(target, addressSpace, 8 * width, alignment);
    while (width > left && !overlaps()) width /= 2;
    steps.push({ offset: Math.min(offset, length - width), type: scalar(8 * width) });
  }
  return steps;
}

function copy(build: CseBuilder, root: Instruction, steps: readonly Step[]): void {
  const [[to, from], [written, read]] = [root.sources, root.memory];
  for (const step of steps) {
    const offset = offsetFor(build, from, step);
    const value = load(build, step.type, advance(build, from, offset), memoryAt(read, step));
    store(build, value, advance(build, to, offset), memoryAt(written, step));
  }
}

function move(build: CseBuilder, root: Instruction, steps: readonly Step[]): void {
  const [[to, from], [written, read]] = [root.sources, root.memory];
  const address = (base: Register, step: Step): Register => advance(build, base, offsetFor(build, base, step));
  const values = steps.map((step) => load(build, step.type, address(from, step), memoryAt(read, step)));
  steps.forEach((step, at) => store(build, values[at], address(to, step), memoryAt(written, step)));
}

function repeatByte(build: CseBuilder, byte: Register, type: LowLevelType): Register {
  const ones = (2n ** BigInt(type.bits) - 1n) / 0xffn;
  const known = constantOf(byte);
  if (known !== undefined) return freshConstant(build, type, BigInt.asUintN(8, known) * ones);
  const extended = fresh(build, type.bits > byte.bits ? 'G_ZEXT' : type.bits < byte.bits ? 'G_TRUNC' : 'COPY', type, [
    byte,
  ]);
  return type.bits > 8 ? fresh(build, 'G_MUL', type, [extended, freshConstant(build, type, ones)]) : byte;
}

function fill(build: CseBuilder, root: Instruction, steps: readonly Step[]): void {
  const [to, byte] = root.sources;
  const widest = repeatByte(build, byte, steps[0].type);
  for (const step of steps) {
    const { type } = step;
    const value =
      type === widest.type
        ? widest
        : type.bits === 32
          ? fresh(build, 'G_TRUNC', type, [widest])
          : repeatByte(build, byte, type);
    store(build, value, advance(build, to, offsetFor(build, to, step)), memoryAt(root.memory[0], step));
  }
}

const OPERATIONS = {
  copy: { opcodes: ['G_MEMCPY', 'G_MEMCPY_INLINE'], emit: copy, how: 'a load and a store for each step' },
  move: {
    opcodes: ['G_MEMMOVE'],
    emit: move,
    how: 'all the loads and then all the stores, as the two blocks may overlap',
  },
  fill: { opcodes: ['G_MEMSET'], emit: fill, how: 'stores of the repeated byte' },
} as const;

const isEmpty: Guard = {
  holds: (root) => constantOf(root.register(2)) === 0n,
  whyNot: (root) => `The length ${root.register(2)} is not known to be 0.`,
};

export const blockMoveRules: LegalizeRule[] = [
  rule({
    id: 'legalize.block.empty',
    opcodes: Object.values(OPERATIONS).flatMap(({ opcodes }) => opcodes),
    guards: [isEmpty],
    emit: (build, root) => build.erase(root),
    why: () => 'The length is 0, so there is nothing to do.',
  }),
  ...Object.entries(OPERATIONS).map(([name, { opcodes, emit, how }]) =>
    rule({
      id: `legalize.block.${name}`,
      opcodes,
      shape: 'a constant length',
      match: (root) => constantOf(root.register(2)),
      mismatch: (root) => `${root.register(2)} is not a constant`,
      emit(build, length, _context, root) {
        const steps = planSteps(build, root, Number(BigInt.asUintN(root.type(2).bits, length)));
        alignDestination(build, root, steps);
        emit(build, root, steps);
      },
      why: (length) => `The length is known to be ${length} bytes, so this becomes ${how}.`,
    }),
  ),
  rule({
    id: 'legalize.block.unsupported',
    opcodes: ['G_MEMCPY', 'G_MEMMOVE', 'G_MEMSET'],
    reject: () =>
      'The length is not a constant. LLVM turns such a call into a loop before it reaches MIR, and cannot do so here.',
  }),
];
