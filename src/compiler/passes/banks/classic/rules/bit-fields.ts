// Counting, finding and extracting bits.
import type { Instruction } from '../../../../mir/instruction.ts';
import type { OpcodeName, Operation } from '../../../../mir/names.ts';
import type { Register } from '../../../../mir/registers.ts';
import { S32, S64 } from '../../../../mir/types.ts';
import { on } from '../../../../lowering/banked.ts';
import {
  emitScalarExtract,
  extractOperands,
  hasKnownWidth,
  trimHalves,
} from '../../../../lowering/bit-field-extract.ts';
import type { Builder } from '../../../../rewrite/builder.ts';
import { onBank, typed } from '../../../../rewrite/guards.ts';
import type { Guard, Rule } from '../../../../rewrite/rule.ts';
import { allOn, allScalar, bankAt, bankRule, perLaneCause, vectorOperands } from '../bank-rule.ts';
import type { Halves } from '../placement.ts';

const EXTRACTS: readonly Operation[] = ['G_SBFX', 'G_UBFX', 'llvm.amdgcn.sbfe', 'llvm.amdgcn.ubfe'];
const FIND_FROM_TOP: readonly OpcodeName[] = ['G_CTLZ_ZERO_UNDEF', 'G_AMDGPU_FFBH_U32'];
const FINDS: readonly OpcodeName[] = [...FIND_FROM_TOP, 'G_CTTZ_ZERO_UNDEF', 'G_AMDGPU_FFBL_B32'];

const isScalarOrDword: Guard = {
  holds: (root) => bankAt(root, 1) === 'sgpr' || root.type(1) === S32,
  whyNot: (root) => `${root.register(1)} is ${root.type(1)} on ${bankAt(root, 1)}, where only s32 is handled at once.`,
};

function findInHalves(build: Builder, root: Instruction, [, [low, high]]: Halves): void {
  const vector = on(build, 'vgpr');
  const isFromTop = FIND_FROM_TOP.includes(root.opcode);
  const find = isFromTop ? 'G_AMDGPU_FFBH_U32' : 'G_AMDGPU_FFBL_B32';
  const [near, far] = (isFromTop ? [high, low] : [low, high]).map((half) => vector.value(find, S32, half));
  // Finding nothing gives -1, which must survive the addition unless a zero input is undefined.
  const add = root.opcode === find ? 'G_UADDSAT' : 'G_ADD';
  vector.value('G_UMIN', root.register(0), near, vector.value(add, S32, far, vector.constant(32)));
}

function shiftFieldDown(build: Builder, root: Instruction): { shifted: Register; halves: Register[] } {
  const vector = on(build, 'vgpr');
  const { shift, value, offset } = extractOperands(root);
  const shifted = vector.value(shift, S64, value, offset);
  return { shifted, halves: vector.unmerge(shifted, S32) };
}

function extractByShifts(build: Builder, root: Instruction): void {
  const vector = on(build, 'vgpr');
  const { shift, width } = extractOperands(root);
  const { shifted } = shiftFieldDown(build, root);

  const spare = vector.value('G_SUB', S32, vector.constant(64), width);
  // LLVM leaves the root's result undefined here.
  vector.value(shift, S64, vector.value('G_SHL', S64, shifted, spare), spare);
}

export const bitFieldRules: Rule[] = [
  bankRule({
    id: 'bits.whole',
    opcodes: ['G_CTPOP', 'G_BITREVERSE', ...FINDS],
    guards: [isScalarOrDword],
    needs: (root) => [bankAt(root, 1)],
    why: (root) => `Both ALUs have this operation, so the result follows ${root.register(1)} to ${bankAt(root, 1)}.`,
  }),
  bankRule({
    id: 'bits.count-halves',
    opcodes: ['G_CTPOP'],
    guards: [onBank(1, 'vgpr'), typed(1, S64), typed(0, S32)],
    needs: ['vgpr'],
    expand(build, root) {
      const vector = on(build, 'vgpr');
      const [low, high] = vector.unmerge(root.register(1), S32).map((half) => vector.value('G_CTPOP', S32, half));
      vector.value('G_ADD', root.register(0), high, low);
    },
    why: () => 'The vector ALU counts the bits of 32 at a time, so the counts of the two halves are added.',
  }),
  bankRule({
    id: 'bits.reverse-halves',
    opcodes: ['G_BITREVERSE'],
    guards: [onBank(1, 'vgpr'), typed(1, S64)],
    needs: ['vgpr'],
    expand(build, root) {
      const vector = on(build, 'vgpr');
      const halves = vector.unmerge(root.register(1), S32).reverse();
      vector.merge(
        root.register(0),
        halves.map((half) => vector.value('G_BITREVERSE', S32, half)),
      );
    },
    why: () => 'The vector ALU reverses 32 bits at a time, so the halves are reversed and swapped.',
  }),
  bankRule({
    id: 'bits.find-halves',
    opcodes: FINDS,
    guards: [onBank(1, 'vgpr'), typed(1, S64)],
    needs: ['vgpr', 'halves'],
    expand: findInHalves,
    why: () => 'The vector ALU searches 32 bits at a time, so both halves are searched and the nearer find wins.',
  }),
  bankRule({
    id: 'field.scalar',
    opcodes: EXTRACTS,
    guards: [allScalar],
    needs: allOn('sgpr'),
    expand: (build, root) => emitScalarExtract(build, root, { copiesOperands: false }),
    why: () => 'Every operand is in SGPRs, and the scalar extract takes offset and width packed into one operand.',
  }),
  bankRule({
    id: 'field.vector',
    opcodes: EXTRACTS,
    guards: [typed(0, S32)],
    needs: vectorOperands,
    why: (root) => `${perLaneCause(root)}, so the vector ALU extracts the field.`,
  }),
  bankRule({
    id: 'field.halves',
    opcodes: EXTRACTS,
    guards: [typed(0, S64), hasKnownWidth],
    needs: vectorOperands,
    expand: (build, root) => trimHalves(build, root, shiftFieldDown(build, root).halves),
    why: (root) =>
      `${perLaneCause(root)}, and the vector ALU has no 64-bit extract, so the field is shifted down and its halves are trimmed.`,
  }),
  bankRule({
    id: 'field.shifts',
    opcodes: EXTRACTS,
    guards: [typed(0, S64)],
    needs: vectorOperands,
    expand: extractByShifts,
    why: (root) =>
      `${perLaneCause(root)}, and the vector ALU has no 64-bit extract, so shifts drop the bits on either side of the field.`,
  }),
];
