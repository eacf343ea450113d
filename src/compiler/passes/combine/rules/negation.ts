// Most float instructions can negate an operand for free, so a G_FNEG moves to where one will absorb it.
import type { Instruction } from '../../../mir/instruction.ts';
import { producer } from '../../../mir/look.ts';
import type { OpcodeName, Operation } from '../../../mir/names.ts';
import type { Register } from '../../../mir/registers.ts';
import type { Found } from '../../../rewrite/matcher.ts';
import { named, rest, tree } from '../../../rewrite/patterns.ts';
import { isInlineFloat } from '../../../target/inline-constants.ts';
import type { CombineBuilder } from '../builder.ts';
import { need, patternRule } from '../context.ts';
import type { Condition, CombineRule } from '../context.ts';
import { floatOrSplatOf, widthOf } from '../facts/constants.ts';
import { isReadOnce, readersOf } from '../facts/readers.ts';

const WITHOUT_MODIFIERS =
  /^(COPY|INLINEASM.*|G_(SELECT|FDIV|FREM|INTRINSIC.*_SIDE_EFFECTS|BITCAST|ANYEXT|BUILD_VECTOR.*|PHI)|llvm\.amdgcn\.(interp\.(mov|p[12](\.f16)?)|div\.scale))$/;

/** How many readers may take the longer encoding for the sake of a modifier. */
const MOST_GROWN = 4;

function readersAbsorb(register: Register, mostGrown: number): boolean {
  const readers = readersOf(register);
  if (
    readers.some(
      ({ opcode, operation, memory }) =>
        memory.length > 0 || WITHOUT_MODIFIERS.test(opcode) || WITHOUT_MODIFIERS.test(operation),
    )
  )
    return false;
  const isShort = (reader: Instruction): boolean =>
    reader.operands.length <= (reader.intrinsic ? 4 : 3) &&
    (!reader.register(0).type || widthOf(reader.register(0)) !== 64);
  return readers.filter(isShort).length <= mostGrown;
}

type Negation = Found<{ source: Instruction }>;

const pays = need<Negation>(({ result, source }) => {
  const value = source.register(0);
  if (isReadOnce(value)) return !readersAbsorb(result, 0);
  return !readersAbsorb(result, MOST_GROWN) && readersAbsorb(value, MOST_GROWN);
}, 'The negation is as cheap where it is.');

const ignoresZeroSign = need<Negation>(
  ({ source }, { fn }) => source.has('nsz') || fn.ir.attributes.get('no-signed-zeros-fp-math') === 'true',
  'Without the flag nsz, the sign of a zero result would be wrong.',
);

const keepsInlineConstant = need<Negation>(({ source }, { target }) => {
  const bound = floatOrSplatOf(source.register(2));
  const isOneOverTwoPi =
    bound && bound.value > 0.15 && bound.value < 0.16 && isInlineFloat(bound.pattern, bound.format, target);
  return !Object.is(bound?.value, 0) && !isOneOverTwoPi;
}, 'The constant is inline, and its negation is not.');

const EXTREMES: readonly (readonly [OpcodeName, OpcodeName])[] = [
  ['G_FMINNUM', 'G_FMAXNUM'],
  ['G_FMINNUM_IEEE', 'G_FMAXNUM_IEEE'],
  ['G_FMINIMUM', 'G_FMAXIMUM'],
  ['G_AMDGPU_FMIN_LEGACY', 'G_AMDGPU_FMAX_LEGACY'],
];
const OPPOSITES = new Map([...EXTREMES, ...EXTREMES.map(([min, max]) => [max, min] as const)]);

/** Of two factors, one that is negated already if there is one. */
const oneFactor = ([first]: Register[]): number => (producer(first, 'G_FNEG') ? 0 : 1);
const everySource = (sources: Register[]): number[] => sources.map((_, index) => index);

function negateSources(build: CombineBuilder, { root, result, source }: Negation, places: readonly number[]): void {
  build.inPlaceOf(source);
  for (const place of places) {
    const value = source.sources[place];
    build.setOperand(
      source,
      place + (source.intrinsic ? 2 : 1),
      producer(value, 'G_FNEG')?.register(1) ?? build.value('G_FNEG', value.type!, value),
    );
  }
  if (OPPOSITES.has(source.opcode)) build.edit(source, { opcode: OPPOSITES.get(source.opcode) });
  const old = source.register(0);
  if (isReadOnce(old)) return build.forward(result, old);
  const negated = build.register(old.type!);
  build.setOperand(source, 0, negated);
  build.forward(result, negated);
  build.inPlaceOf(source.next!).flagged(root.flags, 'G_FNEG', old, negated);
}

function into(
  name: string,
  operations: readonly Operation[],
  guards: Condition<Negation>[],
  placesOf: (sources: Register[]) => number[],
  what: string,
): CombineRule {
  return patternRule({
    id: `combine.negate.${name}`,
    pattern: tree('G_FNEG', named('source', tree(operations, rest()))),
    guards: [pays, ...guards],
    emit: (build, found) => negateSources(build, found, placesOf(found.source.sources)),
    why: ({ source }) =>
      `The readers cannot absorb this negation cheaply, but the ${source.operation} can, by negating ${what}.`,
  });
}

const ROUNDINGS = [
  'G_INTRINSIC_TRUNC',
  'G_FRINT',
  'G_FNEARBYINT',
  'G_INTRINSIC_ROUND',
  'G_INTRINSIC_ROUNDEVEN',
] as const;
const RECIPROCALS = ['G_AMDGPU_RCP_IFLAG', 'llvm.amdgcn.rcp', 'llvm.amdgcn.rcp.legacy'] as const;

export const rules = [
  into(
    'extreme',
    [...OPPOSITES.keys()],
    [keepsInlineConstant],
    everySource,
    'both operands and picking the other extreme',
  ),
  into('sum', ['G_FADD', 'G_FSUB'], [ignoresZeroSign], everySource, 'both operands'),
  into('product', ['G_FMUL', 'llvm.amdgcn.fmul.legacy'], [], (sources) => [oneFactor(sources)], 'one factor'),
  into(
    'multiply-add',
    ['G_FMA', 'G_FMAD', 'llvm.amdgcn.fma.legacy'],
    [ignoresZeroSign],
    (sources) => [oneFactor(sources), 2],
    'one factor and the addend',
  ),
  into(
    'odd-function',
    [
      'G_FPEXT',
      'G_FPTRUNC',
      'G_FSIN',
      'llvm.amdgcn.sin',
      'G_FCANONICALIZE',
      'llvm.amdgcn.fmed3',
      ...ROUNDINGS,
      ...RECIPROCALS,
    ],
    [],
    everySource,
    'what it reads',
  ),
];
