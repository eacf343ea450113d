// What is known of a call in LLVM IR, from the call itself and from what it calls.
import { NO_ATTRIBUTES } from '../ir/attributes.ts';
import type { Attributes, AttributeValue } from '../ir/attributes.ts';
import type { IrGlobal } from '../ir/global.ts';
import type { IrInstruction } from '../ir/instruction.ts';
import { intrinsicNamed } from '../target/intrinsic-signatures.ts';
import type { IntrinsicSignature } from '../target/intrinsic-signatures.ts';

export interface MemoryEffects {
  readonly reads: boolean;
  readonly writes: boolean;
}

/** Undefined for an indirect call, and for one at another type than the function has. */
export function calledFunction({ callee, details }: IrInstruction): IrGlobal | undefined {
  if (callee?.kind !== 'global' || callee.role !== 'function') return undefined;
  return callee.valueType === details.call!.type || !callee.isDeclared ? callee : undefined;
}

export function intrinsicOf({ callee }: IrInstruction): IntrinsicSignature | undefined {
  return callee?.kind === 'global' ? intrinsicNamed(callee) : undefined;
}

function calleeAttributes(call: IrInstruction): Attributes {
  return intrinsicOf(call)?.attributes ?? calledFunction(call)?.signature.attributes ?? NO_ATTRIBUTES;
}

/** `key` is a keyword, or a `stringKey`. */
export function callHas(call: IrInstruction, key: string): boolean {
  return call.details.call !== undefined && (call.details.call.attributes.has(key) || calleeAttributes(call).has(key));
}

/** An intrinsic's declaration does not count: LLVM puts its own attributes there. */
function declaredFunction(call: IrInstruction): IrGlobal | undefined {
  return intrinsicOf(call) ? undefined : calledFunction(call);
}

export function resultAttribute(call: IrInstruction, key: string): AttributeValue | undefined {
  return call.details.call?.resultAttributes.get(key) ?? declaredFunction(call)?.signature.resultAttributes.get(key);
}

export function argumentAttribute(call: IrInstruction, index: number, key: string): AttributeValue | undefined {
  const own = call.details.call?.argumentAttributes[index]?.get(key);
  return own ?? declaredFunction(call)?.signature.argumentAttributes[index]?.get(key);
}

export function memoryEffectsIn(attributes: Attributes): MemoryEffects {
  const stated = String(attributes.get('memory') ?? 'readwrite');
  const may = (access: string, denial: string): boolean =>
    stated.includes(access) && !attributes.has('readnone') && !attributes.has(denial);
  return { reads: may('read', 'writeonly'), writes: may('write', 'readonly') };
}

export function memoryEffectsOf(call: IrInstruction): MemoryEffects {
  const [own, called] = [call.details.call!.attributes, calleeAttributes(call)].map(memoryEffectsIn);
  return { reads: own.reads && called.reads, writes: own.writes && called.writes };
}

export function isMarkedTail({ details }: IrInstruction): boolean {
  return details.call?.tail === 'tail' || details.call?.tail === 'musttail';
}
