// V_BFI_B32 takes each bit from its second source or its third, as the first says. Much logic comes down to that.
import type { Register } from '../../../../mir/registers.ts';
import { S32, S64, V2S32 } from '../../../../mir/types.ts';
import type { LowLevelType } from '../../../../mir/types.ts';
import type { Source } from '../../../../rewrite/builder.ts';
import { TEMPORARY } from '../../builder.ts';
import type { SelectBuilder } from '../../builder.ts';
import { VGPR_32 } from '../../classes.ts';
import type { SelectRule } from '../../context.ts';
import { shapeRule } from '../../shape-rule.ts';
import { byDwords, compute, step, vectorDword } from '../../sequences.ts';
import { either, not, once, tree } from '../../shapes.ts';
import type { Found, Slot, Tree } from '../../shapes.ts';

/** A slot, a constant, or the exclusive or of two slots. */
type Input = Slot | number | readonly [Slot, Slot];

interface BitSelect {
  readonly name: string;
  readonly shape: Tree | readonly Tree[];
  readonly inputs: readonly [mask: Input, ifSet: Input, ifClear: Input];
  readonly types?: readonly LowLevelType[];
  readonly why: (found: Found) => string;
}

function selectBits(build: SelectBuilder, { inputs }: BitSelect, found: Found): void {
  const evaluate = (parts: readonly Input[], read: (register: Register) => Register): Source[] => {
    const value = (input: Input): Source => {
      if (typeof input === 'number') return input;
      return typeof input === 'string' ? read(found[input]) : step(build, 'V_XOR_B32_e64', ...evaluate(input, read));
    };
    // LLVM emits what the last operand needs first.
    return parts.toReversed().map(value).reverse();
  };
  const { result } = found;
  if (result.bits === 64) {
    byDwords(build, result, (dword) =>
      compute(
        build,
        'V_BFI_B32_e64',
        TEMPORARY,
        evaluate(inputs, (pair) => vectorDword(build, pair, dword)),
      ),
    );
    return;
  }
  // Three registers could overfill the constant bus, so each is first copied to a VGPR.
  const hasConstant = inputs.some((input) => typeof input === 'number');
  compute(
    build,
    'V_BFI_B32_e64',
    result,
    evaluate(inputs, (source) => (hasConstant ? source : build.copy(VGPR_32, source))),
  );
}

function bitSelect(select: BitSelect): SelectRule {
  return shapeRule({
    id: `select.bit-select.${select.name}`,
    shape: select.shape,
    seesThroughCopies: true,
    on: ['vgpr', ...(select.types ?? [S32, S64])],
    emit: (build, found) => selectBits(build, select, found),
    why: select.why,
  });
}

const whyBlend = ({ a, b, c }: Found): string =>
  `This takes the bits of ${b} where ${a} is set and those of ${c} elsewhere, which is one bit select.`;

const whereClear = either('G_AND', not('a'), 'c');

export const blendRule = bitSelect({
  name: 'blend',
  shape: [tree('G_OR', whereClear, either('G_AND', 'a', 'b')), tree('G_OR', either('G_AND', 'b', 'a'), whereClear)],
  inputs: ['a', 'b', 'c'],
  why: whyBlend,
});

export const bitSelectRules: readonly SelectRule[] = [
  bitSelect({
    name: 'blend-by-xor',
    shape: either('G_XOR', either('G_AND', either('G_XOR', 'b', 'c'), 'a'), 'c'),
    inputs: ['a', 'b', 'c'],
    types: [S32, S64, V2S32],
    why: whyBlend,
  }),
  bitSelect({
    name: 'majority',
    shape: either('G_OR', either('G_AND', either('G_OR', 'a', 'c'), 'b'), either('G_AND', 'a', 'c')),
    inputs: [['a', 'b'], 'c', 'b'],
    why: ({ a, b, c }) => `Each bit is the majority of ${a}, ${b} and ${c}: where the first two differ, ${c} decides.`,
  }),
  bitSelect({
    name: 'and-not',
    shape: either('G_AND', once(not('a')), 'b'),
    inputs: ['a', 0, 'b'],
    why: ({ a, b }) => `A bit select gives 0 where ${a} is set and ${b} elsewhere, which saves inverting ${a}.`,
  }),
  bitSelect({
    name: 'or-not',
    shape: either('G_OR', once(not('a')), 'b'),
    inputs: ['a', 'b', -1],
    why: ({ a, b }) => `A bit select gives ${b} where ${a} is set and 1 elsewhere, which saves inverting ${a}.`,
  }),
];
