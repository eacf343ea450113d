// Removes dead and repeated code.
import { depthFirst } from '../../analysis/control-flow.ts';
import { callHas, intrinsicOf, memoryEffectsOf } from '../../analysis/ir-calls.ts';
import type { IrBlock } from '../../ir/block.ts';
import { isSameValue, unsignedValue } from '../../ir/constants.ts';
import type { IrInstruction } from '../../ir/instruction.ts';
import { VOID } from '../../ir/types.ts';
import { isLocal } from '../../ir/values.ts';
import type { IrValue } from '../../ir/values.ts';
import { printOperand } from '../../syntax/ir/print/values.ts';
import { inputsOf } from '../../rewrite/ir-editor.ts';
import type { Editor } from './rules.ts';
import { dominatorsOf, forwardOrder } from './flow/graph.ts';

const COMMUTATIVE: ReadonlySet<string> = new Set(['add', 'mul', 'and', 'or', 'xor']);

export function removeUnreachable(editor: Editor): void {
  const { blocks } = editor.definition;
  const reached = new Set(depthFirst(blocks[0], (block) => block.successors).preOrder);
  const doomed = new Set(blocks.filter((block) => !reached.has(block)));
  if (doomed.size === 0) return;
  const [first] = doomed;
  const others = doomed.size > 1 ? `, or to ${doomed.size - 1} more of the blocks` : '';
  const why = (): string => `No path leads from the entry to ${first}${others}.`;
  editor.step('prepare.unreachable-block', first.terminator, why, () => {
    const successors = new Set([...doomed].flatMap((block) => block.successors));
    for (const phi of [...successors].flatMap((block) => (reached.has(block) ? block.phis : []))) {
      const inputs = inputsOf(phi).filter(([, from]) => reached.has(from));
      editor.setInputs(phi, inputs);
    }
    editor.removeBlocks(doomed);
  });
}

/** Afterwards no `br` has two edges to one block. */
export function removeOneWayBranches(editor: Editor): void {
  for (const block of editor.definition.blocks) {
    const branch = block.terminator!;
    const [target, other] = branch.blocks;
    if (branch.opcode !== 'br' || target !== other) continue;
    const why = (): string => `Both ways lead to ${target}, so the condition does not matter.`;
    editor.step('prepare.one-way-branch', branch, why, () => {
      editor.setBranch(branch, [target]);
      for (const phi of target.phis) editor.setInputs(phi, inputsOf(phi).toSpliced(phi.blocks.indexOf(block), 1));
    });
  }
}

/** A variable that lives in a stack object needs no DBG_VALUE. */
export function removeVariableRecords(editor: Editor): void {
  const records = editor.definition.instructions.filter(({ isDebug, opcode, operands: [place] }) => {
    const isOnStack = opcode === 'dbg_declare' && place?.kind === 'instruction' && place.opcode === 'alloca';
    return isDebug && opcode !== 'dbg_label' && !isOnStack;
  });
  if (records.length === 0) return;
  const why = (): string =>
    'Records of where variables are would become DBG_VALUE, on which regbankselect fails in LLVM 22. So they go, ' +
    'and the source lines stay. To keep them, and see that failure, use -start-before=irtranslator.';
  editor.step('prepare.variable-records', records[0], why, () => records.forEach((record) => editor.remove(record)));
}

export function foldConstantBits(editor: Editor): void {
  for (const cast of editor.definition.instructions) {
    const {
      opcode,
      type,
      operands: [source],
    } = cast;
    if (opcode !== 'bitcast' || source.kind !== 'integer' || type.kind === 'vector') continue;
    const value: IrValue = type.kind === 'float' ? { kind: 'float', type, pattern: unsignedValue(source) } : source;
    const why = (): string =>
      `These bits are the constant ${printOperand(value)}. Translate would put a barrier here, which the legalizer cannot take.`;
    editor.step('prepare.constant-bits', cast, why, () => editor.replace(cast, value));
  }
}

