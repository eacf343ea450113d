// Widening integers of any width. The common widths have shorter forms, in extend-common.ts.
import type { Instruction } from '../../../../mir/instruction.ts';
import { use } from '../../../../mir/operands.ts';
import type { Bank, Register } from '../../../../mir/registers.ts';
import { isInlineInteger } from '../../../../target/inline-constants.ts';
import { bankOfClass, classOnBank } from '../../../../target/register-classes.ts';
import { subRegisterAt } from '../../../../target/sub-registers.ts';
import { sideBySide } from '../../builder.ts';
import type { SelectBuilder } from '../../builder.ts';
import { SREG_32, SREG_64 } from '../../classes.ts';
import { rule } from '../../context.ts';
import type { SelectGuard, SelectRule } from '../../context.ts';
import { compute, undefinedValue } from '../../sequences.ts';
import { becomeCopy } from './copies.ts';
import { plainClass } from './tuples.ts';

interface Extension {
  readonly result: Register;
  readonly source: Register;
  /** A boolean that already has a class counts as an ordinary scalar here. */
  readonly bank: Bank | undefined;
  readonly isSigned: boolean;
  readonly width: number;
}

function matchExtension(root: Instruction): Extension | undefined {
  const [result, source] = [root.register(0), root.register(1)];
  if (!root.type(0).isScalar) return undefined;
  const bank = source.registerClass ? bankOfClass(source.registerClass, undefined) : source.bank;
  const width = root.opcode === 'G_SEXT_INREG' ? Number(root.immediate(2)) : source.bits;
  return { result, source, bank, isSigned: root.opcode.startsWith('G_SEXT'), width };
}

function from(bank: Bank, fewest: number, most: number): SelectGuard<Extension> {
  return {
    holds: (_root, _context, { bank: actual, result }) =>
      actual === bank && result.bits >= fewest && result.bits <= most,
    whyNot: (_root, _context, { source, result, bank: actual }) =>
      actual === bank
        ? `${result} has ${result.bits} bits; this form needs ${fewest} to ${most}.`
        : `${source} is on ${actual}; this form needs ${bank}.`,
  };
}

function resultBits(text: string, test: (bits: number) => boolean): SelectGuard {
  return {
    holds: (root) => test(root.register(0).bits),
    whyNot: (root) => `${root.register(0)} has ${root.register(0).bits} bits; this form needs ${text}.`,
  };
}

function ofWidth(...widths: number[]): SelectGuard<Extension> {
  return {
    holds: (_root, _context, { width }) => widths.includes(width),
    whyNot: (_root, _context, { width }) => `It extends ${width} bits; this form needs ${widths.join(' or ')}.`,
  };
}

const maskOf = ({ width }: Extension): bigint => (1n << BigInt(width)) - 1n;
const INLINE_MASK: SelectGuard<Extension> = {
  holds: (_root, _context, extension) => isInlineInteger(maskOf(extension)),
  whyNot: (_root, _context, extension) => `The mask ${maskOf(extension)} is not an inline constant.`,
};

const SIGNED = ['G_SEXT', 'G_SEXT_INREG'];
const EXACT = [...SIGNED, 'G_ZEXT'];
const head = { match: matchExtension, shape: 'a scalar type' };
const letter = ({ isSigned }: Extension): string => (isSigned ? 'I' : 'U');
const fill = ({ isSigned }: Extension): string => (isSigned ? 'copies of the sign bit' : 'zeros');

/** A scalar bit-field extract has the width in bits 16 to 22 of one operand. */
const fieldOf = ({ width }: Extension): number => width << 16;

function scalarSource(build: SelectBuilder, { source }: Extension) {
  const isPair = source.bits > 32;
  build.constrain(source, isPair ? SREG_64 : SREG_32);
  return use(source, { subRegister: isPair ? subRegisterAt(0) : undefined });
}

function scalarStep(build: SelectBuilder, extension: Extension, opcode: string, ...rest: (bigint | number)[]): void {
  const dead = opcode === 'S_AND_B32' ? {} : { dead: [] };
  build.unconstrained(opcode, [extension.result], [scalarSource(build, extension), ...rest], dead);
  build.constrain(extension.result, SREG_32);
}

