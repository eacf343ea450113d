// Where the bits that an operand reads came from: back through copies, tuples and phis that choose nothing.
import type { Instruction } from '../../mir/instruction.ts';
import { definitionOf } from '../../mir/look.ts';
import { isRegisterOperand, use } from '../../mir/operands.ts';
import type { Operand, RegisterOperand } from '../../mir/operands.ts';
import type { RegisterClass, VirtualRegister } from '../../mir/registers.ts';
import { isInlineInteger } from '../../target/inline-constants.ts';
import { findSubRegisterSpan } from '../../target/sub-registers.ts';

/** A read of a virtual register, or of whole dwords of one. */
export type Value = RegisterOperand & { readonly register: VirtualRegister };

/** Each copy is shortened before its readers are, so longer chains are rare. */
const LONGEST_CHAIN = 8;

export function isValue(operand: Operand | undefined): operand is Value {
  if (!isRegisterOperand(operand) || !operand.register.isVirtual || operand.isDef || operand.isUndef) return false;
  return widthOf(operand) % 32 === 0;
}

export function widthOf({ register, subRegister }: RegisterOperand): number {
  return subRegister?.bits ?? register.bits;
}

export function offsetOf({ subRegister }: RegisterOperand): number {
  return subRegister?.offset ?? 0;
}

export function fileOf({ register }: RegisterOperand): RegisterClass['file'] | undefined {
  return register.registerClass?.file;
}

export function isSameValue(a: RegisterOperand, b: Operand | undefined): boolean {
  return isRegisterOperand(b) && a.register === b.register && a.subRegister === b.subRegister;
}

export function nameOf({ register, subRegister }: RegisterOperand): string {
  return subRegister ? `${register}.${subRegister.name}` : register.name;
}

/** Undefined if LLVM has no name for that part. */
export function partOf(value: Value, offset: number, bits: number): Value | undefined {
  const { register } = value;
  if (bits === register.bits) return use(register) as Value;
  const subRegister = findSubRegisterSpan(offsetOf(value) + offset, bits);
  return subRegister && (use(register, { subRegister }) as Value);
}

export function dwordsOf(value: Value): Value[] {
  return Array.from({ length: widthOf(value) / 32 }, (_, dword) => partOf(value, 32 * dword, 32)!);
}

/** The one value that a phi takes on every path. */
function soleInput({ operands }: Instruction, result: VirtualRegister): Operand | undefined {
  let sole: RegisterOperand | undefined;
  for (let index = 1; index < operands.length; index += 2) {
    const input = operands[index];
    if (!isValue(input) || fileOf(input) !== result.registerClass!.file) return undefined;
    if (input.register === result) continue;
    if (sole && !isSameValue(sole, input)) return undefined;
    sole = input;
  }
  return sole;
}

/** The operand that gave the value its bits, and where in the result that operand went. */
function supplierOf(
  value: Value,
  definition: Instruction,
): [source: Operand | undefined, offset: number, bits: number] {
  const { opcode, operands } = definition;
  const { register } = value;
  if (opcode === 'COPY') return [operands[1], 0, register.bits];
  if (opcode === 'PHI') return [soleInput(definition, register), 0, register.bits];
  for (let at = 2; opcode === 'REG_SEQUENCE' && at < operands.length; at += 2) {
    const place = operands[at];
    if (place.kind !== 'subRegisterIndex') break;
    const { offset, bits } = place.index;
    if (offset <= offsetOf(value) && offsetOf(value) + widthOf(value) <= offset + bits)
      return [operands[at - 1], offset, bits];
  }
  return [undefined, 0, 0];
}

function stepBack(value: Value): Value | undefined {
  const { definition } = value.register;
  if (!definition || !(definition.opcode === 'COPY' || definition.opcode === 'REG_SEQUENCE' || definition.isPhi))
    return undefined;
  const [source, offset, bits] = supplierOf(value, definition);
  if (!isValue(source) || widthOf(source) !== bits) return undefined;
  // A scalar copy of a vector holds only one of its lanes.
  if (fileOf(value) === 'sgpr' && fileOf(source) !== 'sgpr') return undefined;
  definitionOf(value.register);
  return partOf(source, offsetOf(value) - offset, widthOf(value));
}

/** The value itself, and then ever earlier places that hold the same bits. */
export function originsOf(value: Value): Value[] {
  const origins = [value];
  for (let earlier = stepBack(value); earlier && origins.length <= LONGEST_CHAIN; earlier = stepBack(earlier))
    origins.push(earlier);
  return origins;
}

const MOVES = new Set(['S_MOV_B32', 'V_MOV_B32_e32', 'S_MOV_B64_IMM_PSEUDO', 'V_MOV_B64_PSEUDO']);

/** What a move of a constant writes. */
export function movedConstant({ opcode, operands: [, source] }: Instruction): bigint | undefined {
  if (source?.kind !== 'immediate') return undefined;
  const { value } = source;
  // How a literal with bit 31 set is widened depends on the GPU.
  const isExact = isInlineInteger(value) || ![1n, -1n].includes(value >> 31n);
  return MOVES.has(opcode) || (opcode === 'S_MOV_B64' && isExact) ? value : undefined;
}

/** The signed value of an immediate, or of a register of up to 64 bits that is known to hold a constant. */
export function constantIn(operand: Operand | undefined): bigint | undefined {
  if (operand?.kind === 'immediate') return operand.value;
  if (!isValue(operand) || widthOf(operand) > 64) return undefined;
  const origin = originsOf(operand).at(-1)!;
  const { definition } = origin.register;
  const moved = definition && movedConstant(definition);
  if (moved !== undefined) {
    definitionOf(origin.register);
    return BigInt.asIntN(widthOf(origin), moved >> BigInt(offsetOf(origin)));
  }
  if (widthOf(origin) === 32 || definition?.opcode !== 'REG_SEQUENCE') return undefined;
  const [low, high] = dwordsOf(origin).map(constantIn);
  return low === undefined || high === undefined ? undefined : (high << 32n) | BigInt.asUintN(32, low);
}
