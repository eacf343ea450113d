import { intrinsicOf } from '../../analysis/ir-calls.ts';
import type { IrDefinition } from '../../ir/definition.ts';
import type { IrInstruction } from '../../ir/instruction.ts';
import { NotModelled, PassFailure } from '../../rewrite/failures.ts';
import type { PassInput, RuleSummary } from '../../rewrite/pass.ts';
import { factsOf } from '../../syntax/ir/facts.ts';
import { ARGUMENT_RULES, translateArguments } from './abi/arguments.ts';
import { CALL_RULES } from './abi/calls.ts';
import { familyOf } from './abi/conventions.ts';
import { recordHeader } from './abi/header.ts';
import { KERNEL_ARGUMENT_RULES, translateKernelArguments } from './abi/kernel-arguments.ts';
import { RETURN_RULES } from './abi/returns.ts';
import { emitConstant } from './constants.ts';
import { Translation } from './context.ts';
import { checkInstruction } from './limits.ts';
import type { TranslationRule } from './rule.ts';
import { ADDRESS_RULES } from './rules/addresses.ts';
import { AGGREGATE_RULES } from './rules/aggregates.ts';
import { ARITHMETIC_RULES } from './rules/arithmetic.ts';
import { CONTROL_FLOW_RULES, PHI_OPERANDS, reversePostOrder } from './rules/control-flow.ts';
import { DEBUG_RULES } from './rules/debug.ts';
import { GENERIC_INTRINSIC_RULES } from './rules/generic-intrinsics.ts';
import { INLINE_ASSEMBLY_RULES } from './rules/inline-assembly.ts';
import { MEMORY_RULES } from './rules/memory.ts';
import { TARGET_INTRINSIC_RULES } from './rules/target-intrinsics.ts';
import { VECTOR_RULES } from './rules/vectors.ts';

const INSTRUCTION_RULES: readonly TranslationRule[] = [
  ...ARITHMETIC_RULES,
  ...AGGREGATE_RULES,
  ...VECTOR_RULES,
  ...ADDRESS_RULES,
  ...MEMORY_RULES,
  ...CONTROL_FLOW_RULES,
  ...RETURN_RULES,
  ...DEBUG_RULES,
  ...GENERIC_INTRINSIC_RULES,
  ...TARGET_INTRINSIC_RULES,
  ...INLINE_ASSEMBLY_RULES,
  ...CALL_RULES,
];

const RULES_BY_KEY = new Map<string, TranslationRule[]>();
for (const rule of INSTRUCTION_RULES) {
  for (const key of rule.for) RULES_BY_KEY.set(key, [...(RULES_BY_KEY.get(key) ?? []), rule]);
}

const RULES: RuleSummary[] = [
  'translate.blocks',
  ...KERNEL_ARGUMENT_RULES,
  ...ARGUMENT_RULES,
  ...[...INSTRUCTION_RULES, PHI_OPERANDS].map(({ id }) => id),
].map((id) => ({
  id,
  opcodes: [],
}));

export const translator = { name: 'irtranslator', rules: RULES, translate };

function translate(definition: IrDefinition, input: PassInput): void {
  const { fn } = input;
  fn.ir = factsOf(definition);
  fn.span = definition.symbol.span;
  fn.properties.tracksRegLiveness = true;
  const translation = new Translation(definition, input, emitConstant);
  try {
    translateFunction(translation);
  } catch (error) {
    if (error instanceof PassFailure) error.span ??= translation.span;
    throw error;
  }
}

function translateFunction(translation: Translation): void {
  const { definition, fn } = translation;
  startFunction(translation);
  for (const argument of definition.arguments) translation.registersOf(argument);
  if (familyOf(definition.convention) === 'kernel') translateKernelArguments(translation);
  else translateArguments(translation);

  const order = reversePostOrder(definition);
  for (const block of order) {
    translation.build = translation.body.at(translation.blocks.get(block)!);
    for (let each = block.first; each; each = translation.tailCalls.has(each) ? undefined : each.next) {
      if (!each.isDebug || translation.hasDebugInfo) translateInstruction(translation, each);
    }
  }
  for (const phi of order.flatMap((block) => block.phis)) apply(translation, PHI_OPERANDS, phi);
  for (const register of fn.registers) register.llcNumber = register.id;
}

function startFunction(translation: Translation): void {
  const { definition, fn, entry } = translation;
  const why = (): string => 'Each block of the IR becomes a block of MIR, and the attributes go into the header.';
  translation.step('translate.blocks', definition.symbol.span, why, () => {
    // llc's bb.0 holds the arguments and constants until it is merged into the next block.
    fn.nextBlockNumber = fn.nextLlcBlockNumber = 1;
    for (const block of definition.blocks) {
      const naming = block.isNumbered
        ? { attributes: [`%ir-block.${translation.nameOf(block)}`] }
        : { label: block.name };
      translation.blocks.set(block, Object.assign(entry.outline.addBlock(undefined, naming), { span: block.span }));
    }
    entry.at(fn.blocks[0]);
    recordHeader(translation);
  });
}

function translateInstruction(translation: Translation, instruction: IrInstruction): void {
  const { body } = translation;
  translation.span = instruction.span;
  checkInstruction(instruction);
  const rules = RULES_BY_KEY.get(intrinsicOf(instruction)?.name ?? '') ?? RULES_BY_KEY.get(instruction.opcode);
  const rule = rules?.find((each) => each.takes?.(instruction, translation) ?? true);
  if (!rule) throw new NotModelled(`the instruction '${instruction.opcode}'`);
  body.location = translation.locationOf(instruction);
  if (!instruction.isDebug) {
    const notes = instruction.metadata
      .filter(([kind]) => kind === 'pcsections' || kind === 'mmra')
      .sort(([a], [b]) => b.localeCompare(a));
    body.notes = notes.map(([kind, node]) => `${kind} ${translation.metadataText(node)}`);
  }
  apply(translation, rule, instruction);
}

function apply(translation: Translation, rule: TranslationRule, instruction: IrInstruction): void {
  translation.step(
    rule.id,
    instruction.span,
    () => rule.why(instruction, translation),
    () => rule.emit(translation, instruction),
  );
}
