// The state of one translation: which registers hold which IR values, and where new instructions go.
import { Flag } from '../../mir/instruction.ts';
import type { Instruction, Span } from '../../mir/instruction.ts';
import type { OpcodeName } from '../../mir/names.ts';
import { integer } from '../../mir/operands.ts';
import type { Register } from '../../mir/registers.ts';
import { pointer, scalar, vector } from '../../mir/types.ts';
import type { LowLevelType } from '../../mir/types.ts';
import { Builder } from '../../rewrite/builder.ts';
import type { Source } from '../../rewrite/builder.ts';
import { NotModelled } from '../../rewrite/failures.ts';
import type { PassInput } from '../../rewrite/pass.ts';
import type { IrInstruction, IrOperand, IrType } from '../../syntax/ir/tree.ts';
import { bitsOf } from '../../syntax/ir/types.ts';

export interface InstructionRule {
  readonly id: string;
  emit(translation: Translation, instruction: IrInstruction): void;
  why(instruction: IrInstruction): string;
}

const LAST_PLAIN_ADDRESS_SPACE = 6;

export function lowLevelTypeOf(type: IrType): LowLevelType {
  if (type.kind === 'integer' || type.kind === 'float') return scalar(bitsOf(type));
  if (type.kind === 'vector') return vector(type.length, lowLevelTypeOf(type.element));
  if (type.kind === 'pointer' && type.addressSpace <= LAST_PLAIN_ADDRESS_SPACE) return pointer(type.addressSpace);
  throw new NotModelled(`a value of type ${type.text} in this place`);
}

/** A struct is one value for each of its fields. */
export function fieldsOf(type: IrType): readonly IrType[] {
  if (type.kind === 'void') return [];
  return type.kind === 'struct' ? type.fields : [type];
}

export function flagsOf({ flags = [] }: IrInstruction): number {
  return flags.reduce((all, flag) => all | Flag[flag], 0);
}

export class Translation {
  readonly build: Builder;
  private readonly values = new Map<string, readonly Register[]>();
  private readonly sharedConstants = new Map<string, Register>();
  /** Arguments and constants all come before this, wherever the IR first uses them. */
  private bodyStart: Instruction | undefined = undefined;
  private isInBody = false;
  private span: Span | undefined = undefined;

  constructor(
    private readonly input: PassInput,
    /** What a memory operand calls each argument. */
    readonly memoryNames: ReadonlyMap<string, string>,
  ) {
    this.build = new Builder(input);
    this.build.observers.push({
      created: (instruction) => {
        instruction.span = this.span;
        if (this.isInBody) this.bodyStart ??= instruction;
      },
    });
  }

  /** One traced rewrite, for the argument or instruction at `span`. */
  step(rule: string, span: Span, why: () => string, change: () => void): void {
    this.span = span;
    this.input.tracer.rewrite({ rule, why }, change);
  }

  startBody(): void {
    this.isInBody = true;
  }

  define(name: string, registers: readonly Register[]): void {
    this.values.set(name, registers);
  }

  registersOf(operand: IrOperand): readonly Register[] {
    if (operand.kind === 'local') return this.values.get(operand.text)!;
    const key = `${operand.type.text} ${operand.text}`;
    if (!this.values.has(key)) this.define(key, [this.constant(operand)]);
    return this.values.get(key)!;
  }

  registerOf(operand: IrOperand): Register {
    lowLevelTypeOf(operand.type);
    return this.registersOf(operand)[0];
  }

  /** IR values that differ, such as `undef` and `poison`, may be one constant in MIR. The later ones copy it. */
  share(opcode: OpcodeName, result: Register, identity: string, sources: readonly Source[]): Register {
    const key = `${opcode} ${result.type} ${identity}`;
    const earlier = this.sharedConstants.get(key);
    const { isInBody, build } = this;
    this.isInBody = false;
    build.at(build.block, this.bodyStart);
    if (earlier) build.emit('COPY', [result], [earlier]);
    else this.sharedConstants.set(key, build.value(opcode, result, ...sources));
    build.at(build.block);
    this.isInBody = isInBody;
    return result;
  }

  private constant(operand: IrOperand): Register {
    const { type } = operand;
    const result = this.build.register(lowLevelTypeOf(type));
    if (operand.kind === 'aggregate') {
      const elements = operand.elements.map((element) => this.registerOf(element));
      return this.share('G_BUILD_VECTOR', result, elements.join(), elements);
    }
    if (operand.kind !== 'number') return this.share('G_IMPLICIT_DEF', result, '', []);
    const { value, text } = operand;
    if (type.kind !== 'float') return this.share('G_CONSTANT', result, text, [integer(result.bits, value)]);
    return this.share('G_FCONSTANT', result, text, [{ kind: 'float', format: type.format, pattern: value }]);
  }
}
