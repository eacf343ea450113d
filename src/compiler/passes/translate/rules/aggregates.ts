// Instructions whose values may be structs or arrays, which have a register for each member.
import type { IrInstruction } from '../../../ir/instruction.ts';
import { memberType } from '../../../ir/types.ts';
import { leafIndex, leavesOf } from '../low-level-types.ts';
import { inOrder, flagsOf, named } from '../rule.ts';

function firstLeaf({ operands: [whole], details }: IrInstruction): number {
  let [type, first] = [whole.type, 0];
  for (const index of details.indices!) [type, first] = [memberType(type, index)!, first + leafIndex(type, index)];
  return first;
}

export function forEachMember({ type }: Pick<IrInstruction, 'type'>): string {
  const { length } = leavesOf(type);
  return length === 1 ? '' : ` for each of the ${length} members of ${type.text}`;
}

export const AGGREGATE_RULES = inOrder([
  {
    id: 'translate.extractvalue',
    for: ['extractvalue'],
    emit(translation, extraction) {
      const [registers, first] = [translation.registersOf(extraction.operands[0]), firstLeaf(extraction)];
      translation.alias(extraction, registers.slice(first, first + leavesOf(extraction.type).length));
    },
    why: (extraction) =>
      `Each member of ${named(extraction.operands[0])} has a register already, so ${extraction} is only another name for that of member ${extraction.details.indices!.join('.')}.`,
  },
  {
    id: 'translate.insertvalue',
    for: ['insertvalue'],
    emit(translation, insertion) {
      const [whole, part] = insertion.operands.map((operand) => translation.registersOf(operand));
      translation.alias(insertion, whole.toSpliced(firstLeaf(insertion), part.length, ...part));
    },
    why: (insertion) =>
      `${insertion} is only a list of registers, one for each member, with that of ${named(insertion.operands[1])} as member ${insertion.details.indices!.join('.')}.`,
  },
  {
    id: 'translate.select',
    for: ['select'],
    emit(translation, select) {
      const condition = translation.registerOf(select.operands[0]);
      const [results, ifTrue, ifFalse] = [select, ...select.operands.slice(1)].map((value) =>
        translation.registersOf(value),
      );
      results.forEach((result, index) =>
        translation.build.flagged(flagsOf(select), 'G_SELECT', result, condition, ifTrue[index], ifFalse[index]),
      );
    },
    why: (select) => `The choice by ${named(select.operands[0])} becomes a G_SELECT${forEachMember(select)}.`,
  },
  {
    id: 'translate.freeze',
    for: ['freeze'],
    emit(translation, freeze) {
      const [results, sources] = [freeze, freeze.operands[0]].map((value) => translation.registersOf(value));
      results.forEach((result, index) => translation.build.value('G_FREEZE', result, sources[index]));
    },
    why: (freeze) =>
      `The freeze becomes a G_FREEZE${forEachMember(freeze)}, which fixes one value if ${named(freeze.operands[0])} is poison.`,
  },
]);
