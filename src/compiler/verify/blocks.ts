// The order of a block's instructions, its phis and its edges.
import type { Block } from '../mir/block.ts';
import type { Instruction } from '../mir/instruction.ts';
import { firstTerminator, isTerminator } from '../target/instruction-traits.ts';
import type { Findings } from './findings.ts';
import type { Fault } from './operands.ts';

const CONDITIONAL_BRANCH = /^S_CBRANCH_(?:SCC[01]|VCCN?Z|EXECN?Z)$/;

/** `notable` has, in order, at least the block's phis, terminators and bundled instructions. */
export function checkBlock(
  findings: Findings,
  block: Block,
  notable: readonly Instruction[],
  next: Block | undefined,
): void {
  const successors = new Set(block.successors);
  if (successors.size < block.edges.length) findings.error(block, `${block} lists a successor twice`);
  checkOrder(findings, notable);
  checkEdges(findings, block, successors, next);
  const predecessors = block.first?.isPhi ? new Set(block.predecessors) : undefined;
  for (let phi = block.first; phi?.isPhi; phi = phi.next) {
    const fault = phiFault(phi, predecessors!);
    if (fault) findings.error(phi, fault);
  }
}

function checkOrder(findings: Findings, notable: readonly Instruction[]): void {
  const terminator = notable.find((each) => !each.isBundledWithPrevious && bundleEndsBlock(each));
  let stray = terminator;
  while (stray && (stray.isBundledWithPrevious || bundleEndsBlock(stray))) stray = stray.next;
  for (const instruction of notable) {
    if (instruction.isPhi && instruction.previous && !instruction.previous.isPhi)
      findings.error(instruction, "a phi goes before the block's other instructions");
  }
  if (stray) findings.error(stray, `${stray.opcode} comes after ${terminator!.opcode}, which ends the block`);
}

function bundleEndsBlock(first: Instruction): boolean {
  let instruction = first;
  while (!isTerminator(instruction) && instruction.next?.isBundledWithPrevious) instruction = instruction.next;
  return isTerminator(instruction);
}

/** llc compares the edges with the branches only where it understands them: plain scalar branches, or none. */
function checkEdges(findings: Findings, block: Block, successors: ReadonlySet<Block>, next: Block | undefined): void {
  const branches: Instruction[] = [];
  for (let instruction = firstTerminator(block); instruction; instruction = instruction.next) {
    if (!instruction.opcode.endsWith('_term')) branches.push(instruction);
  }
  const [first, second] = branches.map(({ opcode }) => opcode);
  const isConditional = CONDITIONAL_BRANCH.test(first);
  const isUnderstood =
    !block.last?.isBundledWithPrevious &&
    (!first || first === 'S_BRANCH' || (isConditional && (!second || second === 'S_BRANCH')));

  const targets = new Set<Block>();
  for (const branch of first === 'S_BRANCH' ? [branches[0]] : branches) {
    for (const operand of branch.operands) {
      if (operand.kind !== 'block') continue;
      targets.add(operand.block);
      if (!successors.has(operand.block)) {
        findings.report(isUnderstood, branch, `${operand.block} is not among the successors that ${block} lists`);
      }
    }
  }
  if (!isUnderstood) return;

  if (isConditional && !second && !(next && successors.has(next))) {
    const reason = next ? `${next} is not among its successors` : 'no block follows';
    findings.error(branches[0], `${block} falls through when this branch is not taken, but ${reason}`);
  }
  if (next && (!first || (isConditional && !second))) targets.add(next);
  for (const successor of successors) {
    if (targets.has(successor) || isEnteredByOtherMeans(successor)) continue;
    findings.error(block, `${block} lists ${successor} as a successor, but neither branches nor falls through to it`);
  }
}

export function isEnteredByOtherMeans(block: Block): boolean {
  return block.attributes.includes('landing-pad') || block.attributes.includes('inlineasm-br-indirect-target');
}

function phiFault({ operands, block }: Instruction, predecessors: ReadonlySet<Block>): Fault {
  const [result] = operands;
  if (result.kind !== 'register' || !result.register.isVirtual) return 'a phi defines a virtual register';
  for (let index = 1; index < operands.length; index += 2) {
    const from = operands[index + 1];
    if (operands[index].kind !== 'register' || from?.kind !== 'block') {
      return 'a phi takes pairs of a register and the block that it comes from, such as %1, %bb.0';
    }
    if (!predecessors.has(from.block)) return `${from.block} is not a predecessor of ${block}`;
  }
  return undefined;
}
