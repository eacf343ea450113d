import type { Block } from '../mir/block.ts';
import type { MachineFunction } from '../mir/function.ts';
import type { Instruction } from '../mir/instruction.ts';
import { isRegisterOperand } from '../mir/operands.ts';
import type { Operand } from '../mir/operands.ts';
import type { Diagnostic } from '../syntax/diagnostics.ts';
import { isTerminator } from '../target/instruction-traits.ts';
import { infoOf } from '../target/opcodes.ts';
import type { Subtarget } from '../target/subtarget.ts';
import { checkBlock } from './blocks.ts';
import { checkCopy, sequenceFault } from './copies.ts';
import { Findings } from './findings.ts';
import { genericFault } from './generic.ts';
import { operandFault } from './operands.ts';
import { checkPhysicalLiveness } from './physical-liveness.ts';
import { registerFault, warnOfRetiredTuples } from './registers.ts';
import { encodingFault } from './encoding.ts';
import { checkVirtualLiveness } from './virtual-liveness.ts';

/** An error is something that llc's verifier rejects. What is only suspect gets a warning. */
export function verifyFunction(fn: MachineFunction, target: Subtarget): Diagnostic[] {
  // A failed pass may leave anything behind, so llc does not look.
  if (fn.properties.failedISel) return [];
  const findings = new Findings(fn, target);
  const notable = fn.blocks.map((block) => checkInstructions(findings, block));
  // The later checks take well-formed instructions for granted.
  if (!findings.hasErrors)
    for (const [index, block] of fn.blocks.entries()) checkBlock(findings, block, notable[index], fn.blocks[index + 1]);
  if (!findings.hasErrors) {
    checkVirtualLiveness(findings);
    checkPhysicalLiveness(findings, notable);
  }
  return findings.diagnostics.sort((a, b) => a.span.line - b.span.line);
}

/** Gives those that matter to the checks of order and of physical registers, which in generic code are few. */
function checkInstructions(findings: Findings, block: Block): Instruction[] {
  const notable: Instruction[] = [];
  for (let instruction = block.first; instruction; instruction = instruction.next) {
    const namesPhysical = instruction.operands.some(isPhysical);
    checkInstruction(findings, instruction, namesPhysical);
    const isBundled = instruction.isBundledWithPrevious || instruction.next?.isBundledWithPrevious;
    if (instruction.isPhi || isTerminator(instruction) || isBundled || namesPhysical) notable.push(instruction);
  }
  return notable;
}

function isPhysical(operand: Operand): boolean {
  return isRegisterOperand(operand) && !operand.register.isVirtual;
}

/** Each `…Fault` function gives the first thing that llc would reject, and may rely on those before it. */
function checkInstruction(findings: Findings, instruction: Instruction, namesPhysical: boolean): void {
  const info = infoOf(instruction);
  const fault =
    operandFault(instruction, info) ||
    registerFault(findings, instruction, info) ||
    (instruction.isGeneric
      ? genericFault(findings, instruction, info)
      : sequenceFault(instruction) || encodingFault(findings, instruction, info));
  if (fault) return findings.error(instruction, fault);
  if (instruction.opcode === 'COPY') checkCopy(findings, instruction);
  if (namesPhysical) warnOfRetiredTuples(findings, instruction);
}
