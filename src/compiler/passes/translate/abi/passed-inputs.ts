// The hidden inputs that a caller hands on, each in a fixed register.
import { largestWorkItemId } from '../../../analysis/launch.ts';
import { attached } from '../../../ir/metadata.ts';
import type { ArgumentLocation } from '../../../mir/function-info.ts';
import { Flag } from '../../../mir/instruction.ts';
import type { PhysicalRegister, Register } from '../../../mir/registers.ts';
import { roundUp } from '../../../mir/rounding.ts';
import { S32, S64 } from '../../../mir/types.ts';
import type { Translation } from '../context.ts';
import { addInput, classOfInput, markLiveIn, workItemIdShift } from './inputs.ts';
import { CONSTANT_POINTER, firstArgumentOffset } from './kernel-arguments.ts';
import { DIMENSIONS } from './needs.ts';

/** Copies one of the function's own inputs, whose register is read once, at the very start. */
function readInput(translation: Translation, result: Register, { register }: ArgumentLocation): Register {
  const { build, entry } = translation;
  const traits = { registerClass: classOfInput(register!), type: result.type };
  const liveIn = addInput(translation, undefined, { register }, traits);
  if (!liveIn.definition) {
    const { location } = entry;
    entry.location = build.location;
    translation.atStart(() => entry.value('COPY', liveIn, register!));
    entry.location = location;
    markLiveIn(translation, [register!]);
  }
  return build.value('COPY', result, liveIn);
}

function scalarInput(translation: Translation, name: string): Register {
  const { build, fn, target, definition } = translation;
  const own = fn.info.arguments as Partial<typeof fn.info.arguments>;
  const result = build.register(name.endsWith('Ptr') ? CONSTANT_POINTER : name === 'dispatchID' ? S64 : S32);
  if (own[name]) return readInput(translation, result, own[name]);
  if (name === 'implicitArgPtr') {
    const segment = build.register(CONSTANT_POINTER);
    if (own.kernargSegmentPtr) readInput(translation, segment, own.kernargSegmentPtr);
    else build.constant(segment, 0);
    const offset = roundUp(fn.info.explicitKernArgSize, target.os === 'amdhsa' ? 8 : 4) + firstArgumentOffset(target);
    return build.flagged(Flag.nuw | Flag.inbounds, 'G_PTR_ADD', result, segment, build.constant(S64, offset));
  }
  const kernelId =
    name === 'LDSKernelId' ? attached(definition.symbol.metadata, 'llvm.amdgcn.lds.kernel.id')?.integer(0) : undefined;
  return kernelId === undefined ? build.undefined(result) : build.constant(result, kernelId);
}

/** A callee takes all three in one register. */
function packedWorkItemIds(translation: Translation, wanted: ReadonlyMap<string, unknown>): Register {
  const { build, fn, target } = translation;
  const own = DIMENSIONS.map((letter): ArgumentLocation | undefined => fn.info.arguments[`workItemID${letter}`]);
  let packed: Register | undefined;
  own.forEach((location, dimension) => {
    if (!location || location.mask !== undefined || !wanted.has(`workItemID${DIMENSIONS[dimension]}`)) return;
    if (largestWorkItemId(fn.ir, target, dimension) === 0) {
      if (dimension === 0) packed = build.constant(S32, 0);
      return;
    }
    let id = readInput(translation, build.register(S32), location);
    if (dimension > 0) id = build.value('G_SHL', S32, id, build.constant(S32, workItemIdShift(dimension)));
    packed = packed ? build.value('G_OR', S32, packed, id) : id;
  });
  const any = own.find(Boolean);
  return packed ?? (any ? readInput(translation, build.register(S32), any) : build.undefined(build.register(S32)));
}

/** Works out each value, and says where it goes. */
export function passedInputs(
  translation: Translation,
  wanted: ReadonlyMap<string, ArgumentLocation>,
): [PhysicalRegister, Register][] {
  const inputs = new Map<PhysicalRegister, Register>();
  for (const [name, { register }] of wanted) {
    if (inputs.has(register!)) continue;
    inputs.set(
      register!,
      register!.file === 'vgpr' ? packedWorkItemIds(translation, wanted) : scalarInput(translation, name),
    );
  }
  return [...inputs];
}
