// Constants need not be kept: each reader can have a fresh one made.
import { lanesOf } from '../../../analysis/accesses.ts';
import type { Instruction } from '../../../mir/instruction.ts';
import { def } from '../../../mir/operands.ts';
import type { RegisterOperand } from '../../../mir/operands.ts';
import type { Register, SubRegisterIndex, VirtualRegister } from '../../../mir/registers.ts';
import type { Builder } from '../../../rewrite/builder.ts';
import { composeSubRegisters } from '../../../target/sub-registers.ts';
import type { Subtarget } from '../../../target/subtarget.ts';
import { widthOf } from '../pieces.ts';
import { movesConstant, sidesOfCopy } from '../values.ts';

/** An instruction that reads no register, and the part of the constant that it fills. */
interface Ingredient {
  readonly move: Instruction;
  readonly part: SubRegisterIndex | undefined;
}

export type Recipe = readonly Ingredient[];

/** Longer chains of copies are not followed, which keeps the search off the end of the call stack. */
const DEEPEST_COPY = 16;

const makesConstant = (instruction: Instruction): boolean =>
  movesConstant(instruction) || (instruction.opcode === 'IMPLICIT_DEF' && instruction.operands.length === 1);

export class Constants {
  private readonly recipes = new Map<Register, Recipe | undefined>();

  /** `bound` registers share a place with a phi or a tied result, and so hold more than their own definition. */
  constructor(
    private readonly target: Subtarget,
    private readonly bound: ReadonlySet<Register>,
  ) {}

  /** Undefined unless each dword is written at most once, with a constant. */
  recipeOf(register: Register, depth = 0): Recipe | undefined {
    if (!register.isVirtual || this.bound.has(register) || depth > DEEPEST_COPY) return undefined;
    if (!this.recipes.has(register)) this.recipes.set(register, this.find(register, depth));
    return this.recipes.get(register);
  }

  private find({ definitions }: VirtualRegister, depth: number): Recipe | undefined {
    const recipe: Ingredient[] = [];
    let written = 0;
    for (const definition of definitions) {
      const ingredients = makesConstant(definition) ? [{ move: definition }] : this.copiedBy(definition, depth);
      if (!ingredients) return undefined;
      const result = definition.operand(0, 'register');
      const lanes = lanesOf(result, this.target);
      if (written & lanes || widthOf(result) < 32) return undefined;
      written |= lanes;
      for (const { move, part } of ingredients as Recipe)
        recipe.push({ move, part: composeSubRegisters(result.subRegister, part) });
    }
    return recipe.length > 0 ? recipe : undefined;
  }

  private copiedBy(instruction: Instruction, depth: number): Recipe | undefined {
    const [to, from] = sidesOfCopy(instruction) ?? [];
    if (!to || !from || widthOf(to) !== widthOf(from) || instruction.operands.length > 2) return undefined;
    const recipe = this.recipeOf(from.register, depth + 1);
    return recipe && partOfRecipe(recipe, from.subRegister);
  }
}

/** Undefined unless one ingredient fills just that part. */
function partOfRecipe(recipe: Recipe, wanted: SubRegisterIndex | undefined): Recipe | undefined {
  if (!wanted) return recipe;
  const found = recipe.find(({ part }) => part === wanted);
  return found && [{ move: found.move, part: undefined }];
}

/** What a reader needs made, and whether that is only the part that it names. */
export function recipeFor(recipe: Recipe, { subRegister }: RegisterOperand): { recipe: Recipe; isPart: boolean } {
  const part = subRegister && partOfRecipe(recipe, subRegister);
  return { recipe: part ?? recipe, isPart: part !== undefined };
}

export function make(build: Builder, recipe: Recipe, result: VirtualRegister): void {
  recipe.forEach(({ move, part }, position) => {
    const written = def(result, { subRegister: part, isUndef: part && position === 0 });
    build.insert(move.opcode, move.operands.with(0, written));
  });
}
