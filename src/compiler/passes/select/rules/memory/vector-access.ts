// What the FLAT, GLOBAL, SCRATCH and BUFFER instructions share: everything but the address.
import type { Register } from '../../../../mir/registers.ts';
import { AddressSpace, S16, S32 } from '../../../../mir/types.ts';
import { spelt } from '../../../../target/decode.ts';
import { dwordsOf, TEMPORARY } from '../../builder.ts';
import type { NamedSources, SelectBuilder } from '../../builder.ts';
import type { Subtarget } from '../../../../target/subtarget.ts';
import { naturalClass } from '../../classes.ts';
import { rule } from '../../context.ts';
import type { SelectFields, SelectGuard, SelectRule } from '../../context.ts';
import { ACCESS_OPCODES, accessOf, hasKnownShape, isVectorAccess, liftLdsBound, withHighHalf } from './access.ts';
import type { Access } from './access.ts';
import { vectorAtomicName } from './atomics.ts';

type Family = 'FLAT' | 'GLOBAL' | 'SCRATCH' | 'BUFFER';

interface AddressingMode<Address> extends SelectFields {
  readonly id: string;
  readonly family: Family;
  /** What the mode adds to the opcode: `_SADDR`. */
  readonly suffix: string;
  readonly spaces: readonly number[];
  readonly shape: string;
  readonly guards: readonly SelectGuard[];
  match(pointer: Register, target: Subtarget, access: Access): Address | undefined;
  operands(address: Address, build: SelectBuilder, access: Access): NamedSources;
  why(address: Address, target: Subtarget, access: Access): string;
}

export const GLOBAL_SPACES = [AddressSpace.global, AddressSpace.constant, AddressSpace.constant32Bit];

/** The cache policy bit that makes an atomic return the old value. */
export const RETURNS_OLD_VALUE = 1;

export function dwordsName(bits: number): string {
  return bits === 32 ? 'DWORD' : spelt`DWORDX${bits / 32}`;
}

function operationName(access: Access, family: Family, target: Subtarget): string | undefined {
  const { root, kind, type, bits, isSigned, isTrue16, isHighHalf, result } = access;
  if (kind === 'atomic') {
    const atomic = { operation: root.opcode.replace('G_ATOMICRMW_', ''), type, hasResult: result !== undefined };
    return vectorAtomicName(atomic, family === 'FLAT', target);
  }
  if (bits > 128) return undefined;
  if (bits >= 32) return spelt`${kind === 'load' ? 'LOAD' : 'STORE'}_${dwordsName(bits)}`;
  const unit = bits === 8 ? 'BYTE' : 'SHORT';
  if (kind === 'store') return `STORE_${unit}${isHighHalf ? '_D16_HI' : ''}`;
  const sign = isSigned ? 'S' : 'U';
  return isTrue16 && family !== 'BUFFER' ? `LOAD_${bits === 8 ? sign : ''}${unit}_D16` : `LOAD_${sign}${unit}`;
}

function reaches(
  family: Family,
  spaces: readonly number[],
  { kind, memory: { addressSpace, ordering } }: Access,
): boolean {
  if (addressSpace === AddressSpace.private && (kind === 'atomic' || ordering)) return false;
  const isReadOnly = addressSpace === AddressSpace.constant || addressSpace === AddressSpace.constant32Bit;
  return spaces.includes(addressSpace) && (kind === 'load' || family !== 'FLAT' || !isReadOnly);
}

/** LLVM has buffer patterns for fewer types than it has for the other families. */
function suitsBuffers({ type, memory, isSigned, kind }: Access, target: Subtarget): boolean {
  if (memory.addressSpace === AddressSpace.private) return type.bits <= 32 || type.element === S32;
  if (type === S16)
    return target.has('16-bit-insts') || kind === 'store' || (memory.ordering !== undefined && !isSigned);
  return kind === 'atomic' || !(memory.ordering && type.isVector);
}

function emitAccess(build: SelectBuilder, opcode: string, access: Access, address: NamedSources): void {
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

export function addressingMode<Address>(mode: AddressingMode<Address>): SelectRule {
  const { family } = mode;
  return rule({
    id: `select.memory.${mode.id}`,
    killed: mode.killed,
    opcodes: ACCESS_OPCODES,
    shape: mode.shape,
    match(root, { target }) {
      const whole = accessOf(root, target);
      if (!whole || !reaches(family, mode.spaces, whole) || !hasKnownShape(whole) || !isVectorAccess(whole))
        return undefined;
      if (family === 'BUFFER' && !suitsBuffers(whole, target)) return undefined;
      const access = withHighHalf(whole, target);
      const name = operationName(access, family, target);
      const address = name === undefined ? undefined : mode.match(access.pointer, target, access);
      if (address === undefined) return undefined;
      const ending =
        access.kind === 'atomic' ? (access.result ? '_RTN' : '') : access.isTrue16 && family !== 'BUFFER' ? '_t16' : '';
      const encoding = family === 'BUFFER' && target.has('restricted-soffset') ? '_VBUFFER' : '';
      return { access, address, opcode: spelt`${family}_${name!}${encoding}${mode.suffix}${ending}` };
    },
    guards: mode.guards,
    emit: (build, { access, address, opcode }) => {
      liftLdsBound(build, access);
      emitAccess(build, opcode, access, mode.operands(address, build, access));
    },
    why: ({ access, address }, { target }) => mode.why(address, target, access),
  });
}
