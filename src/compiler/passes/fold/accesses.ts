// Plain loads and stores of whole dwords, as far as merging needs to know them.
import type { Instruction } from '../../mir/instruction.ts';
import type { MemoryOperand } from '../../mir/memory.ts';
import type { OperandName } from '../../mir/names.ts';
import { isRegisterOperand } from '../../mir/operands.ts';
import type { Operand, RegisterOperand } from '../../mir/operands.ts';
import { AddressSpace } from '../../mir/types.ts';
import { hasOrderedAccess } from '../../target/instruction-traits.ts';
import { infoOf, perOpcode } from '../../target/opcodes.ts';
import type { Subtarget } from '../../target/subtarget.ts';
import { formOf, named } from './forms.ts';
import { endsStretch } from './lanes.ts';
import { fileOf, isSameValue, isValue } from './origins.ts';
import { writesFile } from './physical.ts';

export type Unit = 'scalar' | 'global' | 'lds';

/** An opcode is its family's name with a size in the place of `*`. */
interface Kind {
  readonly family: string;
  readonly unit: Unit;
  readonly bytes: number;
}

export interface Access extends Kind {
  readonly instruction: Instruction;
  readonly memory: MemoryOperand;
  /** In bytes. */
  readonly offset: number;
  /** What it defines or stores. */
  readonly data: RegisterOperand;
}

const kindOf = perOpcode((name): Kind | false => {
  const [, head, size, tail] =
    /^(S_LOAD_)(DWORD(?:X[24])?)(_IMM)(?:_ec)?$/.exec(name) ??
    /^((?:GLOBAL|FLAT)_(?:LOAD|STORE)_)(DWORD(?:X2)?)(_SADDR|)$/.exec(name) ??
    /^(DS_(?:READ|WRITE)_)(B32|B64)(_gfx9|)$/.exec(name) ??
    [];
  if (!head) return false;
  const unit = head.startsWith('S_') ? 'scalar' : head.startsWith('DS_') ? 'lds' : 'global';
  const bytes = unit === 'lds' ? Number(size.slice(1)) / 8 : 4 * Number(size.split('X')[1] ?? 1);
  return { family: `${head}*${tail}`, unit, bytes };
});

const DATA: readonly (OperandName | undefined)[] = ['sdst', 'vdst', 'vdata', 'data0'];

/** How many bytes one step of the offset operand is. */
export function offsetUnit(unit: Unit, target: Subtarget): number {
  return unit === 'scalar' && target.generation < 8 ? 4 : 1;
}

export function accessOf(instruction: Instruction, target: Subtarget): Access | undefined {
  const kind = kindOf(instruction);
  if (!kind || instruction.memory.length !== 1 || hasOrderedAccess(instruction)) return undefined;
  const [memory] = instruction.memory;
  const form = formOf(instruction);
  const [data, offset] = [
    form.operands[form.info.operandNames.findIndex((name) => DATA.includes(name))],
    named(form, 'offset'),
  ];
  if (memory.ordering || memory.type?.bits !== 8 * kind.bytes || offset?.kind !== 'immediate') return undefined;
  if (!isRegisterOperand(data) || data.isUndef || fileOf(data) !== (kind.unit === 'scalar' ? 'sgpr' : 'vgpr'))
    return undefined;
  // A flat address may lead to LDS, which asks for more alignment.
  const isGlobal = memory.addressSpace === AddressSpace.global || memory.addressSpace === AddressSpace.constant;
  if (kind.unit === 'lds' ? memory.addressSpace !== AddressSpace.local || target.generation < 7 : !isGlobal)
    return undefined;
  const { family, unit, bytes } = kind;
  return { family, unit, bytes, instruction, memory, data, offset: Number(offset.value) * offsetUnit(unit, target) };
}

function isSameOperand(a: Operand, b: Operand): boolean {
  if (a.kind === 'immediate') return b.kind === 'immediate' && a.value === b.value;
  return isRegisterOperand(a) && (isValue(a) || a.isImplicit) && isSameValue(a, b);
}

const MANNER = ['addressSpace', 'isInvariant', 'isNonTemporal'] as const;

/** Whether they differ only in offset, size and data. */
export function areAlike(a: Access, b: Access): boolean {
  if (a.family !== b.family) return false;
  const [{ info, operands }, others] = [formOf(a.instruction), b.instruction.operands];
  const isFree = (name: OperandName | undefined): boolean => name === 'offset' || DATA.includes(name);
  return (
    operands.length === others.length &&
    operands.every((operand, index) => isFree(info.operandNames[index]) || isSameOperand(operand, others[index])) &&
    MANNER.every((field) => a.memory[field] === b.memory[field]) &&
    a.memory.targetFlags.join() === b.memory.targetFlags.join()
  );
}

/** Whether an access may not be moved past an instruction. */
export function isBlockedBy({ memory, unit }: Access, other: Instruction): boolean {
  const { mayLoad, mayStore, hasSideEffects, isTerminator } = infoOf(other);
  if (hasSideEffects || isTerminator || endsStretch(other) || hasOrderedAccess(other)) return true;
  if (unit === 'lds' && writesFile(other, 'm0')) return true;
  if (memory.isLoad ? !mayStore || memory.isInvariant : !mayStore && !mayLoad) return false;
  const apart: readonly number[] =
    unit === 'lds'
      ? [AddressSpace.global, AddressSpace.constant, AddressSpace.private]
      : [AddressSpace.local, AddressSpace.private];
  return !other.memory.every(({ addressSpace }) => apart.includes(addressSpace));
}
