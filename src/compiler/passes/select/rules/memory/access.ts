// What a generic load, store or atomic does, apart from where.
import type { Instruction } from '../../../../mir/instruction.ts';
import { constantOf, producer } from '../../../../mir/look.ts';
import type { MemoryOperand } from '../../../../mir/memory.ts';
import type { OpcodeName, Operation } from '../../../../mir/names.ts';
import type { Register } from '../../../../mir/registers.ts';
import { AddressSpace, pointer, S16, S32, S64, V2S32, V4S32, vector } from '../../../../mir/types.ts';
import type { LowLevelType } from '../../../../mir/types.ts';
import { NotModelled } from '../../../../rewrite/failures.ts';
import { guard } from '../../../../rewrite/guards.ts';
import { opcodeInfo } from '../../../../target/opcodes.ts';
import { M0 } from '../../../../target/physical-registers.ts';
import { bankOf } from '../../../../target/register-classes.ts';
import type { Subtarget } from '../../../../target/subtarget.ts';
import type { SelectBuilder } from '../../builder.ts';
import type { SelectContext } from '../../context.ts';
import { ATOMIC_OPCODES } from './atomics.ts';
import type { Atomic } from './atomics.ts';

export const LOAD_OPCODES: readonly OpcodeName[] = ['G_LOAD', 'G_ZEXTLOAD', 'G_SEXTLOAD'];
export const ACCESS_OPCODES: readonly OpcodeName[] = [...LOAD_OPCODES, 'G_STORE', ...ATOMIC_OPCODES];

/** Atomics of generation 12 that are addressed like any other. Each is for the address space that it names. */
export const ATOMIC_INTRINSICS = new Map<Operation, OpcodeName>([
  ['llvm.amdgcn.flat.atomic.fmin.num', 'G_ATOMICRMW_FMIN'],
  ['llvm.amdgcn.flat.atomic.fmax.num', 'G_ATOMICRMW_FMAX'],
  ['llvm.amdgcn.global.atomic.fmin.num', 'G_ATOMICRMW_FMIN'],
  ['llvm.amdgcn.global.atomic.fmax.num', 'G_ATOMICRMW_FMAX'],
]);

export interface Access {
  readonly root: Instruction;
  readonly kind: 'load' | 'store' | 'atomic';
  readonly pointer: Register;
  readonly memory: MemoryOperand;
  /** The size in memory. */
  readonly bits: number;
  /** The type of the register that is loaded or stored. */
  readonly type: LowLevelType;
  /** Left out where an atomic's result is unused. */
  readonly result?: Register;
  readonly data?: Register;
  readonly isSigned: boolean;
  /** A narrow store takes its bits from the top half of `data`. */
  readonly isHighHalf?: boolean;
  /** The value is in a 16-bit VGPR. */
  readonly isTrue16: boolean;
}

/** The types of whole registers that LLVM has memory patterns for. Not s128, nor vectors of pointers. */
const REGISTER_TYPES = new Set([
  S32,
  S64,
  ...[0, 1, 2, 3, 4, 5, 6].map(pointer),
  ...[2, 4, 8, 16, 32].map((length) => vector(length, S16)),
  ...[2, 3, 4, 8, 16].map((length) => vector(length, S32)),
  ...[2, 4, 8].map((length) => vector(length, S64)),
]);

/** Leaves out sizes that the legalizer never lets through, and atomics for which LLVM's patterns are at fault. */
function isModelled(root: Instruction, { type, ordering, addressSpace }: MemoryOperand, target: Subtarget): boolean {
  const { bits } = type!;
  const { opcode, intrinsic } = root;
  if (intrinsic) {
    const space = intrinsic.includes('.flat.') ? AddressSpace.flat : AddressSpace.global;
    return target.generation >= 12 && root.type(0) === S32 && addressSpace === space;
  }
  if (bits !== root.type(0).bits && (root.type(0).bits > 32 || ![1, 8, 16].includes(bits))) return false;
  if (opcode === 'G_SEXTLOAD' && ordering && bits === 16) return target.generation >= 8 && !target.usesRealTrue16;
  const isDoubleMinMax = bits === 64 && (opcode === 'G_ATOMICRMW_FMIN' || opcode === 'G_ATOMICRMW_FMAX');
  return !(
    isDoubleMinMax &&
    target.generation === 7 &&
    target.has('flat-for-global') &&
    addressSpace === AddressSpace.global
  );
}

