// Following a run of bits back through artifacts, to a register that holds exactly those bits.
import type { Instruction } from '../../../mir/instruction.ts';
import { definitionOf, throughCopies } from '../../../mir/look.ts';
import type { Register } from '../../../mir/registers.ts';
import type { LowLevelType } from '../../../mir/types.ts';
import type { CseBuilder } from '../../../rewrite/cse-builder.ts';
import type { LegalizeContext } from '../context.ts';

/** A value that could be made beside `definition`: some elements of a G_BUILD_VECTOR, or part of a G_IMPLICIT_DEF. */
interface Slice {
  readonly type: LowLevelType;
  readonly definition: Instruction;
  readonly elements: readonly Register[];
}

export type Origin = Register | Slice;

/** The bits start at `offset` in `register`. `isWhole` marks a register that would do as the answer. */
interface Lead {
  readonly register: Register;
  readonly offset: number;
  readonly isWhole?: boolean;
}

/** Keeps the search linear on long chains, and finite on cycles. */
const MAX_STEPS = 1000;

export function materialize(build: CseBuilder, origin: Origin): Register {
  if (!('elements' in origin)) return origin;
  const { type, definition, elements } = origin;
  return build.before(definition).emit(definition.opcode, [type], elements).register(0);
}

export function sourceOf(unmerge: Instruction): Register {
  return unmerge.register(unmerge.operands.length - 1);
}

export function resultIndex(instruction: Instruction, result: Register): number {
  return instruction.operands.findIndex((operand) => operand.kind === 'register' && operand.register === result);
}

export class OriginSearch {
  /** The furthest whole input met so far. As in LLVM, it carries over to later searches by the same object. */
  private best: Register | undefined = undefined;

  constructor(private readonly context: LegalizeContext) {}

  find(start: Register): Origin | undefined {
    const { bits } = start;
    let lead: Lead | undefined = { register: start, offset: 0 };
    // Only an unmerge passes on the type that is wanted of an undefined value. Other steps ask for their whole input.
    let wanted = start.type!;
    let unmerged: Register | undefined;
    let isLastUnmergeExact: boolean | undefined;
    for (let step = 0; lead && step < MAX_STEPS; step++) {
      if (lead.isWhole) this.best = lead.register;
      const register = throughCopies(lead.register);
      const { definition } = register;
      if (!definition) break;
      if (definition.opcode === 'G_IMPLICIT_DEF') {
        return register.type === wanted
          ? register
          : { type: wanted, definition: definitionOf(register)!, elements: [] };
      }
      if (definition.opcode === 'G_BUILD_VECTOR') {
        return this.amongElements(definitionOf(register)!, lead.offset, bits) ?? this.best ?? unmerged;
      }
      if (definition.opcode === 'G_UNMERGE_VALUES') {
        isLastUnmergeExact = lead.offset === 0 && register.bits === bits;
        if (isLastUnmergeExact) unmerged = register;
      }
      lead = follow(definition, register, lead.offset, bits);
      if (lead && definition.opcode !== 'G_UNMERGE_VALUES') wanted = lead.register.type!;
      if (lead) definitionOf(register);
      // Bits that straddle the edge of an insertion end the search at the last unmerge, or with nothing.
      else if (definition.opcode === 'G_INSERT' && isLastUnmergeExact !== false) return unmerged;
    }
    return this.best ?? unmerged;
  }

  private amongElements(vector: Instruction, offset: number, bits: number): Origin | undefined {
    const element = vector.type(1);
    const [first, count] = [offset / element.bits, bits / element.bits];
    if (!Number.isInteger(first) || !Number.isInteger(count)) return undefined;
    if (count === 1) return vector.register(first + 1);
    if (count === vector.type(0).length) return vector.register(0);
    const type = element.withLength(count);
    if (this.context.verdictOn('G_BUILD_VECTOR', type, element).action !== 'legal') return undefined;
    return { type, definition: vector, elements: vector.sources.slice(first, first + count) };
  }
}

/** Another register, of the same type, that holds the bits of `register`. */
export function earlierHolder(register: Register, context: LegalizeContext): Origin | undefined {
  const origin = new OriginSearch(context).find(register);
  return origin !== register && origin?.type === register.type ? origin : undefined;
}

function within(register: Register, offset: number, bits: number): Lead | undefined {
  return offset >= 0 && offset + bits <= register.bits
    ? { register, offset, isWhole: register.bits === bits }
    : undefined;
}

function follow(definition: Instruction, result: Register, offset: number, bits: number): Lead | undefined {
  switch (definition.opcode) {
    case 'G_UNMERGE_VALUES':
      return { register: sourceOf(definition), offset: offset + resultIndex(definition, result) * result.bits };
    case 'G_CONCAT_VECTORS': {
      const partBits = definition.register(1).bits;
      return within(definition.register(1 + Math.floor(offset / partBits)), offset % partBits, bits);
    }
    case 'G_INSERT': {
      const inserted = definition.register(2);
      const start = offset - Number(definition.immediate(3));
      const isOutside = start + bits <= 0 || start >= inserted.bits;
      return isOutside ? { register: definition.register(1), offset } : within(inserted, start, bits);
    }
    case 'G_TRUNC':
      return definition.type(1).isScalar ? { register: definition.register(1), offset } : undefined;
    case 'G_ANYEXT':
    case 'G_ZEXT':
    case 'G_SEXT':
      return definition.type(1).isScalar ? within(definition.register(1), offset, bits) : undefined;
    default:
      return undefined;
  }
}
