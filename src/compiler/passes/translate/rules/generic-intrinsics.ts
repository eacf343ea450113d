// The intrinsics that every target has. Most are a generic instruction in all but name.
import { argumentAttribute, intrinsicOf, isMarkedTail } from '../../../analysis/ir-calls.ts';
import { isUndefined, isZero, unsignedValue } from '../../../ir/constants.ts';
import type { IrInstruction } from '../../../ir/instruction.ts';
import { scalarOf } from '../../../ir/types.ts';
import type { IrValue } from '../../../ir/values.ts';
import { isFmaFaster } from '../../../target/denormals.ts';
import { bitsOf } from '../../../ir/layout.ts';
import { Flag } from '../../../mir/instruction.ts';
import { memoryOperand } from '../../../mir/memory.ts';
import type { GenericOpcode, IntrinsicName, OpcodeName } from '../../../mir/names.ts';
import type { Operand } from '../../../mir/operands.ts';
import { S8, scalar } from '../../../mir/types.ts';
import { NotModelled } from '../../../rewrite/failures.ts';
import { aliasFacts, through } from '../accesses.ts';
import { pointsToConstant } from '../analysis/pointers.ts';
import type { Translation } from '../context.ts';
import { inOrder, flagsOf, named } from '../rule.ts';
import type { TranslationRule } from '../rule.ts';
import { frameIndex, isStaticAlloca, stackObjectOf } from '../stack.ts';

type Table = ReadonlyMap<IntrinsicName, GenericOpcode>;

/** Each entry is `name`, whose opcode is the prefix and that name in capitals, or `name=END` for another ending. */
function table(groups: Readonly<Record<string, string>>, lead = ''): Table {
  const entries = Object.entries(groups).flatMap(([prefix, list]) =>
    list
      .trim()
      .split(/\s+/)
      .map((entry) => {
        const [name, end = name.toUpperCase().replaceAll('.', '_')] = entry.split('=');
        return [`llvm.${lead}${name}`, prefix + end] as [IntrinsicName, GenericOpcode];
      }),
  );
  return new Map(entries);
}

/** Their sources get registers before their result does. */
const SIMPLE = new Map([
  ...table({
    G_: `bitreverse bswap ctpop fabs fma fshl fshr llround lround ptrmask readcyclecounter readsteadycounter
      get.fpenv get.fpmode`,
    G_F: `acos asin atan atan2 canonicalize ceil copysign cos cosh exp exp10 exp2 floor ldexp log log10 log2 maximum
      maximumnum maxnum minimum minimumnum minnum nearbyint pow powi rint sin sinh sqrt tan tanh`,
    G_INTRINSIC_: 'llrint lrint round roundeven trunc',
  }),
  ...table({ G_VECREDUCE_: 'add and fmax fmaximum fmin fminimum mul or smax smin umax umin xor' }, 'vector.reduce.'),
]);
const PAIRED = table({
  G_: 'smax smin umax umin sadd.sat=SADDSAT ssub.sat=SSUBSAT sshl.sat=SSHLSAT uadd.sat=UADDSAT usub.sat=USUBSAT ushl.sat=USHLSAT',
});
/** Their results get registers first. */
const RESULT_FIRST = table({
  G_: `sadd.with.overflow=SADDO ssub.with.overflow=SSUBO smul.with.overflow=SMULO uadd.with.overflow=UADDO
    usub.with.overflow=USUBO umul.with.overflow=UMULO scmp ucmp fptosi.sat fptoui.sat stacksave stackrestore set.fpenv
    reset.fpenv set.fpmode reset.fpmode get.rounding set.rounding convert.from.fp16=FPEXT convert.to.fp16=FPTRUNC`,
  G_F: 'frexp modf sincos',
});
const STRICT = table(
  { G_STRICT_: 'fadd fsub fmul fdiv frem fma sqrt=FSQRT ldexp=FLDEXP' },
  'experimental.constrained.',
);
const TRANSFERS = table({ G_: 'memcpy memcpy.inline memmove memset' });
const TRAPS = table({ G_: 'trap debugtrap ubsantrap' });
const names = (list: string): IntrinsicName[] => [...table({ '': list }).keys()];
const ROUNDING_MODES = ['towardzero', 'tonearest', 'upward', 'downward', 'tonearestaway'].map(
  (mode) => `round.${mode}`,
);

