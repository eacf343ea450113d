import { CseBuilder } from '../../rewrite/cse-builder.ts';
import { OutlineBuilder } from '../../rewrite/outline.ts';
import type { PassInput, RuleSummary } from '../../rewrite/pass.ts';
import type { IrDefinition } from '../../syntax/ir/tree.ts';
import { translateArguments } from './arguments.ts';
import { Translation } from './context.ts';
import { INSTRUCTION_RULES } from './instructions.ts';
import { checkFunction, checkNothingFolds, sweepDeadCode } from './ir-passes.ts';
import { tidy, TIDY_RULES } from './tidy.ts';

const RULES: RuleSummary[] = [
  { id: 'translate.block', opcodes: [] },
  { id: 'translate.inputs', opcodes: [] },
  { id: 'translate.argument', opcodes: [] },
  { id: 'translate.argument.unused', opcodes: [] },
  ...[...new Set(Object.values(INSTRUCTION_RULES))].map((rule) => ({
    id: rule.id,
    opcodes: [],
  })),
  ...TIDY_RULES.map(({ id }) => ({ id, opcodes: [] })),
];

export const translator = { name: 'irtranslator', rules: RULES, translate };

/** Unless `stopsHere`, the pass also does the tidying that llc does on the way to the legalizer. */
function translate(definition: IrDefinition, input: PassInput, stopsHere: boolean): void {
  checkFunction(definition, input.target);
  checkNothingFolds(definition.body);
  const body = sweepDeadCode(definition.body);

  const memoryNames = startFunction(input, definition);
  const translation = new Translation(input, memoryNames);
  translateArguments(translation, definition, body);
  translation.startBody();
  for (const instruction of body) {
    const { id, why, emit } = INSTRUCTION_RULES[instruction.opcode];
    translation.step(
      id,
      instruction.span,
      () => why(instruction),
      () => emit(translation, instruction),
    );
  }
  if (!stopsHere) tidy({ ...input, build: new CseBuilder(input) });
}

/** Makes the one block. Returns what memory operands call each argument: llc numbers unnamed values afresh. */
function startFunction(
  { fn, tracer }: PassInput,
  { arguments: parameters, label, info, span }: IrDefinition,
): Map<string, string> {
  let unnamed = 0;
  const names = parameters.map(({ name }) => [name, `%ir.${/^%\d+$/.test(name) ? unnamed++ : name.slice(1)}`] as const);
  fn.ir = info;
  fn.span = span;
  fn.properties.tracksRegLiveness = true;
  // llc's bb.0 holds the arguments until it is merged into this block.
  fn.nextBlockNumber = fn.nextLlcBlockNumber = 1;
  const naming = /^\d+$/.test(label) ? { attributes: [`%ir-block.${unnamed}`] } : { label };
  const why = (): string => 'Each block of the IR becomes a block of MIR.';
  tracer.rewrite({ rule: 'translate.block', why }, () => new OutlineBuilder(fn, tracer).addBlock(undefined, naming));
  return new Map(names);
}
