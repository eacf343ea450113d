// A multiply and an add become one instruction, where the flags allow it and it is no slower.
import { flushesDenormalsOf } from '../../../mir/function-info.ts';
import type { Instruction } from '../../../mir/instruction.ts';
import type { Register } from '../../../mir/registers.ts';
import type { LowLevelType } from '../../../mir/types.ts';
import type { Found } from '../../../rewrite/matcher.ts';
import { anyOf, either, named, once, tree } from '../../../rewrite/patterns.ts';
import type { Pattern } from '../../../rewrite/patterns.ts';
import { isFmaFaster } from '../../../target/denormals.ts';
import type { CombineBuilder } from '../builder.ts';
import { mayEmit, need, patternRule } from '../context.ts';
import type { CombineContext, Condition, CombineRule } from '../context.ts';
import { widthOf } from '../facts/constants.ts';
import { readersOf } from '../facts/readers.ts';

/** G_FMAD rounds the product as a multiply does, so it needs no leave. It cannot keep denormals. */
function hasMad({ isBeforeLegalizer, target, fn }: CombineContext, { isScalar, bits }: LowLevelType): boolean {
  const exists = bits === 32 ? target.has('mad-mac-f32-insts') : bits === 16 && [8, 9].includes(target.generation);
  return !isBeforeLegalizer && isScalar && exists && flushesDenormalsOf(fn.info, bits);
}

const fusedOpcode = (context: CombineContext, { type }: Register): 'G_FMAD' | 'G_FMA' =>
  hasMad(context, type!) ? 'G_FMAD' : 'G_FMA';
const mayContract = (instruction: Instruction, context: CombineContext, { type }: Register): boolean =>
  instruction.has('contract') || hasMad(context, type!);

type Terms = { product: Instruction; a: Register; b: Register; c: Register };
type Fusion<More = unknown> = Found<Terms & More>;

const GUARDS: readonly Condition<Fusion>[] = [
  {
    needs: ({ result }, context) =>
      hasMad(context, result.type!) ||
      (isFmaFaster(context.fn.info, context.target, widthOf(result)) && mayEmit(context, ['G_FMA', result.type!])),
    otherwise: 'For this type and denormal mode, the GPU has no multiply-add that is faster.',
  },
  {
    needs: ({ root, result }, context) => mayContract(root, context, result),
    otherwise: 'Without the flag contract, the product has to be rounded first.',
  },
];
const productContracts = need<Fusion>(
  ({ product, result }, context) => mayContract(product, context, result),
  'The multiply has no flag contract.',
);

const extensionIsFree = need<Fusion>(({ result, a }, context) => {
  const mixes = context.target.has(fusedOpcode(context, result) === 'G_FMAD' ? 'mad-mix-insts' : 'fma-mix-insts');
  return mixes && widthOf(result) === 32 && widthOf(a) === 16 && flushesDenormalsOf(context.fn.info, 32);
}, 'Here the multiply-add cannot read halves itself.');

/** Of two products, the one with fewer readers is likelier to go away. */
const isLeastRead = need<Fusion>(({ product, c, result }, context) => {
  const rival = c.definition;
  if (rival?.opcode !== 'G_FMUL' || !mayContract(rival, context, result)) return true;
  return readersOf(product.register(0)).length <= readersOf(c).length;
}, 'The other operand is a product with fewer readers.');

interface Maker {
  extended(source: Register): Register;
  negated(source: Register): Register;
  fused(a: Register, b: Register, c: Register, into?: Register): Register;
  readonly build: CombineBuilder;
}

function fusion<More>(
  name: string,
  pattern: Pattern<Terms & More>,
  guards: readonly Condition<Fusion<NoInfer<More>>>[],
  emit: (found: Fusion<NoInfer<More>>, make: Maker) => void,
  how = '',
): CombineRule {
  return patternRule<Terms & More>({
    id: `combine.fuse.${name}`,
    pattern,
    guards: [...GUARDS, ...guards],
    emit(build, found, context) {
      const type = found.result.type!;
      emit(found, {
        build,
        extended: (source) => build.value('G_FPEXT', type, source),
        negated: (source) => build.value('G_FNEG', type, source),
        fused: (a, b, c, into) => build.value(fusedOpcode(context, found.result), into ?? type, a, b, c),
      });
    },
    why: ({ a, b, result }, context) =>
      hasMad(context, result.type!)
        ? `G_FMAD multiplies ${a} by ${b} and adds${how}. It rounds just as the two would, and denormals are flushed here anyway.`
        : `The flag contract lets G_FMA multiply ${a} by ${b} and add with one rounding${how}.`,
  });
}

