import type { Instruction } from '../../../../mir/instruction.ts';
import { AddressSpace, pointer, S32 } from '../../../../mir/types.ts';
import type { CseBuilder } from '../../../../rewrite/cse-builder.ts';
import { tuple } from '../../../../target/physical-registers.ts';
import { typeIs } from '../../conditions.ts';
import type { LegalizeRule } from '../../context.ts';
import { legal, legalFor, lower, unsupported } from '../../rows.ts';
import { table } from '../../table.ts';

const PRIVATE_POINTER = pointer(AddressSpace.private);
const isPrivate = typeIs(0, PRIVATE_POINTER);

function readStackPointer(build: CseBuilder, root: Instruction): void {
  build.value('G_AMDGPU_WAVE_ADDRESS', root.register(0), tuple('sgpr', 32, 1));
}

export const stackRules: LegalizeRule[] = [
  ...table({
    family: 'stack.address',
    opcodes: ['G_FRAME_INDEX', 'G_STACKRESTORE'],
    rows: [legalFor(PRIVATE_POINTER), unsupported()],
  }),
  ...table({
    family: 'stack.allocate',
    opcodes: ['G_DYN_STACKALLOC'],
    rows: [legal(isPrivate, typeIs(1, S32)), unsupported()],
  }),
  ...table({
    family: 'stack',
    opcodes: ['G_STACKSAVE'],
    rows: lower('save', "turns the wave's stack pointer into an address for each lane", readStackPointer, isPrivate),
  }),
  ...table({ family: 'block-address', opcodes: ['G_BLOCK_ADDR'], rows: legalFor(pointer(AddressSpace.flat)) }),
  ...table({ family: 'memory-hint', opcodes: ['G_FENCE', 'G_PREFETCH'], rows: legal() }),
];
