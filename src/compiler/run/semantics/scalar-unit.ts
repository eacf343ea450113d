// SALU instructions: one result for the wave, and often SCC.
import { use } from '../../mir/operands.ts';
import { opcodeInfo } from '../../target/opcodes.ts';
import { SCC } from '../../target/physical-registers.ts';
import * as int from '../arithmetic/integers.ts';
import { SIGNED, UNSIGNED } from '../arithmetic/integers.ts';
import { isNonZero, known, signExtended, slice, undefinedBits } from '../bits.ts';
import type { Bits } from '../bits.ts';
import { machineOperation } from './machine-operations.ts';
import type { MachineOperation } from './machine-operations.ts';
import { argumentsOf, resultOf } from './meaning.ts';
import type { Meaning } from './meaning.ts';

/** SCC is a carry or an overflow after sums, which operand won after min and max, and otherwise "not zero". */
function conditionAfter({ stem, width, isSigned }: MachineOperation, args: Bits[], result: Bits): Bits {
  const family = isSigned ? SIGNED : UNSIGNED;
  if (width === 64 && /^(ADD|SUB)$/.test(stem)) return undefinedBits(1);
  if (/^ADDC?$/.test(stem)) return family.addOverflows(width, ...args);
  if (/^SUBB?$/.test(stem)) return family.subtractOverflows(width, ...args);
  if (/^LSHL\d_ADD$/.test(stem))
    return isNonZero(slice(int.add(64, { ...args[0], value: args[0].value << BigInt(stem[4]) }, args[1]), 32, 32));
  if (/^M(IN|AX)$/.test(stem))
    return int.compareIntegers(`${isSigned ? 's' : 'u'}${stem === 'MIN' ? 'lt' : 'gt'}`)(width, ...args);
  return isNonZero(result);
}

function arithmetic(operation: MachineOperation, setsScc: boolean, hasShortConstant: boolean): Meaning {
  const { width, resultWidth, stem, isSigned } = operation;
  return (wave, instruction) => {
    const args = argumentsOf(instruction).map((operand) => wave.scalar(operand, width));
    if (hasShortConstant) args[1] = isSigned ? signExtended(args[1], 16, 32) : slice(args[1], 0, 16);
    if (stem === 'ADDC' || stem === 'SUBB') args.push(wave.scc);
    const result = slice(operation.compute(wave)(width, ...args), 0, resultWidth);
    if (instruction.defCount > 0) wave.writeScalar(resultOf(instruction), result);
    if (setsScc) wave.scc = conditionAfter(operation, args, result);
  };
}

function conditionalSelect(width: number): Meaning {
  return (wave, instruction) => {
    const choices = argumentsOf(instruction).map((operand) => wave.scalar(operand, width));
    wave.writeScalar(resultOf(instruction), int.select(width, wave.scc, ...choices));
  };
}

/** Saves EXEC in the result, and then combines the source with it. */
function saveExec(operation: MachineOperation): Meaning {
  return (wave, instruction) => {
    const saved = known(wave.exec, wave.size);
    const exec = operation.compute(wave)(wave.size, wave.mask(argumentsOf(instruction)[0]), saved);
    wave.writeScalar(resultOf(instruction), saved);
    wave.assign(wave.target.exec, exec);
    wave.scc = isNonZero(exec);
  };
}

const moveShortConstant: Meaning = (wave, instruction) =>
  wave.writeScalar(resultOf(instruction), signExtended(wave.scalar(instruction.operands[1], 16), 16, 32));

const conditionalMove: Meaning = (wave, instruction) => {
  const result = resultOf(instruction);
  const width = wave.widthOf(result);
  const source = wave.scalar(instruction.operands[1], width);
  const value = instruction.opcode === 'S_CMOVK_I32' ? signExtended(source, 16, 32) : source;
  const old = wave.scalar(use(result.register, { subRegister: result.subRegister }), width);
  wave.writeScalar(result, int.select(width, wave.scc, value, old));
};

export function scalarMeaning(opcode: string): Meaning | undefined {
  const name = /^S_(.+?)(_term|_IMM_PSEUDO|_PSEUDO)?$/.exec(opcode)?.[1];
  if (!name || /_CO_/.test(name)) return undefined;
  if (name === 'MOVK_I32') return moveShortConstant;
  if (/^CMOVK?_/.test(name)) return conditionalMove;
  if (name.startsWith('CSELECT_B')) return conditionalSelect(Number(name.slice(-2)));
  const plain = name.replace(/^(ADD|MUL|CMP)K_/, '$1_');
  const operation = machineOperation(plain.replace('_SAVEEXEC', ''));
  if (!operation) return undefined;
  if (name.includes('_SAVEEXEC')) return saveExec(operation);
  return arithmetic(operation, opcodeInfo(opcode)?.implicitDefs.includes(SCC) ?? false, plain !== name);
}
