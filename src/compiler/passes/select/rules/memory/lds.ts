// The DS instructions: the work-group's local memory (LDS), and the global data share (GDS).
import { isKnownNonNegative } from '../../../../analysis/known-bits.ts';
import { alignmentOf } from '../../../../mir/memory.ts';
import type { OpcodeName } from '../../../../mir/names.ts';
import type { Register } from '../../../../mir/registers.ts';
import { AddressSpace } from '../../../../mir/types.ts';
import { guard, since } from '../../../../rewrite/guards.ts';
import { holdsOffset, LDS_OFFSET, pairedLdsOffsetField } from '../../../../target/memory-offsets.ts';
import type { OffsetField } from '../../../../target/memory-offsets.ts';
import { opcodeInfo } from '../../../../target/opcodes.ts';
import { vgprClassFor } from '../../../../target/register-classes.ts';
import type { Subtarget } from '../../../../target/subtarget.ts';
import { dwordsOf } from '../../builder.ts';
import type { NamedSources, SelectBuilder } from '../../builder.ts';
import { rule } from '../../context.ts';
import type { SelectGuard, SelectRule } from '../../context.ts';
import {
  assembledOpcode,
  atomicOf,
  isBoundedByM0,
  liftLdsBound,
  LOAD_OPCODES,
  ofKnownShape,
  vectorAccessTo,
} from './access.ts';
import type { Access } from './access.ts';
import { displaced, offsetClause } from './addresses.ts';
import { ATOMIC_OPCODES, ldsAtomicName } from './atomics.ts';

interface LdsAddress {
  readonly addr: Register;
  readonly offset: bigint;
}

const TRANSFER_OPCODES: readonly OpcodeName[] = [...LOAD_OPCODES, 'G_STORE'];
const LOCAL_MEMORY = vectorAccessTo('local memory', AddressSpace.local);

const isGds = ({ memory }: Access): boolean => memory.addressSpace === AddressSpace.region;

export function ldsAddress(pointer: Register, target: Subtarget, field = LDS_OFFSET): LdsAddress {
  const { base, offset } = displaced(pointer);
  // Generation 6 goes wrong when a negative base meets an offset.
  const isFolded =
    offset !== 0n &&
    holdsOffset(field, offset) &&
    (target.generation > 6 || target.has('unsafe-ds-offset-folding') || isKnownNonNegative(base, target));
  return isFolded ? { addr: base, offset } : { addr: pointer, offset: 0n };
}

function emitLds(build: SelectBuilder, name: string, access: Access, operands: () => NamedSources): void {
  const readsM0 = isBoundedByM0(build.target) || isGds(access);
  liftLdsBound(build, access);
  const ending = access.isTrue16 ? '_t16' : readsM0 ? '' : '_gfx9';
  const opcode = opcodeInfo(`DS_${name}${ending}`)?.name ?? assembledOpcode(`DS_${name}`);
  const results = opcodeInfo(opcode)!.defCount ? [access.root.register(0)] : [];
  build.machine(opcode, results, { ...operands(), gds: Number(isGds(access)) });
}

function addressClauses(pointer: Register, target: Subtarget, field: OffsetField): string {
  const offset = offsetClause(displaced(pointer).offset, ldsAddress(pointer, target, field).offset, field, target);
  return offset + (isBoundedByM0(target) ? '; $m0 is the upper bound of the address, and -1 lifts it' : '');
}

function transferName({ kind, bits, isSigned, isHighHalf }: Access): string {
  if (kind === 'store') return `WRITE_B${bits}${isHighHalf ? '_D16_HI' : ''}`;
  return `READ_${bits >= 32 ? 'B' : isSigned ? 'I' : 'U'}${bits}`;
}

function isAlignedEnough({ bits, memory }: Access, target: Subtarget): boolean {
  const alignment = alignmentOf(memory);
  if (bits <= 32 || memory.ordering || alignment * 8 >= bits) return true;
  // From four bytes up, a pair of halves is the faster way.
  return target.has('unaligned-access-mode') && (bits === 96 || alignment < 4);
}

