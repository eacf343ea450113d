// What llc can tell of a pointer from the IR alone, as far as memory operands record it.
import { calledFunction, intrinsicOf, resultAttribute } from '../../../analysis/ir-calls.ts';
import { unsignedValue } from '../../../ir/constants.ts';
import type { IrDefinition } from '../../../ir/definition.ts';
import type { IrInstruction } from '../../../ir/instruction.ts';
import { abiAlignment, globalAlignment, indexBits, isSized, storeSize } from '../../../ir/layout.ts';
import { constantOffset } from '../../../ir/offsets.ts';
import type { IrOperation } from '../../../ir/operation.ts';
import { addressSpaceOf } from '../../../ir/types.ts';
import type { IrType } from '../../../ir/types.ts';
import type { IrValue } from '../../../ir/values.ts';

const POINTEE_ATTRIBUTES = ['byval', 'byref', 'inalloca', 'preallocated', 'sret'];
const KEEPS_ADDRESS = /^llvm\.(?:(?:launder|strip)\.invariant\.group|amdgcn\.make\.buffer\.rsrc)$/;
const REPLACEABLE = /^(?:weak|linkonce|common|extern_weak)$/;
const MAY_BE_ELSEWHERE = /^(?:weak|linkonce|common|extern_weak|available_externally)/;
/** How far llc looks, in each of its searches. */
const REACH = { dereferenceable: 16, underlying: 10, choices: 8 };

function operationOf(value: IrValue): IrOperation | undefined {
  return value.kind === 'instruction' || value.kind === 'expression' ? value : undefined;
}

/** The argument that a call gives back, or gives back changed only in ways that keep the object. */
function returnedArgument(value: IrValue, allowsMask: boolean): IrValue | undefined {
  if (value.kind !== 'instruction' || !value.details.call) return undefined;
  const name = intrinsicOf(value)?.name ?? '';
  if (KEEPS_ADDRESS.test(name) || (allowsMask && name === 'llvm.ptrmask')) return value.operands[0];
  const declared = value.callee!.kind === 'global' ? value.callee!.signature.argumentAttributes : [];
  const lists = [value.details.call.argumentAttributes, declared];
  return value.arguments.find((_, index) => lists.some((list) => list[index]?.has('returned')));
}

/** What is left when offsets and casts are taken off. */
export function underlyingObject(value: IrValue): IrValue {
  for (let steps = 0; steps < REACH.underlying; steps++) {
    const { opcode, operands = [] } = operationOf(value) ?? {};
    const passes =
      /^(?:getelementptr|bitcast|addrspacecast)$/.test(opcode ?? '') || (opcode === 'phi' && operands.length === 1);
    const isAlias = value.kind === 'global' && value.role === 'alias' && !REPLACEABLE.test(value.linkage);
    const inner = passes
      ? operands[0]
      : isAlias && value.kind === 'global'
        ? value.initializer
        : returnedArgument(value, true);
    if (inner?.type.kind !== 'pointer') break;
    value = inner;
  }
  return value;
}

/** It can only point into constant globals. */
export function pointsToConstant(address: IrValue): boolean {
  const [pending, seen] = [[address], new Set<IrValue>()];
  for (let room = REACH.choices; room > 0 && pending.length > 0; room--) {
    const object = underlyingObject(pending.pop()!);
    if (seen.has(object)) continue;
    seen.add(object);
    const opcode = object.kind === 'instruction' ? object.opcode : undefined;
    const operands = operationOf(object)?.operands ?? [];
    if (opcode === 'select') pending.push(operands[1], operands[2]);
    else if (opcode === 'phi' && operands.length <= room) pending.push(...operands);
    else if (object.kind !== 'global' || object.role !== 'variable' || !object.isConstant) return false;
  }
  return pending.length === 0;
}

