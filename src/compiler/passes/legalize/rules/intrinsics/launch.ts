// Intrinsics that ask where a thread is in the grid, and how the kernel was launched.
import { largestWorkItemId } from '../../../../analysis/launch.ts';
import type { ArgumentLocation } from '../../../../mir/function-info.ts';
import type { Instruction } from '../../../../mir/instruction.ts';
import type { Operation } from '../../../../mir/names.ts';
import { S32 } from '../../../../mir/types.ts';
import type { CseBuilder } from '../../../../rewrite/cse-builder.ts';
import { NotModelled } from '../../../../rewrite/failures.ts';
import { guard, targetHas } from '../../../../rewrite/guards.ts';
import type { Guard } from '../../../../rewrite/rule.ts';
import { tuple } from '../../../../target/physical-registers.ts';
import { rule } from '../../context.ts';
import type { LegalizeContext, LegalizeRule } from '../../context.ts';
import { addressAt } from '../memory/pieces.ts';
import { CONSTANT_POINTER, implicitArgumentsOffset, readLocation, readPreloaded } from '../memory/preloaded.ts';

const AXES = ['x', 'y', 'z'] as const;
const KERNEL = /_kernel$/;
const GRAPHICS_SHADER = /^amdgpu_(?:vs|ls|hs|es|gs|ps)$/;

/** The key in `argumentInfo` of what each intrinsic reads. */
const PRELOADED = new Map<Operation, string>([
  ['llvm.amdgcn.workgroup.id.x', 'workGroupIDX'],
  ['llvm.amdgcn.workgroup.id.y', 'workGroupIDY'],
  ['llvm.amdgcn.workgroup.id.z', 'workGroupIDZ'],
  ['llvm.amdgcn.dispatch.ptr', 'dispatchPtr'],
  ['llvm.amdgcn.dispatch.id', 'dispatchID'],
  ['llvm.amdgcn.queue.ptr', 'queuePtr'],
  ['llvm.amdgcn.implicit.buffer.ptr', 'implicitBufferPtr'],
  ['llvm.amdgcn.kernarg.segment.ptr', 'kernargSegmentPtr'],
  ['llvm.amdgcn.lds.kernel.id', 'LDSKernelId'],
]);

const hasFixedRegisters = targetHas('fixed registers for the work-group', (target) => target.has('architected-sgprs'));

const axisOf = (root: Instruction): number => AXES.findIndex((axis) => root.operation.endsWith(axis));

function readWorkItemId(build: CseBuilder, root: Instruction): void {
  const [result, axis] = [root.register(0), axisOf(root)];
  const largest = largestWorkItemId(build.fn.ir, build.target, axis);
  const name = `workItemID${AXES[axis].toUpperCase()}`;
  const location = build.fn.info.arguments[name];
  if (!location || location.mask !== undefined) readPreloaded(build, result, name);
  else
    build.value('G_ASSERT_ZEXT', result, readLocation(build, build.register(S32), location), 32 - Math.clz32(largest));
}

function trapRegisterFor({ fn }: CseBuilder, axis: number): ArgumentLocation {
  if (axis === 0) return { register: tuple('ttmp', 9, 1) };
  // The hardware zeroes the z half where the kernel has not asked for it.
  const isAlone = fn.info.isEntryFunction && fn.ir.attributes.has('amdgpu-no-workgroup-id-z');
  return { register: tuple('ttmp', 7, 1), mask: axis === 2 ? 0xffff0000 : isAlone ? undefined : 0xffff };
}

function findImplicitArguments(build: CseBuilder, root: Instruction): void {
  const base = readPreloaded(build, build.register(CONSTANT_POINTER), 'kernargSegmentPtr');
  addressAt(build, root.register(0), base, implicitArgumentsOffset(build));
}

const isOneWide = guard<Instruction, LegalizeContext>(
  (root, { build }) => largestWorkItemId(build.fn.ir, build.target, axisOf(root)) === 0,
  (root) => `A work-group may have several lanes along ${AXES[axisOf(root)]}.`,
);

