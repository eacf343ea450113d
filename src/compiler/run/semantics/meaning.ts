import type { Instruction } from '../../mir/instruction.ts';
import type { Operand, RegisterOperand } from '../../mir/operands.ts';
import { operandIndex } from '../../target/opcodes.ts';
import { flushDenormal } from '../arithmetic/floats.ts';
import type { Operation } from '../arithmetic/integers.ts';
import { notModelled } from '../stops.ts';
import type { Wave } from '../wave.ts';

/** What an instruction that does not branch does to the wave. */
export type Meaning = (wave: Wave, instruction: Instruction) => void;

/** By opcode, or by the name of an intrinsic. */
export type MeaningTable = Readonly<Record<string, Meaning | undefined>>;

export function resultOf(instruction: Instruction, index = 0): RegisterOperand {
  return instruction.operand(index, 'register');
}

/** The explicit operands after the results and the intrinsic's name. */
export function argumentsOf(instruction: Instruction): Operand[] {
  const first = instruction.defCount + (instruction.intrinsic ? 1 : 0);
  return instruction.operands.slice(first).filter((operand) => operand.kind !== 'register' || !operand.isImplicit);
}

export function named(instruction: Instruction, name: string): Operand | undefined {
  return instruction.operands[operandIndex(instruction.opcode, name) ?? -1];
}

/** 0 if the opcode has no such operand. */
export function namedNumber(instruction: Instruction, name: string): number {
  const operand = named(instruction, name);
  if (operand && operand.kind !== 'immediate') notModelled(`a ${name} that is not a number`);
  return Number(operand?.value ?? 0);
}

export function mapValues<From, To>(
  table: Readonly<Record<string, From>>,
  convert: (value: From) => To,
): Record<string, To> {
  return Object.fromEntries(Object.entries(table).map(([key, value]) => [key, convert(value)]));
}

/** A float operation under the function's denormal mode. */
export function inFloatMode(operation: Operation, { fn }: Wave): Operation {
  const { mode } = fn.info;
  return (width, ...args) => {
    const keepsInputs = width === 32 ? mode.fp32InputDenormals : mode.fp64Fp16InputDenormals;
    const keepsResult = width === 32 ? mode.fp32OutputDenormals : mode.fp64Fp16OutputDenormals;
    const result = operation(width, ...(keepsInputs ? args : args.map((bits) => flushDenormal(width, bits))));
    return keepsResult ? result : flushDenormal(width, result);
  };
}
