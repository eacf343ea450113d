// Extensions and truncations that cross between booleans, 32 bits and 64 bits.
import type { Instruction } from '../../../../mir/instruction.ts';
import { intPredicate } from '../../../../mir/operands.ts';
import type { Register } from '../../../../mir/registers.ts';
import { S16, S32, S64 } from '../../../../mir/types.ts';
import type { LowLevelType } from '../../../../mir/types.ts';
import { on } from '../../../../lowering/banked.ts';
import type { BankBuilder } from '../../../../lowering/banked.ts';
import type { Builder } from '../../../../rewrite/builder.ts';
import { bankOf } from '../../../../target/register-classes.ts';
import { isUniform } from '../methods.ts';
import type { Method } from '../methods.ts';
import { convertSources, sourcesToVector, toCondition, widenResult } from '../operands.ts';

/** What true and false extend to. */
function extremes(here: BankBuilder, root: Instruction, type: LowLevelType): Register[] {
  return [here.constant(root.opcode === 'G_SEXT' ? -1 : 1, type), here.constant(0, type)];
}

function selectFromMask(build: Builder, root: Instruction): void {
  const vector = on(build, 'vgpr');
  vector.value('G_SELECT', root.register(0), root.register(1), ...extremes(vector, root, root.type(0)));
}

function selectHalvesFromMask(build: Builder, root: Instruction): void {
  const vector = on(build, 'vgpr');
  const [ifTrue, ifFalse] = extremes(vector, root, S32);
  const low = vector.value('G_SELECT', S32, root.register(1), ifTrue, ifFalse);
  const high =
    root.opcode === 'G_SEXT' ? low : root.opcode === 'G_ZEXT' ? ifFalse : vector.value('G_IMPLICIT_DEF', S32);
  vector.merge(root.register(0), [low, high]);
}

function extendToHalves(build: Builder, root: Instruction): void {
  const here = on(build, bankOf(root.register(0))!);
  const source = root.register(1);
  const low = source.type === S16 ? here.value(root.opcode, S32, source) : source;
  let high: Register;
  if (root.opcode === 'G_SEXT') high = here.value('G_ASHR', S32, low, here.constant(31));
  else high = root.opcode === 'G_ZEXT' ? here.constant(0) : here.value('G_IMPLICIT_DEF', S32);
  here.merge(root.register(0), [low, high]);
}

function compareLowBit(build: Builder, root: Instruction): void {
  const vector = on(build, 'vgpr');
  const [source, type] = [root.register(1), root.type(1)];
  const bit = vector.register(type);
  if (type === S64) {
    const mask = (half: Register, index: number): Register =>
      vector.value('G_AND', S32, half, vector.constant(1 - index));
    vector.merge(bit, vector.unmerge(source, S32).map(mask));
  } else vector.value('G_AND', bit, source, vector.constant(1, type));
  build.value('G_ICMP', root.register(0), intPredicate('ne'), bit, vector.constant(0, type));
}

export const scalarSelect: Method = {
  name: 'scalar-select',
  place(build, root) {
    if (root.type(0) === S16) widenResult(build, root, 0);
    convertSources(build, root, (source) => toCondition(build, source));
  },
  expand: (build, root) =>
    build.value('G_SELECT', root.register(0), root.register(1), ...extremes(on(build, 'sgpr'), root, root.type(0))),
  why: (root) => `${root.register(1)} is a uniform boolean, so the scalar ALU chooses between two constants by it.`,
};

export const vectorSelect: Method = {
  name: 'vector-select',
  place: sourcesToVector,
  expand: selectFromMask,
  why: (root) => `${root.register(1)} is a lane mask, so each lane chooses between two constants by its bit.`,
};

export const vectorSelectHalves: Method = {
  name: 'vector-select',
  place: sourcesToVector,
  expand: selectHalvesFromMask,
  why: (root) =>
    `${root.register(1)} is a lane mask, so each lane chooses the low half by its bit, and the high half is added.`,
};

export const addHighHalf: Method = {
  name: 'add-high-half',
  // A 16-bit source stays where it is, since its extension to 32 bits can read either bank.
  place: (build, root, { uniformity }) =>
    root.type(1) === S32 && !isUniform(root, uniformity) && sourcesToVector(build, root),
  expand: extendToHalves,
  why: () => 'A 64-bit extension is made as two 32-bit halves.',
};

export const testLowBit: Method = {
  name: 'test-low-bit',
  place: sourcesToVector,
  expand: compareLowBit,
  why: (root) =>
    `${root.register(0)} is a divergent boolean, so comparing each lane's low bit with 0 makes its lane mask.`,
};
