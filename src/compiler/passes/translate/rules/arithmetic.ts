// The instructions that are one generic instruction each.
import { splatOf, TRUE, zeroOf } from '../../../ir/constants.ts';
import type { BinaryOpcode, CastOpcode } from '../../../ir/operation.ts';
import type { GenericOpcode } from '../../../mir/names.ts';
import { floatPredicate, intPredicate } from '../../../mir/operands.ts';
import { lowLevelTypeOf } from '../low-level-types.ts';
import { inOrder, flagsOf, named } from '../rule.ts';
import type { Operation, TranslationRule } from '../rule.ts';

// prettier-ignore
const ARITHMETIC: Readonly<Record<BinaryOpcode | 'fneg', GenericOpcode>> = {
  add: 'G_ADD', sub: 'G_SUB', mul: 'G_MUL', udiv: 'G_UDIV', sdiv: 'G_SDIV', urem: 'G_UREM', srem: 'G_SREM',
  shl: 'G_SHL', lshr: 'G_LSHR', ashr: 'G_ASHR', and: 'G_AND', or: 'G_OR', xor: 'G_XOR',
  fadd: 'G_FADD', fsub: 'G_FSUB', fmul: 'G_FMUL', fdiv: 'G_FDIV', frem: 'G_FREM', fneg: 'G_FNEG',
};
// prettier-ignore
const CASTS: Readonly<Record<CastOpcode, GenericOpcode>> = {
  trunc: 'G_TRUNC', zext: 'G_ZEXT', sext: 'G_SEXT', fptrunc: 'G_FPTRUNC', fpext: 'G_FPEXT',
  fptoui: 'G_FPTOUI', fptosi: 'G_FPTOSI', uitofp: 'G_UITOFP', sitofp: 'G_SITOFP',
  ptrtoint: 'G_PTRTOINT', ptrtoaddr: 'G_PTRTOINT', inttoptr: 'G_INTTOPTR',
  bitcast: 'G_BITCAST', addrspacecast: 'G_ADDRSPACE_CAST',
};
const GENERIC: Readonly<Record<string, GenericOpcode>> = { ...ARITHMETIC, ...CASTS };

type Rule = TranslationRule<Operation>;

const emitAs =
  (opcodeOf: (operation: Operation) => GenericOpcode): Rule['emit'] =>
  (translation, operation) => {
    const sources = operation.operands.map((operand) => translation.registerOf(operand));
    translation.build.flagged(flagsOf(operation), opcodeOf(operation), translation.registerOf(operation), ...sources);
  };

const keepsLowLevelType = ({ type, operands }: Operation): boolean =>
  lowLevelTypeOf(type) === lowLevelTypeOf(operands[0].type);

export const ARITHMETIC_RULES = inOrder<Operation>([
  {
    id: 'translate.operation',
    for: Object.keys(ARITHMETIC) as BinaryOpcode[],
    emit: emitAs(({ opcode }) => GENERIC[opcode]),
    why: ({ opcode, type }) =>
      `The ${opcode} becomes a ${GENERIC[opcode]}, and its ${type.text} the low-level type ${lowLevelTypeOf(type)}.`,
  },
  {
    id: 'translate.bitcast.constant',
    for: ['bitcast'],
    takes: (cast) => keepsLowLevelType(cast) && cast.operands[0].kind === 'integer',
    emit: emitAs(() => 'G_CONSTANT_FOLD_BARRIER'),
    why: ({ operands: [constant] }) =>
      `A bitcast of ${named(constant)} is how llc marks a constant that it has hoisted, so a barrier keeps it from being folded back in.`,
  },
  {
    id: 'translate.bitcast.free',
    for: ['bitcast'],
    takes: keepsLowLevelType,
    emit: (translation, cast) => translation.alias(cast, translation.registersOf(cast.operands[0])),
    why: ({ type, operands: [source] }) =>
      `${named(source)} has the low-level type ${lowLevelTypeOf(type)} already, so the bitcast to ${type.text} needs no instruction.`,
  },
  {
    id: 'translate.cast',
    for: Object.keys(CASTS) as CastOpcode[],
    emit: emitAs(({ opcode }) => GENERIC[opcode]),
    why: ({ opcode, type, operands: [source] }) =>
      `The ${opcode} becomes a ${GENERIC[opcode]} from ${lowLevelTypeOf(source.type)} to ${lowLevelTypeOf(type)}.`,
  },
  {
    id: 'translate.compare.constant',
    for: ['fcmp'],
    takes: ({ details }) => details.predicate === 'true' || details.predicate === 'false',
    emit(translation, comparison) {
      const { type, operands, details } = comparison;
      for (const operand of operands) translation.registerOf(operand);
      const result = translation.registerOf(comparison);
      const truth = type.kind === 'vector' ? splatOf(type, TRUE) : TRUE;
      translation.build.value(
        'COPY',
        result,
        translation.registerOf(details.predicate === 'true' ? truth : zeroOf(type)),
      );
    },
    why: ({ details }) => `This comparison is ${details.predicate} whatever its operands, so it copies that constant.`,
  },
  {
    id: 'translate.compare',
    for: ['icmp', 'fcmp'],
    emit(translation, comparison) {
      const sources = comparison.operands.map((operand) => translation.registerOf(operand));
      const [opcode, predicateOf] =
        comparison.opcode === 'icmp' ? (['G_ICMP', intPredicate] as const) : (['G_FCMP', floatPredicate] as const);
      const result = translation.registerOf(comparison);
      translation.build.flagged(
        flagsOf(comparison),
        opcode,
        result,
        predicateOf(comparison.details.predicate!),
        ...sources,
      );
    },
    why: ({ opcode, type, details }) =>
      `The ${opcode} becomes a G_${opcode.toUpperCase()}, with ${details.predicate} as an operand and a result of type ${lowLevelTypeOf(type)}.`,
  },
]);
