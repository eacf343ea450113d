// What the FLAT, GLOBAL, SCRATCH and BUFFER instructions share: everything but the address.
import type { OpcodeName } from '../../../../mir/names.ts';
import { AddressSpace, S16, S32 } from '../../../../mir/types.ts';
import { guard } from '../../../../rewrite/guards.ts';
import { spelt } from '../../../../target/decode.ts';
import { dwordsOf, TEMPORARY } from '../../builder.ts';
import type { NamedSources, SelectBuilder } from '../../builder.ts';
import type { Subtarget } from '../../../../target/subtarget.ts';
import { naturalClass } from '../../classes.ts';
import { rule } from '../../context.ts';
import type { SelectFields, SelectGuard, SelectRule } from '../../context.ts';
import {
  ACCESS_OPCODES,
  assembledOpcode,
  ATOMIC_INTRINSICS,
  atomicOf,
  liftLdsBound,
  ofKnownShape,
  vectorAccessTo,
} from './access.ts';
import type { Access, Place } from './access.ts';
import { vectorAtomicName } from './atomics.ts';

type Family = 'FLAT' | 'GLOBAL' | 'SCRATCH' | 'BUFFER';

export interface AddressingMode extends SelectFields {
  readonly id: string;
  readonly family: Family;
  /** What the mode adds to the opcode: `_SADDR`. */
  readonly suffix: '' | '_SADDR' | '_SVS' | '_OFFSET' | '_OFFEN' | '_ADDR64';
  readonly place: Place;
  /** Those on the GPU, and then those on the address. */
  readonly guards: readonly SelectGuard<Access>[];
  operands(build: SelectBuilder, access: Access): NamedSources;
  why(access: Access, target: Subtarget): string;
}

export const GLOBAL_SPACES = [AddressSpace.global, AddressSpace.constant, AddressSpace.constant32Bit];
export const GLOBAL_MEMORY = vectorAccessTo('global memory', ...GLOBAL_SPACES);

/** The cache policy bit that makes an atomic return the old value. */
export const RETURNS_OLD_VALUE = 1;

export function dwordsName(bits: number): string {
  return bits === 32 ? 'DWORD' : spelt`DWORDX${bits / 32}`;
}

function operationName(access: Access, family: Family, target: Subtarget): string | undefined {
  const { kind, bits, isSigned, isTrue16, isHighHalf } = access;
  if (kind === 'atomic') return vectorAtomicName(atomicOf(access), family === 'FLAT', target);
  if (bits > 128) return undefined;
  if (bits >= 32) return spelt`${kind === 'load' ? 'LOAD' : 'STORE'}_${dwordsName(bits)}`;
  const unit = bits === 8 ? 'BYTE' : 'SHORT';
  if (kind === 'store') return `STORE_${unit}${isHighHalf ? '_D16_HI' : ''}`;
  const sign = isSigned ? 'S' : 'U';
  return isTrue16 && family !== 'BUFFER' ? `LOAD_${bits === 8 ? sign : ''}${unit}_D16` : `LOAD_${sign}${unit}`;
}

/** LLVM has buffer patterns for fewer types than it has for the other families. */
function suitsBuffers({ type, memory, isSigned, kind }: Access, target: Subtarget): boolean {
  if (memory.addressSpace === AddressSpace.private) return type.bits <= 32 || type.element === S32;
  if (type === S16)
    return target.has('16-bit-insts') || kind === 'store' || (memory.ordering !== undefined && !isSigned);
  return kind === 'atomic' || !(memory.ordering && type.isVector);
}

function emitAccess(build: SelectBuilder, opcode: OpcodeName, access: Access, address: NamedSources): void {
  const { root, kind, result, data, type } = access;
  const returnsOldValue = kind === 'atomic' && result;
  const operands = { vdata: data, vdata_in: data, cpol: returnsOldValue ? RETURNS_OLD_VALUE : 0, ...address };
  if (returnsOldValue && opcode.startsWith('BUFFER') && root.opcode === 'G_AMDGPU_ATOMIC_CMPXCHG') {
    // The old value comes back over the first half of the pair of operands.
    const pair = build.machine(opcode, [TEMPORARY], operands, { flags: 0 }).register(0);
    build.copy(result, dwordsOf(pair, 0, type.bits / 32));
    build.constrain(result, naturalClass(result, build.target));
  } else build.machine(opcode, result ? [result] : [], operands);
}

function opcodeOf(access: Access, { family, suffix }: AddressingMode, target: Subtarget): OpcodeName {
  const { kind, result, isTrue16 } = access;
  const ending = kind === 'atomic' ? (result ? '_RTN' : '') : isTrue16 && family !== 'BUFFER' ? '_t16' : '';
  const encoding = family === 'BUFFER' && target.has('restricted-soffset') ? '_VBUFFER' : '';
  return assembledOpcode(spelt`${family}_${operationName(access, family, target)!}${encoding}${suffix}${ending}`);
}

function inFamily(family: Family): SelectGuard<Access> {
  return guard(
    (access, { target }) =>
      operationName(access, family, target) !== undefined && (family !== 'BUFFER' || suitsBuffers(access, target)),
    ({ root, type }, { target }) =>
      `LLVM has no ${family} instruction on ${target.name} for this ${root.opcode} of ${type}.`,
  );
}

export function addressingMode(mode: AddressingMode): SelectRule {
  return rule<Access>({
    id: mode.id,
    killed: mode.killed,
    opcodes:
      mode.family === 'FLAT' || mode.family === 'GLOBAL'
        ? [...ACCESS_OPCODES, ...ATOMIC_INTRINSICS.keys()]
        : ACCESS_OPCODES,
    ...mode.place,
    guards: [...mode.guards, ofKnownShape, inFamily(mode.family)],
    emit(build, access, { target }) {
      liftLdsBound(build, access);
      emitAccess(build, opcodeOf(access, mode, target), access, mode.operands(build, access));
    },
    why: (access, { target }) => mode.why(access, target),
  });
}