const nameOf = (call: IrInstruction): IntrinsicName => intrinsicOf(call)!.name;
const numberIn = (value: IrValue): bigint => (value.kind === 'integer' ? unsignedValue(value) : 0n);
const textIn = (value: IrValue): string =>
  value.kind === 'metadata' && value.metadata.kind === 'string' ? value.metadata.text : '';

/** Does the intrinsic's work with one instruction, whose sources are the first `count` arguments. */
function emitAs(
  translation: Translation,
  call: IrInstruction,
  opcode: GenericOpcode,
  count?: number,
  flags = flagsOf(call),
): void {
  const sources = call.arguments.slice(0, count).map((value) => translation.registerOf(value));
  translation.build.emit(opcode, translation.registersOf(call), sources, { flags });
}

function emitResultFirst(translation: Translation, call: IrInstruction, opcode: GenericOpcode, count?: number): void {
  translation.registersOf(call);
  emitAs(translation, call, opcode, count);
}

const becomes = (call: IrInstruction, opcode: OpcodeName): string =>
  `${nameOf(call)} means the same on every target, so it becomes the generic ${opcode}, and no call.`;

function tableRule(id: string, opcodes: Table, emit: typeof emitResultFirst): TranslationRule {
  return {
    id,
    for: [...opcodes.keys()],
    emit: (translation, call) => emit(translation, call, opcodes.get(nameOf(call))!),
    why: (call) => becomes(call, opcodes.get(nameOf(call))!),
  };
}

function fusesWell({ type }: IrInstruction, { target, fn }: Translation): boolean {
  return isFmaFaster(fn.info, target, bitsOf(scalarOf(type)));
}

function countOpcode(call: IrInstruction): GenericOpcode {
  return `G_${nameOf(call) === 'llvm.ctlz' ? 'CTLZ' : 'CTTZ'}${isZero(call.operands[1]) ? '' : '_ZERO_UNDEF'}`;
}

function reductionOpcode(call: IrInstruction, isInOrder = !call.has('reassoc')): GenericOpcode {
  return `G_VECREDUCE_${isInOrder ? 'SEQ_' : ''}${nameOf(call).endsWith('fadd') ? 'FADD' : 'FMUL'}`;
}

function emitTransfer(translation: Translation, call: IrInstruction): void {
  const { build } = translation;
  const [destination, source, size, volatility] = call.arguments;
  const opcode = TRANSFERS.get(nameOf(call))!;
  const sources = [destination, source, size].map((value) => translation.registerOf(value));
  const sizeType = scalar(Math.min(...sources.filter(({ type }) => type!.isPointer).map(({ bits }) => bits)));
  if (sources[2].type !== sizeType) sources[2] = build.resize('G_ZEXT', sizeType, sources[2]);
  const isInvariant =
    translation.optimizes && size.kind === 'integer' && opcode !== 'G_MEMSET' && pointsToConstant(source);
  const sides = [{ isStore: true }, { isLoad: true, isInvariant, isDereferenceable: isInvariant }];
  const memory = sides.slice(0, opcode === 'G_MEMSET' ? 1 : 2).map((side, index) =>
    memoryOperand({
      ...side,
      ...through(translation, call.operands[index]),
      ...aliasFacts(translation, call),
      isVolatile: !isZero(volatility),
      type: S8,
      baseAlignment: Number(argumentAttribute(call, index, 'align') ?? 1),
    }),
  );
  const isTail = Number(isMarkedTail(call));
  build.emit(opcode, [], opcode === 'G_MEMCPY_INLINE' ? sources : [...sources, isTail], { memory });
}

export function metadataOperand(translation: Translation, value: IrValue): Operand {
  if (value.kind !== 'metadata' || value.metadata.kind !== 'node')
    throw new NotModelled('metadata that is no node as an argument');
  return { kind: 'opaque', text: translation.metadataText(value.metadata) };
}

