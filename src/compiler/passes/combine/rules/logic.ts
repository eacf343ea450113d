// G_AND, G_OR and G_XOR.
import { bitLength } from '../../../analysis/bit-facts.ts';
import type { Instruction } from '../../../mir/instruction.ts';
import { definitionOf, producer } from '../../../mir/look.ts';
import { floatPredicate, intPredicate } from '../../../mir/operands.ts';
import type { Register } from '../../../mir/registers.ts';
import { S32, S64 } from '../../../mir/types.ts';
import { typed } from '../../../rewrite/guards.ts';
import {
  allOf,
  anyOf,
  behindCopies,
  constant,
  either,
  named,
  ofType,
  once,
  registerThat,
  rest,
  tree,
} from '../../../rewrite/patterns.ts';
import { patternRule, rule } from '../context.ts';
import { directOrSplatOf, isLowMask, small, unsigned } from '../facts/constants.ts';
import { isTruncationFree, isZeroExtensionFree } from '../facts/costs.ts';
import { inverseFloat, inverseInteger } from '../facts/predicates.ts';
import { areEqual, isReadOnce, READ_ONCE } from '../facts/readers.ts';

const LOGIC = ['G_AND', 'G_OR', 'G_XOR'] as const;
const HOISTED = ['G_ANYEXT', 'G_SEXT', 'G_ZEXT', 'G_TRUNC', 'G_AND', 'G_ASHR', 'G_LSHR', 'G_SHL'] as const;

export const beforeBothSides = patternRule({
  id: 'combine.logic.before-both-sides',
  pattern: tree(
    LOGIC,
    allOf(READ_ONCE, behindCopies(named('left', tree(HOISTED, 'a', rest('leftRest'))))),
    allOf(READ_ONCE, behindCopies(named('right', tree(HOISTED, 'b', rest('rightRest'))))),
  ),
  guards: [
    {
      needs: ({ left, right, a, b, leftRest, rightRest }) =>
        left.opcode === right.opcode && a.type === b.type && leftRest.every((each) => areEqual(each, rightRest[0])),
      otherwise: 'The two operands are not made in the same way.',
    },
    {
      needs: ({ left, a, result }) =>
        left.opcode !== 'G_TRUNC' ||
        !isTruncationFree(a.type!, result.type!) ||
        !isZeroExtensionFree(result.type!, a.type!),
      otherwise: 'The truncations are free, so a wider operation would gain nothing.',
    },
    { emits: ({ root, a }) => [root.opcode, a.type!] },
  ],
  emit: (build, { root, result, left, a, b, leftRest }) =>
    build.fresh(0, left.opcode, result, build.fresh(0, root.opcode, a.type!, a, b), ...leftRest),
  why: ({ root, left }) =>
    `Both operands come from the same ${left.opcode}, so the ${root.opcode} goes first and one of those does.`,
});

export const narrowedByMask = patternRule({
  id: 'combine.and.narrows-operation',
  pattern: tree(
    'G_AND',
    allOf(READ_ONCE, behindCopies(named('wide', tree(['G_ADD', 'G_SUB', 'G_MUL', ...LOGIC], rest())))),
    0xffffffff,
  ),
  guards: [typed(0, S64)],
  emit(build, { root, wide }) {
    const narrow = build.value(wide.opcode, S32, ...wide.sources.map((source) => build.value('G_TRUNC', S32, source)));
    build.setOperand(root, 1, build.value('G_ZEXT', S64, narrow));
  },
  why: ({ wide }) => `Only the low 32 bits of the ${wide.opcode} are kept, so it is done in 32 bits.`,
});

const twoMasks = either('G_AND', either('G_AND', 'value', small('inner')), small('outer'));

export const masksWithNothingShared = patternRule({
  id: 'combine.and.disjoint-masks',
  pattern: twoMasks,
  guards: [{ needs: ({ inner, outer }) => (inner & outer) === 0n, otherwise: 'The masks share a bit.' }],
  emit: (build, { result }) => build.forward(result, build.constant(result.type!, 0)),
  why: () => 'The two masks share no bit, so the result is 0.',
});

export const masksInARow = patternRule({
  id: 'combine.and.two-masks',
  pattern: twoMasks,
  emit: (build, { result, value, inner, outer }) =>
    build.value('G_AND', result, value, build.constant(result.type!, inner & outer)),
  why: ({ inner, outer }) => `Masking with ${inner} and then ${outer} is masking with ${inner & outer}.`,
});

