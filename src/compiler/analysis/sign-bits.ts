// How operations pass on copies of the sign bit, even when its value is unknown.
import type { Instruction } from '../mir/instruction.ts';
import { bitLength, largest, leadingZeros, lowMask } from './bit-facts.ts';
import type { KnownBits } from './bit-facts.ts';
import { loadedRanges } from './leaf-bits.ts';

interface Step {
  readonly definition: Instruction;
  readonly width: number;
  of(index: number): number;
  known(index: number): KnownBits;
}

interface SignBits {
  readonly count: number;
  /** LLVM stops here, without asking whether the known bits say more. */
  readonly isFinal: boolean;
}

const final = (count: number): SignBits => ({ count, isFinal: true });
const atLeast = (count: number): SignBits => ({ count: Math.max(count, 1), isFinal: false });

const BUFFER_LOADS: Readonly<Record<string, number>> = { SBYTE: 25, SSHORT: 17, UBYTE: 24, USHORT: 16 };

function loaded({ definition, width }: Step): SignBits {
  const memoryBits = definition.memory[0]?.type?.element.bits ?? width;
  const bounds = loadedRanges(definition).flat();
  const isZeroExtended = definition.opcode === 'G_ZEXTLOAD';
  const needed = bounds.map((bound) => bitLength(bound < 0n ? ~bound : bound) + 1);
  const isRangeUsable =
    definition.opcode === 'G_SEXTLOAD' ||
    memoryBits === width ||
    (isZeroExtended && bounds.every((bound) => bound >= 0n));
  if (bounds.length && isRangeUsable) return final(width + 1 - Math.max(...needed));
  if (definition.opcode === 'G_LOAD') return atLeast(1);
  return final(width - memoryBits + (isZeroExtended ? 0 : 1));
}

function sum({ definition, width, of, known }: Step): SignBits {
  const right = of(2);
  if (right === 1) return atLeast(1);
  const isNegation = definition.opcode === 'G_SUB' && largest(known(1)) === 0n;
  const isDecrement = definition.opcode === 'G_ADD' && known(2).ones === lowMask(width);
  if (isNegation || isDecrement) {
    const index = isNegation ? 2 : 1;
    if (largest(known(index)) <= 1n) return final(width);
    if (leadingZeros(known(index))) return atLeast(of(index));
  }
  return atLeast(Math.min(of(1), right) - 1);
}

export function structuralSignBits(step: Step): SignBits {
  const { definition, width, of, known } = step;
  const sourceWidth = (): number => definition.type(1).element.bits;
  switch (definition.opcode) {
    case 'G_SEXT':
      return final(of(1) + width - sourceWidth());
    case 'G_SEXT_INREG':
    case 'G_ASSERT_SEXT':
      return final(Math.max(of(1), width - Number(definition.immediate(2)) + 1));
    case 'G_LOAD':
    case 'G_SEXTLOAD':
    case 'G_ZEXTLOAD':
      return loaded(step);
    case 'G_AND':
    case 'G_OR':
    case 'G_XOR':
      return atLeast(Math.min(of(1), of(2)));
    case 'G_ADD':
    case 'G_SUB':
      return sum(step);
    case 'G_ASHR':
      return atLeast(Math.min(width, of(1) + (largest(known(2)) < width ? Number(known(2).ones) : 0)));
    case 'G_SHL': {
      const count = of(1) - Number(largest(known(2)));
      return count > 0 ? final(count) : atLeast(1);
    }
    case 'G_TRUNC': {
      const count = of(1) - (sourceWidth() - width);
      return count > 0 ? final(count) : atLeast(1);
    }
    case 'G_SELECT':
      return final(Math.min(of(2), of(3)));
    case 'G_SMIN':
    case 'G_SMAX':
    case 'G_UMIN':
    case 'G_UMAX':
      return final(Math.min(of(1), of(2)));
    case 'G_BUILD_VECTOR':
    case 'G_CONCAT_VECTORS':
    case 'G_AMDGPU_SMED3':
    case 'G_AMDGPU_UMED3':
      return atLeast(Math.min(...definition.sources.map((_, index) => of(index + 1))));
    default:
      return atLeast(BUFFER_LOADS[definition.opcode.replace('G_AMDGPU_BUFFER_LOAD_', '')] ?? 1);
  }
}
