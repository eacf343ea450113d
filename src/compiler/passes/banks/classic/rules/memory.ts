// Loads, stores and atomics through pointers.
import { isConstantSpace, isGlobalLikeSpace } from '../../../../analysis/scalar-memory.ts';
import { INTEGER_ATOMICS, LOADS } from '../../../../lowering/opcode-groups.ts';
import type { Instruction } from '../../../../mir/instruction.ts';
import { AddressSpace, S32 } from '../../../../mir/types.ts';
import { on, partType } from '../../../../lowering/banked.ts';
import type { Builder } from '../../../../rewrite/builder.ts';
import { onBank, sized, targetHas, typed } from '../../../../rewrite/guards.ts';
import { loadInPieces, loadWholeDword, loadWidenedTo128, twoThirdsAndRest } from '../../../../lowering/load-pieces.ts';
import type { Guard, Rule, RuleContext } from '../../../../rewrite/rule.ts';
import {
  alignedTo16,
  lacksThreeDwords,
  needsWholeDword,
  SCALAR_ACCESS,
} from '../../../../lowering/scalar-load-guards.ts';
import { bankAt, bankRule } from '../bank-rule.ts';
import type { Need } from '../placement.ts';

type OnTarget = Pick<RuleContext, 'target'>;

const WIDEST_VECTOR_LOAD = 128;

const SCALAR_LOAD: readonly Guard[] = [
  onBank(1, 'sgpr'),
  {
    holds: (root) => isGlobalLikeSpace(root.type(1).addressSpace!),
    whyNot: (root) => `Scalar loads reach only global and constant memory, and ${root.register(1)} is ${root.type(1)}.`,
  },
  ...SCALAR_ACCESS,
];

const isOverWide: Guard = {
  holds: (root) => root.register(0).bits > WIDEST_VECTOR_LOAD,
  whyNot: (root) => `One vector load can fetch all ${root.register(0).bits} bits.`,
};

const readsGlobalMemory: Guard = {
  holds({ memory: [{ addressSpace }] }) {
    const { flat, constant32Bit, bufferResource } = AddressSpace;
    return (
      addressSpace === constant32Bit ||
      addressSpace === bufferResource ||
      (addressSpace !== flat && isGlobalLikeSpace(addressSpace))
    );
  },
  whyNot: () => 'Wide loads from memory other than global and constant are for the legalizer to split.',
};

/** Buffer instructions, where they serve global memory, take the base address in SGPRs. */
function pointerNeed(root: Instruction, { target }: OnTarget): Need {
  return target.has('flat-for-global') || !isGlobalLikeSpace(root.type(1).addressSpace!) ? 'vgpr' : 'any';
}

function vectorLoadNeeds(root: Instruction, context: OnTarget): Need[] {
  return ['vgpr', bankAt(root, 1) === 'sgpr' ? pointerNeed(root, context) : 'vgpr'];
}

function explainVectorLoad(root: Instruction, context: RuleContext): string {
  if (bankAt(root, 1) !== 'sgpr')
    return `Each lane has its own address in ${root.register(1)}, so each loads into VGPRs.`;
  const obstacle = SCALAR_LOAD.find((guard) => !guard.holds(root, context, root))!;
  return `${obstacle.whyNot(root, context, root)} So this is a vector load.`;
}

function splitVectorLoad(build: Builder, root: Instruction): void {
  const count = Math.floor(root.type(0).bits / WIDEST_VECTOR_LOAD);
  const pointer = root.register(1);
  // LLVM copies the address to VGPRs where that is needed, and then does not use the copy.
  if (vectorLoadNeeds(root, build)[1] === 'vgpr' && bankAt(root, 1) !== 'vgpr')
    on(build, 'vgpr').value('COPY', pointer.type!, pointer);
  const piece = partType(root.type(0), count);
  loadInPieces(build, root, Array(count).fill(piece), { pointers: 'vgpr', values: 'vgpr', unit: piece });
}

const isPrefetchable: Guard = {
  holds: (root) => isGlobalLikeSpace(root.type(0).addressSpace!) || isConstantSpace(root.type(0).addressSpace),
  whyNot: (root) => `The scalar cache does not hold what ${root.type(0)} points at.`,
};

