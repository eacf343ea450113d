// Methods that replace an instruction by several on parts of its operands.
import type { Instruction } from '../../../../mir/instruction.ts';
import { constantOf } from '../../../../mir/look.ts';
import { S1, S16, S32, S64, V2S16, V4S16 } from '../../../../mir/types.ts';
import { on } from '../../../../lowering/banked.ts';
import { emitScalarExtract, extractOperands, trimHalves } from '../../../../lowering/bit-field-extract.ts';
import type { Builder } from '../../../../rewrite/builder.ts';
import { operateOnPackedHalves, unpackHalves } from '../../../../lowering/packed-halves.ts';
import { methodRule } from '../methods.ts';
import type { BankRule } from '../methods.ts';
import { sourcesToVector } from '../operands.ts';

function operateOnFloatHalves(build: Builder, root: Instruction): void {
  const scalar = on(build, 'sgpr');
  const inputs = root.sources.map((source) =>
    unpackHalves(build, source, 'G_ANYEXT').map((half) => scalar.value('G_TRUNC', S16, half)),
  );
  const halves = [0, 1].map((half) =>
    scalar.flagged(root.flags, root.opcode, S16, ...inputs.map((input) => input[half])),
  );
  scalar.merge(root.register(0), halves);
}

function operateOnDwords(build: Builder, root: Instruction): void {
  const vector = on(build, 'vgpr');
  const type = root.type(0) === V4S16 ? V2S16 : S32;
  const inputs = root.sources.map((source) => (source.type === S1 ? [source, source] : vector.unmerge(source, type)));
  const halves = [0, 1].map((half) =>
    vector.flagged(root.flags, root.opcode, type, ...inputs.map((input) => input[half])),
  );
  vector.merge(root.register(0), halves);
}

function signExtendHalves(build: Builder, root: Instruction): void {
  const vector = on(build, 'vgpr');
  const width = Number(root.immediate(2));
  let [low, high] = vector.unmerge(root.register(1), S32);
  if (width > 32) high = vector.value('G_SEXT_INREG', S32, high, width - 32);
  else {
    low = vector.value('G_FREEZE', S32, low);
    if (width < 32) low = vector.value('G_SEXT_INREG', S32, low, width);
    high = vector.value('G_ASHR', S32, low, on(build, 'sgpr').constant(31));
  }
  vector.merge(root.register(0), [low, high]);
}

function extractFromHalves(build: Builder, root: Instruction): void {
  const vector = on(build, 'vgpr');
  const { shift, value, offset, width } = extractOperands(root);
  const shifted = vector.value(shift, S64, value, offset);
  const knownWidth = constantOf(width);
  if (knownWidth !== undefined) return trimHalves(build, root, vector.unmerge(shifted, S32), knownWidth);
  const spare = vector.value('G_SUB', S32, on(build, 'sgpr').constant(64), width);
  vector.value(shift, root.register(0), vector.value('G_SHL', S64, shifted, spare), spare);
}

const explainUnpacking = (root: Instruction): string =>
  `${root.register(0)} is uniform, but the scalar ALU has no packed arithmetic, so each half is done apart.`;
const explainHalves = (root: Instruction): string =>
  `${root.register(0)} is divergent, and the vector ALU has no 64-bit ${root.opcode}, so it is made from 32-bit halves.`;

export const splitRules: BankRule[] = [
  methodRule('scalar.unpack', {
    expand: (build, root) => operateOnPackedHalves(build, root, { masksFirst: true }),
    why: explainUnpacking,
  }),
  methodRule('scalar.unpack-floats', { expand: operateOnFloatHalves, why: explainUnpacking }),
  methodRule('scalar.field', {
    expand: (build, root) => emitScalarExtract(build, root, { copiesOperands: true }),
    why: (root) =>
      `${root.register(0)} is uniform, and the scalar extract takes offset and width packed into one operand.`,
  }),
  methodRule('vector.halves', { place: sourcesToVector, expand: operateOnDwords, why: explainHalves }),
  methodRule('vector.sign-halves', { place: sourcesToVector, expand: signExtendHalves, why: explainHalves }),
  methodRule('vector.field-halves', { place: sourcesToVector, expand: extractFromHalves, why: explainHalves }),
];
