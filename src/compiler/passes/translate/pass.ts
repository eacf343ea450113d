import type { MachineFunction } from '../../mir/function.ts';
import type { Pass, RuleSummary } from '../../rewrite/pass.ts';
import type { IrDefinition } from '../../syntax/ir/tree.ts';
import { translateArguments } from './arguments.ts';
import { Translation } from './context.ts';
import { INSTRUCTION_RULES } from './instructions.ts';
import { checkFunction, checkNothingFolds, liveInstructions } from './ir-passes.ts';
import { tidy, TIDY_RULES } from './tidy.ts';

export const TRANSLATE_RULES: RuleSummary[] = [
  { id: 'translate.argument', opcodes: [] },
  { id: 'translate.argument.unused', opcodes: [] },
  ...Object.entries(INSTRUCTION_RULES).map(([opcode, { id }]) => ({ id, opcodes: [opcode] })),
  ...TIDY_RULES.map(({ id }) => ({ id, opcodes: [] })),
];

/** Unless `stopsHere`, the pass also does the tidying that llc does on the way to the legalizer. */
export function translate(definition: IrDefinition, stopsHere = false): Pass {
  return {
    name: 'irtranslator',
    rules: TRANSLATE_RULES,
    run(input): void {
      checkFunction(definition, input.target);
      const body = liveInstructions(definition.body);
      checkNothingFolds(body);

      const memoryNames = startFunction(input.fn, definition);
      const translation = new Translation(input, memoryNames);
      translateArguments(translation, definition, body);
      translation.startBody();
      for (const instruction of body) {
        const { id, why, emit } = INSTRUCTION_RULES[instruction.opcode];
        translation.step(id, instruction.span, () => why(instruction), () => emit(translation, instruction));
      }
      if (!stopsHere) tidy({ ...input, build: translation.build });
    },
  };
}

/** Makes the one block. Returns what memory operands call each argument: llc numbers unnamed values afresh. */
function startFunction(fn: MachineFunction, { arguments: parameters, label, info, span }: IrDefinition): Map<string, string> {
  let unnamed = 0;
  const names = parameters.map(({ name }) => [name, `%ir.${/^%\d+$/.test(name) ? unnamed++ : name.slice(1)}`] as const);
  fn.ir = info;
  fn.span = span;
  fn.properties.tracksRegLiveness = true;
  // llc's bb.0 holds the arguments until it is merged into this block.
  fn.nextBlockNumber = 1;
  const block = fn.createBlock();
  if (/^\d+$/.test(label)) block.attributes = [`%ir-block.${unnamed}`];
  else block.label = label;
  return new Map(names);
}
