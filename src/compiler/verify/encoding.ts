// What the hardware's encodings allow of an instruction's sources.
import type { Instruction } from '../mir/instruction.ts';
import type { Register, SubRegisterIndex } from '../mir/registers.ts';
import { isInlineFloat } from '../target/inline-constants.ts';
import type { OpcodeInfo } from '../target/opcodes.ts';
import { bankOf } from '../target/register-classes.ts';
import type { Subtarget } from '../target/subtarget.ts';
import type { Findings } from './findings.ts';
import { operandName } from './operands.ts';
import type { Fault } from './operands.ts';

const FORMATS = ['half', 'bfloat', 'float', 'double'] as const;
const SOURCE = /^src[012]$/;

export function encodingFault({ target }: Findings, instruction: Instruction, info: OpcodeInfo): Fault {
  if (!info.SALU && !info.VALU) return undefined;
  const literals = new Set<bigint>();
  const scalars: { register: Register; subRegister?: SubRegisterIndex }[] = [];
  for (const [index, { name = '' }] of info.operands.entries()) {
    const operand = instruction.operands[index];
    if (operand.kind === 'float') return `${operandName(info, index)} takes a float as an integer that has its bits`;
    if (!SOURCE.test(name)) continue;
    if (operand.kind === 'immediate' && isLiteral(operand.value, target))
      literals.add(BigInt.asIntN(32, operand.value));
    else if (operand.kind === 'register' && isOnConstantBus(operand.register)) {
      const isRepeat = scalars.some(
        ({ register, subRegister }) => overlaps(register, operand.register) && subRegister === operand.subRegister,
      );
      if (!isRepeat) scalars.push(operand);
    }
  }

  const isVector = info.VOP1 || info.VOP2 || info.VOPC || info.VOP3;
  if (literals.size > 1 && (isVector || info.SOP2 || info.SOPC))
    return `${info.name} has room for only one literal constant`;
  if (!isVector || info.name === 'V_WRITELANE_B32') return undefined;
  if (literals.size > 0 && info.VOP3 && !target.has('vop3-literal')) {
    return `on ${target.name}, ${info.name} takes only inline constants, such as -16 to 64; put ${[...literals][0]} in a register`;
  }
  const limit = target.constantBusLimit(info.name);
  const count = scalars.length + literals.size;
  return (
    count > limit &&
    `on ${target.name}, ${info.name} may read only ${limit} of SGPRs and literals together, but this reads ${count}`
  );
}

/** The tables do not give each operand's format, so this is true only of what is inline in none. */
function isLiteral(value: bigint, target: Subtarget): boolean {
  return !FORMATS.some((format) => isInlineFloat(value, format, target));
}

function isOnConstantBus(register: Register): boolean {
  return register.isVirtual
    ? register.registerClass?.file === 'sgpr' && bankOf(register) === 'sgpr'
    : register.file === 'sgpr';
}

function overlaps(a: Register, b: Register): boolean {
  return a === b || (!a.isVirtual && !b.isVirtual && a.overlaps(b));
}
