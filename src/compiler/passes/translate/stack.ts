// Objects in the function's frame.
import { unsignedValue } from '../../ir/constants.ts';
import type { IrInstruction } from '../../ir/instruction.ts';
import { allocationSize, isSized } from '../../ir/layout.ts';
import type { IrValue } from '../../ir/values.ts';
import { stackSpelling } from '../../mir/frame.ts';
import type { StackObject } from '../../mir/frame.ts';
import { alignmentAt } from '../../mir/memory.ts';
import type { Operand } from '../../mir/operands.ts';
import { AddressSpace, pointer } from '../../mir/types.ts';
import { NotModelled } from '../../rewrite/failures.ts';
import type { NewStackObject } from '../../rewrite/outline.ts';
import { LIMITS } from '../../syntax/limits.ts';
import type { Access } from './accesses.ts';
import type { Translation } from './context.ts';

export const STACK_ALIGNMENT = 16;
export const STACK_POINTER_TYPE = pointer(AddressSpace.private);

/** Its size is known, and it is made once. */
export function isStaticAlloca(value: IrValue): value is IrInstruction {
  if (value.kind !== 'instruction' || value.opcode !== 'alloca' || value.has('inalloca')) return false;
  return value.operands[0].kind === 'integer' && value.block === value.block!.parent.blocks[0];
}

export function elementSize({ details: { elementType } }: IrInstruction): number {
  if (!isSized(elementType!)) throw new NotModelled(`an alloca of ${elementType!.text}, whose size is not known`);
  return allocationSize(elementType!);
}

/** The frame is as aligned as the most aligned thing in it, or among the arguments on the stack. */
export function alignFrame({ build, fn }: Translation, alignment: number): void {
  const { carried } = fn.frame;
  if (alignment > Number(carried.maxAlignment ?? 1))
    build.outline.editFrame({ carried: { ...carried, maxAlignment: alignment } });
}

export function addStackObject(translation: Translation, fields: NewStackObject): StackObject {
  if (translation.fn.frame.objects.length >= LIMITS.operands)
    throw new NotModelled(`a frame of more than ${LIMITS.operands} objects`);
  const mayRealign = translation.definition.attributes.string('no-realign-stack') === undefined;
  const alignment = mayRealign ? fields.alignment : Math.min(fields.alignment, STACK_ALIGNMENT);
  alignFrame(translation, alignment);
  return translation.build.outline.addStackObject({ ...fields, alignment });
}

export function stackObjectOf(translation: Translation, alloca: IrInstruction): StackObject {
  let object = translation.stackObjects.get(alloca);
  if (object) return object;
  const [count] = alloca.operands;
  const size = count.kind === 'integer' ? Math.max(1, elementSize(alloca) * Number(unsignedValue(count))) : 0;
  if (!Number.isSafeInteger(size)) throw new NotModelled('an alloca that is larger than any memory');
  object = addStackObject(translation, {
    name: alloca.isNumbered ? '' : alloca.name,
    size,
    alignment: alloca.details.alignment!,
  });
  translation.stackObjects.set(alloca, object);
  return object;
}

/** A place where the calling convention puts an argument. */
export function addFixedObject(
  translation: Translation,
  size: number,
  offset: number,
  isImmutable: boolean,
): StackObject {
  const alignment = alignmentAt(STACK_ALIGNMENT, offset);
  const carried = isImmutable ? { isImmutable } : {};
  return translation.build.outline.addStackObject({
    id: translation.nextFixedObject--,
    isFixed: true,
    size,
    offset,
    alignment,
    carried,
  });
}

export function frameIndex({ isFixed, id }: StackObject): Operand {
  return { kind: 'frameIndex', isFixed, index: id };
}

export function inObject({ isFixed, id, name }: StackObject): Access {
  return { base: { kind: 'pseudo', text: stackSpelling(isFixed, id, name) }, addressSpace: AddressSpace.private };
}
