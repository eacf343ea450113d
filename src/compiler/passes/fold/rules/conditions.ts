// Selection saves each scalar condition in an SGPR, and copies it back to SCC for each reader.
import type { Instruction } from '../../../mir/instruction.ts';
import { definitionOf } from '../../../mir/look.ts';
import { isRegisterOperand, withFlags } from '../../../mir/operands.ts';
import { infoOf } from '../../../target/opcodes.ts';
import { SCC } from '../../../target/physical-registers.ts';
import { rule } from '../context.ts';
import type { FoldRule } from '../context.ts';
import { isValue, originsOf } from '../origins.ts';
import { mayClobber, neighboursOf } from '../physical.ts';

/** For a copy to SCC, the copy from SCC that saved the condition. */
function saveOf(root: Instruction): Instruction | undefined {
  const source = root.operands[1];
  if (root.register(0) !== SCC || !isValue(source)) return undefined;
  const save = definitionOf(originsOf(source).at(-1)!.register);
  return save?.opcode === 'COPY' && save.register(1) === SCC ? save : undefined;
}

function endsScc(instruction: Instruction): boolean {
  return (
    mayClobber(instruction, 'scc') ||
    instruction.operands.some((each) => isRegisterOperand(each) && each.register === SCC && each.isKill)
  );
}

function stillInScc(root: Instruction): Instruction | undefined {
  const save = saveOf(root);
  for (const each of save ? neighboursOf(root, 'previous') : []) {
    if (each.opcode === 'COPY' && saveOf(each) === save) return save;
    if (endsScc(each)) break;
    if (each === save) return save;
  }
  return undefined;
}

/** The compare that made the condition, if it reads nothing that can change. */
function compareBehind(root: Instruction): Instruction | undefined {
  const save = saveOf(root);
  for (const each of save ? neighboursOf(save, 'previous') : []) {
    if (!mayClobber(each, 'scc')) continue;
    const isRepeatable =
      infoOf(each).SOPC &&
      /^S_(BIT)?CMP/.test(each.opcode) &&
      each.operands.length === 3 &&
      each.sources.every(({ isVirtual }) => isVirtual);
    return isRepeatable ? each : undefined;
  }
  return undefined;
}

export const conditionRules: readonly FoldRule[] = [
  rule({
    id: 'fold.condition.kept',
    opcodes: ['COPY'],
    shape: 'a copy to SCC of what SCC still holds',
    match: stillInScc,
    emit: (build, _save, _context, root) => build.discard(root),
    why: (save) =>
      `SCC still holds the condition that was saved in ${save.register(0)}, so it need not be copied back.`,
  }),
  rule({
    id: 'fold.condition.again',
    opcodes: ['COPY'],
    shape: 'a copy to SCC of the result of a scalar compare',
    match: compareBehind,
    emit(build, compare, _context, root) {
      const operands = compare.operands.map((each) =>
        isRegisterOperand(each) ? withFlags(each, { isKill: false }) : each,
      );
      for (const source of compare.sources) build.prolong(source);
      build.insert(compare.opcode, operands, compare.flags);
      build.discard(root);
    },
    why: (compare, _context, root) =>
      `Doing the ${compare.opcode} here takes one instruction, where saving its result in ${root.register(1)} and copying that back to SCC takes two more.`,
  }),
];
