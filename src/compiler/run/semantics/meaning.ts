import type { Instruction } from '../../mir/instruction.ts';
import type { OperandName } from '../../mir/names.ts';
import type { Operand, RegisterOperand } from '../../mir/operands.ts';
import { operandIndex } from '../../target/opcodes.ts';
import {
  add,
  convertFloat,
  flushDenormal,
  fusedMultiplyAdd,
  hasPayload,
  multiply,
  withNanOpen,
  withNanSettled,
} from '../arithmetic/floats.ts';
import type { Operation } from '../arithmetic/integers.ts';
import type { Bits } from '../bits.ts';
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

export function named(instruction: Instruction, name: OperandName): Operand | undefined {
  return instruction.operands[operandIndex(instruction.opcode, name) ?? -1];
}

/** 0 if the opcode has no such operand. */
export function namedNumber(instruction: Instruction, name: OperandName): number {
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

function asInput({ fn }: Wave, width: number, bits: Bits): Bits {
  const { fp32InputDenormals, fp64Fp16InputDenormals } = fn.info.mode;
  const input = withNanSettled(width, bits);
  return (width === 32 ? fp32InputDenormals : fp64Fp16InputDenormals) ? input : flushDenormal(width, input);
}

function asResult({ fn, choices }: Wave, width: number, bits: Bits, sources: Bits[], from = width): Bits {
  const { fp32OutputDenormals, fp64Fp16OutputDenormals } = fn.info.mode;
  const result = choices.leavesChoicesOpen
    ? withNanOpen(
        width,
        bits,
        sources.some((source) => hasPayload(from, source)),
      )
    : bits;
  return (width === 32 ? fp32OutputDenormals : fp64Fp16OutputDenormals) ? result : flushDenormal(width, result);
}

/** A float operation under the function's denormal mode. Only the first `floatCount` arguments are floats. */
export function inFloatMode(operation: Operation, wave: Wave, floatCount = Infinity): Operation {
  return (width, ...args) => {
    const inputs = args.map((bits, index) => (index < floatCount ? asInput(wave, width, bits) : bits));
    if (operation === fusedMultiplyAdd) wave.choices.fusionsMade?.noteFused(width, inputs[0], inputs[1], inputs[2]);
    return asResult(wave, width, operation(width, ...inputs), args.slice(0, floatCount));
  };
}

/** From one float format to another, under the denormal mode of each. */
export function conversionInFloatMode(to: number, wave: Wave): Operation {
  const convert = convertFloat(to);
  return (from, value) => asResult(wave, to, convert(from, asInput(wave, from, value)), [value], from);
}

/** Unlike a fused one, it rounds the product, and may flush it. */
export function multiplyThenAdd(wave: Wave): Operation {
  const [product, sum] = [inFloatMode(multiply, wave), inFloatMode(add, wave)];
  return (width, a, b, c) => sum(width, product(width, a, b), c);
}
