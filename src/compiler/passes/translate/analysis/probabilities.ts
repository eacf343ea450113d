// llc's guess at which way a branch goes. The first of its hints that applies decides.
import type { IrBlock } from '../../../ir/block.ts';
import { isUndefined, isZero, unsignedValue } from '../../../ir/constants.ts';
import type { IrInstruction } from '../../../ir/instruction.ts';
import { FLOAT_OPCODES, INTEGER_OPCODES } from '../../../ir/operation.ts';
import { isConstant } from '../../../ir/values.ts';
import type { IrValue } from '../../../ir/values.ts';
import { NotModelled } from '../../../rewrite/failures.ts';
import { compareIntegers, computeIntegers } from '../../../rewrite/fold.ts';
import { CERTAIN } from '../../../syntax/mir/control-flow.ts';
import { WEIGHT } from './block-weights.ts';
import type { BlockWeights, IrLoop } from './block-weights.ts';

export interface Odds {
  /** Of the two ways, out of `CERTAIN`. */
  readonly probabilities: readonly number[];
  /** What the guess goes by, as the end of a sentence. */
  readonly grounds: string;
}

const TRIPS_OF_A_LOOP = 31;
const LIKELY = [20, 12];
const UNLIKELY = [12, 20];
const NEARLY_CERTAIN = [2 ** 20 - 1, 1];
/** By the constant that an integer is compared with. */
const INTEGER_HINTS: Readonly<Record<string, Readonly<Record<string, readonly number[]>>>> = {
  0: { eq: UNLIKELY, ne: LIKELY, slt: UNLIKELY, sgt: LIKELY },
  1: { slt: UNLIKELY },
  '-1': { eq: UNLIKELY, ne: LIKELY, sgt: LIKELY },
};
const FLOAT_HINTS: Readonly<Record<string, readonly number[]>> = {
  oeq: LIKELY,
  one: LIKELY,
  une: LIKELY,
  ueq: UNLIKELY,
  ord: NEARLY_CERTAIN,
  uno: NEARLY_CERTAIN.toReversed(),
};
const BINARY: ReadonlySet<string> = new Set([...INTEGER_OPCODES, ...FLOAT_OPCODES]);

export function shares(weights: readonly number[]): number[] {
  const total = BigInt(weights.reduce((a, b) => a + b));
  return weights.map((weight) => Number((BigInt(weight) * BigInt(CERTAIN) + total / 2n) / total));
}

export function oddsOf(branch: IrInstruction, weights: BlockWeights): Odds {
  const odds = statedOdds(branch, weights) ?? oddsByWeight(branch, weights) ?? oddsByCondition(branch.operands[0]);
  return odds ?? { probabilities: shares([1, 1]), grounds: 'nothing favours either way' };
}

function statedOdds(branch: IrInstruction, weights: BlockWeights): Odds | undefined {
  const node = branch.attached('prof');
  if (node?.string(0) !== 'branch_weights') return undefined;
  let stated = node.items
    .flatMap((_, index) => node.integer(index) ?? [])
    .map((each) => Number(BigInt.asUintN(32, each)));
  if (stated.length !== 2) return undefined;
  const scale = Math.floor((stated[0] + stated[1]) / (2 ** 32 - 1)) + 1;
  if (stated[0] + stated[1] >= 2 ** 32) stated = stated.map((weight) => Math.floor(weight / scale));
  const isNever = branch.blocks.map((to) => weights.ofEdge(branch.block!, to) === WEIGHT.never);
  let probabilities = shares(stated[0] + stated[1] === 0 || isNever.every(Boolean) ? [1, 1] : stated);
  if (isNever[0] !== isNever[1]) {
    const rare = Math.min(1, probabilities[isNever.indexOf(true)]);
    probabilities = isNever.map((never) => (never ? rare : CERTAIN - rare));
  }
  return { probabilities, grounds: 'the IR states their weights' };
}

