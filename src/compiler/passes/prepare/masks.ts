// A wave has one program counter, so lanes that would branch apart are switched off and on instead.
import type { IrBlock } from '../../ir/block.ts';
import { isUndefined, poisonOf, zeroOf } from '../../ir/constants.ts';
import type { IrInstruction } from '../../ir/instruction.ts';
import { I1, integerType, structType, VOID } from '../../ir/types.ts';
import type { IrValue } from '../../ir/values.ts';
import { inputsOf, nameAfter } from '../../rewrite/ir-editor.ts';
import type { Input } from '../../rewrite/ir-editor.ts';
import type { LaneValues } from './lane-values.ts';
import type { Editor } from './rules.ts';
import { exitOf } from './flow/graph.ts';
import type { PlainLoop } from './flow/graph.ts';

// prettier-ignore
const OPPOSITES = [
  ['eq', 'ne'], ['ult', 'uge'], ['ugt', 'ule'], ['slt', 'sge'], ['sgt', 'sle'],
];

/** The condition under which the branch goes to `target`. */
function conditionFor(editor: Editor, branch: IrInstruction, target: IrBlock): IrValue {
  const [condition] = branch.operands;
  if (branch.blocks[0] === target) return condition;
  if (
    condition.kind !== 'instruction' ||
    condition.opcode !== 'icmp' ||
    condition.allUsers.length > 1 ||
    condition.useCount > 1
  )
    return editor.before(branch).not(condition);
  const pair = OPPOSITES.find((predicates) => predicates.includes(condition.details.predicate!))!;
  const opposite = pair.find((predicate) => predicate !== condition.details.predicate)!;
  const [left, right] = condition.operands;
  const negated = editor.before(condition).compare(opposite, left, right, `not.${condition.name}`);
  editor.replace(condition, negated);
  return negated;
}

/** Makes the branch enter `arm` if the call leaves any lane on, and returns the mask of those that it switched off. */
function branchOn(
  editor: Editor,
  word: 'if' | 'else',
  input: IrValue,
  branch: IrInstruction,
  targets: readonly IrBlock[],
): IrValue {
  const mask = integerType(editor.target.waveSize);
  const cursor = editor.before(branch);
  const overloads = word === 'if' ? [mask] : [mask, mask];
  const pair = cursor.intrinsic(`llvm.amdgcn.${word}`, overloads, structType([I1, mask]), [input], word);
  editor.setBranch(branch, targets, cursor.field(pair, 0, `${word}.any`));
  return cursor.field(pair, 1, `${word}.waiting`);
}

function restore(editor: Editor, block: IrBlock, mask: IrValue): IrInstruction {
  return editor.afterPhis(block).intrinsic('llvm.amdgcn.end.cf', [mask.type], VOID, [mask]);
}

export function maskBranch(
  editor: Editor,
  divergence: LaneValues,
  branch: IrInstruction,
  join: IrBlock,
  trueEnd: IrBlock,
): void {
  const [arm, otherArm] = branch.blocks.filter((block) => block !== join);
  const cause = (): string => `Lanes may disagree here: the condition depends on ${divergence.originOf(branch)}.`;
  let last = branch.block!;
  if (!otherArm) {
    const why = (): string =>
      `${cause()} amdgcn.if switches off those that skip ${arm}, and amdgcn.end.cf switches them on again at ${join}. ` +
      'The wave itself jumps only if no lane is left.';
    editor.step('prepare.mask-if', branch, why, () =>
      restore(editor, join, branchOn(editor, 'if', conditionFor(editor, branch, arm), branch, [arm, join])),
    );
  } else {
    const why = (): string =>
      `${cause()} So the wave runs both arms in turn. amdgcn.if leaves on the lanes for ${arm}, amdgcn.else swaps ` +
      `them for those that waited for ${otherArm}, and amdgcn.end.cf brings all together at ${join}.`;
    last = editor.step('prepare.mask-else', branch, why, () => runInTurn(editor, divergence, branch, join, trueEnd));
  }
  keepUniformInputs(editor, divergence, join, last);
}

/** Returns the block between the arms. */
function runInTurn(
  editor: Editor,
  divergence: LaneValues,
  branch: IrInstruction,
  join: IrBlock,
  trueEnd: IrBlock,
): IrBlock {
  const [head, [first, second]] = [branch.block!, branch.blocks];
  const between = editor.addBlock('Else', second);
  for (const phi of join.phis) {
    const carried = (value: IrValue): IrValue => {
      if (value.kind !== 'instruction') return value;
      const inputs: Input[] = [
        [value, trueEnd],
        [poisonOf(phi.type), head],
      ];
      return divergence.inherit(editor.phi(between, inputs, nameAfter(phi, 'flow')), value);
    };
    editor.setInputs(
      phi,
      inputsOf(phi).map(([value, from]) => (from === trueEnd ? [carried(value), between] : [value, from])),
    );
  }
  editor.renameSource(second, head, between);
  editor.setBranch(trueEnd.terminator!, [between]);
  const waiting = branchOn(editor, 'if', branch.operands[0], branch, [first, between]);
  const onward = divergence.inherit(editor.atEnd(between).branch([second]), branch);
  restore(editor, join, branchOn(editor, 'else', waiting, onward, [second, join]));
  return between;
}

/** `head` is the block that may skip the last arm. */
function keepUniformInputs(editor: Editor, divergence: LaneValues, join: IrBlock, head: IrBlock): void {
  for (const phi of join.phis) {
    const value = phi.incomingFrom(head)!;
    const keepsLanes = phi.type === I1 ? divergence.has(value) : divergence.isInVgpr(value);
    if (keepsLanes || !inputsOf(phi).every(([input, from]) => from === head || isUndefined(input))) continue;
    const why = (): string =>
      `One SGPR may come to hold ${phi} for all lanes. If any lane took the arm that leaves it undefined, ` +
      'the others would lose it. It can be its other input everywhere.';
    editor.step('prepare.uniform-phi', phi, why, () => editor.replace(phi, value));
  }
}

export function maskLoop(editor: Editor, divergence: LaneValues, loop: PlainLoop): void {
  const [{ header, latch }, exit] = [loop, exitOf(loop)];
  const branch = latch.terminator!;
  const why = (): string =>
    `Lanes may leave this loop on different trips: the condition depends on ${divergence.originOf(branch)}. ` +
    'amdgcn.if.break adds those that are done to a mask, amdgcn.loop switches them off and repeats while any are ' +
    `left, and amdgcn.end.cf switches them on again at ${exit}.`;
  editor.step('prepare.mask-loop', branch, why, () => {
    const mask = integerType(editor.target.waveSize);
    const inputs = (again: IrValue): Input[] =>
      header.predecessors.map((from) => [from === latch ? again : zeroOf(mask), from]);
    const earlier = editor.phi(header, inputs(zeroOf(mask)), 'done.before');
    const leaves = conditionFor(editor, branch, exit);
    const cursor = editor.before(branch);
    const done = cursor.intrinsic('llvm.amdgcn.if.break', [mask], mask, [leaves, earlier], 'done');
    editor.setInputs(earlier, inputs(done));
    editor.setBranch(branch, [exit, header], cursor.intrinsic('llvm.amdgcn.loop', [mask], I1, [done], 'all.done'));
    restore(editor, exit, editor.phi(exit, [[done, latch]], nameAfter(done, 'lcssa')));
  });
}
