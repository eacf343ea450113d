// Extensions. The vector ALU makes a 64-bit value as two halves.
import { signIsInHighHalf } from '../../../../lowering/bit-field-extract.ts';
import type { Instruction } from '../../../../mir/instruction.ts';
import type { GenericOpcode, OpcodeName } from '../../../../mir/names.ts';
import type { Register } from '../../../../mir/registers.ts';
import { sizesThat } from '../../../../mir/type-tests.ts';
import { S32, S64 } from '../../../../mir/types.ts';
import { on } from '../../../../lowering/banked.ts';
import type { BankBuilder } from '../../../../lowering/banked.ts';
import type { Builder } from '../../../../rewrite/builder.ts';
import { onBank, typed } from '../../../../rewrite/guards.ts';
import type { Rule } from '../../../../rewrite/rule.ts';
import { bankAt, bankRule, neitherIs64 } from '../bank-rule.ts';
import type { Halves } from '../placement.ts';

const EXTENSIONS: readonly GenericOpcode[] = ['G_ZEXT', 'G_SEXT', 'G_ANYEXT'];

const FITS_DWORD = sizesThat('a value of at most 32 bits', (bits) => bits <= 32);

function fillHigh(here: BankBuilder, extension: OpcodeName, [low, high]: readonly Register[]): void {
  if (extension === 'G_ZEXT') here.constant(0, high);
  else if (extension === 'G_SEXT') here.value('G_ASHR', high, low, here.constant(31));
  else here.value('G_IMPLICIT_DEF', high);
}

function selectFromMask(build: Builder, root: Instruction, result: Register): void {
  const vector = on(build, 'vgpr');
  const choices = [vector.constant(root.opcode === 'G_SEXT' ? -1 : 1), vector.constant(0)];
  const chosen = vector.value('G_SELECT', result.bits === 32 ? result : S32, root.register(1), ...choices);
  if (chosen !== result) vector.value('G_TRUNC', result, chosen);
  if (result.isVirtual) build.setBank(result, 'vgpr');
}

function signExtendHighHalf(build: Builder, root: Instruction, [[low, high], [source]]: Halves): void {
  const vector = on(build, 'vgpr');
  vector.value('COPY', low, source);
  // LLVM extends the low half here, though the high half is meant.
  vector.value('G_SEXT_INREG', high, low, root.immediate(2) - 32n);
}

function signExtendLowHalf(build: Builder, root: Instruction, [[low, high], [source]]: Halves): void {
  const vector = on(build, 'vgpr');
  const width = Number(root.immediate(2));

  if (width === 32) vector.value('G_FREEZE', low, source);
  else vector.value('G_SEXT_INREG', low, vector.value('G_FREEZE', S32, source), width);
  fillHigh(vector, 'G_SEXT', [low, high]);
}

export const conversionRules: Rule[] = [
  bankRule({
    id: 'extend.scalar',
    opcodes: [...EXTENSIONS, 'G_SEXT_INREG'],
    guards: [onBank(1, 'sgpr')],
    needs: ['sgpr'],
    why: (root) => `${root.register(1)} is in SGPRs, and the scalar ALU can extend it.`,
  }),
  bankRule({
    id: 'extend.lane-mask',
    opcodes: EXTENSIONS,
    guards: [onBank(1, 'vcc'), typed(0, FITS_DWORD)],
    needs: ['vgpr'],
    expand: (build, root) => selectFromMask(build, root, root.register(0)),
    why: (root) => `${root.register(1)} is a lane mask, so each lane chooses between two constants by its bit.`,
  }),
  bankRule({
    id: 'extend.lane-mask-halves',
    opcodes: EXTENSIONS,
    guards: [onBank(1, 'vcc'), typed(0, S64)],
    needs: ['halves'],
    expand(build, root, [[low, high]]) {
      selectFromMask(build, root, low);
      if (root.opcode === 'G_SEXT') build.value('COPY', high, low);
      else fillHigh(on(build, 'vcc'), root.opcode, [low, high]);
    },
    why: (root) =>
      `${root.register(1)} is a lane mask, so each lane chooses its low half, and the high half is filled.`,
  }),
  bankRule({
    id: 'extend.halves',
    opcodes: EXTENSIONS,
    guards: [typed(0, S64), typed(1, FITS_DWORD)],
    needs: ['halves'],
    expand(build, root, [halves]) {
      const here = on(build, bankAt(root, 1));
      here.resize(root.opcode, halves[0], root.register(1));
      fillHigh(here, root.opcode, halves);
      build.setBank(root.virtual(0), here.bank);
    },
    why: (root) => `${root.register(1)} differs by lane, and the vector ALU makes a 64-bit value as two 32-bit halves.`,
  }),
  bankRule({
    id: 'extend.in-register-high-half',
    opcodes: ['G_SEXT_INREG'],
    guards: [onBank(1, 'vgpr'), typed(0, S64), signIsInHighHalf],
    needs: ['halves', 'halves'],
    expand: signExtendHighHalf,
    why: (root) => `${root.register(1)} is in VGPRs and its sign is in the high half, so the low half is only copied.`,
  }),
  bankRule({
    id: 'extend.in-register-halves',
    opcodes: ['G_SEXT_INREG'],
    guards: [onBank(1, 'vgpr'), typed(0, S64)],
    needs: ['halves', 'halves'],
    expand: signExtendLowHalf,
    why: (root) => `${root.register(1)} is in VGPRs, where a sign is extended one 32-bit half at a time.`,
  }),
  bankRule({
    id: 'extend.vector',
    opcodes: [...EXTENSIONS, 'G_SEXT_INREG'],
    guards: [onBank(1, 'vgpr', 'agpr'), ...neitherIs64],
    needs: ['vgpr'],
    why: (root) => `${root.register(1)} may differ from lane to lane, so the vector ALU extends it.`,
  }),
];