function hasEffect(instruction: IrInstruction): boolean {
  const { opcode, type, details } = instruction;
  if (type === VOID || instruction.has('volatile') || opcode === 'va_arg') return true;
  if (opcode !== 'call') return details.ordering !== undefined && details.ordering !== 'unordered';
  const { callee } = instruction;
  if (callee?.kind === 'assembly') return true;
  return memoryEffectsOf(instruction).writes || !callHas(instruction, 'willreturn');
}

/** Marks what effects need, and sweeps the rest away: so values that feed only each other go too. */
export function removeDead(editor: Editor): void {
  const { instructions } = editor.definition;
  const live = new Set<IrValue>(instructions.filter((each) => !each.isDebug && hasEffect(each)));
  for (const value of live) if (value.kind === 'instruction') for (const operand of value.operands) live.add(operand);
  for (const dead of instructions.reverse()) {
    if (live.has(dead) || dead.isDebug) continue;
    const why = (): string => `Nothing that has an effect needs ${dead}.`;
    editor.step('prepare.dead-code', dead, why, () => editor.remove(dead));
  }
}

/** Its result depends on its operands alone, and not on memory or on which lanes are active. */
function isPure(instruction: IrInstruction): boolean {
  if (hasEffect(instruction) || ['phi', 'alloca', 'freeze'].includes(instruction.opcode)) return false;
  if (instruction.opcode === 'load') return instruction.attached('invariant.load') !== undefined;
  if (instruction.opcode !== 'call') return true;
  return !!intrinsicOf(instruction) && !memoryEffectsOf(instruction).reads && !callHas(instruction, 'convergent');
}

function keyOf({ opcode, type, flags, details, operands }: IrInstruction): string {
  const { predicate, elementType, indices } = details;
  const values = operands.map((operand) => (isLocal(operand) ? `%${operand.id}` : printOperand(operand)));
  if (COMMUTATIVE.has(opcode) && values[0] > values[1]) values.reverse();
  return `${opcode} ${type.text} ${flags.join()} ${predicate ?? elementType?.text ?? indices?.join()} ${values.join()}`;
}

/** Metadata and attributes may promise things of one result that do not hold of the other. */
function promisesNoMore(earlier: IrInstruction, later: IrInstruction): boolean {
  const attributes = [...(earlier.details.call?.resultAttributes.all() ?? [])];
  return (
    earlier.metadata.every(([kind, node]) => kind === 'dbg' || later.attached(kind) === node) &&
    attributes.every(([key, value]) => later.details.call!.resultAttributes.get(key) === value)
  );
}

export function removeRepeated(editor: Editor): void {
  const dominators = dominatorsOf(editor.definition);
  const children = new Map<IrBlock | undefined, IrBlock[]>();
  for (const block of forwardOrder(editor.definition)) {
    const parent = dominators.immediateDominator(block);
    if (!children.get(parent)?.push(block)) children.set(parent, [block]);
  }
  // In this order, a value that does not dominate one block dominates no later one.
  const { preOrder } = depthFirst(editor.definition.blocks[0], (block) => children.get(block) ?? []);
  const known = new Map<string, IrInstruction>();
  for (const block of preOrder) {
    for (const instruction of block.instructions.filter(isPure)) {
      const key = keyOf(instruction);
      const earlier = known.get(key);
      if (!earlier || !dominators.dominates(earlier.block!, block)) known.set(key, instruction);
      else if (promisesNoMore(earlier, instruction)) {
        const why = (): string => `${earlier} has this value already, on every path that leads here.`;
        editor.step('prepare.repeated-code', instruction, why, () => editor.replace(instruction, earlier));
      }
    }
  }
}

export function removeOneInputPhis(editor: Editor): void {
  for (const phi of forwardOrder(editor.definition).flatMap((block) => block.phis)) {
    const [only, ...others] = phi.operands.filter((operand) => operand !== phi);
    if (!others.every((other) => isSameValue(other, only))) continue;
    const why = (): string => `It is ${printOperand(only)} whichever way control comes.`;
    editor.step('prepare.one-input-phi', phi, why, () => editor.replace(phi, only));
  }
}
