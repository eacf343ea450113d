// Values that the hardware or the caller puts in registers before the function starts.
import type { ArgumentLocation } from '../../../../mir/function-info.ts';
import { memoryOperand, alignmentAt } from '../../../../mir/memory.ts';
import type { Register } from '../../../../mir/registers.ts';
import { roundUp } from '../../../../mir/rounding.ts';
import { AddressSpace, pointer, S32 } from '../../../../mir/types.ts';
import type { LowLevelType } from '../../../../mir/types.ts';
import type { CseBuilder } from '../../../../rewrite/cse-builder.ts';
import { typeOf } from '../../../../rewrite/cse-builder.ts';
import { NotModelled } from '../../../../rewrite/failures.ts';
import { liveIn } from '../../../../lowering/live-in.ts';
import { registerClass } from '../../../../target/register-classes.ts';
import { addressAt, load } from './pieces.ts';

export const CONSTANT_POINTER = pointer(AddressSpace.constant);

/** The alignment of the kernel's arguments and of the queue. */
const SEGMENT_ALIGNMENT = 64;
/** With no operating system named, the kernel's own arguments follow nine dwords of grid sizes. */
const LEGACY_HEADER_BYTES = 36;

export function readLocation(build: CseBuilder, result: Register, { register, mask }: ArgumentLocation): Register {
  if (!register) throw new NotModelled('a preloaded value that is passed on the stack');
  const className = register.file === 'ttmp' ? 'sreg_32' : `${register.file}_${register.bits}`;
  const whole = liveIn(build, register, { type: typeOf(result), registerClass: registerClass(className) });
  if (mask === undefined || mask >>> 0 === 0xffffffff) return build.value('COPY', result, whole);
  const shift = 31 - Math.clz32(mask & -mask);
  const shifted = shift ? build.value('G_LSHR', S32, whole, build.constant(S32, shift)) : whole;
  return build.value('G_AND', result, shifted, build.constant(S32, mask >>> shift));
}

/** `name` is a key of `argumentInfo`. A value that the function was not given is undefined, or a null pointer. */
export function readPreloaded(build: CseBuilder, result: Register, name: string): Register {
  const location = build.fn.info.arguments[name];
  if (location) return readLocation(build, result, location);
  return name === 'kernargSegmentPtr' ? build.constant(result, 0) : build.undefined(result);
}

/** Where the arguments that the runtime adds begin, in bytes from the start of the kernel's own. */
export function implicitArgumentsOffset({ fn, target }: CseBuilder): number {
  const explicit = roundUp(fn.info.explicitKernArgSize, target.os === 'amdhsa' ? 8 : 4);
  return explicit + (target.os === 'unknown' ? LEGACY_HEADER_BYTES : 0);
}

/** From version 5 of the code object format, what used to be read from the queue is among the implicit arguments. */
export function readsFromQueue({ fn, target }: CseBuilder): boolean {
  const stated = fn.ir.module?.flag('amdhsa_code_object_version');
  const version = stated ? Number(stated) / 100 : target.switches.codeObjectVersion;
  return version !== undefined && version < 5;
}

/** Loads a constant field from what a preloaded pointer points at. */
export function loadField(build: CseBuilder, type: LowLevelType, pointerName: string, offset: number): Register {
  const base = readPreloaded(build, build.register(CONSTANT_POINTER), pointerName);
  const memory = memoryOperand({
    isLoad: true,
    isDereferenceable: true,
    isInvariant: true,
    type,
    // llc says where an argument lies, but not where a field of the queue does.
    ...(pointerName !== 'queuePtr' && { base: { kind: 'pseudo', text: 'constant-pool' }, offset }),
    baseAlignment: alignmentAt(SEGMENT_ALIGNMENT, offset),
    addressSpace: AddressSpace.constant,
  });
  return load(build, type, addressAt(build, build.register(CONSTANT_POINTER), base, offset), memory);
}
