import type { Instruction } from '../../../mir/instruction.ts';
import type { OpcodeName } from '../../../mir/names.ts';
import type { Destination, Extras, RegisterRecipe, Source } from '../../../rewrite/builder.ts';
import { CseBuilder } from '../../../rewrite/cse-builder.ts';
import type { PassInput } from '../../../rewrite/pass.ts';
import { StaleValueTable } from './stale-values.ts';

/** In this pass LLVM does not reuse an instruction with several results. */
export class BankLegalizeBuilder extends CseBuilder {
  constructor(input: PassInput) {
    super(input, new StaleValueTable(input.fn, input.target.optimizes));
  }

  override emit(
    opcode: OpcodeName,
    results: readonly Destination[],
    sources: readonly Source[],
    extras?: Extras,
  ): Instruction {
    const own = results.length > 1 ? results.map((recipe) => this.register(recipe as RegisterRecipe)) : results;
    return super.emit(opcode, own, sources, extras);
  }
}
