// The numbers that a function names, near which its behaviour is likely to change.
import type { MachineFunction } from '../mir/function.ts';
import type { Instruction } from '../mir/instruction.ts';
import type { Operand } from '../mir/operands.ts';
import { infoOf } from '../target/opcodes.ts';

export interface Constants {
  /** Floats are given by their bits. */
  readonly all: readonly bigint[];
  /** Those that are compared with, and the values that lead to them through a few steps of arithmetic. */
  readonly thresholds: readonly bigint[];
}

const COMPARES = /CMP|MIN|MAX|MED3/;
const MOVES = /^(COPY|G_(F?CONSTANT|[SZ]EXT|TRUNC))$|^[SV]_MOVK?_/;
const STEPS_BACK = 4;

/** From a result and one source, the other source. */
const INVERSES: readonly (readonly [RegExp, (result: bigint, source: bigint) => bigint[]])[] = [
  [/_ADD/, (result, term) => [result - term]],
  [/_SUB/, (result, term) => [result + term, term - result]],
  [/_XOR/, (result, term) => [result ^ term]],
  [/_MUL/, (result, factor) => (factor ? [result / factor] : [])],
  [/_[SU]DIV/, (result, divisor) => [result * divisor]],
  [/_L?SHL/, (result, amount) => [result >> (amount & 63n)]],
  [/_[LA]SHR/, (result, amount) => [result << (amount & 63n)]],
];

function sourcesOf(instruction: Instruction): Operand[] {
  const { operands: described } = infoOf(instruction);
  return instruction.operands.filter((operand, index) =>
    operand.kind === 'register'
      ? !operand.isDef && !operand.isImplicit
      : operand.kind !== 'immediate' || !/modifiers|clamp|omod|cpol|op_sel/.test(described[index]?.name ?? ''),
  );
}

const definitionOf = (operand: Operand): Instruction | undefined =>
  operand.kind === 'register' ? operand.register.definition : undefined;

function valueOf(operand: Operand | undefined, depth = STEPS_BACK): bigint | undefined {
  if (operand?.kind === 'immediate' || operand?.kind === 'integer') return operand.value;
  if (operand?.kind === 'float') return operand.pattern;
  const definition = operand && definitionOf(operand);
  return definition && depth > 0 && MOVES.test(definition.opcode)
    ? valueOf(sourcesOf(definition)[0], depth - 1)
    : undefined;
}

/** What may have to come in for `operand` to be `value`. */
function originsOf(operand: Operand, value: bigint, depth = STEPS_BACK): bigint[] {
  const definition = definitionOf(operand);
  if (!definition || depth === 0) return [value];
  const sources = sourcesOf(definition);
  if (MOVES.test(definition.opcode)) return originsOf(sources[0], value, depth - 1);
  const invert = INVERSES.find(([pattern]) => pattern.test(definition.opcode))?.[1];
  const constant = sources.map((source) => valueOf(source)).find((each) => each !== undefined);
  const variable = sources.find((source) => valueOf(source) === undefined);
  if (!invert || constant === undefined || !variable) return [value];
  return invert(value, constant).flatMap((origin) => originsOf(variable, origin, depth - 1));
}

export function constantsOf(functions: readonly MachineFunction[]): Constants {
  const [all, thresholds] = [new Set<bigint>(), new Set<bigint>()];
  for (const instruction of functions.flatMap(({ instructions }) => instructions)) {
    const sources = sourcesOf(instruction).filter(({ kind }) => kind !== 'predicate');
    for (const value of sources.flatMap((source) => valueOf(source) ?? [])) {
      all.add(value);
      if (!COMPARES.test(instruction.opcode)) continue;
      for (const other of sources.filter((source) => valueOf(source) === undefined))
        for (const origin of originsOf(other, value)) thresholds.add(origin);
    }
  }
  return { all: [...all], thresholds: [...thresholds] };
}