const isNoKernel: Guard = {
  holds: (_root, { fn }) => !KERNEL.test(fn.ir.callingConvention),
  whyNot: () => 'The function is a kernel.',
};

const isEntry: Guard = {
  holds: (_root, { fn }) => fn.info.isEntryFunction,
  whyNot: () => 'The function is not an entry function.',
};

const WORK_ITEM_IDS = AXES.map((axis) => `llvm.amdgcn.workitem.id.${axis}` as const);

export const launchRules: LegalizeRule[] = [
  rule({
    id: 'legalize.launch.work-item.zero',
    opcodes: WORK_ITEM_IDS,
    guards: [isOneWide],
    emit: (build, root) => build.constant(root.register(0), 0),
    why: (root) => `A work-group has only one lane along ${AXES[axisOf(root)]}, so its place there is 0.`,
  }),
  rule({
    id: 'legalize.launch.work-item',
    opcodes: WORK_ITEM_IDS,
    emit: readWorkItemId,
    why: (root, { build }) =>
      `A lane's place along ${AXES[axisOf(root)]} is at most ${largestWorkItemId(build.fn.ir, build.target, axisOf(root))}, and is read from the VGPR that holds it on entry, if one does.`,
  }),
  rule({
    id: 'legalize.launch.work-group',
    opcodes: AXES.map((axis) => `llvm.amdgcn.workgroup.id.${axis}` as const),
    guards: [hasFixedRegisters],
    emit(build, root) {
      const convention = build.fn.ir.callingConvention;
      if (GRAPHICS_SHADER.test(convention)) throw new NotModelled(`a work-group's number in ${convention}`);
      readLocation(build, root.register(0), trapRegisterFor(build, axisOf(root)));
    },
    why: (_root, { target }) => `${target.name} keeps the work-group's place in the grid in trap registers.`,
  }),
  rule({
    id: 'legalize.launch.no-kernel-arguments',
    opcodes: ['llvm.amdgcn.kernarg.segment.ptr'],
    guards: [isNoKernel],
    emit: (build, root) => build.constant(root.register(0), 0),
    why: () => 'Only a kernel has a segment of arguments, so here its address is null.',
  }),
  rule({
    id: 'legalize.launch.preloaded',
    opcodes: [...PRELOADED.keys()],
    emit: (build, root) => readPreloaded(build, root.register(0), PRELOADED.get(root.operation)!),

    why: (root, { fn }) => {
      const name = PRELOADED.get(root.operation)!;
      const register = fn.info.arguments[name]?.register;
      return register
        ? `The function gets ${name} in ${register} on entry.`
        : `The function's argumentInfo has no ${name}, so there is nothing to read.`;
    },
  }),
  rule({
    id: 'legalize.launch.implicit-arguments',
    opcodes: ['llvm.amdgcn.implicitarg.ptr'],
    guards: [isEntry],
    emit: findImplicitArguments,
    why: (_root, { build }) =>
      `The arguments that the runtime adds begin ${implicitArgumentsOffset(build)} bytes into the kernel's own.`,
  }),
  rule({
    id: 'legalize.launch.implicit-arguments.passed',
    opcodes: ['llvm.amdgcn.implicitarg.ptr'],
    emit: (build, root) => readPreloaded(build, root.register(0), 'implicitArgPtr'),
    why: () => 'A function that is not a kernel gets this pointer from its caller.',
  }),
  rule({
    id: 'legalize.launch.wave',
    opcodes: ['llvm.amdgcn.wave.id'],
    guards: [hasFixedRegisters],
    emit(build, root) {
      const fields = build.value('COPY', S32, tuple('ttmp', 8, 1));
      build.value('G_UBFX', root.register(0), fields, build.constant(S32, 25), build.constant(S32, 5));
    },
    why: () => "A wave's number in its work-group is bits 25 to 29 of ttmp8.",
  }),
  rule({
    id: 'legalize.launch.wave-size',
    opcodes: ['llvm.amdgcn.wavefrontsize'],
    emit: (build, root) => build.constant(root.register(0), build.target.waveSize),
    why: (_root, { target }) => `A wave has ${target.waveSize} lanes here, so this is a constant.`,
  }),
];
