// The steps of selection that belong to no opcode's rules.
import type { Block } from '../../mir/block.ts';
import type { Instruction } from '../../mir/instruction.ts';
import { withRegister } from '../../mir/operands.ts';
import type { VirtualRegister } from '../../mir/registers.ts';
import type { RuleSummary } from '../../rewrite/pass.ts';
import { VCC, VCC_LO } from '../../target/physical-registers.ts';
import { findRegisterClass } from '../../target/register-classes.ts';
import type { SelectContext } from './context.ts';
import { redirectDebugValues } from './debug-values.ts';

const DEAD_CODE = 'select.dead-code';
const UNREACHABLE = 'select.unreachable';
const REDUNDANT_COPY = 'select.copy.redundant';
const NARROW_VCC = 'select.wave32-vcc';
const ALIGN_TUPLE = 'select.align-tuple';

export const housekeepingSteps: readonly RuleSummary[] = [
  DEAD_CODE,
  UNREACHABLE,
  REDUNDANT_COPY,
  NARROW_VCC,
  ALIGN_TUPLE,
].map((id) => ({ id, opcodes: [] }));

export function removeDead(root: Instruction, { build, tracer }: SelectContext): void {
  const why = (): string =>
    `Nothing reads ${root.results.join(' or ') || 'what this computes'} any more, so the instruction goes.`;
  tracer.rewrite({ rule: DEAD_CODE, root, why }, () => {
    redirectDebugValues(root, build);
    build.erase(root);
  });
}

export function emptyUnreachable(block: Block, { build, tracer }: SelectContext): void {
  if (!block.first) return;
  const why = (): string => `No path from the entry leads to ${block}, so its instructions go.`;
  tracer.rewrite({ rule: UNREACHABLE, root: block.first, why }, () => {
    for (const instruction of block.instructions) build.erase(instruction);
  });
}

export function removeRedundantCopies(block: Block, context: SelectContext): void {
  // Top-down, each reader is edited once however long the chain of copies is.
  for (let root = block.first, next; root; root = next) {
    next = root.next;
    if (root.opcode !== 'COPY') continue;
    const result = root.register(0);
    // LLVM does not look at the source's sub-register index here.
    const source = root.register(1);
    if (!result.isVirtual || !source.isVirtual) continue;
    if (result.registerClass !== source.registerClass || result.bank !== source.bank) continue;
    removeCopy(root, result, source, context);
  }
}

function removeCopy(root: Instruction, result: VirtualRegister, source: VirtualRegister, context: SelectContext): void {
  const { build, tracer } = context;
  const why = (): string => `${result} and ${source} are in the same class, so one register serves for both.`;
  tracer.rewrite({ rule: REDUNDANT_COPY, root, why }, () => {
    build.erase(root);
    build.replaceUses(result, source);
    for (const definition of result.definitions) {
      const operands = definition.operands.map((operand) =>
        operand.kind === 'register' && operand.register === result ? withRegister(operand, source) : operand,
      );
      build.edit(definition, { operands });
    }
  });
}

export function narrowImplicitVcc(root: Instruction, { build, tracer }: SelectContext): void {
  if (root.opcode.startsWith('INLINEASM')) return;
  const index = root.operands.findIndex((each) => each.kind === 'register' && each.isImplicit && each.register === VCC);
  if (index < 0) return;
  const operands = root.operands.map((operand) =>
    operand.kind === 'register' && operand.isImplicit && operand.register === VCC
      ? withRegister(operand, VCC_LO)
      : operand,
  );
  const why = (): string => 'A wave of 32 lanes uses only the low half of $vcc.';
  tracer.rewrite({ rule: NARROW_VCC, root, why }, () => build.edit(root, { operands }));
}

export function alignTuple(register: VirtualRegister, { build, tracer, target }: SelectContext): void {
  const { registerClass, definition } = register;
  const aligned = registerClass?.file !== 'av' && registerClass && findRegisterClass(`${registerClass.name}_align2`);
  if (!aligned) return;
  const why = (): string => `On ${target.name}, a vector tuple such as ${register} must start at an even register.`;
  tracer.rewrite({ rule: ALIGN_TUPLE, root: definition, why }, () => build.setClass(register, aligned));
}
