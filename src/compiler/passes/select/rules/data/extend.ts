// Widening integers of any width. The common widths have shorter forms, in extend-common.ts.
import type { Instruction } from '../../../../mir/instruction.ts';
import type { GenericOpcode, MachineOpcode } from '../../../../mir/names.ts';
import { use } from '../../../../mir/operands.ts';
import type { RegisterOperand } from '../../../../mir/operands.ts';
import type { Bank, Register } from '../../../../mir/registers.ts';
import { ANY_SCALAR, typesThat } from '../../../../mir/type-tests.ts';
import type { Extras, Source } from '../../../../rewrite/builder.ts';
import { typed } from '../../../../rewrite/guards.ts';
import { isInlineInteger } from '../../../../target/inline-constants.ts';
import { bankOfClass, classOnBank } from '../../../../target/register-classes.ts';
import { subRegisterAt } from '../../../../target/sub-registers.ts';
import { sideBySide } from '../../builder.ts';
import type { SelectBuilder } from '../../builder.ts';
import { SREG_32, SREG_64 } from '../../classes.ts';
import { rule } from '../../context.ts';
import type { SelectFields, SelectGuard, SelectRule } from '../../context.ts';
import { compute, undefinedValue } from '../../sequences.ts';
import { becomeCopy } from './copies.ts';
import { plainClass } from './tuples.ts';

interface Extension {
  readonly result: Register;
  readonly source: Register;
  /** A boolean that already has a class counts as an ordinary scalar here. */
  readonly bank: Bank | undefined;
  readonly width: number;
}

