import type { Instruction } from '../../mir/instruction.ts';
import type { Destination, Edit, Extras, RegisterRecipe, Source } from '../../rewrite/builder.ts';
import { CseBuilder } from '../../rewrite/cse-builder.ts';

/** In this pass LLVM reuses neither an instruction that it has edited nor one with several results. */
export class BankLegalizeBuilder extends CseBuilder {
  override emit(
    opcode: string,
    results: readonly Destination[],
    sources: readonly Source[],
    extras?: Extras,
  ): Instruction {
    const own = results.length > 1 ? results.map((recipe) => this.register(recipe as RegisterRecipe)) : results;
    return super.emit(opcode, own, sources, extras);
  }

  override edit(instruction: Instruction, edit: Edit): void {
    super.edit(instruction, edit);
    for (const observer of this.observers) observer.erasing?.(instruction);
  }
}
