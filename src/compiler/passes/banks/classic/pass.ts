import { reversePostOrder } from '../../../analysis/control-flow.ts';
import type { Instruction } from '../../../mir/instruction.ts';
import { isRegisterOperand } from '../../../mir/operands.ts';
import type { Operand } from '../../../mir/operands.ts';
import { Builder } from '../../../rewrite/builder.ts';
import { declineLostTypes } from '../../../lowering/lost-types.ts';
import type { Pass, RuleSummary } from '../../../rewrite/pass.ts';
import { ruleContext } from '../../../rewrite/rule.ts';
import { RuleSet } from '../../../rewrite/rule-set.ts';
import { NO_REGISTER } from '../../../target/physical-registers.ts';
import { arithmeticRules } from './rules/arithmetic.ts';
import { bitFieldRules } from './rules/bit-fields.ts';
import { booleanRules } from './rules/booleans.ts';
import { bufferRules } from './rules/buffers.ts';
import { callRules } from './rules/calls.ts';
import { controlRules } from './rules/control.ts';
import { conversionRules } from './rules/conversions.ts';
import { indexingRules } from './rules/indexing.ts';
import { intrinsicRules } from './rules/intrinsics.ts';
import { memoryRules } from './rules/memory.ts';
import { movementRules } from './rules/movement.ts';
import { multiplyRules } from './rules/multiply.ts';
import { scalarBufferRules } from './rules/scalar-buffers.ts';
import { rejectDebugValue, rejectUnmapped, UNMAPPED_PSEUDOS } from './rules/unmapped.ts';

const rules = [
  ...movementRules,
  ...controlRules,
  ...callRules,
  ...booleanRules,
  ...multiplyRules,
  ...bitFieldRules,
  ...arithmeticRules,
  ...conversionRules,
  ...indexingRules,
  ...memoryRules,
  ...bufferRules,
  ...scalarBufferRules,
  ...intrinsicRules,
  rejectDebugValue,
];
const ruleSet = new RuleSet([...rules, rejectUnmapped(rules)], { keepsRoots: true });

const COPY_LIKE = new Set<RuleSummary['opcodes'][number]>([
  'COPY',
  'PHI',
  'REG_SEQUENCE',
  ...UNMAPPED_PSEUDOS,
  ...rejectDebugValue.opcodes,
]);

function namesRegister(operand: Operand): boolean {
  return isRegisterOperand(operand) && operand.register !== NO_REGISTER;
}

/** Selected instructions have classes already. */
function needsBanks(instruction: Instruction): boolean {
  const { isGeneric, opcode, operands } = instruction;
  return (isGeneric || COPY_LIKE.has(opcode)) && operands.some(namesRegister);
}

export const selectBanks: Pass = {
  name: 'regbankselect',
  rules: ruleSet.rules,
  run(input): void {
    declineLostTypes(input.fn);
    const context = ruleContext(input, new Builder(input));
    // In this order a value has its bank before it is read, except by a phi at the head of a loop.
    for (const block of reversePostOrder(input.fn)) {
      for (const instruction of block.instructions) if (needsBanks(instruction)) ruleSet.apply(instruction, context);
    }
    input.fn.properties.regBankSelected = true;
  },
};
