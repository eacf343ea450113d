// What the hardware's encodings allow of an instruction's sources.
import type { GpuFloatFormat } from '../mir/floats.ts';
import type { Instruction } from '../mir/instruction.ts';
import type { Register, SubRegisterIndex } from '../mir/registers.ts';
import { isInlineFloat } from '../target/inline-constants.ts';
import { operandClass } from '../target/opcodes.ts';
import type { OpcodeInfo } from '../target/opcodes.ts';
import { bankOf } from '../target/register-classes.ts';
import type { Subtarget } from '../target/subtarget.ts';
import type { Findings } from './findings.ts';
import { operandName } from './operands.ts';
import type { Fault } from './operands.ts';

const FORMATS = ['half', 'bfloat', 'float', 'double'] as const;
const BUS_FILES = new Set(['sgpr', 'vcc', 'm0', 'exec']);
const SOURCE = /^src[012]$/;

export function encodingFault({ target }: Findings, instruction: Instruction, info: OpcodeInfo): Fault {
  if (!info.SALU && !info.VALU) return undefined;
  const literals = new Set<bigint>();
  const scalars: { register: Register; subRegister?: SubRegisterIndex }[] = [];
  for (const [index, { name = '' }] of info.operands.entries()) {
    const operand = instruction.operands[index];
    if (operand.kind === 'float') return `${operandName(info, index)} takes a float as an integer that has its bits`;
    const isSpeltOut = name === 'imm' && info.VOP2;
    if (!SOURCE.test(name) && !isSpeltOut) continue;
    if (
      operand.kind === 'immediate' &&
      (isSpeltOut || isLiteral(operand.value, formatsOf(info, index, target), target))
    )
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
  const implied = info.implicitUses.find(({ file }) => file === 'vcc' || file === 'm0');
  const isImpliedOnly = implied !== undefined && !scalars.some(({ register }) => overlaps(register, implied));
  const count = scalars.length + literals.size + Number(isImpliedOnly);
  return (
    count > limit &&
    `on ${target.name}, ${info.name} may read only ${limit} of SGPRs and literals together, but this reads ${count}${isImpliedOnly ? `, with ${implied}` : ''}`
  );
}

/** The tables do not give each operand's format, so where the name leaves it open, any will do. */
function formatsOf(info: OpcodeInfo, index: number, target: Subtarget): readonly GpuFloatFormat[] {
  const bits = /16|PK_|MIX|DOT|MFMA|WMMA/.test(info.name) ? undefined : operandClass(info, index, target)?.bits;
  return bits === 32 ? ['float'] : bits === 64 ? ['double'] : FORMATS;
}

function isLiteral(value: bigint, formats: readonly GpuFloatFormat[], target: Subtarget): boolean {
  return !formats.some((format) => isInlineFloat(value, format, target));
}

function isOnConstantBus(register: Register): boolean {
  return register.isVirtual
    ? register.registerClass?.file === 'sgpr' && bankOf(register) === 'sgpr'
    : BUS_FILES.has(register.file);
}

function overlaps(a: Register, b: Register): boolean {
  return a === b || (!a.isVirtual && !b.isVirtual && a.overlaps(b));
}