/** The alignment that the pointer's own definition states. */
export function statedAlignment(value: IrValue, definition: IrDefinition): number {
  if (value.kind === 'global') {
    if (value.role !== 'variable' || !isSized(value.valueType)) return value.alignment ?? 1;
    const isStrong = value.initializer && !MAY_BE_ELSEWHERE.test(value.linkage);
    return isStrong ? globalAlignment(value) : (value.alignment ?? abiAlignment(value.valueType));
  }
  if (value.kind === 'argument') {
    const attributes = definition.attributesOf(value);
    const result = attributes.type('sret');
    return attributes.number('align') ?? (result ? abiAlignment(result) : 1);
  }
  if (value.kind !== 'instruction') return 1;
  if (value.opcode === 'alloca') return value.details.alignment!;
  if (value.opcode === 'load') return Number(value.attached('align')?.integer(0) ?? 1);
  return Number(resultAttribute(value, 'align') ?? intrinsicOf(value)?.resultAlignment ?? 1);
}

function sizeOf(type: IrType | undefined): number {
  return type && isSized(type) ? storeSize(type) : 0;
}

/** A promise that holds only if the pointer is not null counts where it is marked as that too. */
function dereferenceableBytes(value: IrValue, definition: IrDefinition): number {
  if (value.kind === 'global')
    return value.role === 'variable' && value.linkage !== 'extern_weak' ? sizeOf(value.valueType) : 0;
  const promised = (read: (key: string) => unknown): number =>
    Number(read('dereferenceable') ?? (read('nonnull') === undefined ? 0 : (read('dereferenceable_or_null') ?? 0)));
  if (value.kind === 'argument') {
    const attributes = definition.attributesOf(value);
    const pointee = POINTEE_ATTRIBUTES.map((key) => attributes.type(key)).find(Boolean);
    return attributes.number('dereferenceable') || sizeOf(pointee) || promised((key) => attributes.get(key));
  }
  if (value.kind !== 'instruction') return 0;
  if (value.details.call) {
    const declared = calledFunction(value)?.signature.resultAttributes.number('dereferenceable') ?? 0;
    return Math.max(
      declared,
      promised((key) => resultAttribute(value, key)),
    );
  }
  if (value.opcode === 'load' || value.opcode === 'inttoptr') {
    return promised((key) => value.attached(key) && (value.attached(key)!.integer(0) ?? ''));
  }
  const [count] = value.operands;
  const isSingle = value.opcode === 'alloca' && count.kind === 'integer' && unsignedValue(count) === 1n;
  return isSingle ? sizeOf(value.details.elementType) : 0;
}

/** Without a dominator tree, llc trusts what an instruction promises only this near to it. */
function holdsAt(promiser: IrInstruction, { block }: IrInstruction): boolean {
  const [[predecessor, edges] = []] = block!.edgesIn;
  const isJustAbove = block!.edgesIn.size === 1 && edges === 1 && predecessor === promiser.block;
  return promiser.block === block || promiser.block === block!.parent.blocks[0] || isJustAbove;
}

/** The load cannot fault, wherever it is moved. */
export function isDereferenceable(load: IrInstruction): boolean {
  const definition = load.block!.parent;
  const alignment = load.details.alignment!;
  const seen = new Set<IrValue>();
  const covers = (value: IrValue, size: bigint, room: number): boolean => {
    if (room === 0 || seen.has(value)) return false;
    seen.add(value);
    const operation = operationOf(value);
    const inner = (next: IrValue, offset = 0n): boolean => covers(next, size + offset, room - 1);
    if (operation?.opcode === 'getelementptr') {
      const offset = BigInt.asIntN(indexBits(addressSpaceOf(value.type)!), constantOffset(operation) ?? -1n);
      return offset >= 0n && offset % BigInt(alignment) === 0n && inner(operation.operands[0], offset);
    }
    if (operation?.opcode === 'bitcast')
      return operation.operands[0].type.kind === 'pointer' && inner(operation.operands[0]);
    if (operation?.opcode === 'select') return inner(operation.operands[1]) && inner(operation.operands[2]);
    const isPromised = size <= dereferenceableBytes(value, definition);
    if (isPromised && (value.kind !== 'instruction' || value.opcode === 'alloca' || holdsAt(value, load))) {
      return statedAlignment(value, definition) >= alignment;
    }
    const source = operation?.opcode === 'addrspacecast' ? operation.operands[0] : returnedArgument(value, false);
    return source !== undefined && inner(source);
  };
  return covers(load.operands[0], BigInt(storeSize(load.type)), REACH.dereferenceable);
}
