// getelementptr: the types are gone in MIR, so each step becomes an offset in bytes.
import { indexBits } from '../../../ir/layout.ts';
import { addressSteps } from '../../../ir/offsets.ts';
import { Flag } from '../../../mir/instruction.ts';
import type { Register } from '../../../mir/registers.ts';
import { scalar } from '../../../mir/types.ts';
import type { LowLevelType } from '../../../mir/types.ts';
import type { CseBuilder, Typed } from '../../../rewrite/cse-builder.ts';
import { NotModelled } from '../../../rewrite/failures.ts';
import type { Translation } from '../context.ts';
import { lowLevelTypeOf } from '../low-level-types.ts';
import { inOrder, flagsOf, named } from '../rule.ts';
import type { Operation } from '../rule.ts';

export function offsetTypeOf(address: LowLevelType): LowLevelType {
  return address.withElement(scalar(indexBits(address.addressSpace!)));
}

/** The address of a member of an object, which cannot wrap. */
export function memberAddress(build: CseBuilder, base: Register, offset: number): Register {
  if (offset === 0) return base;
  const result = build.register(base.type!);
  return build.flagged(
    Flag.nuw | Flag.inbounds,
    'G_PTR_ADD',
    result,
    base,
    build.constant(offsetTypeOf(base.type!), offset),
  );
}

function stepsOf(operation: Operation): NonNullable<ReturnType<typeof addressSteps>> {
  const steps = addressSteps(operation);
  if (!steps)
    throw new NotModelled(`a getelementptr over ${operation.details.elementType!.text}, whose size is not known`);
  return steps;
}

function emitAddress(translation: Translation, operation: Operation): void {
  const { build } = translation;
  const type = lowLevelTypeOf(operation.type);
  const [offsetType, flags] = [offsetTypeOf(type), flagsOf(operation)];
  const spread = (register: Register): Register =>
    type.isVector && !register.type!.isVector
      ? build.merge(register.type!.withLength(type.length), Array(type.length).fill(register))
      : register;
  let address = spread(translation.registerOf(operation.operands[0]));
  let pending = 0n;
  const addPending = (result: () => Typed): void => {
    const offset = build.constant(offsetType, pending);
    const cannotWrap = pending >= 0n && flags & Flag.nusw ? Flag.nuw : 0;
    address = build.flagged(flags | cannotWrap, 'G_PTR_ADD', result(), address, offset);
    pending = 0n;
  };

  for (const { index, bytes } of stepsOf(operation)) {
    if (!index) {
      pending = BigInt.asIntN(64, pending + bytes);
      continue;
    }
    if (pending !== 0n) addPending(() => type);
    let offset = translation.registerOf(index);
    if (offset.type !== offsetType) offset = build.resize('G_SEXT', offsetType, spread(offset));
    const scaleFlags = (flags & Flag.nuw) | (flags & Flag.nusw ? Flag.nsw : 0);
    if (bytes !== 1n)
      offset = build.flagged(scaleFlags, 'G_MUL', offsetType, offset, build.constant(offsetType, bytes));
    address = build.flagged(flags, 'G_PTR_ADD', type, address, offset);
  }
  if (pending !== 0n) addPending(() => translation.registerOf(operation));
  else build.value('COPY', translation.registerOf(operation), address);
}

export const ADDRESS_RULES = inOrder<Operation>([
  {
    id: 'translate.address',
    for: ['getelementptr'],
    emit: emitAddress,
    why(operation) {
      const steps = stepsOf(operation);
      const fixed = steps.reduce((sum, { index, bytes }) => (index ? sum : sum + bytes), 0n);
      const scaled = steps.flatMap(({ index, bytes }) => (index ? `${named(index)} × ${bytes}` : []));
      const terms = [...scaled, ...(fixed !== 0n || scaled.length === 0 ? [fixed] : [])];
      return `MIR has no types to step over, so the address is worked out in bytes: ${named(operation.operands[0])} + ${terms.join(' + ')}.`;
    },
  },
]);
