// Selects that are really arithmetic, logic, a minimum or a maximum; and branches.
import { bitLength } from '../../../analysis/bit-facts.ts';
import { isNeverNaN } from '../../../analysis/nan.ts';
import type { Instruction } from '../../../mir/instruction.ts';
import { constantOf, producerThroughCopies } from '../../../mir/look.ts';
import type { OpcodeName } from '../../../mir/names.ts';
import type { Register } from '../../../mir/registers.ts';
import { S1 } from '../../../mir/types.ts';
import type { Extension } from '../../../rewrite/cse-builder.ts';
import { typed } from '../../../rewrite/guards.ts';
import type { Found } from '../../../rewrite/matcher.ts';
import {
  allOf,
  ANY,
  anyOf,
  behindCopies,
  constant,
  once,
  predicate,
  registerThat,
  tagged,
  tree,
} from '../../../rewrite/patterns.ts';
import type { Pattern } from '../../../rewrite/patterns.ts';
import type { CombineBuilder } from '../builder.ts';
import { identity, isLegal, need, patternRule, rule } from '../context.ts';
import type { CombineContext, CombineRule } from '../context.ts';
import {
  constantOrSplat,
  exactly,
  floatOf,
  isPowerOfTwo,
  isUndefined,
  UNDEFINED,
  unsigned,
  widthOf,
} from '../facts/constants.ts';
import { Outcome, outcomesOf, swapped } from '../facts/predicates.ts';

export const knownCondition = identity({
  id: 'combine.select.known-condition',
  pattern: anyOf(
    tree('G_SELECT', exactly(0), ANY, 'same'),
    tree('G_SELECT', constantOrSplat('condition'), 'same', ANY),
  ),
  mayCopy: true,
  because: () => 'The condition is a constant',
});

export const undefinedCondition = identity({
  id: 'combine.select.undefined-condition',
  pattern: tree('G_SELECT', UNDEFINED, ANY, 'same'),
  because: () => 'An undefined condition may be taken as false',
});

interface Spread {
  /** The condition is negated first. */
  readonly negates?: boolean;
  readonly extension: Extension;
}

function spread(
  build: CombineBuilder,
  result: Register,
  condition: Register,
  { negates, extension }: Spread,
): Register {
  return build.resize(extension, result, negates ? build.not(build.register(condition.type!), condition) : condition);
}

type Constants = Found<{ condition: Register; ifTrue: Register; ifFalse: Register; yes: bigint; no: bigint }>;

interface ConstantRow extends Spread {
  readonly name: string;
  /** Completes "The arms are …". */
  readonly arms: string;
  /** It is given unsigned values, and the one that is all ones. */
  fits(yes: bigint, no: bigint, ones: bigint): boolean;
  /** Left out, the extended condition is the result. */
  readonly then?: 'G_ADD' | 'G_SHL' | 'G_OR';
}

const CONSTANT_ROWS: readonly ConstantRow[] = [
  { name: 'one-zero', arms: '1 and 0', fits: (yes, no) => yes === 1n && no === 0n, extension: 'G_ZEXT' },
  { name: 'ones-zero', arms: '-1 and 0', fits: (yes, no, ones) => yes === ones && no === 0n, extension: 'G_SEXT' },
  { name: 'zero-one', arms: '0 and 1', fits: (yes, no) => yes === 0n && no === 1n, negates: true, extension: 'G_ZEXT' },
  {
    name: 'zero-ones',
    arms: '0 and -1',
    fits: (yes, no, ones) => yes === 0n && no === ones,
    negates: true,
    extension: 'G_SEXT',
  },
  {
    name: 'one-more',
    arms: 'a constant and one less',
    fits: (yes, no, ones) => yes === ((no + 1n) & ones),
    extension: 'G_ZEXT',
    then: 'G_ADD',
  },
  {
    name: 'one-less',
    arms: 'a constant and one more',
    fits: (yes, no, ones) => no === ((yes + 1n) & ones),
    extension: 'G_SEXT',
    then: 'G_ADD',
  },
  {
    name: 'bit-zero',
    arms: 'a power of two and 0',
    fits: (yes, no) => isPowerOfTwo(yes) && no === 0n,
    extension: 'G_ZEXT',
    then: 'G_SHL',
  },
  {
    name: 'zero-bit',
    arms: '0 and a power of two',
    fits: (yes, no) => yes === 0n && isPowerOfTwo(no),
    negates: true,
    extension: 'G_ZEXT',
    then: 'G_SHL',
  },
  {
    name: 'ones-any',
    arms: '-1 and a constant',
    fits: (yes, _no, ones) => yes === ones,
    extension: 'G_SEXT',
    then: 'G_OR',
  },
  {
    name: 'any-ones',
    arms: 'a constant and -1',
    fits: (_yes, no, ones) => no === ones,
    negates: true,
    extension: 'G_SEXT',
    then: 'G_OR',
  },
];