function matchExtension(root: Instruction): Extension {
  const [result, source] = [root.register(0), root.register(1)];
  const bank = source.registerClass ? bankOfClass(source.registerClass, undefined) : source.bank;
  const width = root.opcode === 'G_SEXT_INREG' ? Number(root.immediate(2)) : source.bits;
  return { result, source, bank, width };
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

function ofWidth(wanted: number): SelectGuard<Extension> {
  return {
    holds: (_root, _context, { width }) => width === wanted,
    whyNot: (_root, _context, { width }) => `It extends ${width} bits; this form needs ${wanted}.`,
  };
}

const maskOf = ({ width }: Extension): bigint => (1n << BigInt(width)) - 1n;
const INLINE_MASK: SelectGuard<Extension> = {
  holds: (_root, _context, extension) => isInlineInteger(maskOf(extension)),
  whyNot: (_root, _context, extension) => `The mask ${maskOf(extension)} is not an inline constant.`,
};

const SCALAR_RESULT = typed(0, ANY_SCALAR);
const FITS_REGISTER = typed(
  0,
  typesThat('at most 32 bits', ({ bits }) => bits <= 32),
);

interface Kind {
  readonly name: string;
  readonly opcodes: readonly GenericOpcode[];
  readonly letter: 'I' | 'U';
  readonly fill: string;
  /** Emits the register above `low`. */
  high(build: SelectBuilder, low: RegisterOperand): Instruction;
}

const SIGN: Kind = {
  name: 'sign',
  opcodes: ['G_SEXT', 'G_SEXT_INREG'],
  letter: 'I',
  fill: 'copies of the sign bit',
  high: (build, low) => build.unconstrained('S_ASHR_I32', [SREG_32], [low, 31]),
};
const ZERO: Kind = {
  name: 'zero',
  opcodes: ['G_ZEXT'],
  letter: 'U',
  fill: 'zeros',
  high: (build) => build.unconstrained('S_MOV_B32', [SREG_32], [0]),
};

interface Form extends SelectFields {
  readonly guards: readonly SelectGuard<Extension>[];
  emit(build: SelectBuilder, extension: Extension): void;
  why(extension: Extension): string;
}

function extend({ name, opcodes }: Pick<Kind, 'name' | 'opcodes'>, variant: string, form: Form): SelectRule {
  const guards = [SCALAR_RESULT, ...form.guards];
  const id = `select.extend.${name}-${variant}`;
  return rule({ ...form, id, inheritsNothing: true, opcodes, match: matchExtension, guards });
}

/** A scalar bit-field extract has the width in bits 16 to 22 of one operand. */
const fieldOf = ({ width }: Extension): number => width << 16;

function scalarSource(build: SelectBuilder, { source }: Extension): RegisterOperand {
  const isPair = source.bits > 32;
  build.constrain(source, isPair ? SREG_64 : SREG_32);
  return use(source, { subRegister: isPair ? subRegisterAt(0) : undefined });
}

function scalarStep(
  build: SelectBuilder,
  extension: Extension,
  opcode: MachineOpcode,
  rest: Source[],
  extras?: Extras,
): void {
  build.unconstrained(opcode, [extension.result], [scalarSource(build, extension), ...rest], extras);
  build.constrain(extension.result, SREG_32);
}

function fieldRules(kind: Kind): SelectRule[] {
  const { letter, fill, high } = kind;
  const keeps = ({ width }: Extension): string => `keeps the low ${width} bits and fills the rest with ${fill}`;
  return [
    extend(kind, 'vector-field', {
      killed: 'left alone',
      guards: [from('vgpr', 1, 32)],
      emit: (build, { result, source, width }) => compute(build, `V_BFE_${letter}32_e64`, result, [source, 0, width]),
      why: (extension) => `A bit-field extract ${keeps(extension)}.`,
    }),
    extend(kind, 'scalar-high-dword', {
      guards: [from('sgpr', 33, 64), ofWidth(32)],
      emit(build, extension) {
        const low = scalarSource(build, extension);
        build.regSequence(extension.result, sideBySide([low, high(build, low).register(0)]));
        build.constrain(extension.result, SREG_64);
      },
      why: () => `The low register stays as it is, and the high one is filled with ${fill}.`,
    }),
    extend(kind, 'scalar-pair', {
      killed: 'left alone',
      guards: [from('sgpr', 33, 64)],
      emit(build, extension) {
        const low = scalarSource(build, extension);
        const pair = build.regSequence(SREG_64, sideBySide([low, undefinedValue(build, SREG_32)])).register(0);
        build.emit(`S_BFE_${letter}64`, [extension.result], [pair, fieldOf(extension)]);
        build.constrain(extension.result, SREG_64);
      },
      why: (extension) => `A 64-bit extract ${keeps(extension)}.`,
    }),
    extend(kind, 'scalar-field', {
      guards: [from('sgpr', 1, 32)],
      emit: (build, extension) => scalarStep(build, extension, `S_BFE_${letter}32`, [fieldOf(extension)], { dead: [] }),
      why: (extension) => `A scalar extract ${keeps(extension)}.`,
    }),
  ];
}

export const generalExtendRules: readonly SelectRule[] = [
  rule({
    id: 'select.extend.any-copy',
    opcodes: ['G_ANYEXT'],
    guards: [SCALAR_RESULT, FITS_REGISTER],
    emit: becomeCopy,
    why: (root) => `The new top bits may be anything, so a copy of the register that holds ${root.register(1)} serves.`,
  }),
  extend({ name: 'any', opcodes: ['G_ANYEXT'] }, 'pair', {
    killed: 'left alone',
    guards: [],
    emit(build, { result, source, bank }) {
      const home = classOnBank(bank!, source.bits, build.target);
      build.constrain(source, home);
      build.regSequence(result, sideBySide([source, undefinedValue(build, home)]));
      build.constrain(result, plainClass(result, build.target));
    },
    why: ({ source }) => `The new top bits may be anything, so ${source} is paired with an undefined register.`,
  }),
  extend(ZERO, 'vector-mask', {
    killed: 'left alone',
    guards: [from('vgpr', 1, 32), INLINE_MASK],
    emit: (build, extension) =>
      compute(build, 'V_AND_B32_e32', extension.result, [maskOf(extension), extension.source]),
    why: (extension) => `The mask ${maskOf(extension)} is an inline constant, so a short AND clears the other bits.`,
  }),
  extend(ZERO, 'scalar-mask', {
    guards: [from('sgpr', 1, 32), INLINE_MASK],
    emit: (build, extension) => scalarStep(build, extension, 'S_AND_B32', [maskOf(extension)]),
    why: (extension) => `The mask ${maskOf(extension)} is an inline constant, so a scalar AND clears the other bits.`,
  }),
  ...([8, 16] as const).map((width) =>
    extend(SIGN, `scalar-from-${width}`, {
      guards: [from('sgpr', 32, 32), ofWidth(width)],
      emit: (build, extension) => scalarStep(build, extension, `S_SEXT_I32_I${width}`, []),
      why: () => `The scalar unit has an instruction that sign-extends ${width} bits.`,
    }),
  ),
  ...[SIGN, ZERO].flatMap(fieldRules),
];