const alignedEnough: SelectGuard<Access> = {
  holds: (_root, { target }, access) => isAlignedEnough(access, target),
  whyNot: (_root, _context, { bits, memory }) =>
    `${bits / 8} bytes aligned to only ${alignmentOf(memory)} cannot go in one piece.`,
};

const narrowEnough: SelectGuard<Access> = {
  holds: (_root, { target }, access) =>
    access.bits <=
    (target.generation > 6 ||
    ((access.bits === 96 || alignmentOf(access.memory) < 16) && target.has('unaligned-access-mode'))
      ? 128
      : 64),
  whyNot: (_root, { target }, { bits }) => `${target.name} cannot move ${bits} bits of LDS at once.`,
};

const single = rule({
  id: 'select.memory.lds',
  killed: 'stays on data',
  opcodes: TRANSFER_OPCODES,
  ...LOCAL_MEMORY,
  guards: [ofKnownShape, narrowEnough, alignedEnough],
  emit: (build, access, { target }) =>
    emitLds(build, transferName(access), access, () => ({ ...ldsAddress(access.pointer, target), data0: access.data })),
  why: ({ pointer }, { target }) =>
    `${pointer} points into the work-group's LDS${addressClauses(pointer, target, LDS_OFFSET)}.`,
});

const paired = rule({
  id: 'select.memory.lds.paired',
  killed: 'left alone',
  opcodes: TRANSFER_OPCODES,
  ...LOCAL_MEMORY,
  guards: [
    ofKnownShape,
    guard<Access>(
      ({ bits }) => bits === 64 || bits === 128,
      ({ bits }) => `Only 64 or 128 bits go as a pair, and this is ${bits}.`,
    ),
    since(7, 'LDS offsets that are safe on any base'),
  ],
  emit(build, access, { target }) {
    const { data, pointer, bits } = access;
    const field = pairedLdsOffsetField(bits / 16);
    const { addr, offset } = ldsAddress(pointer, target, field);
    const half = (index: number): Register | undefined =>
      data && build.copy(vgprClassFor(bits / 2, target)!, dwordsOf(data, (index * bits) / 64, bits / 64));
    emitLds(build, `${data ? 'WRITE' : 'READ'}2_B${bits / 2}`, access, () => {
      const [data1, data0] = [half(1), half(0)];
      return { addr, data0, data1, offset0: offset / field.unit, offset1: offset / field.unit + 1n };
    });
  },
  why: ({ pointer, bits, memory }, { target }) =>
    `${bits / 8} bytes aligned to only ${alignmentOf(memory)} go as two halves of one instruction${addressClauses(pointer, target, pairedLdsOffsetField(bits / 16))}.`,
});

const atomic = rule({
  id: 'select.memory.lds.atomic',
  killed: 'stays on data',
  opcodes: ATOMIC_OPCODES,
  ...vectorAccessTo('LDS or GDS', AddressSpace.local, AddressSpace.region),
  guards: [
    guard<Access>(
      (access, { target }) => !isGds(access) || target.has('gds'),
      (_access, { target }) => `${target.name} lacks a GDS.`,
    ),
    guard<Access>(
      (access, { target }) => ldsAtomicName(atomicOf(access), target) !== undefined,
      ({ root, type }, { target }) => `${target.name} has no DS instruction for a ${root.opcode} of ${type}.`,
    ),
  ],
  emit(build, access, { target }, root) {
    const name = ldsAtomicName(atomicOf(access), target)!;
    const values = root.sources.slice(1);
    // CMPSTORE takes the new value first, and the older CMPST the expected one.
    const [data0, data1] = name.startsWith('CMPSTORE') ? values.reverse() : values;
    emitLds(build, name, access, () => ({ ...ldsAddress(access.pointer, target), data0, data1 }));
  },
  why: (access, { target }) =>
    `The ${isGds(access) ? 'GDS' : 'LDS'} does the atomic itself, and the old value is ${access.result ? 'returned' : 'not needed'}${addressClauses(access.pointer, target, LDS_OFFSET)}.`,
});

export const ldsRules: readonly SelectRule[] = [single, paired, atomic];
