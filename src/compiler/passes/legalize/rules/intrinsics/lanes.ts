// Instructions that move data between lanes work on one dword, so other types are widened or cut up.
import type { Instruction } from '../../../../mir/instruction.ts';
import type { Operation } from '../../../../mir/names.ts';
import type { Register } from '../../../../mir/registers.ts';
import { S16, S32, S64, scalar } from '../../../../mir/types.ts';
import type { LowLevelType } from '../../../../mir/types.ts';
import type { CseBuilder } from '../../../../rewrite/cse-builder.ts';
import type { Guard } from '../../../../rewrite/rule.ts';
import type { Subtarget } from '../../../../target/subtarget.ts';
import { rule } from '../../context.ts';
import type { LegalizeRule } from '../../context.ts';

/** The positions of the operands that carry data, as opposed to lane numbers and controls. */
const DATA_OPERANDS = new Map<Operation, readonly number[]>([
  ['llvm.amdgcn.readfirstlane', [2]],
  ['llvm.amdgcn.readlane', [2]],
  ['llvm.amdgcn.writelane', [2, 4]],
  ['llvm.amdgcn.permlane16', [2, 3]],
  ['llvm.amdgcn.permlanex16', [2, 3]],
  ['llvm.amdgcn.permlane64', [2]],
  ['llvm.amdgcn.set.inactive', [2, 3]],
  ['llvm.amdgcn.set.inactive.chain.arg', [2, 3]],
  ['llvm.amdgcn.mov.dpp8', [2]],
  ['llvm.amdgcn.update.dpp', [2, 3]],
]);

const opcodes = [...DATA_OPERANDS.keys()];
const ROW_BROADCASTS = { first: 0x150n, last: 0x15fn };

/** 64-bit DPP exists only for the row broadcasts. */
function unitOf(root: Instruction, target: Subtarget): LowLevelType {
  if (root.operation !== 'llvm.amdgcn.update.dpp' || !target.has('dpp-64bit') || root.type(0).bits % 64 !== 0)
    return S32;
  const control = root.immediate(4);
  return control >= ROW_BROADCASTS.first && control <= ROW_BROADCASTS.last ? S64 : S32;
}

function repeat(build: CseBuilder, root: Instruction, type: LowLevelType, data: readonly Register[]): Register {
  const positions = DATA_OPERANDS.get(root.operation)!;
  const sources = root.operands.map((operand, position) => data[positions.indexOf(position)] ?? operand);
  return build.value(root.opcode, type, ...sources.slice(1));
}

function dataOf(root: Instruction): Register[] {
  return DATA_OPERANDS.get(root.operation)!.map((position) => root.register(position));
}

function byParts(build: CseBuilder, root: Instruction): void {
  const type = root.type(0);
  const unit = unitOf(root, build.target);
  const keepsElements = type.isVector && [S16.bits, S32.bits, unit.bits].includes(type.element.bits);
  const part = keepsElements ? type.withLength(unit.bits / type.element.bits) : unit;
  const columns = dataOf(root).map((data) => build.unmerge(part, data));
  const parts = columns[0].map((_, at) =>
    repeat(
      build,
      root,
      part,
      columns.map((column) => column[at]),
    ),
  );
  if (keepsElements || !type.isVector) build.merge(root.register(0), parts);
  else build.value('G_BITCAST', root.register(0), build.merge(scalar(type.bits), parts));
}

function size(description: string, test: (bits: number, unit: number) => boolean): Guard {
  return {
    holds: (root, { target }) => test(root.type(0).bits, unitOf(root, target).bits),
    whyNot: (root) => `The type ${root.type(0)} is not ${description}.`,
  };
}

export const laneRules: LegalizeRule[] = [
  rule({
    id: 'legalize.lane.legal',
    opcodes,
    guards: [size('what one instruction moves', (bits, unit) => bits === unit)],
    why: (root) => `One instruction moves a whole ${root.type(0)} between lanes.`,
  }),
  rule({
    id: 'legalize.lane.widen',
    opcodes,
    guards: [size('narrower than a dword', (bits) => bits < 32)],
    emit(build, root) {
      const data = dataOf(root).map((each) => build.value('G_ANYEXT', S32, each));
      build.value('G_TRUNC', root.register(0), repeat(build, root, S32, data));
    },
    why: (root) => `Lanes exchange whole dwords, so the ${root.type(0)} is widened to one.`,
  }),
  rule({
    id: 'legalize.lane.narrow',
    opcodes,
    guards: [size('a whole number of dwords', (bits) => bits % 32 === 0)],
    emit: byParts,
    why: (root, { target }) =>
      `One instruction moves ${unitOf(root, target).bits} bits between lanes, so the ${root.type(0)} goes in parts.`,
  }),
  rule({ id: 'legalize.lane.unsupported', opcodes, reject: (root) => `LLVM cannot cut ${root.type(0)} into dwords.` }),
];
