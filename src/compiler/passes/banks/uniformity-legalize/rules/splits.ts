// Methods that replace an instruction by several on parts of its operands.
import type { Instruction } from '../../../../mir/instruction.ts';
import type { Register } from '../../../../mir/registers.ts';
import { S1, S16, S32, S64, V2S16, V4S16 } from '../../../../mir/types.ts';
import { on } from '../../../../lowering/banked.ts';
import {
  emitScalarExtract,
  extractOperands,
  hasKnownWidth,
  signIsInHighHalf,
  trimHalves,
} from '../../../../lowering/bit-field-extract.ts';
import type { Builder } from '../../../../rewrite/builder.ts';
import { operateOnPackedHalves, unpackHalves } from '../../../../lowering/packed-halves.ts';
import type { Method } from '../methods.ts';
import { sourcesToVector } from '../operands.ts';

function operateOnFloatHalves(build: Builder, root: Instruction): void {
  const scalar = on(build, 'sgpr');
  const inputs = root.sources.map((source) =>
    unpackHalves(build, source, 'G_ANYEXT').map((half) => scalar.value('G_TRUNC', S16, half)),
  );
  const parts = [0, 1].map((half) =>
    scalar.flagged(root.flags, root.opcode, S16, ...inputs.map((input) => input[half])),
  );
  scalar.merge(root.register(0), parts);
}

function operateOnDwords(build: Builder, root: Instruction): void {
  const vector = on(build, 'vgpr');
  const type = root.type(0) === V4S16 ? V2S16 : S32;
  const inputs = root.sources.map((source) => (source.type === S1 ? [source, source] : vector.unmerge(source, type)));
  const parts = [0, 1].map((half) =>
    vector.flagged(root.flags, root.opcode, type, ...inputs.map((input) => input[half])),
  );
  vector.merge(root.register(0), parts);
}

function signExtendHighHalf(build: Builder, root: Instruction): void {
  const vector = on(build, 'vgpr');
  const [low, high] = vector.unmerge(root.register(1), S32);
  vector.merge(root.register(0), [low, vector.value('G_SEXT_INREG', S32, high, root.immediate(2) - 32n)]);
}

function signExtendLowHalf(build: Builder, root: Instruction): void {
  const vector = on(build, 'vgpr');
  const width = root.immediate(2);
  const frozen = vector.value('G_FREEZE', S32, vector.unmerge(root.register(1), S32)[0]);
  const low = width < 32n ? vector.value('G_SEXT_INREG', S32, frozen, width) : frozen;
  vector.merge(root.register(0), [low, vector.value('G_ASHR', S32, low, on(build, 'sgpr').constant(31))]);
}

function shiftFieldDown(build: Builder, root: Instruction): Register {
  const { shift, value, offset } = extractOperands(root);
  return on(build, 'vgpr').value(shift, S64, value, offset);
}

function extractKnownWidth(build: Builder, root: Instruction): void {
  const parts = on(build, 'vgpr').unmerge(shiftFieldDown(build, root), S32);
  trimHalves(build, root, parts);
}

function extractByShifts(build: Builder, root: Instruction): void {
  const vector = on(build, 'vgpr');
  const { shift, width } = extractOperands(root);
  const shifted = shiftFieldDown(build, root);
  const spare = vector.value('G_SUB', S32, on(build, 'sgpr').constant(64), width);
  vector.value(shift, root.register(0), vector.value('G_SHL', S64, shifted, spare), spare);
}

const explainUnpacking = (root: Instruction): string =>
  `${root.register(0)} is uniform, but the scalar ALU has no packed arithmetic, so each half is done apart.`;
const explainHalves = (root: Instruction): string =>
  `${root.register(0)} is divergent, and the vector ALU has no 64-bit ${root.opcode}, so it is made from 32-bit halves.`;

export const unpack: Method = {
  name: 'unpack',
  expand: (build, root) => operateOnPackedHalves(build, root, { masksFirst: true }),
  why: explainUnpacking,
};

export const unpackFloats: Method = { name: 'unpack-floats', expand: operateOnFloatHalves, why: explainUnpacking };

export const scalarField: Method = {
  name: 'scalar-field',
  expand: (build, root) => emitScalarExtract(build, root, { copiesOperands: true }),
  why: (root) =>
    `${root.register(0)} is uniform, and the scalar extract takes offset and width packed into one operand.`,
};

export const halves: Method = { name: 'halves', place: sourcesToVector, expand: operateOnDwords, why: explainHalves };

export const signHalves: readonly Method[] = [
  {
    name: 'high-half',
    guards: [signIsInHighHalf],
    place: sourcesToVector,
    expand: signExtendHighHalf,
    why: explainHalves,
  },
  { name: 'low-half', place: sourcesToVector, expand: signExtendLowHalf, why: explainHalves },
];

export const fieldHalves: readonly Method[] = [
  { name: 'halves', guards: [hasKnownWidth], place: sourcesToVector, expand: extractKnownWidth, why: explainHalves },
  {
    name: 'shifts',
    place: sourcesToVector,
    expand: extractByShifts,
    why: (root) =>
      `${root.register(0)} is divergent, and the vector ALU has no 64-bit ${root.opcode}, so shifts drop the bits on either side of the field.`,
  },
];