const twoConstants = tree('G_SELECT', 'condition', allOf('ifTrue', constant('yes')), allOf('ifFalse', constant('no')));
const isNoPointer = need<Found<unknown>>(({ result }) => !result.type!.isPointer, 'It selects a pointer.');

export const ofConstants = CONSTANT_ROWS.map((row) =>
  patternRule({
    id: `combine.select.${row.name}`,
    pattern: twoConstants,
    guards: [
      typed(1, S1),
      isNoPointer,
      need<Constants>(
        ({ yes, no, result }) => row.fits(unsigned(yes, result), unsigned(no, result), unsigned(-1n, result)),
        `The arms are not ${row.arms}.`,
      ),
    ],
    emit(build, { root, result, condition, ifTrue, ifFalse, yes, no }) {
      const extended = spread(build, row.then ? build.register(result.type!) : result, condition, row);
      if (!row.then) return;
      const other =
        row.then === 'G_SHL'
          ? build.constant(result.type!, bitLength(unsigned(yes | no, result)) - 1)
          : row.negates
            ? ifTrue
            : ifFalse;
      build.flagged(row.then === 'G_ADD' ? 0 : root.flags, row.then, result, extended, other);
    },
    why: () =>
      `The arms are ${row.arms}, so a ${row.extension} of the ${row.negates ? 'negated ' : ''}condition${row.then ? ` and a ${row.then} give` : ' gives'} the same.`,
  }),
);

function truth(value: 0 | 1): Pattern {
  const holds = (each: Register): boolean => isUndefined(each) || constantOf(each) === BigInt(-value);
  return registerThat(undefined, String(value === 1), (register) =>
    register.type!.isVector
      ? producerThroughCopies(register, 'G_BUILD_VECTOR')?.sources.every(holds) === true
      : holds(register),
  );
}

function asLogic(
  name: string,
  opcode: 'G_AND' | 'G_OR',
  negates: boolean,
  pattern: Pattern<{ condition: Register; other: Register }>,
): CombineRule {
  return patternRule({
    id: `combine.select.${name}`,
    pattern,
    guards: [
      {
        needs: ({ condition, result }) => widthOf(result) === 1 && condition.type === result.type,
        otherwise: 'It does not select booleans.',
      },
    ],
    emit(build, { root, result, condition, other }) {
      const first = spread(build, build.register(result.type!), condition, { negates, extension: 'G_ZEXT' });
      build.flagged(
        opcode === 'G_OR' ? root.flags : 0,
        opcode,
        result,
        first,
        build.value('G_FREEZE', result.type!, other),
      );
    },
    why: ({ other }) =>
      `A select of booleans with one known arm is a ${opcode}. ${other} is frozen, as the select would have hidden its poison.`,
  });
}

export const ofBooleans = [
  asLogic('or', 'G_OR', false, tree('G_SELECT', 'condition', anyOf('condition', truth(1)), 'other')),
  asLogic('and', 'G_AND', false, tree('G_SELECT', 'condition', 'other', anyOf('condition', truth(0)))),
  asLogic('or-not', 'G_OR', true, tree('G_SELECT', 'condition', 'other', truth(1))),
  asLogic('and-not', 'G_AND', true, tree('G_SELECT', 'condition', truth(0), 'other')),
];

export type Extreme = { test: string; a: Register; b: Register; isCrossed: boolean };

/** A select between the two operands of its compare. */
export function betweenCompared(compare: Pattern<{ test: string; a: Register; b: Register }>): Pattern<Extreme> {
  return anyOf(
    tagged({ isCrossed: false as boolean }, tree('G_SELECT', compare, 'a', 'b')),
    tagged({ isCrossed: true as boolean }, tree('G_SELECT', compare, 'b', 'a')),
  );
}

