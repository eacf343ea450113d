// V_BFI_B32 takes each bit from its second source or its third, as the first says. Much logic comes down to that.
import type { Register } from '../../../../mir/registers.ts';
import { S32, S64, V2S32 } from '../../../../mir/types.ts';
import type { LowLevelType } from '../../../../mir/types.ts';
import type { Destination, Source } from '../../../../rewrite/builder.ts';
import { acrossCopies, anyOf, either, not, once, tree } from '../../../../rewrite/patterns.ts';
import type { Pattern } from '../../../../rewrite/patterns.ts';
import { TEMPORARY } from '../../builder.ts';
import type { SelectBuilder } from '../../builder.ts';
import { VGPR_32 } from '../../classes.ts';
import { patternRule } from '../../context.ts';
import type { SelectRule } from '../../context.ts';
import { byDwords, compute, step, vectorDword } from '../../sequences.ts';
import type { ThreeSources } from './vocabulary.ts';

/** A register, a constant, or the exclusive or of two registers. */
type Input = Register | number | Register[];
type Inputs = readonly [mask: Input, ifSet: Input, ifClear: Input];

interface BitSelect<Captures> {
  readonly name: string;
  readonly pattern: Pattern<Captures>;
  inputs(found: Captures): Inputs;
  /** How the 32-bit form reads a register. */
  read(build: SelectBuilder, source: Register): Register;
  readonly pairTypes?: readonly LowLevelType[];
  why(found: Captures): string;
}

/** Three registers could overfill the constant bus, so each is first copied to a VGPR. */
const throughVgpr = (build: SelectBuilder, source: Register): Register => build.copy(VGPR_32, source);
const inPlace = (_build: SelectBuilder, source: Register): Register => source;

function selectBits(
  build: SelectBuilder,
  result: Destination,
  inputs: Inputs,
  read: (source: Register) => Register,
): Register {
  const value = (input: Input): Source => {
    if (typeof input === 'number') return input;
    return Array.isArray(input) ? step(build, 'V_XOR_B32_e64', ...values(input)) : read(input);
  };
  // LLVM emits what the last operand needs first.
  const values = (parts: readonly Input[]): Source[] => parts.toReversed().map(value).reverse();
  return compute(build, 'V_BFI_B32_e64', result, values(inputs));
}

function bitSelect<Captures>({
  name,
  pattern,
  inputs,
  read,
  pairTypes = [S64],
  why,
}: BitSelect<Captures>): SelectRule[] {
  const common = { pattern: acrossCopies(pattern), why };
  return [
    patternRule({
      ...common,
      id: `select.bit-select.${name}`,
      on: ['vgpr', S32],
      emit: (build, found) => selectBits(build, found.result, inputs(found), (source) => read(build, source)),
    }),
    patternRule({
      ...common,
      id: `select.bit-select.${name}-64`,
      on: ['vgpr', ...pairTypes],
      emit: (build, found) =>
        byDwords(build, found.result, (dword) =>
          selectBits(build, TEMPORARY, inputs(found), (pair) => vectorDword(build, pair, dword)),
        ),
    }),
  ];
}

const BLEND = {
  inputs: ({ a, b, c }: ThreeSources): Inputs => [a, b, c],
  read: throughVgpr,
  why: ({ a, b, c }: ThreeSources): string =>
    `This takes the bits of ${b} where ${a} is set and those of ${c} elsewhere, which is one bit select.`,
};

const whereClear = either('G_AND', not('a'), 'c');

export const blendRules = bitSelect({
  ...BLEND,
  name: 'blend',
  pattern: anyOf(
    tree('G_OR', whereClear, either('G_AND', 'a', 'b')),
    tree('G_OR', either('G_AND', 'b', 'a'), whereClear),
  ),
});

export const bitSelectRules: readonly SelectRule[] = [
  ...bitSelect({
    ...BLEND,
    name: 'blend-by-xor',
    pattern: either('G_XOR', either('G_AND', either('G_XOR', 'b', 'c'), 'a'), 'c'),
    pairTypes: [S64, V2S32],
  }),
  ...bitSelect({
    name: 'majority',
    pattern: either('G_OR', either('G_AND', either('G_OR', 'a', 'c'), 'b'), either('G_AND', 'a', 'c')),
    inputs: ({ a, b, c }) => [[a, b], c, b],
    read: throughVgpr,
    why: ({ a, b, c }) => `Each bit is the majority of ${a}, ${b} and ${c}: where the first two differ, ${c} decides.`,
  }),
  ...bitSelect({
    name: 'and-not',
    pattern: either('G_AND', once(not('a')), 'b'),
    inputs: ({ a, b }) => [a, 0, b],
    read: inPlace,
    why: ({ a, b }) => `A bit select gives 0 where ${a} is set and ${b} elsewhere, which saves inverting ${a}.`,
  }),
  ...bitSelect({
    name: 'or-not',
    pattern: either('G_OR', once(not('a')), 'b'),
    inputs: ({ a, b }) => [a, b, -1],
    read: inPlace,
    why: ({ a, b }) => `A bit select gives ${b} where ${a} is set and 1 elsewhere, which saves inverting ${a}.`,
  }),
];
