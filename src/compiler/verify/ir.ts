// What LLVM's verifier asks of a function of LLVM IR, beyond the types that the reader has checked.
import { depthFirst, DominatorTree } from '../analysis/control-flow.ts';
import { intrinsicOf } from '../analysis/ir-calls.ts';
import type { IrBlock } from '../ir/block.ts';
import { isSameValue } from '../ir/constants.ts';
import type { IrDefinition } from '../ir/definition.ts';
import type { IrInstruction } from '../ir/instruction.ts';
import { addressSpaceOf, VOID } from '../ir/types.ts';
import { IllTyped, resultType } from '../ir/typing.ts';
import type { IrValue } from '../ir/values.ts';
import type { Span } from '../mir/instruction.ts';
import { AddressSpace } from '../mir/types.ts';
import { quote, START_OF_TEXT, suggestionFor } from '../syntax/diagnostics.ts';
import type { Diagnostic } from '../syntax/diagnostics.ts';
import { LIMITS } from '../syntax/limits.ts';
import { signatureFault } from '../target/intrinsic-signatures.ts';
import { intrinsicNames } from '../target/intrinsics.ts';

const KERNEL = /_kernel$/;
const UNCALLABLE = /^(?:amdgpu_(?:kernel|.s|cs_chain.*|gfx_whole_wave)|spir_kernel)$/;
const TYPE_SUFFIXES = /(?:\.(?:[vifp]\d|bf16|sl_)\w*)+$/;
const LONGEST_NAME = 200;

export function verifyDefinition(definition: IrDefinition): Diagnostic[] {
  const findings: Diagnostic[] = [];
  const note = (severity: Diagnostic['severity'], message: string | undefined, span: Span | undefined): void => {
    const place = span ?? definition.symbol.span ?? START_OF_TEXT;
    if (message) findings.push({ severity, message, span: place, functionName: definition.name });
  };
  const [entry] = definition.blocks;
  if (entry.edgesIn.size > 0) note('error', 'nothing may branch to the first block', entry.predecessors[0].last!.span);
  if (KERNEL.test(definition.convention) && definition.type.result !== VOID) {
    note('error', 'a kernel returns void', undefined);
  }
  const isDefinedBefore = findings.length > 0 ? () => true : dominanceIn(definition);
  const doubted = new Set<IrValue>();
  for (const instruction of definition.instructions) {
    if (findings.length >= LIMITS.errorsInFunction) break;
    const fault = placeFault(instruction) ?? typeFault(instruction) ?? phiFault(instruction) ?? callFault(instruction);
    const late = instruction.operands.find((_, index) => !isDefinedBefore(instruction, index));
    note('error', fault ?? (late && `${quote(String(late))} is not defined on every path to here`), instruction.span);
    const { callee } = instruction;
    if (callee && !doubted.has(callee)) note('warning', unknownIntrinsic(instruction), instruction.span);
    if (callee) doubted.add(callee);
  }
  return findings;
}

function dominanceIn(definition: IrDefinition): (user: IrInstruction, index: number) => boolean {
  const order = depthFirst(definition.blocks[0], (block) => block.successors).postOrder.reverse();
  const tree = new DominatorTree(order, (block) => block.predecessors);
  const places = new Map(definition.instructions.map((instruction, place) => [instruction, place]));
  return (user, index) => {
    const value = user.operands[index];
    if (value.kind !== 'instruction' || (user.isDebug && places.has(value))) return true;
    if (!places.has(value)) return false;
    const block = user.isPhi ? user.blocks[index] : user.block!;
    if (value.block !== block || !tree.isReachable(block)) return tree.dominates(value.block!, block);
    return user.isPhi || places.get(value)! < places.get(user)!;
  };
}

function placeFault({ isPhi, isTerminator, previous, next }: IrInstruction): string | undefined {
  if (isPhi && previous && !previous.isPhi) return 'phis come first in their block';
  return isTerminator === !next ? undefined : 'a block has one terminator, at its end';
}

function typeFault(instruction: IrInstruction): string | undefined {
  if (instruction.opcode === 'alloca' && addressSpaceOf(instruction.type) !== AddressSpace.private) {
    return "on AMD GPUs an alloca is in private memory: end it with ', addrspace(5)'";
  }
  try {
    const type = resultType(instruction);
    return type === instruction.type || type.kind === 'unknown' ? undefined : `the result is ${type.text}`;
  } catch (error) {
    if (error instanceof IllTyped) return error.message;
    throw error;
  }
}

function phiFault({ isPhi, block, blocks, operands }: IrInstruction): string | undefined {
  if (!isPhi) return undefined;
  const entries = new Map<IrBlock, { value: IrValue; count: number }>();
  for (const [index, source] of blocks.entries()) {
    const { value = operands[index], count = 0 } = entries.get(source) ?? {};
    if (!block!.edgesIn.has(source)) return `${quote(source.spelling)} does not branch to this phi`;
    if (!isSameValue(value, operands[index])) return `this phi has two values for ${quote(source.spelling)}`;
    entries.set(source, { value, count: count + 1 });
  }
  for (const [source, edges] of block!.edgesIn) {
    if (entries.get(source)?.count !== edges)
      return `this phi needs one value for each edge from ${quote(source.spelling)}`;
  }
  return undefined;
}

function callFault(instruction: IrInstruction): string | undefined {
  const { call } = instruction.details;
  if (!call) return undefined;
  if (UNCALLABLE.test(call.convention)) return `no call may have the convention ${call.convention}`;
  const intrinsic = intrinsicOf(instruction);
  if (!intrinsic) return undefined;
  const fault = signatureFault(intrinsic, call.type);
  if (fault) return `${intrinsic.name} ${fault}`;
  const variable = intrinsic.immediateArguments.find(
    (index) => !/integer|float/.test(instruction.operands[index].kind),
  );
  if (variable === undefined) return undefined;
  return `argument ${variable + 1} of ${intrinsic.name} is encoded in the instruction, so it must be a constant`;
}

/** llc reads such a call, and fails only when it comes to compile it. */
function unknownIntrinsic(instruction: IrInstruction): string | undefined {
  const { callee } = instruction;
  if (callee?.kind !== 'global' || !callee.name.startsWith('llvm.') || intrinsicOf(instruction)) return undefined;
  const name = callee.name.slice(0, LONGEST_NAME).replace(TYPE_SUFFIXES, '');
  return `LLVM 22 has no intrinsic ${quote(name)} for AMD GPUs${suggestionFor(name, intrinsicNames())}`;
}
