// Value numbering: the instructions that a sweep has passed, by what they compute.
import type { Instruction } from '../../mir/instruction.ts';
import { isRegisterOperand } from '../../mir/operands.ts';
import type { Operand } from '../../mir/operands.ts';
import { infoOf } from '../../target/opcodes.ts';
import { isPure } from './effects.ts';
import { endsStretch } from './lanes.ts';

export interface Twin {
  readonly earlier: Instruction;
  /** Both are in one block, with no change to EXEC or the float mode between them. */
  readonly sharesStretch: boolean;
}

/** Undefined for an operand whose value may differ from one place to the next. */
function operandKey(operand: Operand): string | undefined {
  if (operand.kind === 'immediate') return String(operand.value);
  if (operand.kind === 'subRegisterIndex') return operand.index.name;
  if (operand.kind === 'frameIndex') return `${operand.isFixed ? 'fixed' : 'stack'}${operand.index}`;
  if (!isRegisterOperand(operand) || operand.isUndef) return undefined;
  const { register, subRegister, isDef } = operand;
  if (isDef) return register.isVirtual ? `${register.registerClass!.file}${register.bits}` : '';
  if (register.isVirtual) return `%${register.id}.${subRegister?.number ?? ''}`;
  return register.file === 'exec' || register.file === 'mode' ? register.name : undefined;
}

/** Its results follow from its operands, and not from where or when it runs. */
export function isComputation(instruction: Instruction): boolean {
  const { opcode, memory } = instruction;
  const { SALU, VALU, mayLoad } = infoOf(instruction);
  const isComputed = mayLoad
    ? memory.length > 0 && memory.every(({ isInvariant }) => isInvariant)
    : SALU || VALU || opcode === 'COPY' || opcode === 'REG_SEQUENCE';
  return isComputed && !opcode.startsWith('S_GET') && instruction.defCount > 0 && instruction.register(0).isVirtual;
}

function keyOf(instruction: Instruction): string | undefined {
  const { opcode, operands } = instruction;
  if (!isComputation(instruction)) return undefined;
  let key: string = opcode;
  for (const operand of operands) {
    const part = operandKey(operand);
    if (part === undefined) return undefined;
    key += ` ${part}`;
  }
  return isPure(instruction) ? key : undefined;
}

export class Available {
  private readonly latest = new Map<string, { readonly instruction: Instruction; readonly stretch: number }>();
  private stretch = 0;

  startBlock(): void {
    this.stretch++;
  }

  pass(instruction: Instruction): void {
    const key = keyOf(instruction);
    if (key) this.latest.set(key, { instruction, stretch: this.stretch });
    if (endsStretch(instruction)) this.stretch++;
  }

  /** The last instruction that was passed with the same opcode and operands. */
  twinOf(instruction: Instruction): Twin | undefined {
    const key = keyOf(instruction);
    const found = key === undefined ? undefined : this.latest.get(key);
    // A rule may have changed it since.
    if (!found || found.instruction.isErased || keyOf(found.instruction) !== key) return undefined;
    return { earlier: found.instruction, sharesStretch: found.stretch === this.stretch };
  }
}