export const GENERIC_INTRINSIC_RULES = inOrder([
  tableRule('translate.intrinsic.generic', new Map([...SIMPLE, ...PAIRED]), emitAs),
  tableRule('translate.intrinsic.generic.results', RESULT_FIRST, emitResultFirst),
  {
    id: 'translate.intrinsic.abs',
    for: ['llvm.abs'],
    emit: (translation, call) => emitAs(translation, call, 'G_ABS', 1),
    why: (call) => becomes(call, 'G_ABS'),
  },
  {
    id: 'translate.intrinsic.count-zeros',
    for: ['llvm.ctlz', 'llvm.cttz'],
    emit: (translation, call) => emitResultFirst(translation, call, countOpcode(call), 1),
    why: (call) =>
      `The second argument says that the count ${isZero(call.operands[1]) ? 'is' : 'need not be'} right for zero, so this is a ${countOpcode(call)}.`,
  },
  {
    id: 'translate.intrinsic.fmuladd.fused',
    for: ['llvm.fmuladd'],
    takes: fusesWell,
    emit: (translation, call) => emitResultFirst(translation, call, 'G_FMA'),
    why: ({ type }, { target }) =>
      `llvm.fmuladd lets the compiler choose, and on ${target.name} llc takes a fused multiply-add of ${scalarOf(type).text} to be the quicker way.`,
  },
  {
    id: 'translate.intrinsic.fmuladd',
    for: ['llvm.fmuladd'],
    emit(translation, call) {
      const [result, a, b, addend] = [call, ...call.arguments].map((value) => translation.registerOf(value));
      const product = translation.build.flagged(flagsOf(call), 'G_FMUL', result.type!, a, b);
      translation.build.flagged(flagsOf(call), 'G_FADD', result, product, addend);
    },
    why: ({ type }, { target }) =>
      `llvm.fmuladd lets the compiler choose, and on ${target.name}, with these denormal modes, llc sees no gain in a fused multiply-add of ${scalarOf(type).text}.`,
  },
  {
    id: 'translate.intrinsic.strict',
    for: [...STRICT.keys()],
    emit(translation, call) {
      const count = call.arguments.findIndex(({ kind }) => kind === 'metadata');
      const isQuiet = textIn(call.arguments.at(-1)!) === 'fpexcept.ignore';
      emitAs(translation, call, STRICT.get(nameOf(call))!, count, flagsOf(call) | (isQuiet ? Flag.nofpexcept : 0));
    },
    why: (call) =>
      `This operation must keep its place among changes of the rounding mode, so it becomes a ${STRICT.get(nameOf(call))}.`,
  },
  {
    id: 'translate.intrinsic.reduce',
    for: ['llvm.vector.reduce.fadd', 'llvm.vector.reduce.fmul'],
    emit(translation, call) {
      const { build } = translation;
      const [result, start, vector] = [call, ...call.arguments].map((value) => translation.registerOf(value));
      const [flags, step] = [flagsOf(call), nameOf(call).endsWith('fadd') ? 'G_FADD' : 'G_FMUL'] as const;
      if (!vector.type!.isVector) build.flagged(flags, step, result, start, vector);
      else if (!call.has('reassoc')) build.flagged(flags, reductionOpcode(call), result, start, vector);
      else build.flagged(flags, step, result, start, build.flagged(flags, reductionOpcode(call), result.type!, vector));
    },
    why: (call) =>
      call.has('reassoc')
        ? 'The call allows any order, so the elements are combined first, and the start value last.'
        : 'Rounding depends on the order, so the elements are combined one by one, from the start value on.',
  },
  {
    id: 'translate.intrinsic.class',
    for: ['llvm.is.fpclass'],
    emit(translation, call) {
      const [result, source] = [call, call.operands[0]].map((value) => translation.registerOf(value));
      translation.build.value('G_IS_FPCLASS', result, source, numberIn(call.operands[1]));
    },
    why: (call) => becomes(call, 'G_IS_FPCLASS'),
  },
  {
    id: 'translate.intrinsic.round-narrow',
    for: ['llvm.fptrunc.round'],
    emit(translation, call) {
      const mode = ROUNDING_MODES.indexOf(textIn(call.operands[1]));
      if (mode < 0) throw new NotModelled('llvm.fptrunc.round with this rounding mode');
      const [result, source] = [call, call.operands[0]].map((value) => translation.registerOf(value));
      translation.build.flagged(flagsOf(call), 'G_INTRINSIC_FPTRUNC_ROUND', result, source, mode);
    },
    why: (call) => `The narrowing becomes a G_INTRINSIC_FPTRUNC_ROUND, with a number for ${textIn(call.operands[1])}.`,
  },
  {
    id: 'translate.intrinsic.transfer.undefined',
    for: [...TRANSFERS.keys()],
    takes: ({ operands }) => isUndefined(operands[1]),
    emit: () => undefined,
    why: ({ operands }) => `The source is ${named(operands[1])}, so the memory may as well keep what it holds.`,
  },
  {
    id: 'translate.intrinsic.transfer',
    for: [...TRANSFERS.keys()],
    emit: emitTransfer,
    why: (call) =>
      `${nameOf(call)} becomes a ${TRANSFERS.get(nameOf(call))}, whose size is as wide as its narrowest pointer.`,
  },
  {
    id: 'translate.intrinsic.lifetime',
    for: ['llvm.lifetime.start', 'llvm.lifetime.end'],
    takes: ({ operands }, { optimizes }) => optimizes && isStaticAlloca(operands[0]),
    emit(translation, call) {
      const object = stackObjectOf(translation, call.operands[0] as IrInstruction);
      translation.build.emit(
        nameOf(call).endsWith('start') ? 'LIFETIME_START' : 'LIFETIME_END',
        [],
        [frameIndex(object)],
      );
    },
    why: ({ operands }) =>
      `The marker says when ${named(operands[0])} is in use, so that other objects may share its place in the frame.`,
  },
  {
    id: 'translate.intrinsic.hint',
    for: names(
      `assume experimental.noalias.scope.decl invariant.end lifetime.end lifetime.start sideeffect var.annotation`,
    ),
    emit: () => undefined,
    why: (call) => `${nameOf(call)} only informs the optimizer, so it needs no instruction.`,
  },
  {
    id: 'translate.intrinsic.identity',
    for: names(
      'annotation expect expect.with.probability launder.invariant.group ptr.annotation strip.invariant.group',
    ),
    emit: (translation, call) =>
      void translation.build.value('COPY', translation.registerOf(call), translation.registerOf(call.operands[0])),
    why: (call) => `${nameOf(call)} only informs the optimizer, and gives back ${named(call.operands[0])}.`,
  },
  {
    id: 'translate.intrinsic.invariant',
    for: ['llvm.invariant.start'],
    emit: (translation, call) => void translation.build.undefined(translation.registerOf(call)),
    why: (call) => `${nameOf(call)} only informs the optimizer, so its result may be anything.`,
  },
  {
    id: 'translate.intrinsic.trap',
    for: [...TRAPS.keys()],
    emit(translation, call) {
      if (call.details.call!.attributes.string('trap-func-name')) throw new NotModelled('a trap that calls a function');
      translation.build.emit(TRAPS.get(nameOf(call))!, [], call.arguments.map(numberIn));
    },
    why: (call) => becomes(call, TRAPS.get(nameOf(call))!),
  },
  {
    id: 'translate.intrinsic.prefetch',
    for: ['llvm.prefetch'],
    emit(translation, call) {
      const [address, ...settings] = call.arguments;
      const isStore = !isZero(settings[0]);
      const memory = [memoryOperand({ ...through(translation, address), isStore, isLoad: !isStore })];
      translation.build.emit('G_PREFETCH', [], [translation.registerOf(address), ...settings.map(numberIn)], {
        memory,
      });
    },
    why: (call) => becomes(call, 'G_PREFETCH'),
  },
  {
    id: 'translate.intrinsic.register',
    for: ['llvm.read_register', 'llvm.read_volatile_register', 'llvm.write_register'],
    emit(translation, call) {
      const [register, ...values] = call.arguments;
      const sources = [metadataOperand(translation, register), ...values.map((value) => translation.registerOf(value))];
      translation.build.emit(
        values.length > 0 ? 'G_WRITE_REGISTER' : 'G_READ_REGISTER',
        translation.registersOf(call),
        sources,
      );
    },
    why: (call) => `${nameOf(call)} becomes one generic instruction, which names the register by the same metadata.`,
  },
]);