export function accessOf(root: Instruction, target: Subtarget): Access | undefined {
  const [memory] = root.memory;
  if (root.memory.length !== 1 || !memory.type) return undefined;
  if (!isModelled(root, memory, target)) return undefined;
  const [value, type] = [root.register(0), root.type(0)];
  const kind = LOAD_OPCODES.includes(root.opcode) ? 'load' : root.opcode === 'G_STORE' ? 'store' : 'atomic';
  const address = root.intrinsic ? 2 : 1;
  const hasResult = kind === 'load' || (kind === 'atomic' && root.virtual(0).useCount > 0);
  return {
    root,
    kind,
    result: hasResult ? value : undefined,
    data: kind === 'load' ? undefined : root.register(kind === 'store' ? 0 : address + 1),
    memory,
    type,
    pointer: root.register(address),
    bits: Math.max(memory.type.bits, 8),
    isSigned: root.opcode === 'G_SEXTLOAD',
    isTrue16: type === S16 && target.usesRealTrue16,
  };
}

/** A clause on why `accessOf` finds none. */
export function whyNoAccess({ memory }: Instruction): string {
  if (memory.length !== 1) return `it has ${memory.length} memory operands`;
  return memory[0].type ? `such an access of ${memory[0].type} is not modelled` : 'its size is unknown';
}

export function atomicOf({ root, type, result }: Access): Atomic {
  return { opcode: ATOMIC_INTRINSICS.get(root.operation) ?? root.opcode, type, hasResult: result !== undefined };
}

/** For a name that is put together from parts, of which not every combination exists. */
export function assembledOpcode(name: string): OpcodeName {
  const info = opcodeInfo(name);
  if (!info) throw new NotModelled(`an access that would be ${name}, which LLVM does not have`);
  return info.name;
}

/** Whether some pattern has this pair of register type and memory size. */
export function hasKnownShape({ root, kind, type, bits, memory }: Access): boolean {
  if (kind === 'atomic') return true;
  if (bits < 32) return type === S32 || (type === S16 && (bits === 8 || !root.opcode.includes('EXT')));
  if (bits !== type.bits || root.opcode.includes('EXT')) return false;
  if (!memory.ordering) return REGISTER_TYPES.has(type);
  return (
    type === S32 || type === S64 || ((type === V2S32 || type === V4S32) && memory.addressSpace !== AddressSpace.local)
  );
}

export const ofKnownShape = guard<Access>(
  hasKnownShape,
  ({ root, type, bits }) => `LLVM has no pattern for a ${root.opcode} of ${type} that touches ${bits} bits.`,
);

export const isBoundedByM0 = ({ generation }: Subtarget): boolean => generation < 9;

/** LLVM goes by the pointer's type here, even where the memory operand names another address space. */
export function liftLdsBound(build: SelectBuilder, { pointer }: Access): void {
  const space = pointer.type?.addressSpace;
  const isShared = space === AddressSpace.local || space === AddressSpace.region;
  if (isShared && isBoundedByM0(build.target)) build.value('S_MOV_B32', M0, -1);
}

function isVectorAccess({ kind, root }: Access): boolean {
  return kind === 'store' || bankOf(root.register(0)) === 'vgpr';
}

/** Folds the shift of `store (x >> 16)` into the store, on GPUs that can store a top half. */
function withHighHalf(access: Access, target: Subtarget): Access {
  const { kind, type, bits, data, memory } = access;
  if (kind !== 'store' || type !== S32 || bits > 16 || target.generation < 9 || memory.ordering) return access;
  const shift = producer(data!, 'G_LSHR');
  if (!shift || shift.type(2) !== S32 || constantOf(shift.register(2)) !== 16n) return access;
  return { ...access, data: shift.register(1), isHighHalf: true };
}

export interface Place {
  readonly shape: string;
  match(root: Instruction, context: SelectContext): Access | undefined;
  mismatch(root: Instruction, context: SelectContext): string;
}

/** What the rules for vector accesses to one kind of memory match. They share it, so it is done once for them all. */
export function vectorAccessTo(memory: string, ...spaces: number[]): Place {
  return {
    shape: `a vector access to ${memory}`,
    match(root, { target }) {
      if (!spaces.includes(root.memory[0]?.addressSpace)) return undefined;
      const access = accessOf(root, target);
      return access && isVectorAccess(access) ? withHighHalf(access, target) : undefined;
    },
    mismatch(root, { target }) {
      const access = accessOf(root, target);
      if (!access) return whyNoAccess(root);
      const { addressSpace } = access.memory;
      if (!spaces.includes(addressSpace)) return `this one is in address space ${addressSpace}`;
      return `${root.register(0)} is on ${bankOf(root.register(0))}`;
    },
  };
}
