// The oldest GPUs, and others under -flat-for-global, reach global memory through a descriptor made up on the spot.
import { producerThroughCopies, throughCopies } from '../../../../mir/look.ts';
import type { Register } from '../../../../mir/registers.ts';
import { NotModelled } from '../../../../rewrite/failures.ts';
import { guard, targetHas, targetLacks } from '../../../../rewrite/guards.ts';
import { bufferOffsetField, holdsOffset, REGISTER_OFFSET } from '../../../../target/memory-offsets.ts';
import { physicalRegister } from '../../../../target/physical-registers.ts';
import { registerClass } from '../../../../target/register-classes.ts';
import type { Subtarget } from '../../../../target/subtarget.ts';
import { sideBySide } from '../../builder.ts';
import type { SelectBuilder } from '../../builder.ts';
import { SREG_32, SREG_64 } from '../../classes.ts';
import type { SelectGuard, SelectRule } from '../../context.ts';
import type { Access } from './access.ts';
import { describeField, displaced, isVector, offsetClause } from './addresses.ts';
import { addressingMode, GLOBAL_MEMORY } from './vector-access.ts';
import type { AddressingMode } from './vector-access.ts';

interface BufferAddress {
  /** The base in the descriptor; 0 if left out. */
  readonly uniform?: Register;
  readonly vaddr?: Register;
  readonly offset: bigint;
}

const DATA_FORMAT = 0xf000;
const TRANSLATES_ADDRESSES = 1 << 24;
const UNCACHED = 2 << 27;
/** From gfx10: 32-bit floats, resource level 1, and a range check that suits raw bytes. */
const UNIFIED_FORMAT = (22 << 12) | (1 << 24) | (3 << 28);

/** The descriptor's last word. */
function formatOf({ generation, os }: Subtarget): number {
  if (generation >= 10) return UNIFIED_FORMAT;
  if (os !== 'amdhsa' || generation === 9) return DATA_FORMAT;
  return DATA_FORMAT | TRANSLATES_ADDRESSES | (generation === 8 ? UNCACHED : 0);
}

function bufferAddress(pointer: Register): BufferAddress {
  const split = displaced(pointer);
  const { base, offset } = holdsOffset(REGISTER_OFFSET, split.offset) ? split : { base: pointer, offset: 0n };
  const sum = producerThroughCopies(base, 'G_PTR_ADD');
  if (!sum) return isVector(base) ? { vaddr: base, offset } : { uniform: base, offset };
  // LLVM takes the first result of each definition, even of one that has several.
  const [left, right] = [1, 2].map(
    (index) => throughCopies(sum.register(index)).definition?.register(0) ?? sum.register(index),
  );
  if (!isVector(left)) return { uniform: left, vaddr: right, offset };
  return isVector(right) ? { vaddr: base, offset } : { uniform: right, vaddr: left, offset };
}

/** Makes the descriptor. */
function describedAddress(build: SelectBuilder, access: Access) {
  const { target } = build;
  const { uniform, vaddr, offset } = bufferAddress(access.pointer);
  if (!vaddr && isIrregular(access, target))
    throw new NotModelled(`${access.root.opcode} of ${access.type} at a uniform address under -flat-for-global`);
  const words = [vaddr ? 0 : 0xffffffff, formatOf(target)].map((value) => build.value('S_MOV_B32', SREG_32, value));
  const high = build.regSequence(SREG_64, sideBySide(words)).register(0);
  const low = uniform ?? build.value('S_MOV_B64', SREG_64, 0);
  const srsrc = build.regSequence(registerClass('sgpr_128'), sideBySide([low, high], 2)).register(0);
  return { vaddr, srsrc, offset };
}

function explainBase({ uniform, vaddr }: BufferAddress, target: Subtarget): string {
  const lanes = vaddr ? ` and ${vaddr} added for each lane` : '';
  return `${target.name} reaches global memory through a buffer descriptor, here with ${uniform ?? 0} as its base${lanes}`;
}

/** Of atomic loads and stores, LLVM has this mode only for loads of less than a dword. */
function hasOffsetPattern({ kind, memory, bits, isHighHalf }: Access): boolean {
  return !isHighHalf && (kind === 'atomic' || !memory.ordering || (kind === 'load' && bits < 32));
}

/** Where a GPU also has global instructions, LLVM's choice for these varies from one GPU and type to the next. */
function isIrregular({ root, kind, type }: Access, { generation }: Subtarget): boolean {
  if (generation < 9) return false;
  if (kind === 'load') return generation >= 12 && type.bits === 16;
  return /^G_ATOMICRMW_F/.test(root.opcode) || (root.opcode === 'G_AMDGPU_ATOMIC_CMPXCHG' && type.bits === 64);
}

const prefersBuffers = targetLacks('flat instructions for global memory', (target) => target.has('flat-for-global'));

const offsetFits = guard<Access>(
  ({ pointer }, { target }) => holdsOffset(bufferOffsetField(target), bufferAddress(pointer).offset),
  ({ pointer }, { target }) =>
    `The offset is ${bufferAddress(pointer).offset}, and ${describeField(bufferOffsetField(target), target)}.`,
);

/** With the constant offset in the instruction, or else in an SGPR. */
function bufferRules(
  mode: Pick<AddressingMode, 'id' | 'killed' | 'suffix'>,
  ...guards: SelectGuard<Access>[]
): SelectRule[] {
  const common = { ...mode, family: 'BUFFER', place: GLOBAL_MEMORY } as const;
  return [
    addressingMode({
      ...common,
      guards: [...guards, offsetFits],
      operands: (build, access) => ({
        ...describedAddress(build, access),
        soffset: build.target.has('restricted-soffset') ? physicalRegister('sgpr_null') : 0,
      }),
      why({ pointer }, target) {
        const address = bufferAddress(pointer);
        const { offset } = address;
        return `${explainBase(address, target)}${offsetClause(offset, offset, bufferOffsetField(target), target)}.`;
      },
    }),
    addressingMode({
      ...common,
      id: `${mode.id}.far`,
      guards,
      operands(build, access) {
        const { vaddr, srsrc, offset } = describedAddress(build, access);
        return { vaddr, srsrc, soffset: build.value('S_MOV_B32', SREG_32, offset) };
      },
      why({ pointer }, target) {
        const address = bufferAddress(pointer);
        return `${explainBase(address, target)}; offset ${address.offset} goes in an SGPR, as ${describeField(bufferOffsetField(target), target)}.`;
      },
    }),
  ];
}

export const globalBufferRules: readonly SelectRule[] = [
  ...bufferRules(
    { id: 'select.memory.buffer.addr64', killed: 'stays on data', suffix: '_ADDR64' },
    targetHas('64-bit buffer addresses', (target) => target.hasAddr64),
    prefersBuffers,
    guard(
      ({ pointer }) => bufferAddress(pointer).vaddr !== undefined,
      ({ pointer }) => `${pointer} is uniform and no sum, so there is nothing to add for each lane.`,
    ),
  ),
  ...bufferRules(
    { id: 'select.memory.buffer.offset', suffix: '_OFFSET' },
    prefersBuffers,
    guard(
      ({ pointer }) => bufferAddress(pointer).vaddr === undefined,
      ({ pointer }) => `${bufferAddress(pointer).vaddr} has to be added for each lane.`,
    ),
    guard(hasOffsetPattern, () => 'LLVM has no pattern in this mode for such an atomic access, or for a top half.'),
  ),
];
