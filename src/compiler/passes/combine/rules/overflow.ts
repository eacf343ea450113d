// Arithmetic that also says whether it overflowed.
import { knownBits, signBitCount } from '../../../analysis/known-bits.ts';
import { Flag } from '../../../mir/instruction.ts';
import type { Instruction } from '../../../mir/instruction.ts';
import { constantOf, producerThroughCopies } from '../../../mir/look.ts';
import type { Register } from '../../../mir/registers.ts';
import type { Found } from '../../../rewrite/matcher.ts';
import { ANY, behindCopies, named, registerThat, tree } from '../../../rewrite/patterns.ts';
import type { Subtarget } from '../../../target/subtarget.ts';
import { emits, patternRule } from '../context.ts';
import { boundsOf } from '../facts/bounds.ts';
import { constantOrSplat, directOrSplatOf, exactly, widthOf } from '../facts/constants.ts';
import { isReadOnce, readersOf } from '../facts/readers.ts';

const ADDS = ['G_UADDO', 'G_SADDO'] as const;
const isSigned = ({ opcode }: Instruction): boolean => opcode.startsWith('G_S');
const promiseOf = (root: Instruction): 'nsw' | 'nuw' => (isSigned(root) ? 'nsw' : 'nuw');
const asOperand = (root: Instruction, value: bigint): bigint =>
  (isSigned(root) ? BigInt.asIntN : BigInt.asUintN)(widthOf(root.register(0)), value);
const sumOverflows = (root: Instruction, a: bigint, b: bigint): boolean =>
  asOperand(root, a) + asOperand(root, b) !== asOperand(root, a + b);
const emitsFlag = emits<Found<unknown>>(({ root }) => ['G_CONSTANT', root.type(1)]);

export const unreadCarry = patternRule({
  id: 'combine.overflow.unread',
  pattern: tree(ADDS, 'a', 'b'),
  guards: [
    { needs: ({ root }) => readersOf(root.register(1)).length === 0, otherwise: 'The overflow is read.' },
    { emits: ({ result }) => ['G_ADD', result.type!] },
  ],
  emit(build, { root, result, a, b }) {
    build.value('G_ADD', result, a, b);
    build.undefined(root.register(1));
  },
  why: ({ root }) => `Nothing reads the overflow ${root.register(1)}, so a plain add does.`,
});

const isConstant = (register: Register): boolean =>
  producerThroughCopies(register, 'G_BUILD_VECTOR')?.sources.every((each) => constantOf(each) !== undefined) ??
  constantOf(register) !== undefined;

export const constantToTheRight = patternRule({
  id: 'combine.overflow.commute',
  pattern: tree(
    ADDS,
    registerThat('a', 'a constant', isConstant),
    registerThat('b', 'a variable', (each) => !isConstant(each)),
  ),
  emit: (build, { root, a, b }) => build.emit(root.opcode, root.results, [b, a]),
  why: ({ a }) => `The constant ${a} moves to the right, where later rules look for it.`,
});

export const ofConstants = patternRule({
  id: 'combine.overflow.constants',
  pattern: tree(ADDS, constantOrSplat('a'), constantOrSplat('b')),
  guards: [emitsFlag],
  emit(build, { root, result, a, b }) {
    build.constant(result, a + b);
    build.constant(root.register(1), Number(sumOverflows(root, a, b)));
  },
  why: () => 'Both operands are constants, so the sum and its overflow are worked out now.',
});

export const plusZero = patternRule({
  id: 'combine.overflow.plus-zero',
  pattern: tree(ADDS, 'value', exactly(0)),
  guards: [emitsFlag],
  emit(build, { root, result, value }) {
    build.value('COPY', result, value);
    build.constant(root.register(1), 0);
  },
  why: () => 'Adding 0 changes nothing, and cannot overflow.',
});

