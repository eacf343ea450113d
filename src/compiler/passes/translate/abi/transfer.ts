// Moves values into and out of the places that a calling convention gives them.
import { addressSpaceOf } from '../../../ir/types.ts';
import { memoryOperand } from '../../../mir/memory.ts';
import { intrinsic, use } from '../../../mir/operands.ts';
import type { RegisterOperand } from '../../../mir/operands.ts';
import type { PhysicalRegister, Register } from '../../../mir/registers.ts';
import { LowLevelType, pointer, S32 } from '../../../mir/types.ts';
import type { CseBuilder } from '../../../rewrite/cse-builder.ts';
import { memoized } from '../../../target/decode.ts';
import { shortName } from '../../../target/physical-registers.ts';
import type { Translation } from '../context.ts';
import { addFixedObject, frameIndex, inObject, STACK_POINTER_TYPE } from '../stack.ts';
import type { Placement } from './conventions.ts';
import { joinParts, partRegisters, splitIntoParts } from './parts.ts';

const pointerPart = memoized(
  ({ text, addressSpace }: LowLevelType) => new LowLevelType('pointer', text, S32.bits, 1, addressSpace),
);

/** A part that is bound for a register. */
export interface Outgoing {
  readonly placement: Placement;
  readonly part: Register;
  readonly register: PhysicalRegister;
}

export function implicitUse(register: PhysicalRegister): RegisterOperand {
  return use(register, { isImplicit: true });
}

export function registersIn(placements: readonly Placement[]): PhysicalRegister[] {
  return placements.flatMap(({ locations }) => locations.flatMap(({ register }) => register ?? []));
}

/** For a reason: `v0 to v3`, `s4 and on the stack`. */
export function describePlaces(placements: readonly Placement[]): string {
  const runs: PhysicalRegister[][] = [];
  for (const register of registersIn(placements)) {
    const last = runs.at(-1)?.at(-1);
    if (last?.file === register.file && last.first + 1 === register.first) runs.at(-1)!.push(register);
    else runs.push([register]);
  }
  const texts = runs.map((run) => shortName(run[0]) + (run.length > 1 ? ` to ${shortName(run.at(-1)!)}` : ''));
  const usesStack = placements.some(({ locations }) => locations.some(({ register }) => !register));
  return [texts.length > 0 && `in ${texts.join(', ')}`, usesStack && 'on the stack'].filter(Boolean).join(' and ');
}

/** What a part counts as on the stack. To llc each half of a 64-bit pointer is a pointer too. */
export function slotType({ type, part, isAddress }: Placement): LowLevelType {
  if (!isAddress) return part;
  const whole = pointer(addressSpaceOf(type)!);
  return whole.bits === part.bits ? whole : pointerPart(whole);
}

export function receive(translation: Translation, value: Register, placement: Placement): void {
  const { build } = translation;
  const { widened, locations, copied } = placement;
  const parts = partRegisters(build, value, widened, locations.length);
  locations.forEach(({ register, offset }, index) => {
    if (register && widened.bits < 32)
      return void build.value('G_TRUNC', parts[index], build.value('COPY', S32, register));
    if (register) return void build.value('COPY', parts[index], register);
    const type = slotType(placement);
    const object = addFixedObject(translation, copied?.size ?? Math.ceil(type.bits / 8), offset, !copied);
    const address = build.value('G_FRAME_INDEX', STACK_POINTER_TYPE, frameIndex(object));
    if (copied) return void build.value('COPY', value, address);
    const access = { ...inObject(object), isLoad: true, isInvariant: true, type, baseAlignment: object.alignment };
    build.emit('G_LOAD', [parts[index]], [address], { memory: [memoryOperand(access)] });
  });
  joinParts(build, value, parts, placement);
}

export function widen(build: CseBuilder, part: Register, { widened, extension }: Placement): Register {
  return widened.bits > part.bits ? build.value(extension, widened, part) : part;
}

/** Splits each value, and hands each part that goes on the stack to `store`. The other parts are returned. */
export function dispatch(
  build: CseBuilder,
  values: readonly Register[],
  placements: readonly Placement[],
  store?: (part: Register, offset: number, index: number) => void,
): Outgoing[] {
  return placements.flatMap((placement, index) =>
    splitIntoParts(build, values[index], placement).flatMap((part, position) => {
      const { register, offset } = placement.locations[position];
      if (!register) store!(part, offset, index);
      return register ? { placement, part, register } : [];
    }),
  );
}

/** Whatever goes in an SGPR is read from the first active lane, in case it ends up in a VGPR. */
export function send(build: CseBuilder, { placement, part, register }: Outgoing): RegisterOperand {
  let value = placement.widened.bits < 32 ? build.value('G_ANYEXT', S32, part) : widen(build, part, placement);
  if (register.file === 'sgpr') {
    if (value.type !== S32) value = build.cast(S32, value);
    value = build.value('G_INTRINSIC_CONVERGENT', S32, intrinsic('llvm.amdgcn.readfirstlane'), value);
  }
  build.value('COPY', register, value);
  return implicitUse(register);
}
