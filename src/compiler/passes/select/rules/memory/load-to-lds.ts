// Loads that put each lane's data straight into LDS, at the address in $m0, without passing through a VGPR.
import type { Instruction } from '../../../../mir/instruction.ts';
import { constantOf, producer, throughCopies } from '../../../../mir/look.ts';
import { memoryOperand } from '../../../../mir/memory.ts';
import type { MemoryOperand } from '../../../../mir/memory.ts';
import type { Register } from '../../../../mir/registers.ts';
import { AddressSpace, scalar } from '../../../../mir/types.ts';
import { withFeature } from '../../../../rewrite/guards.ts';
import { M0 } from '../../../../target/physical-registers.ts';
import { sideBySide } from '../../builder.ts';
import { VREG_64 } from '../../classes.ts';
import { rule } from '../../context.ts';
import type { SelectContext, SelectRule } from '../../context.ts';
import { immediatesOf } from '../intrinsics/arguments.ts';
import { assembledOpcode } from './access.ts';
import { isScalar, narrowOffset } from './addresses.ts';
import { cachePolicy } from './buffer.ts';
import { dwordsName } from './vector-access.ts';

interface Transfer {
  readonly root: Instruction;
  readonly bytes: number;
  /** As the opcode spells the size. */
  readonly unit: string;
  readonly offset: bigint;
  readonly aux: bigint;
}

function transferOf(root: Instruction, { target }: SelectContext): Transfer | undefined {
  const [size, offset, aux] = immediatesOf(root, 3);
  const bytes = Number(size);
  const sizes = target.has('gfx950-insts') ? [1, 2, 4, 12, 16] : [1, 2, 4];
  if (!sizes.includes(bytes) || root.memory.length !== 1 || BigInt.asUintN(32, aux) > 31n) return undefined;
  return { root, bytes, offset, aux, unit: bytes === 1 ? 'UBYTE' : bytes === 2 ? 'USHORT' : dwordsName(8 * bytes) };
}

/** The call has one memory operand, which names the place in LDS. The instruction has one for each side. */
function bothSides({ root, bytes }: Transfer, addressSpace: number): [MemoryOperand, MemoryOperand] {
  const shared = { ...root.memory[0], metadata: memoryOperand({}).metadata };
  const base = { kind: 'constant', text: `\`ptr addrspace(${addressSpace}) poison\`` } as const;
  return [
    { ...shared, isLoad: true, isStore: false, type: scalar(8 * bytes), base, addressSpace },
    { ...shared, isLoad: false, isStore: true, type: scalar(32), addressSpace: AddressSpace.local },
  ];
}

/** A uniform base, with each lane's offset from it if there is one. */
function scalarBase(pointer: Register): { saddr: Register; vaddr?: Register } | undefined {
  if (isScalar(pointer)) return { saddr: pointer };
  const origin = throughCopies(pointer);
  if (isScalar(origin)) return { saddr: origin };
  const sum = producer(origin, 'G_PTR_ADD');
  const saddr = sum && throughCopies(sum.register(1));
  const vaddr = saddr && isScalar(saddr) ? narrowOffset(sum.register(2)) : undefined;
  return vaddr && { saddr: saddr!, vaddr };
}

const head = {
  shape: 'a size and a cache policy that this GPU has for loads to LDS',
  match: transferOf,
  why: ({ root, bytes }: Transfer): string =>
    `Each lane loads ${bytes === 1 ? 'a byte' : `${bytes} bytes`} straight into LDS, with no VGPR in between; $m0 holds the place ${root.sources[1]}.`,
};

const HAS_LOADS_TO_LDS = withFeature('vmem-to-lds-load-insts', 'loads straight to LDS');

export const loadToLdsRules: readonly SelectRule[] = [
  rule({
    ...head,
    id: 'select.memory.to-lds.global',
    opcodes: ['llvm.amdgcn.global.load.lds', 'llvm.amdgcn.load.to.lds'],
    guards: [HAS_LOADS_TO_LDS],
    emit(build, transfer) {
      const { root, unit, offset, aux } = transfer;
      const [pointer, place] = root.sources;
      build.copy(M0, place);
      const base = scalarBase(pointer);
      const vaddr = base ? (base.vaddr ?? build.temporary('V_MOV_B32_e32', [0], { flags: 0 })) : pointer;
      const [load, store] = bothSides(transfer, AddressSpace.global);
      const memory = [load, { ...store, baseAlignment: 4 }].map((side) => ({ ...side, offset: Number(offset) }));
      const opcode = assembledOpcode(`GLOBAL_LOAD_LDS_${unit}${base ? '_SADDR' : ''}`);
      build.machine(opcode, [], { saddr: base?.saddr, vaddr, offset, cpol: aux }, { memory, flags: 0 });
    },
  }),
  rule({
    ...head,
    id: 'select.memory.to-lds.buffer',
    opcodes: [
      'llvm.amdgcn.raw.buffer.load.lds',
      'llvm.amdgcn.raw.ptr.buffer.load.lds',
      'llvm.amdgcn.struct.buffer.load.lds',
      'llvm.amdgcn.struct.ptr.buffer.load.lds',
    ],
    guards: [HAS_LOADS_TO_LDS],
    emit(build, transfer, { target }) {
      const { root, unit, offset, aux } = transfer;
      const [srsrc, place, ...rest] = root.sources;
      const [laneOffset, soffset] = rest.splice(-2);
      const hasOffset = constantOf(laneOffset) !== 0n;
      const mode = rest.length ? (hasOffset ? 'BOTHEN' : 'IDXEN') : hasOffset ? 'OFFEN' : 'OFFSET';
      const parts = hasOffset ? [...rest, laneOffset] : rest;
      build.copy(M0, place);
      const vaddr = parts.length === 2 ? build.regSequence(VREG_64, sideBySide(parts)).register(0) : parts.at(0);
      build.machine(
        assembledOpcode(`BUFFER_LOAD_${unit}_LDS_${mode}`),
        [],
        { vaddr, srsrc, soffset, offset, ...cachePolicy(aux, target) },
        { memory: bothSides(transfer, 8), flags: 0 },
      );
    },
  }),
];
