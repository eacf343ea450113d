// The state of one translation: which registers hold which IR values, and where new instructions go.
import type { IrBlock } from '../../ir/block.ts';
import { memberOf } from '../../ir/constants.ts';
import type { Constant } from '../../ir/constants.ts';
import { hasDebugInfo, Locations } from '../../ir/debug-locations.ts';
import type { IrDefinition } from '../../ir/definition.ts';
import type { IrInstruction } from '../../ir/instruction.ts';
import type { MetadataNode } from '../../ir/metadata.ts';
import { isAggregate, memberCount } from '../../ir/types.ts';
import { isConstant, isLocal } from '../../ir/values.ts';
import type { IrValue, Local } from '../../ir/values.ts';
import type { Block } from '../../mir/block.ts';
import type { StackObject } from '../../mir/frame.ts';
import type { MachineFunction } from '../../mir/function.ts';
import type { Instruction, Span } from '../../mir/instruction.ts';
import type { MemoryBase } from '../../mir/memory.ts';
import type { Register } from '../../mir/registers.ts';
import { NotModelled } from '../../rewrite/failures.ts';
import type { PassInput } from '../../rewrite/pass.ts';
import { freshNumbers } from '../../syntax/ir/print/globals.ts';
import { metadataText } from '../../rewrite/locations.ts';
import { printOperand } from '../../syntax/ir/print/values.ts';
import type { Subtarget } from '../../target/subtarget.ts';
import { TranslationBuilder } from './builder.ts';
import { leavesOf, lowLevelTypeOf } from './low-level-types.ts';

export class Translation {
  readonly fn: MachineFunction;
  readonly target: Subtarget;
  /** Arguments and constants all come first in the function, wherever the IR first uses them. */
  readonly entry: TranslationBuilder;
  readonly body: TranslationBuilder;
  /** One of those two. */
  build: TranslationBuilder;
  span: Span | undefined = undefined;
  readonly hasDebugInfo: boolean;
  /** Without it llc neither weighs branches nor asks what a pointer points to. */
  readonly optimizes: boolean;
  readonly blocks = new Map<IrBlock, Block>();
  readonly stackObjects = new Map<IrInstruction, StackObject>();
  /** Where a result that is too large for registers goes. */
  resultAddress: Register | undefined = undefined;
  /** llc numbers fixed objects from the last that it makes, so this counts down. */
  nextFixedObject = -1;
  /** The calls that become jumps. What follows one in its block is not translated. */
  readonly tailCalls = new Set<IrInstruction>();
  /** By the value itself, or by the text of a constant. */
  private readonly values = new Map<IrValue | string, readonly Register[]>();
  private readonly numbers: ReadonlyMap<Local, number>;
  private bodyStart: Instruction | undefined = undefined;

  constructor(
    readonly definition: IrDefinition,
    private readonly input: PassInput,
    /** Defines a constant's register, with `build`. */
    private readonly emitConstant: (translation: Translation, constant: Constant, result: Register) => void,
  ) {
    this.fn = input.fn;
    this.target = input.target;
    this.build = this.entry = new TranslationBuilder(input, this);
    this.body = new TranslationBuilder(input, this);
    this.body.observers.push({
      created: (instruction) => {
        if (!this.bodyStart && instruction.block === this.fn.blocks[0])
          this.entry.cursor = this.bodyStart = instruction;
      },
    });
    this.hasDebugInfo = hasDebugInfo(definition.module);
    this.optimizes = this.target.optimizes && !definition.attributes.has('optnone');
    this.numbers = freshNumbers(definition);
  }

  get locations(): Locations {
    return Locations.of(this.definition.module);
  }

  /** One traced rewrite, for the IR at `span`. */
  step(rule: string, span: Span | undefined, why: () => string, change: () => void): void {
    this.span = span;
    this.input.tracer.rewrite({ rule, why, origin: span }, change);
  }

  /** Puts what `emit` makes at the very start of the function. */
  atStart(emit: (build: TranslationBuilder) => void): void {
    const [first] = this.fn.blocks;
    emit(this.entry.at(first, first.first));
    this.entry.at(first, this.bodyStart);
  }

  /** One for each leaf of its type. A constant is emitted the first time. */
  registersOf(value: IrValue): readonly Register[] {
    const key = this.keyOf(value);
    const known = this.values.get(key);
    if (known) return known;
    const leaves = leavesOf(value.type);
    const registers =
      isConstant(value) && isAggregate(value.type)
        ? this.memberRegisters(value, leaves.length)
        : leaves.map(({ type }) => this.build.register(lowLevelTypeOf(type)));
    this.values.set(key, registers);
    if (isConstant(value) && !isAggregate(value.type)) this.inEntry(() => this.emitConstant(this, value, registers[0]));
    return registers;
  }

  registerOf(value: IrValue): Register {
    if (isAggregate(value.type)) throw new NotModelled(`a value of type ${value.type.text} in this place`);
    return this.registersOf(value)[0];
  }

  /** Makes `value` another name for these registers, or copies them if it has its own already. */
  alias(value: IrValue, registers: readonly Register[]): void {
    const key = this.keyOf(value);
    const own = this.values.get(key);
    if (own) own.forEach((register, index) => this.build.emit('COPY', [register], [registers[index]]));
    else this.values.set(key, registers);
  }

  /** As MIR spells it after `%ir.` or `%ir-block.`. */
  nameOf(local: Local): string {
    return String(this.numbers.get(local) ?? local.spelling.slice(1));
  }

  baseOf(address: IrValue): MemoryBase {
    if (isLocal(address)) return { kind: 'value', text: `%ir.${this.nameOf(address)}` };
    if (address.kind === 'global') return { kind: 'global', text: address.spelling };
    return { kind: 'constant', text: `\`${printOperand(address)}\`` };
  }

  metadataText(node: MetadataNode): string {
    return metadataText(this.definition.module, node);
  }

  locationOf(instruction: IrInstruction): MetadataNode | undefined {
    return this.hasDebugInfo ? instruction.attached('dbg') : undefined;
  }

  private keyOf(value: IrValue): IrValue | string {
    if (isLocal(value)) return value;
    if (!isConstant(value)) throw new NotModelled(`${value.kind} as an operand in this place`);
    return printOperand(value);
  }

  private memberRegisters(constant: Constant, leafCount: number): Register[] {
    const members = Array.from({ length: leafCount && memberCount(constant.type) }, (_, index) =>
      memberOf(constant, index),
    );
    if (members.includes(undefined)) throw new NotModelled('a constant expression whose type is a struct or an array');
    return members.flatMap((member) => this.registersOf(member!));
  }

  private inEntry(emit: () => void): void {
    const { build } = this;
    if (this.body.location) this.entry.location = undefined;
    this.build = this.entry;
    emit();
    this.build = build;
  }
}
