// Loads, stores, atomics and allocas.
import { integerConstant } from '../../../ir/constants.ts';
import type { IrInstruction } from '../../../ir/instruction.ts';
import { preferredAlignment } from '../../../ir/layout.ts';
import { addressSpaceOf, I32 } from '../../../ir/types.ts';
import { Flag } from '../../../mir/instruction.ts';
import { alignmentAt, memoryOperand } from '../../../mir/memory.ts';
import type { AtomicOrdering } from '../../../mir/memory.ts';
import type { GenericOpcode } from '../../../mir/names.ts';
import type { Register } from '../../../mir/registers.ts';
import { S32 } from '../../../mir/types.ts';
import { aliasFacts, targetFlagsOf } from '../accesses.ts';
import type { Access } from '../accesses.ts';
import { isDereferenceable, pointsToConstant } from '../analysis/pointers.ts';
import type { Translation } from '../context.ts';
import { leavesOf } from '../low-level-types.ts';
import { inOrder, named } from '../rule.ts';
import { addStackObject, elementSize, frameIndex, isStaticAlloca, STACK_ALIGNMENT, stackObjectOf } from '../stack.ts';
import { memberAddress } from './addresses.ts';
import { forEachMember } from './aggregates.ts';

const ORDERING_NUMBERS: Readonly<Record<AtomicOrdering, number>> = {
  unordered: 1,
  monotonic: 2,
  acquire: 4,
  release: 5,
  acq_rel: 6,
  seq_cst: 7,
};
/** The scopes that every module has. Those that it names come next. */
const FIRST_SCOPES = ['singlethread', undefined];

function accessOf(translation: Translation, instruction: IrInstruction, ...metadata: string[]): Access {
  const address = instruction.address!;
  const { alignment, ordering, failureOrdering, syncScope } = instruction.details;
  return {
    base: translation.baseOf(address),
    addressSpace: addressSpaceOf(address.type),
    metadata: aliasFacts(translation, instruction, ...metadata).metadata,
    isVolatile: instruction.has('volatile'),
    targetFlags: targetFlagsOf(instruction),
    baseAlignment: alignment,
    ordering,
    failureOrdering,
    syncScope,
  };
}

/** One load or store for each leaf. */
function emitEach(
  translation: Translation,
  instruction: IrInstruction,
  registers: readonly Register[],
  access: Access,
): void {
  const { build } = translation;
  const base = translation.registerOf(instruction.address!);
  const isNonTemporal = instruction.attached('nontemporal') !== undefined;
  leavesOf(instruction.accessType).forEach(({ offset }, index) => {
    const [value, address] = [registers[index], memberAddress(build, base, offset)];
    const baseAlignment = alignmentAt(access.baseAlignment!, offset);
    const memory = [memoryOperand({ ...access, isNonTemporal, type: value.type, offset, baseAlignment })];
    if (access.isLoad) build.emit('G_LOAD', [value], [address], { memory });
    else build.emit('G_STORE', [], [value, address], { memory });
  });
}

function emitAtomic(translation: Translation, instruction: IrInstruction, opcode: GenericOpcode): void {
  const results = translation.registersOf(instruction);
  const sources = instruction.operands.map((operand) => translation.registerOf(operand));
  const access = { ...accessOf(translation, instruction), isLoad: true, isStore: true, type: sources[1].type };
  translation.build.emit(opcode, results, sources, { memory: [memoryOperand(access)] });
}

const updateOpcode = ({ details }: IrInstruction): GenericOpcode =>
  `G_ATOMICRMW_${details.update!.toUpperCase()}` as GenericOpcode;
const scopeOf = ({ details }: IrInstruction): string => details.syncScope ?? 'system';

