// Nests of minimums and maximums that are one instruction.
import { isNeverNaN } from '../../../../analysis/nan.ts';
import type { Instruction } from '../../../../mir/instruction.ts';
import { producer } from '../../../../mir/look.ts';
import type { Register } from '../../../../mir/registers.ts';
import { S16, S32 } from '../../../../mir/types.ts';
import { onBank, targetHas, typed } from '../../../../rewrite/guards.ts';
import type { SelectBuilder } from '../../builder.ts';
import { rule } from '../../context.ts';
import type { SelectRule } from '../../context.ts';
import { readerFor, sourceOperands, withModifiers } from '../../source-modifiers.ts';
import { vectorOpcode } from '../forms.ts';
import { MAX, MIN } from './operations.ts';

const [MINS, MAXES] = [MIN.split(' '), MAX.split(' ')];

/** By the outer operation: the inner ones that it joins with, and the instruction for both. */
const PAIRS: Readonly<Record<string, readonly [inner: readonly string[], name: string]>> = {
  ...Object.fromEntries(MAXES.map((opcode) => [opcode, [MINS, 'MINMAX']])),
  ...Object.fromEntries(MINS.map((opcode) => [opcode, [MAXES, 'MAXMIN']])),
  G_FMAXIMUM: [['G_FMINIMUM'], 'MINIMUMMAXIMUM'],
  G_FMINIMUM: [['G_FMAXIMUM'], 'MAXIMUMMINIMUM'],
};

function operandsOf(register: Register, opcodes: readonly string[]): Register[] | undefined {
  const opcode = register.definition?.opcode ?? '';
  return opcodes.includes(opcode) ? producer(register, opcode)!.sources : undefined;
}

const bothWays = (pair: readonly Register[] | undefined): (readonly Register[])[] =>
  pair ? [pair, pair.toReversed()] : [];
const isReadOnce = (register: Register): boolean => register.isVirtual && register.useCount === 1;

/** Finds a, b and c in max(min(a, b), min(max(a, b), c)), or in its mirror image. */
function medianOperands(root: Instruction): Register[] | undefined {
  const [opposite] = PAIRS[root.opcode];
  const same = opposite === MINS ? MAXES : MINS;
  for (const [first, second] of bothWays(root.sources)) {
    const pair = operandsOf(first, opposite);
    for (const [again, third] of bothWays(pair && operandsOf(second, opposite))) {
      const inner = operandsOf(again, same);
      if (bothWays(inner).some(([a, b]) => a === pair![0] && b === pair![1]))
        return [...(first === root.register(1) ? pair! : inner!), third];
    }
  }
  return undefined;
}

function nestedOperands(root: Instruction): Register[] | undefined {
  const [inner] = PAIRS[root.opcode];
  const canonicalized = (register: Register): Register | undefined =>
    producer(register, 'G_FCANONICALIZE')?.register(1);
  for (const unwrap of [canonicalized, (register: Register) => register]) {
    for (const [third, wrapped] of bothWays(root.sources)) {
      const nested = unwrap(wrapped);
      const pair = nested && isReadOnce(nested) && operandsOf(nested, inner);
      if (pair) return [...pair, third];
    }
  }
  return undefined;
}

function emitThree(build: SelectBuilder, name: string, root: Instruction, operands: readonly Register[]): void {
  const opcode = vectorOpcode(`V_${name}_F${root.type(0).bits}`, build.target);
  build.machine(
    opcode,
    root.results,
    sourceOperands(
      build,
      operands.map((operand) => withModifiers(operand)),
      readerFor(opcode),
    ),
  );
}

export const minMaxRules: readonly SelectRule[] = [
  rule({
    id: 'select.float.median',
    opcodes: [...MINS, ...MAXES],
    shape: 'the shape max(min(a, b), min(max(a, b), c))',
    match: medianOperands,
    guards: [
      onBank(0, 'vgpr'),
      typed(0, S16, S32),
      {
        holds: (root, { target }) => root.type(0) === S32 || target.generation >= 9,
        whyNot: (_root, { target }) => `${target.name} lacks a median of halves.`,
      },
      {
        holds: (root) => isNeverNaN(root.register(0), 'any'),
        whyNot: (root) => `${root.register(0)} may be a NaN, which the median instruction treats differently.`,
      },
    ],
    emit: (build, operands, _context, root) => emitThree(build, 'MED3', root, operands),
    why: ([a, b, c]) => `With no NaNs about, these minimums and maximums pick the median of ${a}, ${b} and ${c}.`,
  }),
  rule({
    id: 'select.float.min-and-max',
    opcodes: Object.keys(PAIRS),
    shape: 'a minimum inside a maximum, or the reverse, that nothing else reads',
    match: nestedOperands,
    guards: [
      onBank(0, 'vgpr'),
      typed(0, S16, S32),
      targetHas('joint minimum and maximum instructions', ({ generation }) => generation >= 11),
      {
        holds: (root, { target }) => !root.opcode.endsWith('IMUM') || target.has('ieee-minimum-maximum-insts'),
        whyNot: (_root, { target }) => `${target.name} lacks minimums and maximums that pass NaNs on.`,
      },
    ],
    emit: (build, operands, _context, root) => emitThree(build, PAIRS[root.opcode][1], root, operands),
    why: ([a, b, c]) => `One instruction compares ${a} with ${b}, and then the winner with ${c} the other way.`,
  }),
];
