import type { Block } from '../mir/block.ts';
import type { Instruction } from '../mir/instruction.ts';
import { isRegisterOperand } from '../mir/operands.ts';
import type { Operand } from '../mir/operands.ts';
import type { RegisterTraits } from './builder.ts';

/** What an instruction computes, as it was when the key was made. */
export class ValueKey {
  readonly blockNumber: number;
  /** Equal keys have equal hashes. */
  readonly hash: number;

  /** `results` is a `resultsText`. The sources are the operands from `firstSource` on. */
  private constructor(
    block: Block,
    private readonly opcode: string,
    readonly results: string,
    private readonly operands: readonly Operand[],
    private readonly firstSource: number,
    private readonly flags: number,
  ) {
    this.blockNumber = block.number;
    let hash = mix(mix(mix(block.number, opcode.length), flags), results.length);
    for (let index = firstSource; index < operands.length; index++) hash = mix(hash, operandHash(operands[index]));
    this.hash = hash;
  }

  static of(instruction: Instruction): ValueKey {
    const { block, opcode, operands, flags, defCount } = instruction;
    const results = defCount === 1 ? traitsText(instruction.register(0)) : resultsText(instruction.results);
    return new ValueKey(block!, opcode, results, operands, defCount, flags);
  }

  /** For an instruction that has yet to be made. */
  static wanted(
    block: Block,
    opcode: string,
    results: readonly RegisterTraits[],
    sources: readonly Operand[],
    flags: number,
  ): ValueKey {
    return new ValueKey(block, opcode, resultsText(results), sources, 0, flags);
  }

  equals(other: ValueKey): boolean {
    return this.blockNumber === other.blockNumber && this.results === other.results && this.hasOperationOf(other);
  }

  /** Like `equals`, but for the block and the results. */
  hasOperationOf(other: ValueKey): boolean {
    const shift = other.firstSource - this.firstSource;
    if (this.opcode !== other.opcode || this.flags !== other.flags) return false;
    if (this.operands.length + shift !== other.operands.length) return false;
    for (let index = this.firstSource; index < this.operands.length; index++) {
      if (identityOf(this.operands[index]) !== identityOf(other.operands[index + shift])) return false;
    }
    return true;
  }
}

function resultsText(results: readonly RegisterTraits[]): string {
  return results.length === 1 ? traitsText(results[0]) : results.map(traitsText).join(' ');
}

function traitsText({ type, bank, registerClass }: RegisterTraits): string {
  const size = type?.text ?? '';
  const place = bank ?? registerClass?.name;
  return place ? size + place : size;
}

function identityOf(operand: Operand): unknown {
  if (isRegisterOperand(operand)) return operand.register;
  if (operand.kind === 'float') return `${operand.format}${operand.pattern}`;
  return operand.kind === 'integer' || operand.kind === 'immediate' ? operand.value : operand.kind;
}

function operandHash(operand: Operand): number {
  if (isRegisterOperand(operand)) return operand.register.isVirtual ? operand.register.id : 0;
  if (operand.kind === 'float') return bitsHash(operand.pattern);
  return operand.kind === 'integer' || operand.kind === 'immediate' ? bitsHash(operand.value) : 0;
}

const LARGE_PRIME = 1_073_741_789n;

function bitsHash(value: bigint): number {
  return Number(value % LARGE_PRIME);
}

/** Stays within 30 bits, which engines hold without allocating. */
function mix(hash: number, value: number): number {
  return (Math.imul(hash, 0x9e3779b1) + value) & 0x3fffffff;
}