export const setThenCleared = patternRule({
  id: 'combine.and.clears-or',
  pattern: either('G_AND', either('G_OR', 'value', small('set')), allOf('mask', small('kept'))),
  guards: [{ needs: ({ set, kept }) => (set & kept) === 0n, otherwise: 'The mask keeps a bit that the G_OR sets.' }],
  emit: (build, { root, value, mask }) => build.reshape(root, [value, mask]),
  why: ({ value }) => `The mask clears every bit that the G_OR sets, so it reads ${value} directly.`,
});

const sharedAnd = once(either('G_AND', 'value', 'shared'));

export const xorOfAnd = patternRule({
  id: 'combine.xor.of-and',
  pattern: anyOf(
    tree('G_XOR', sharedAnd, 'shared'),
    tree(
      'G_XOR',
      registerThat('shared', 'free of a G_AND', (each) => !producer(each, 'G_AND')),
      sharedAnd,
    ),
  ),
  emit: (build, { root, value, shared }) =>
    build.reshape(root, [build.not(value.type!, value), shared], { opcode: 'G_AND' }),
  why: ({ value, shared }) => `This keeps the bits of ${shared} that ${value} lacks, which is an and-not.`,
});

/** Compares of one kind, with the G_ANDs and G_ORs that join them, where nothing else reads any of it. */
function compareTree(root: Instruction): Instruction[] | undefined {
  const truth = directOrSplatOf(root.register(2));
  if (truth === undefined || unsigned(truth, root.register(0)) !== 1n) return undefined;
  const nodes: Instruction[] = [];
  const registers: Register[] = [root.register(1)];
  for (const register of registers) {
    const node = definitionOf(register);
    if (!node || !isReadOnce(register) || !/^G_(AND|OR|[IF]CMP)$/.test(node.opcode)) return undefined;
    if (!node.opcode.endsWith('CMP')) registers.push(...node.sources);
    nodes.push(node);
  }
  const has = (opcode: string): boolean => nodes.some((node) => node.opcode === opcode);
  return has('G_ICMP') && has('G_FCMP') ? undefined : nodes;
}

export const negatedCompares = rule({
  id: 'combine.xor.negated-compare',
  opcodes: ['G_XOR'],
  shape: 'the negation of compares of one kind that nothing else reads',
  match: compareTree,
  emit(build, nodes, _context, root) {
    for (const node of nodes) {
      const test = node.operands[1];
      if (test.kind !== 'predicate') build.edit(node, { opcode: node.opcode === 'G_AND' ? 'G_OR' : 'G_AND' });
      else
        build.setOperand(
          node,
          1,
          test.isFloat ? floatPredicate(inverseFloat(test.name)) : intPredicate(inverseInteger(test.name)),
        );
    }
    build.forward(root.register(0), root.register(1));
  },
  why: (nodes) =>
    nodes.length === 1
      ? 'The compare can test the opposite itself, so no negation is needed.'
      : 'By De Morgan’s laws each compare tests the opposite, and G_AND and G_OR change places.',
});

const fillsAHalf = (value: bigint): boolean =>
  value === -1n ||
  (value < 0n ? isLowMask(~value) && bitLength(~value) <= 32 : isLowMask(value) && bitLength(value) >= 32);

export const byHalves = patternRule({
  id: 'combine.logic.by-halves',
  pattern: tree(
    ['G_AND', 'G_OR'],
    'value',
    allOf('mask', constant(undefined, { noun: 'a run of ones that fills one half', test: fillsAHalf })),
  ),
  guards: [typed(0, S64)],
  emit(build, { root, result, value, mask }) {
    const [values, masks] = [value, mask].map((each) => build.freshHalves(root.flags, each));
    const halves = [0, 1].map((half) => build.fresh(root.flags, root.opcode, S32, values[half], masks[half]));
    build.fresh(root.flags, 'G_MERGE_VALUES', result, ...halves);
  },
  why: ({ root }) => `One half of the constant is all ones, so the ${root.opcode} is split, and that half folds away.`,
});

export const intoLowHalf = patternRule({
  id: 'combine.or.into-low-half',
  pattern: either('G_OR', behindCopies(tree('G_ZEXT', ofType('narrow', S32))), 'wide'),
  guards: [typed(0, S64)],
  emit(build, { root, result, wide, narrow }) {
    const [low, high] = build.freshHalves(root.flags, wide);
    build.fresh(root.flags, 'G_MERGE_VALUES', result, build.fresh(root.flags, 'G_OR', S32, low, narrow), high);
  },
  why: ({ wide, narrow }) => `${narrow} has only 32 bits, so the high half of ${wide} passes through.`,
});
