// A kernel's arguments are in memory, at an address that arrives in SGPRs.
import type { IrDefinition } from '../../../ir/definition.ts';
import { abiAlignment, allocationSize, isSized } from '../../../ir/layout.ts';
import { addressSpaceOf, isAggregate } from '../../../ir/types.ts';
import type { IrArgument } from '../../../ir/values.ts';
import { alignmentAt, memoryOperand } from '../../../mir/memory.ts';
import type { Register } from '../../../mir/registers.ts';
import { roundUp } from '../../../mir/rounding.ts';
import { AddressSpace, pointer, S64 } from '../../../mir/types.ts';
import { NotModelled } from '../../../rewrite/failures.ts';
import type { Subtarget } from '../../../target/subtarget.ts';
import type { Translation } from '../context.ts';
import { leavesOf } from '../low-level-types.ts';
import { Inputs, markLiveIn } from './inputs.ts';
import { plainTypeOf } from './parts.ts';

export const KERNEL_ARGUMENT_RULES = ['translate.kernel.inputs', 'translate.kernel.argument', 'translate.kernel.ids'];
export const CONSTANT_POINTER = pointer(AddressSpace.constant);

const SEGMENT_ALIGNMENT = 16;
/** Without an operating system, nine dwords that describe the grid come first. */
const GRID_BYTES = 36;

export function firstArgumentOffset({ os }: Subtarget): number {
  return os === 'unknown' ? GRID_BYTES : 0;
}

function layOut(definition: IrDefinition): { offsets: number[]; size: number; alignment: number } {
  let [size, widest] = [0, 1];
  const offsets = definition.arguments.map((argument) => {
    const attributes = definition.attributesOf(argument);
    const type = attributes.type('byref') ?? argument.type;
    if (attributes.string('amdgpu-hidden-argument') !== undefined)
      throw new NotModelled('a hidden argument that is preloaded');
    if (!isSized(type)) throw new NotModelled(`an argument of type ${type.text}`);
    const alignment = (attributes.has('byref') ? attributes.number('align') : undefined) ?? abiAlignment(type);
    const offset = roundUp(size, alignment);
    [size, widest] = [offset + allocationSize(type), Math.max(widest, alignment)];
    return offset;
  });
  return { offsets, size, alignment: widest };
}

function fetchArgument(translation: Translation, argument: IrArgument, segment: Register, offset: number): void {
  const { build, definition } = translation;
  const registers = translation.registersOf(argument);
  const addressAt = (result: Register, bytes: number): Register =>
    build.value('G_PTR_ADD', result, segment, build.constant(S64, bytes));
  if (definition.attributesOf(argument).has('byref')) {
    if (addressSpaceOf(argument.type) === AddressSpace.constant) addressAt(registers[0], offset);
    else build.value('G_ADDRSPACE_CAST', registers[0], addressAt(build.register(CONSTANT_POINTER), offset));
    return;
  }
  leavesOf(argument.type).forEach((leaf, index) => {
    const access = memoryOperand({
      isLoad: true,
      isDereferenceable: true,
      isInvariant: true,
      base: { kind: 'pseudo', text: 'constant-pool' },
      type: isAggregate(argument.type) ? plainTypeOf(registers[index]) : registers[index].type,
      baseAlignment: alignmentAt(alignmentAt(SEGMENT_ALIGNMENT, offset), leaf.offset),
      addressSpace: AddressSpace.constant,
    });
    build.emit('G_LOAD', [registers[index]], [addressAt(build.register(CONSTANT_POINTER), offset + leaf.offset)], {
      memory: [access],
    });
  });
}

export function translateKernelArguments(translation: Translation): void {
  const { definition, build, fn, target } = translation;
  const header = definition.symbol.span;
  const inputs = new Inputs(translation);
  const { offsets, size, alignment } = layOut(definition);
  let segment: Register | undefined;
  const whyInputs = (): string =>
    inputs.needed.has('kernargSegmentPtr')
      ? "A kernel's arguments are in memory. Their address arrives in SGPRs, among the other inputs that the header lists."
      : 'The header lists the SGPRs that the runtime fills before the first instruction.';
  translation.step('translate.kernel.inputs', header, whyInputs, () => {
    build.outline.editInfo(
      { explicitKernArgSize: size },
      { maxKernArgAlign: Math.max(alignment, target.os === 'amdhsa' ? 8 : 4) },
    );
    inputs.addNext('privateSegmentBuffer', 4);
    for (const name of ['dispatchPtr', 'queuePtr']) inputs.addNext(name, 2);
    segment = inputs.addNext('kernargSegmentPtr', 2, CONSTANT_POINTER);
    if (segment) {
      const { register } = fn.info.arguments.kernargSegmentPtr;
      markLiveIn(translation, [register!]);
      build.value('COPY', segment, register!);
    }
    for (const name of ['dispatchID', 'flatScratchInit']) inputs.addNext(name, 2);
  });

  for (const argument of definition.arguments) {
    const isEmpty = allocationSize(definition.attributesOf(argument).type('byref') ?? argument.type) === 0;
    if (argument.useCount === 0 || isEmpty) continue;
    const offset = firstArgumentOffset(target) + offsets[argument.index];
    const why = (): string =>
      definition.attributesOf(argument).has('byref')
        ? `${argument} is passed by reference, so it is the address ${offset} bytes into the kernel's arguments.`
        : `${argument} is loaded from ${offset} bytes into the kernel's arguments.`;
    translation.step('translate.kernel.argument', argument.span, why, () =>
      fetchArgument(translation, argument, segment!, offset),
    );
  }

  const whyIds = (): string =>
    'The header lists the registers in which the hardware puts the ids of the work-item and of its group.';
  translation.step('translate.kernel.ids', header, whyIds, () => {
    inputs.addWorkItemIds();
    inputs.addSystemSgprs();
  });
}
