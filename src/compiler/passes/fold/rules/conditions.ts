// Selection saves each scalar condition in an SGPR, and copies it back to SCC for each reader.
import type { Instruction } from '../../../mir/instruction.ts';
import { definitionOf } from '../../../mir/look.ts';
import { def, isRegisterOperand, withFlags } from '../../../mir/operands.ts';
import { infoOf } from '../../../target/opcodes.ts';
import { NO_REGISTER, SCC } from '../../../target/physical-registers.ts';
import { rule } from '../context.ts';
import type { FoldContext, FoldRule } from '../context.ts';
import { isValue, originsOf } from '../origins.ts';
import { mayClobber, neighboursOf, readsFile } from '../physical.ts';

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

/** The vector instruction that makes a mask which only this copy to VCC reads, if VCC is free from there on. */
function maskMaker(root: Instruction, { target }: FoldContext): { maker: Instruction; index: number } | undefined {
  const mask = root.operands[1];
  if (root.register(0) !== target.vcc || !isValue(mask) || mask.subRegister || mask.register.useCount > 1)
    return undefined;
  for (const maker of neighboursOf(root, 'previous')) {
    if (mayClobber(maker, 'vcc') || readsFile(maker, 'vcc')) break;
    if (maker !== mask.register.definition) continue;
    const index = maker.results.indexOf(mask.register);
    return infoOf(maker).VALU && infoOf(maker).operandNames[index] === 'sdst' ? { maker, index } : undefined;
  }
  return undefined;
}

export const vccRule: FoldRule = rule({
  id: 'fold.condition.vcc',
  opcodes: ['COPY'],
  shape: 'a copy to VCC of a lane mask that has no other reader',
  match: maskMaker,
  emit(build, { maker, index }, { target }, root) {
    const mask = root.virtual(1);
    build.erase(root);
    build.replaceUses(mask, NO_REGISTER);
    build.setOperand(maker, index, def(target.vcc));
  },
  why: ({ maker }, _context, root) =>
    `${root.register(1)} is wanted only in VCC, which is free in between, so ${maker.opcode} writes it there at once.`,
});
