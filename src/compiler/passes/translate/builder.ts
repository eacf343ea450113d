import type { Locations } from '../../ir/debug-locations.ts';
import type { MetadataNode } from '../../ir/metadata.ts';
import type { Instruction, Span } from '../../mir/instruction.ts';
import type { MemoryOperand } from '../../mir/memory.ts';
import type { OpcodeName } from '../../mir/names.ts';
import type { Operand } from '../../mir/operands.ts';
import type { Destination, Extras, Source } from '../../rewrite/builder.ts';
import { CseBuilder } from '../../rewrite/cse-builder.ts';
import type { PassInput } from '../../rewrite/pass.ts';
import type { OpcodeInfo } from '../../target/opcodes.ts';

/** What a builder needs of the translation. */
export interface Origins {
  /** Of the IR that is being translated. */
  readonly span: Span | undefined;
  readonly locations: Locations;
  metadataText(node: MetadataNode): string;
}

/** Gives each new instruction the place of its IR, and its debug location. */
export class TranslationBuilder extends CseBuilder {
  location: MetadataNode | undefined = undefined;
  /** What is printed before the location, such as `mmra !3`. */
  notes: readonly string[] = [];
  private readonly located = new Map<Instruction, MetadataNode>();

  constructor(
    input: PassInput,
    private readonly origins: Origins,
  ) {
    super(input);
  }

  /** An instruction that is reused, with no copy, now stands for two places in the source. */
  override emit(
    opcode: OpcodeName,
    results: readonly Destination[],
    sources: readonly Source[],
    extras?: Extras,
  ): Instruction {
    const firstNewId = this.fn.nextInstructionId;
    const instruction = super.emit(opcode, results, sources, extras);
    const own = instruction.id < firstNewId ? this.located.get(instruction) : undefined;
    if (own && own !== this.location) {
      const notes = instruction.attachments!.slice(0, -1);
      this.locate(instruction, this.origins.locations.merge(own, this.location), notes);
      this.tracer.noteEdit('changed', instruction);
    }
    return instruction;
  }

  protected override add(
    opcode: OpcodeInfo,
    operands: Operand[],
    flags?: number,
    memory?: readonly MemoryOperand[],
  ): Instruction {
    const instruction = super.add(opcode, operands, flags, memory);
    instruction.span = this.origins.span;
    const isConstant = opcode.name === 'G_CONSTANT' || opcode.name === 'G_FCONSTANT';
    if (this.location || this.notes.length > 0)
      this.locate(instruction, isConstant ? undefined : this.location, this.notes);
    return instruction;
  }

  private locate(instruction: Instruction, location: MetadataNode | undefined, notes: readonly string[]): void {
    if (location) this.located.set(instruction, location);
    else this.located.delete(instruction);
    const texts = location ? [...notes, `debug-location ${this.origins.metadataText(location)}`] : notes;
    instruction.attachments = texts.length > 0 ? texts : undefined;
  }
}