export const twoConstants = patternRule({
  id: 'combine.overflow.two-constants',
  pattern: tree(
    ADDS,
    behindCopies(named('sum', tree('G_ADD', 'value', constantOrSplat('inner')))),
    constantOrSplat('outer'),
  ),
  guards: [
    {
      needs: ({ root, result, sum }) => isReadOnce(result) && sum.has(promiseOf(root)),
      otherwise: 'The first add may overflow, or the result is not read exactly once.',
    },
    {
      needs: ({ root, inner, outer }) => !sumOverflows(root, inner, outer),
      otherwise: 'The sum of the constants overflows.',
    },
  ],
  emit: (build, { root, value, inner, outer }) =>
    build.emit(root.opcode, root.results, [value, build.constant(value.type!, inner + outer)]),
  why: () => 'The first add promises not to overflow, so the two constants make one.',
});

/** Whether it overflows, if the known bits settle that. */
function knownOverflow(root: Instruction, target: Subtarget): boolean | undefined {
  const { opcode, sources } = root;
  if (opcode === 'G_SADDO' && sources.every((each) => signBitCount(each, target) > 1)) return false;
  const [[aLeast, aMost], [bLeast, bMost]] = sources.map((each) => boundsOf(knownBits(each, target), isSigned(root)));
  const [least, most] = opcode.includes('ADD') ? [aLeast + bLeast, aMost + bMost] : [aLeast - bMost, aMost - bLeast];
  const [leastWraps, mostWraps] = [least, most].map((each) => each !== asOperand(root, each));
  return leastWraps !== mostWraps || (leastWraps && least < 0n !== most < 0n) ? undefined : leastWraps;
}

export const settled = (
  [
    ['add', ADDS, 'G_ADD'],
    ['subtract', ['G_USUBO', 'G_SSUBO'], 'G_SUB'],
  ] as const
).map(([name, opcodes, plain]) =>
  patternRule({
    id: `combine.overflow.known-${name}`,
    pattern: tree(opcodes, 'a', 'b'),
    guards: [
      { emits: ({ result }) => [plain, result.type!] },
      emitsFlag,
      {
        needs: ({ root }, { target }) => knownOverflow(root, target) !== undefined,
        otherwise: 'It may or may not overflow.',
      },
    ],
    emit(build, { root, result, a, b }) {
      const overflows = knownOverflow(root, build.target);
      build.flagged(overflows ? 0 : Flag[promiseOf(root)], plain, result, a, b);
      build.constant(root.register(1), Number(overflows));
    },
    why: ({ root }, { target }) =>
      `By the known bits of its operands, it ${knownOverflow(root, target) ? 'always' : 'never'} overflows.`,
  }),
);

const WITH_CARRY = [
  ['G_UADDE', 'G_UADDO'],
  ['G_SADDE', 'G_SADDO'],
  ['G_USUBE', 'G_USUBO'],
  ['G_SSUBE', 'G_SSUBO'],
] as const;

export const noCarryIn = WITH_CARRY.map(([opcode, without]) =>
  patternRule({
    id: `combine.overflow.${opcode.slice(2).toLowerCase()}-of-zero`,
    pattern: tree(opcode, 'a', 'b', exactly(0, directOrSplatOf)),
    emit: (build, { root, a, b }) => build.reshape(root, [a, b], { opcode: without }),
    why: () => `The incoming carry is 0, so ${without} does.`,
  }),
);

export const doubled = (
  [
    ['unsigned', 'G_UMULO', 'G_UADDO'],
    ['signed', 'G_SMULO', 'G_SADDO'],
  ] as const
).map(([name, opcode, sum]) =>
  patternRule({
    id: `combine.overflow.${name}-times-two`,
    pattern: tree(opcode, 'value', exactly(2, directOrSplatOf)),
    emit: (build, { root, value }) => build.reshape(root, [value, value], { opcode: sum }),
    why: ({ value }) => `Doubling ${value} is adding it to itself, whose overflow is cheaper to find.`,
  }),
);

export const timesZero = patternRule({
  id: 'combine.overflow.times-zero',
  pattern: tree(['G_UMULO', 'G_SMULO'], ANY, exactly(0, directOrSplatOf)),
  guards: [emitsFlag],
  emit: (build, { root }) => root.results.forEach((result) => build.constant(result, 0)),
  why: () => 'Anything times 0 is 0, and cannot overflow.',
});