export const MEMORY_RULES = inOrder([
  {
    id: 'translate.access.empty',
    for: ['load', 'store'],
    takes: ({ accessType }) => leavesOf(accessType).length === 0,
    emit: () => undefined,
    why: ({ opcode, accessType }) => `A ${accessType.text} takes no bytes, so there is nothing to ${opcode}.`,
  },
  {
    id: 'translate.load',
    for: ['load'],
    emit(translation, load) {
      const results = translation.registersOf(load);
      const isConstant = translation.optimizes && pointsToConstant(load.address!);
      emitEach(translation, load, results, {
        ...accessOf(translation, load, results.length === 1 ? 'range' : ''),
        isLoad: true,
        isInvariant: isConstant || load.attached('invariant.load') !== undefined,
        isDereferenceable: isDereferenceable(load),
      });
    },
    why: (load) =>
      `The load through ${named(load.address!)} becomes a G_LOAD${forEachMember(load)}. Its memory operand keeps the size, the alignment and the address space.`,
  },
  {
    id: 'translate.store',
    for: ['store'],
    emit: (translation, store) =>
      emitEach(translation, store, translation.registersOf(store.operands[0]), {
        ...accessOf(translation, store),
        isStore: true,
      }),
    why: ({ address, accessType: type }) =>
      `The store through ${named(address!)} becomes a G_STORE${forEachMember({ type })}. Its memory operand keeps the size, the alignment and the address space.`,
  },
  {
    id: 'translate.atomic.update',
    for: ['atomicrmw'],
    emit: (translation, update) => emitAtomic(translation, update, updateOpcode(update)),
    why: (update) =>
      `The update becomes a ${updateOpcode(update)}. Its memory operand keeps the ordering, ${update.details.ordering}, and the scope, ${scopeOf(update)}.`,
  },
  {
    id: 'translate.atomic.exchange',
    for: ['cmpxchg'],
    emit: (translation, exchange) => emitAtomic(translation, exchange, 'G_ATOMIC_CMPXCHG_WITH_SUCCESS'),
    why: () => 'The cmpxchg becomes one instruction with two results: the old value, and whether it was replaced.',
  },
  {
    id: 'translate.fence',
    for: ['fence'],
    emit({ build, definition }, { details: { ordering, syncScope } }) {
      const scopes = [...FIRST_SCOPES, ...definition.module.syncScopes];
      build.emit('G_FENCE', [], [ORDERING_NUMBERS[ordering!], scopes.indexOf(syncScope)]);
    },
    why: (fence) =>
      `The fence becomes a G_FENCE, with numbers for its ordering, ${fence.details.ordering}, and for its scope, ${scopeOf(fence)}.`,
  },
  {
    id: 'translate.alloca',
    for: ['alloca'],
    takes: isStaticAlloca,
    emit: (translation, alloca) =>
      void translation.build.value(
        'G_FRAME_INDEX',
        translation.registerOf(alloca),
        frameIndex(stackObjectOf(translation, alloca)),
      ),
    why: (alloca) =>
      `The size of ${alloca} is known, so it becomes an object in the frame, in each lane's scratch memory.`,
  },
  {
    id: 'translate.alloca.dynamic',
    for: ['alloca'],
    emit(translation, alloca) {
      const { build } = translation;
      let count = translation.registerOf(alloca.operands[0]);
      if (count.type !== S32) count = build.resize('G_ZEXT', build.register(S32), count);
      const size = build.register(S32);
      build.value('G_MUL', size, count, translation.registerOf(integerConstant(I32, elementSize(alloca))));
      const padded = build.flagged(Flag.nuw, 'G_ADD', S32, size, build.constant(S32, STACK_ALIGNMENT - 1));
      const rounded = build.value('G_AND', S32, padded, build.constant(S32, -STACK_ALIGNMENT));
      const wanted = Math.max(alloca.details.alignment!, preferredAlignment(alloca.details.elementType!));
      const alignment = wanted > STACK_ALIGNMENT ? wanted : 1;
      build.value('G_DYN_STACKALLOC', translation.registerOf(alloca), rounded, alignment);
      addStackObject(translation, {
        kind: 'variable-sized',
        name: alloca.isNumbered ? '' : alloca.name,
        size: 0,
        alignment,
      });
    },
    why: (alloca) =>
      `${alloca} is ${alloca.operands[0].kind === 'integer' ? 'outside the first block' : 'of a size that is known only at run time'}, so it moves the stack pointer, by a multiple of ${STACK_ALIGNMENT} bytes.`,
  },
]);