export const generalExtendRules: readonly SelectRule[] = [
  rule({
    id: 'select.extend.any-copy',
    opcodes: ['G_ANYEXT'],
    ...head,
    guards: [resultBits('at most 32', (bits) => bits <= 32)],
    emit: (build, _extension, _context, root) => becomeCopy(build, root),
    why: ({ source }) => `The new top bits may be anything, so a copy of the register that holds ${source} serves.`,
  }),
  rule({
    id: 'select.extend.any-pair',
    killed: 'left alone',
    inheritsNothing: true,
    opcodes: ['G_ANYEXT'],
    ...head,
    emit(build, { result, source, bank }, { target }) {
      const home = classOnBank(bank!, source.bits, target);
      build.constrain(source, home);
      build.regSequence(result, sideBySide([source, undefinedValue(build, home)]));
      build.constrain(result, plainClass(result, target));
    },
    why: ({ source }) => `The new top bits may be anything, so ${source} is paired with an undefined register.`,
  }),
  rule({
    id: 'select.extend.vector-mask',
    killed: 'left alone',
    inheritsNothing: true,
    opcodes: ['G_ZEXT'],
    ...head,
    guards: [from('vgpr', 1, 32), INLINE_MASK],
    emit: (build, extension) =>
      compute(build, 'V_AND_B32_e32', extension.result, [maskOf(extension), extension.source]),
    why: (extension) => `The mask ${maskOf(extension)} is an inline constant, so a short AND clears the other bits.`,
  }),
  rule({
    id: 'select.extend.vector-field',
    killed: 'left alone',
    inheritsNothing: true,
    opcodes: EXACT,
    ...head,
    guards: [from('vgpr', 1, 32)],
    emit: (build, extension) =>
      compute(build, `V_BFE_${letter(extension)}32_e64`, extension.result, [extension.source, 0, extension.width]),
    why: (extension) =>
      `A bit-field extract keeps the low ${extension.width} bits and fills the rest with ${fill(extension)}.`,
  }),
  rule({
    id: 'select.extend.scalar-sign',
    inheritsNothing: true,
    opcodes: SIGNED,
    ...head,
    guards: [from('sgpr', 32, 32), ofWidth(8, 16)],
    emit: (build, extension) => scalarStep(build, extension, `S_SEXT_I32_I${extension.width}`),
    why: ({ width }) => `The scalar unit has an instruction that sign-extends ${width} bits.`,
  }),
  rule({
    id: 'select.extend.scalar-high-dword',
    inheritsNothing: true,
    opcodes: EXACT,
    ...head,
    guards: [from('sgpr', 33, 64), ofWidth(32)],
    emit(build, extension) {
      const low = scalarSource(build, extension);
      const high = extension.isSigned
        ? build.unconstrained('S_ASHR_I32', [SREG_32], [low, 31])
        : build.unconstrained('S_MOV_B32', [SREG_32], [0]);
      build.regSequence(extension.result, sideBySide([low, high.register(0)]));
      build.constrain(extension.result, SREG_64);
    },
    why: (extension) => `The low register stays as it is, and the high one is filled with ${fill(extension)}.`,
  }),
  rule({
    id: 'select.extend.scalar-pair',
    killed: 'left alone',
    inheritsNothing: true,
    opcodes: EXACT,
    ...head,
    guards: [from('sgpr', 33, 64)],
    emit(build, extension) {
      const low = scalarSource(build, extension);
      const pair = build.regSequence(SREG_64, sideBySide([low, undefinedValue(build, SREG_32)])).register(0);
      build.emit(`S_BFE_${letter(extension)}64`, [extension.result], [pair, fieldOf(extension)]);
      build.constrain(extension.result, SREG_64);
    },
    why: (extension) =>
      `A 64-bit extract keeps the low ${extension.width} bits and fills the rest with ${fill(extension)}.`,
  }),
  rule({
    id: 'select.extend.scalar-mask',
    inheritsNothing: true,
    opcodes: ['G_ZEXT'],
    ...head,
    guards: [from('sgpr', 1, 32), INLINE_MASK],
    emit: (build, extension) => scalarStep(build, extension, 'S_AND_B32', maskOf(extension)),
    why: (extension) => `The mask ${maskOf(extension)} is an inline constant, so a scalar AND clears the other bits.`,
  }),
  rule({
    id: 'select.extend.scalar-field',
    inheritsNothing: true,
    opcodes: EXACT,
    ...head,
    guards: [from('sgpr', 1, 32)],
    emit: (build, extension) => scalarStep(build, extension, `S_BFE_${letter(extension)}32`, fieldOf(extension)),
    why: (extension) =>
      `A scalar extract keeps the low ${extension.width} bits and fills the rest with ${fill(extension)}.`,
  }),
];
