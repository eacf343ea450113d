import type { Register } from '../../../../mir/registers.ts';
import { S1, S32, S64 } from '../../../../mir/types.ts';
import { targetLacks, typed } from '../../../../rewrite/guards.ts';
import { has16Bit, not } from '../../conditions.ts';
import { rule } from '../../context.ts';
import type { LegalizeRule } from '../../context.ts';
import { legal, lower, scalarize, unsupported } from '../../rows.ts';
import { table } from '../../table.ts';
import { FloatClass } from './classes.ts';
import { mayApproximate, mayReadDenormal } from './facts.ts';
import { formula } from './formula.ts';
import type { Formula, Problem } from './formula.ts';
import { isDouble, isHalf, isSingle, viaSingle } from './shared-rows.ts';

const LARGEST_SINGLE = 2 ** 128 - 2 ** 104;

/** Zero and infinity are their own roots, and would make a NaN of the refinement. */
function answerUnlessOwnRoot({ answer, build }: Problem, value: Register, root: Register): void {
  answer.select(build.value('G_IS_FPCLASS', S1, value, FloatClass.zero | FloatClass.positiveInfinity), value, root);
}

function singleRoot(refine: (math: Formula, value: Register) => Register): ReturnType<typeof formula> {
  return formula((problem, source) => {
    const { math } = problem;
    const isSmall = math.compare('ogt', 2 ** -96, source);
    const value = math.select(isSmall, math.multiply(source, 2 ** 32), source);
    const root = refine(math, value);
    answerUnlessOwnRoot(problem, value, math.select(isSmall, math.multiply(root, 2 ** -16), root));
  });
}

function bestOfNeighbours(math: Formula, value: Register): Register {
  const { build } = math;
  const estimate = math.call('sqrt', value);
  const [below, above] = [-1, 1].map((step) => {
    const neighbour = build.value('G_ADD', S32, estimate, build.constant(S32, step));
    return { neighbour, error: math.fma(math.negate(neighbour), estimate, value) };
  });
  const zero = math.constant(0);
  const notTooLarge = math.select(math.compare('ole', below.error, zero), below.neighbour, estimate);
  return math.select(math.compare('ogt', above.error, zero), above.neighbour, notTooLarge);
}

function corrected(math: Formula, value: Register, root: Register, halfInverse: Register): Register {
  return math.fma(math.fma(math.negate(root), root, value), halfInverse, root);
}

function fromInverseRoot(math: Formula, value: Register): Register {
  const inverse = math.plain.call('rsq', value);
  const rough = math.to(math.build.register(S32)).multiply(value, inverse);
  const half = math.constant(0.5);
  const halfInverse = math.multiply(inverse, half);
  const error = math.fma(math.negate(halfInverse), rough, half);
  const betterInverse = math.fma(halfInverse, error, halfInverse);
  return corrected(math, value, math.fma(rough, error, rough), betterInverse);
}

const doubleRoot = formula((problem, source) => {
  const { math, build } = problem;
  const { plain } = math;
  const [limit, zero] = [math.constant(2 ** -767), build.constant(S32, 0)];
  const isSmall = plain.compare('olt', source, limit);
  const scale = (value: Register, exponent: number): Register =>
    math.op('G_FLDEXP', value, build.value('G_SELECT', S32, isSmall, build.constant(S32, exponent), zero));
  const value = scale(source, 256);
  const [inverse, half] = [plain.call('rsq', value), math.constant(0.5)];
  const [halfInverse, rough] = [plain.multiply(inverse, half), plain.multiply(value, inverse)];
  const error = plain.fma(plain.negate(halfInverse), rough, half);
  const [better, betterInverse] = [plain.fma(rough, error, rough), plain.fma(halfInverse, error, halfInverse)];
  const root = corrected(plain, value, corrected(plain, value, better, betterInverse), betterInverse);
  answerUnlessOwnRoot(problem, value, scale(root, -128));
});

const clampInverseRoot = formula(({ math, answer, build }, source) => {
  const largest = math.type === S32 ? LARGEST_SINGLE : Number.MAX_VALUE;
  const variant = build.fn.info.mode.ieee ? '_IEEE' : '';
  answer.op(`G_FMAXNUM${variant}`, math.op(`G_FMINNUM${variant}`, math.call('rsq', source), largest), -largest);
});

const lacksClamp = targetLacks('an instruction for it', (target) => target.generation < 8);

export const rootRules: LegalizeRule[] = [
  ...table({
    family: 'float.sqrt',
    opcodes: ['G_FSQRT'],
    rows: [
      legal(isHalf, has16Bit),
      lower('half', 'uses the 32-bit instruction, which is exact enough', viaSingle('sqrt'), isHalf),
      lower(
        'approximate',
        'is one instruction',
        formula(({ answer }, source) => answer.call('sqrt', source)),
        isSingle,
        mayApproximate,
      ),
      lower(
        'neighbours',
        "scales small inputs up, and picks the best of the hardware's root and its two neighbours",
        singleRoot(bestOfNeighbours),
        isSingle,
        mayReadDenormal,
      ),
      lower(
        'single',
        'scales small inputs up, and refines a reciprocal square root',
        singleRoot(fromInverseRoot),
        isSingle,
        not(mayReadDenormal),
      ),
      lower('double', 'scales small inputs up, and refines a reciprocal square root three times', doubleRoot, isDouble),
      scalarize(0),
      unsupported(),
    ],
  }),
  rule({
    id: 'legalize.float.sqrt.clamped-inverse',
    opcodes: ['llvm.amdgcn.rsq.clamp'],
    guards: [lacksClamp, typed(0, S32, S64)],
    emit: clampInverseRoot,
    why: (_root, { target }) =>
      `${target.name} has no clamping form, so a minimum and a maximum keep the result finite.`,
  }),
  rule({
    id: 'legalize.float.sqrt.clamped-inverse.unsupported',
    opcodes: ['llvm.amdgcn.rsq.clamp'],
    guards: [lacksClamp],
    reject: (root) => `LLVM builds the clamp only for s32 and s64, not ${root.type(0)}.`,
  }),
];
