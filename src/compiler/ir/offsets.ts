// What the indices of a getelementptr add to its base.
import { allocationSize, bitsOf, isSized, structLayout } from './layout.ts';
import type { IrOperation } from './operation.ts';
import { memberType } from './types.ts';
import { fieldIndex } from './typing.ts';
import type { IrValue } from './values.ts';

/** `bytes` times `index`, or just `bytes` where the index is a constant. */
export interface AddressStep {
  readonly index: IrValue | undefined;
  readonly bytes: bigint;
}

/** Undefined if the type has no size. */
export function addressSteps({ operands, details }: IrOperation): AddressStep[] | undefined {
  let type = details.elementType!;
  if (!isSized(type)) return undefined;
  return operands.slice(1).map((index, position) => {
    const outer = position > 0 ? type : undefined;
    const field = outer?.kind === 'struct' ? fieldIndex(index)! : 0;
    if (outer) type = memberType(outer, field)!;
    if (outer?.kind === 'struct') return { index: undefined, bytes: BigInt(structLayout(outer).offsets[field]) };
    const stride = BigInt(outer?.kind === 'vector' ? Math.ceil(bitsOf(type) / 8) : allocationSize(type));
    const isFixed = index.kind === 'integer' && BigInt.asIntN(64, index.value) === index.value;
    return isFixed ? { index: undefined, bytes: stride * index.value } : { index, bytes: stride };
  });
}

/** Undefined unless every index is a constant. */
export function constantOffset(operation: IrOperation): bigint | undefined {
  const steps = addressSteps(operation);
  return steps?.every(({ index }) => !index) ? steps.reduce((sum, { bytes }) => sum + bytes, 0n) : undefined;
}