const product = named('product', tree('G_FMUL', 'a', 'b'));
const extended = tree('G_FPEXT', product);
const negated = tree('G_FNEG', product);
const extendedAndNegated = anyOf(tree('G_FPEXT', negated), tree('G_FNEG', extended));
const FUSED = ['G_FMA', 'G_FMAD'] as const;
const MIXED = [productContracts, extensionIsFree];
const [WIDENED, SIGNED, CHAINED] = [
  ', on widened operands',
  ', with the signs moved onto its operands',
  ', inside the multiply-add that is there',
];

const isSameFusion = need<Fusion<{ outer: Instruction }>>(
  ({ outer, result }, context) => outer.opcode === fusedOpcode(context, result),
  'The multiply-add that is there is of the other kind.',
);
const mayReassociate = need<Fusion>(
  ({ root }) => root.has('reassoc'),
  'Without the flag reassoc, the order of the adds must stay.',
);
const outerOf = (
  addend: Pattern<Omit<Terms, 'c'>>,
): Pattern<Omit<Terms, 'c'> & { outer: Instruction; x: Register; y: Register }> =>
  named('outer', tree(FUSED, 'x', 'y', addend));

const chainedExtensions = (side: 'left' | 'right'): CombineRule[] => {
  const sum = <Captures>(operand: Pattern<Captures>): Pattern<Captures & { c: Register }> =>
    (side === 'left' ? tree('G_FADD', operand, 'c') : tree('G_FADD', 'c', operand)) as Pattern<
      Captures & { c: Register }
    >;
  return [
    fusion(
      `chain-extended-product-${side}`,
      sum(outerOf(extended)),
      [isSameFusion, ...MIXED],
      ({ result, x, y, a, b, c }, make) => make.fused(x, y, make.fused(make.extended(a), make.extended(b), c), result),
      CHAINED,
    ),
    fusion(
      `chain-extended-${side}`,
      sum(tree('G_FPEXT', outerOf(product))),
      [isSameFusion, ...MIXED],
      ({ result, x, y, a, b, c }, make) =>
        make.fused(make.extended(x), make.extended(y), make.fused(make.extended(a), make.extended(b), c), result),
      CHAINED,
    ),
  ];
};

export const rules: readonly CombineRule[] = [
  fusion('add', either('G_FADD', product, 'c'), [productContracts, isLeastRead], ({ result, a, b, c }, make) =>
    make.fused(a, b, c, result),
  ),
  fusion(
    'add-extended',
    either('G_FADD', extended, 'c'),
    MIXED,
    ({ result, a, b, c }, make) => make.fused(make.extended(a), make.extended(b), c, result),
    WIDENED,
  ),
  fusion(
    'chain',
    either('G_FADD', once(outerOf(once(product))), 'c'),
    [mayReassociate, isSameFusion],
    ({ result, x, y, a, b, c }, make) => make.fused(x, y, make.fused(a, b, c), result),
    CHAINED,
  ),
  ...chainedExtensions('left'),
  ...chainedExtensions('right'),

  fusion(
    'subtract-from',
    tree('G_FSUB', product, 'c'),
    [productContracts, isLeastRead],
    ({ result, a, b, c }, make) => make.fused(a, b, make.negated(c), result),
    SIGNED,
  ),
  fusion(
    'subtract',
    tree('G_FSUB', 'c', product),
    [productContracts],
    ({ result, a, b, c }, make) => make.fused(make.negated(a), b, c, result),
    SIGNED,
  ),
  fusion(
    'subtract-from-negated',
    tree('G_FSUB', negated, 'c'),
    [productContracts],
    ({ result, a, b, c }, make) => make.fused(make.negated(a), b, make.negated(c), result),
    SIGNED,
  ),
  fusion(
    'subtract-from-extended',
    tree('G_FSUB', extended, 'c'),
    [productContracts],
    ({ result, a, b, c }, make) => make.fused(make.extended(a), make.extended(b), make.negated(c), result),
    WIDENED,
  ),
  fusion(
    'subtract-extended',
    tree('G_FSUB', 'c', extended),
    [productContracts],
    ({ result, a, b, c }, make) => make.fused(make.negated(make.extended(a)), make.extended(b), c, result),
    WIDENED,
  ),
  fusion(
    'subtract-from-extended-negated',
    tree('G_FSUB', extendedAndNegated, 'c'),
    MIXED,
    ({ result, a, b, c }, make) =>
      make.build.value('G_FNEG', result, make.fused(make.extended(a), make.extended(b), c)),
    WIDENED,
  ),
  fusion(
    'subtract-extended-negated',
    tree('G_FSUB', 'c', extendedAndNegated),
    MIXED,
    ({ result, a, b, c }, make) => make.fused(make.extended(a), make.extended(b), c, result),
    WIDENED,
  ),
];