const testOfArms = ({ test, isCrossed }: Extreme): string => (isCrossed ? swapped(test) : test);

export const integerExtremes = (
  [
    ['ug', 'G_UMAX'],
    ['sg', 'G_SMAX'],
    ['ul', 'G_UMIN'],
    ['sl', 'G_SMIN'],
  ] as const
).map(([order, opcode]) =>
  patternRule({
    id: `combine.select.${opcode.slice(2).toLowerCase()}`,
    pattern: betweenCompared(behindCopies(once(tree('G_ICMP', predicate('test'), 'a', 'b')))),
    guards: [
      isNoPointer,
      {
        needs: (found) => testOfArms(found).startsWith(order),
        otherwise: `Its compare does not pick as ${opcode} does.`,
      },
      { emits: ({ result }) => [opcode, result.type!] },
    ],
    emit: (build, { root, result }) => build.value(opcode, result, ...root.sources.slice(1)),
    why: ({ a, b }) => `It compares ${a} with ${b} and then picks one of them, as ${opcode} does.`,
  }),
);

const floatCompare = once(tree('G_FCMP', predicate('test'), 'a', 'b'));

/** The instruction that agrees with the select on every input, NaNs included. */
function floatExtremeOf(found: Found<Extreme>, context: CombineContext): OpcodeName | undefined {
  const { a, b, isCrossed, result } = found;
  const outcomes = outcomesOf(testOfArms(found));
  const order = outcomes & (Outcome.less | Outcome.greater);
  const [isFirstSafe, isSecondSafe] = (isCrossed ? [b, a] : [a, b]).map((each) => isNeverNaN(each, 'any'));
  if ((order !== Outcome.less && order !== Outcome.greater) || (!isFirstSafe && !isSecondSafe)) return undefined;
  const [ignoring, passing] =
    order === Outcome.less ? (['G_FMINNUM', 'G_FMINIMUM'] as const) : (['G_FMAXNUM', 'G_FMAXIMUM'] as const);
  const passesNaN = isFirstSafe === !(outcomes & Outcome.unordered);
  const choices = isFirstSafe && isSecondSafe ? [ignoring, passing] : [passesNaN ? passing : ignoring];
  const opcode = choices.find((each) => isLegal(context, [each, result.type!]));
  // Of 0.0 and -0.0, the instructions that ignore a NaN may give either.
  return opcode === passing || [a, b].some((each) => (floatOf(each)?.value ?? 0) !== 0) ? opcode : undefined;
}

export const floatExtreme = patternRule({
  id: 'combine.select.float-extreme',
  pattern: betweenCompared(anyOf(floatCompare, once(tree('G_TRUNC', floatCompare)))),
  guards: [
    {
      needs: (found, context) => floatExtremeOf(found, context) !== undefined,
      otherwise: 'No legal minimum or maximum treats NaNs and zeros in the same way.',
    },
  ],
  emit: (build, found, context) =>
    build.value(floatExtremeOf(found, context)!, found.result, ...found.root.sources.slice(1)),
  why: (found, context) =>
    `It compares ${found.a} with ${found.b} and then picks one of them, as ${floatExtremeOf(found, context)} does.`,
});

function branchToNextBlock(root: Instruction): Instruction | undefined {
  const { previous, block } = root;
  if (previous?.opcode !== 'G_BRCOND') return undefined;
  const taken = previous.operand(1, 'block').block;
  const { blocks } = block!.parent;
  return taken !== root.operand(0, 'block').block && blocks[blocks.indexOf(block!) + 1] === taken
    ? previous
    : undefined;
}

export const invertedBranch = rule<Instruction>({
  id: 'combine.branch.invert',
  opcodes: ['G_BR'],
  shape: 'a conditional branch to the next block just before it',
  match: branchToNextBlock,
  emit(build, branch, _context, root) {
    const [condition, other] = [branch.register(0), root.operands[0]];
    const negated = build
      .inPlaceOf(branch)
      .value('G_XOR', condition.type!, condition, build.constant(condition.type!, 1));
    build.setOperand(root, 0, branch.operands[1]);
    build.reshape(branch, [negated, other]);
  },
  why: (branch) =>
    `${branch.operand(1, 'block').block} comes next, so the condition is inverted, and the code can fall through to it.`,
});