const fitsOneLoad: Guard = {
  holds: (root) => root.register(0).bits <= WIDEST_VECTOR_LOAD,
  whyNot: () => `Vector loads fetch at most ${WIDEST_VECTOR_LOAD} bits.`,
};

export const memoryRules: Rule[] = [
  bankRule({
    id: 'load.scalar-dword',
    opcodes: LOADS,
    guards: [...SCALAR_LOAD, typed(0, S32), needsWholeDword],
    needs: ['sgpr'],
    expand: loadWholeDword,
    why: (root) =>
      `The load can be scalar, but scalar loads fetch whole dwords, so it reads 32 bits for the ${root.memory[0].type!.bits} that it needs.`,
  }),
  bankRule({
    id: 'load.scalar-widen',
    opcodes: ['G_LOAD'],
    guards: [...SCALAR_LOAD, sized(0, 96), lacksThreeDwords, alignedTo16],
    needs: ['sgpr'],
    expand: (build, root) => loadWidenedTo128(build, root, root.type(0).element),
    why: (_root, { target }) =>
      `${target.name} has no scalar load of three dwords, but the alignment makes four safe to read.`,
  }),
  bankRule({
    id: 'load.scalar-split',
    opcodes: ['G_LOAD'],
    guards: [...SCALAR_LOAD, sized(0, 96), lacksThreeDwords],
    needs: ['sgpr'],
    expand: (build, root) =>
      loadInPieces(build, root, twoThirdsAndRest(root.type(0)), {
        pointers: 'sgpr',
        values: 'sgpr',
        unit: root.type(0).isVector ? root.type(0).element : S32,
      }),
    why: (_root, { target }) => `${target.name} has no scalar load of three dwords, so it loads two and then one.`,
  }),
  bankRule({
    id: 'load.scalar',
    opcodes: LOADS,
    guards: SCALAR_LOAD,
    needs: ['sgpr'],
    why: (root) =>
      `The address is in SGPRs, nothing writes this memory, and the memory operand names a uniform pointer (${root.memory[0].base!.text}), so one scalar load serves the wave.`,
  }),
  bankRule({
    id: 'load.vector-split',
    opcodes: ['G_LOAD'],
    guards: [isOverWide, readsGlobalMemory],
    needs: ['vgpr'],
    expand: splitVectorLoad,
    why: (root, context) => `${explainVectorLoad(root, context)} Vector loads fetch at most 128 bits, so it is split.`,
  }),
  bankRule({
    id: 'load.vector',
    opcodes: LOADS,
    guards: [fitsOneLoad],
    needs: vectorLoadNeeds,
    why: explainVectorLoad,
  }),
  bankRule({
    id: 'store',
    opcodes: ['G_STORE'],
    needs: (root, context) => ['vgpr', pointerNeed(root, context)],
    why: () => 'Stores go through the vector unit, which takes its data from VGPRs.',
  }),
  bankRule({
    id: 'atomic',
    opcodes: [
      ...INTEGER_ATOMICS,
      'G_ATOMICRMW_FADD',
      'G_ATOMICRMW_FMIN',
      'G_ATOMICRMW_FMAX',
      'G_ATOMICRMW_USUB_COND',
      'G_ATOMICRMW_USUB_SAT',
      'G_ATOMIC_CMPXCHG',
      'G_AMDGPU_ATOMIC_CMPXCHG',
    ],
    needs: (root, context) => ['vgpr', pointerNeed(root, context), 'vgpr', 'vgpr'],
    why: () => 'Each lane does its own atomic operation and gets its own answer, so the values are in VGPRs.',
  }),
  bankRule({
    id: 'prefetch',
    opcodes: ['G_PREFETCH'],
    guards: [
      targetHas('a safe scalar prefetch', (target) => target.has('safe-smem-prefetch')),
      onBank(0, 'sgpr'),
      isPrefetchable,
    ],
    needs: [],
    why: (root, { target }) => `${target.name} can prefetch from an address on ${bankAt(root, 0)}.`,
  }),
  bankRule({
    id: 'prefetch.drop',
    opcodes: ['G_PREFETCH'],
    needs: [],
    expand: () => undefined,
    why: (_root, { target }) =>
      `${target.name} has no instruction for this prefetch, and it is only a hint, so it goes.`,
  }),
];
