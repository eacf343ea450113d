import { floatFormatOf, floatOperand } from '../mir/floats.ts';
import type { Instruction } from '../mir/instruction.ts';
import { definitionOf } from '../mir/look.ts';
import type { OpcodeName } from '../mir/names.ts';
import { integer, intPredicate } from '../mir/operands.ts';
import type { Operand } from '../mir/operands.ts';
import type { Register } from '../mir/registers.ts';
import { LowLevelType } from '../mir/types.ts';
import { Builder, toOperand } from './builder.ts';
import type { Destination, Extras, RegisterTraits, Source } from './builder.ts';
import { NotModelled } from './failures.ts';
import { fold } from './fold.ts';
import { locationIn, mergedLocation } from './locations.ts';
import type { PassInput } from './pass.ts';
import { ValueKey } from './value-key.ts';
import { ValueTable } from './value-table.ts';

/** An existing register, or the type of a new one. */
export type Typed = Register | LowLevelType | RegisterTraits;
export type Extension = 'G_ANYEXT' | 'G_ZEXT' | 'G_SEXT';

/**
 * A builder of generic instructions that folds constants, and reuses an equal instruction of the same block.
 * So `emit` may return an old instruction or a constant; an existing destination is then set by a COPY.
 * `insert` does neither.
 */
export class CseBuilder extends Builder {
  constructor(
    input: PassInput,
    private readonly values = new ValueTable(input.fn, input.target.optimizes),
  ) {
    super(input);
    this.observers.push(this.values);
  }

  override emit(
    opcode: OpcodeName,
    results: readonly Destination[],
    sources: readonly Source[],
    extras?: Extras,
  ): Instruction {
    const operands = sources.map(toOperand);
    const traits = results.map(traitsOf);
    const folded = traits[0]?.type && fold(opcode, traits[0].type, operands);
    if (folded) return this.emitFolded(results[0], folded);
    if (!this.values.opcodes.has(opcode)) return super.emit(opcode, results, operands, extras);
    if (results.length > 1 && results.some(isExisting)) {
      const instruction = super.emit(opcode, results, operands, extras);
      this.values.erasing(instruction);
      return instruction;
    }
    const equal = this.values.find(ValueKey.wanted(this.block, opcode, traits, operands, extras?.flags ?? 0));
    if (!equal) return super.emit(opcode, results, operands, extras);
    definitionOf(equal.register(0));
    const isTooLate = this.cursor && equal !== this.cursor && !this.block.precedes(equal, this.cursor);
    if (equal === this.cursor) this.cursor = equal.next;
    else if (isTooLate) this.move(equal);
    const location = locationIn(this.attachments);
    if (location && (isTooLate || !isExisting(results[0]))) this.shareLocation(equal, location);
    return isExisting(results[0]) ? super.emit('COPY', results, [equal.register(0)]) : equal;
  }

  /** An instruction that is reused now stands for two places in the source. */
  protected shareLocation(reused: Instruction, location: string): void {
    const own = locationIn(reused.attachments);
    if (!own || own === location) return;
    const merged = mergedLocation(this.fn.ir.module, own, location);
    if (!merged) throw new NotModelled('merging debug locations that the module does not define');
    this.relocate(reused, merged);
  }

  /** Like `value`, with instruction flags. */
  flagged(flags: number, opcode: OpcodeName, result: Destination, ...sources: Source[]): Register {
    return this.emit(opcode, [result], sources, { flags }).register(0);
  }

  /** For a vector, every element gets the value. */
  override constant(result: Typed, value: number | bigint): Register {
    return this.splat(result, 'G_CONSTANT', integer(typeOf(result).element.bits, value));
  }

  /** For a vector, every element gets the value. */
  floatConstant(result: Typed, value: number): Register {
    const format = floatFormatOf(typeOf(result).element.bits);
    if (!format) throw new NotModelled(`a floating-point constant of type ${typeOf(result)}`);
    return this.splat(result, 'G_FCONSTANT', floatOperand(format, value));
  }

  undefined(result: Typed): Register {
    return this.value('G_IMPLICIT_DEF', result);
  }

  compare(predicate: string, result: Typed, left: Register, right: Register): Register {
    return this.value('G_ICMP', result, intPredicate(predicate), left, right);
  }

  /** Joins equal parts, lowest first, with the opcode that their types call for. */
  merge(result: Typed, parts: readonly Register[]): Register {
    const ofVector = parts[0].type!.isVector ? 'G_CONCAT_VECTORS' : 'G_BUILD_VECTOR';
    return this.emit(typeOf(result).isVector ? ofVector : 'G_MERGE_VALUES', [result], parts).register(0);
  }

  /** Cuts a value into parts of one type, lowest first. */
  unmerge(part: LowLevelType | RegisterTraits, source: Register): Register[] {
    return this.emit('G_UNMERGE_VALUES', Array(source.bits / typeOf(part).bits).fill(part), [source]).results;
  }

  /** Like `unmerge`, but into registers of its own: it neither reuses an instruction nor is reused. */
  unmergeAfresh(part: LowLevelType | RegisterTraits, source: Register): Register[] {
    const parts = Array.from({ length: source.bits / typeOf(part).bits }, () => this.register(part));
    this.emit('G_UNMERGE_VALUES', parts, [source]);
    return parts;
  }

  /** Extends, truncates or copies, as the sizes call for. */
  resize(extension: Extension, result: Typed, source: Register): Register {
    const growth = typeOf(result).bits - source.bits;
    return this.value(growth > 0 ? extension : growth < 0 ? 'G_TRUNC' : 'COPY', result, source);
  }

  /** Gives the same bits another type. */
  cast(result: Typed, source: Register): Register {
    const [to, from] = [typeOf(result), source.type!];
    if (to === from) return this.value('COPY', result, source);
    if (from.element.isPointer) return this.value('G_PTRTOINT', result, source);
    return this.value(to.element.isPointer ? 'G_INTTOPTR' : 'G_BITCAST', result, source);
  }

  private splat(result: Typed, opcode: OpcodeName, value: Operand): Register {
    const type = typeOf(result);
    if (!type.isVector) return this.value(opcode, result, value);
    return this.merge(result, Array(type.length).fill(this.value(opcode, type.element, value)));
  }

  private emitFolded(result: Destination, folded: bigint[] | Operand): Instruction {
    if (!Array.isArray(folded)) return this.emit('G_FCONSTANT', [result], [folded]);
    const { isVector, element } = traitsOf(result).type!;
    if (!isVector) return this.emit('G_CONSTANT', [result], [integer(element.bits, folded[0])]);
    const elements = folded.map((value) => this.constant(element, value));
    return this.emit('G_BUILD_VECTOR', [result], elements);
  }
}

export function typeOf(typed: Typed): LowLevelType {
  return typed instanceof LowLevelType ? typed : typed.type!;
}

function isExisting(result: Destination): boolean {
  return 'isVirtual' in result || 'isDef' in result;
}

function traitsOf(result: Destination): RegisterTraits {
  if (result instanceof LowLevelType) return { type: result };
  if ('isAllocatable' in result) return { registerClass: result };
  return 'isDef' in result ? result.register : result;
}