function oddsByWeight(branch: IrInstruction, weights: BlockWeights): Odds | undefined {
  const from = branch.block!;
  const loop = weights.loops.get(from);
  const lessened = (weight: number | undefined, divisor: number): number | undefined =>
    weight === WEIGHT.never ? weight : Math.max(WEIGHT.least, Math.floor((weight ?? WEIGHT.usual) / divisor));
  const unlikely = loop ? selfDefeatingWays(branch, loop) : [];
  const known = branch.blocks.map((to) => {
    const weight = weights.leavesLoop(from, to)
      ? lessened(weights.ofEdge(from, to), TRIPS_OF_A_LOOP)
      : weights.ofEdge(from, to);
    return unlikely.includes(to) ? lessened(weight, 2) : weight;
  });
  if (known.every((weight) => weight === undefined) || known.every((weight) => weight === WEIGHT.never))
    return undefined;
  const grounds = branch.blocks.some((to) => weights.leavesLoop(from, to))
    ? `a loop is taken to run about ${TRIPS_OF_A_LOOP + 1} times`
    : unlikely.length > 0
      ? 'one way sets a value that makes the next turn of the loop take the other'
      : 'a way that ends in a trap or a cold call is rare';
  return { probabilities: shares(known.map((weight) => weight ?? WEIGHT.usual)), grounds };
}

/** The successors that hand the loop a constant for which the branch does not come back to them. */
function selfDefeatingWays({ operands: [condition], blocks }: IrInstruction, loop: IrLoop): IrBlock[] {
  if (condition.kind !== 'instruction' || !condition.details.predicate || !isConstant(condition.operands[1])) return [];
  const chain: IrInstruction[] = [];
  let [source] = condition.operands;
  for (
    ;
    source.kind === 'instruction' && BINARY.has(source.opcode) && isConstant(source.operands[1]);
    [source] = source.operands
  ) {
    if (!loop.has(source.block)) return [];
    chain.push(source);
  }
  if (source.kind !== 'instruction' || !source.isPhi || !loop.has(source.block)) return [];
  const found: IrBlock[] = [];
  const phis = new Set([source]);
  for (const phi of phis) {
    phi.operands.forEach((value, index) => {
      const from = phi.blocks[index];
      if (!loop.has(from)) return;
      if (value.kind === 'instruction' && value.isPhi) phis.add(value);
      else if (isConstant(value) && blocks.includes(from)) {
        const outcome = outcomeFor(value, chain, condition);
        if (outcome !== undefined && from === blocks[outcome ? 1 : 0]) found.push(from);
      }
    });
  }
  return found;
}

function outcomeFor(start: IrValue, chain: readonly IrInstruction[], comparison: IrInstruction): boolean | undefined {
  if (start.kind === 'poison') return undefined;
  const constants = [start, ...[...chain, comparison].map(({ operands }) => operands[1])];
  if (start.type.kind !== 'integer' || constants.some((each) => each.kind !== 'integer')) {
    throw new NotModelled(
      `the probability of a branch on a loop's ${isUndefined(start) ? 'undefined' : start.type.text} value`,
    );
  }
  const { bits } = start.type;
  const [first, ...others] = constants.map((each) => (each.kind === 'integer' ? unsignedValue(each) : 0n));
  const result = chain.reduceRight<bigint | undefined>(
    (value, { opcode }, index) =>
      value === undefined ? value : computeIntegers(`G_${opcode.toUpperCase()}`, value, others[index], bits),
    first,
  );
  return result === undefined
    ? undefined
    : compareIntegers(comparison.details.predicate!, result, others.at(-1)!, bits);
}

function oddsByCondition(condition: IrValue): Odds | undefined {
  if (condition.kind !== 'instruction' || !condition.details.predicate) return undefined;
  const { opcode, operands, details } = condition;
  const hinted = (
    hints: Readonly<Record<string, readonly number[]>> | undefined,
    grounds: string,
  ): Odds | undefined => {
    const weights = hints?.[details.predicate!];
    return weights && { probabilities: shares(weights), grounds };
  };
  if (opcode === 'fcmp') return hinted(FLOAT_HINTS, 'llc has a fixed guess for this comparison of floats');
  if (operands[0].type.kind === 'pointer') return hinted({ eq: UNLIKELY, ne: LIKELY }, 'pointers are seldom equal');
  const [left, right] = [operands[0], hoistedConstant(operands[1])];
  if (right.kind !== 'integer') return undefined;
  const mask = left.kind === 'instruction' && left.opcode === 'and' ? hoistedConstant(left.operands[1]) : undefined;
  if (mask?.kind === 'integer' && !isZero(mask) && (unsignedValue(mask) & (unsignedValue(mask) - 1n)) === 0n)
    return undefined;
  const constant = unsignedValue(right) === 1n ? 1n : right.value;
  return hinted(INTEGER_HINTS[String(constant)], 'an integer is seldom zero or negative');
}

function hoistedConstant(value: IrValue): IrValue {
  return value.kind === 'instruction' && value.opcode === 'bitcast' ? value.operands[0] : value;
}
