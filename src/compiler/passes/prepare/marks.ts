// Marks what is uniform, for the stages that choose between scalar and vector instructions.
import { intrinsicOf, memoryEffectsOf } from '../../analysis/ir-calls.ts';
import { mayOverlap, originsOf } from '../../analysis/ir-origins.ts';
import type { Origin } from '../../analysis/ir-origins.ts';
import type { IrBlock } from '../../ir/block.ts';
import type { IrInstruction } from '../../ir/instruction.ts';
import { addressSpaceOf } from '../../ir/types.ts';
import type { IrValue } from '../../ir/values.ts';
import { AddressSpace } from '../../mir/types.ts';
import type { Divergence } from '../../analysis/ir-divergence.ts';
import type { Editor } from './rules.ts';
import { forwardOrder } from './flow/graph.ts';
import { isKernel, isShader } from '../../ir/conventions.ts';

export const UNIFORM = 'amdgpu.uniform';
const NOT_CLOBBERED = 'amdgpu.noclobber';

/** They count as writes so that they stay in place, but change no memory that a load can see. */
const ONLY_ORDERS =
  /^llvm\.(assume|lifetime|experimental\.noalias|amdgcn\.(if|else|loop|end\.cf|(s|wave|sched|sched\.group)\.barrier|iglp\.opt))\b/;
const OTHER_MEMORY: readonly (number | undefined)[] = [AddressSpace.local, AddressSpace.region, AddressSpace.private];

/** The global memory that it may write. */
function writtenBy(instruction: IrInstruction): Origin[] {
  const inGlobalMemory = (address: IrValue): Origin[] =>
    OTHER_MEMORY.includes(addressSpaceOf(address.type)) ? [] : originsOf(address);
  const { opcode, address, details } = instruction;
  if (opcode === 'load') return details.ordering && details.ordering !== 'unordered' ? ['anything'] : [];
  if (address) return inGlobalMemory(address);
  if (opcode !== 'call' || !memoryEffectsOf(instruction).writes) return [];
  const intrinsic = intrinsicOf(instruction);
  if (!intrinsic) return ['anything'];
  const places = String(intrinsic.attributes.get('memory') ?? 'all').split(', ');
  if (ONLY_ORDERS.test(intrinsic.name)) return [];
  if (!places.every((place) => /^(argmem|inaccessiblemem):/.test(place))) return ['anything'];
  return instruction.arguments.flatMap((value) =>
    value.type.kind !== 'pointer'
      ? []
      : value.type.addressSpace > AddressSpace.private
        ? 'anything'
        : inGlobalMemory(value),
  );
}

/** What may have been written on the way to each block. */
function writtenBefore(order: readonly IrBlock[]): Map<IrBlock, Set<Origin>> {
  const written = new Map(order.map((block) => [block, new Set<Origin>()]));
  for (const writer of order) {
    for (const origin of new Set(writer.instructions.flatMap(writtenBy))) {
      const pending = [...writer.successors];
      for (let block = pending.pop(); block; block = pending.pop()) {
        if (written.get(block)!.has(origin)) continue;
        written.get(block)!.add(origin);
        pending.push(...block.successors);
      }
    }
  }
  return written;
}

export function markUniform(editor: Editor, divergence: Divergence): void {
  const { definition } = editor;
  const order = forwardOrder(definition);
  // Only where a wave starts is it known that nothing has been written.
  const writes = isKernel(definition) || isShader(definition) ? writtenBefore(order) : undefined;
  for (const block of order) {
    const written = writes?.get(block);
    for (const instruction of block.instructions) {
      const { opcode, address } = instruction;
      if (opcode === 'load' && !divergence.has(address!)) markLoad(editor, instruction, written);
      if (written) for (const origin of writtenBy(instruction)) written.add(origin);
    }
    const branch = block.terminator!;
    if (branch.blocks.length < 2 || divergence.has(branch)) continue;
    const why = (): string => 'The condition is the same in all active lanes, so the whole wave jumps, and none waits.';
    editor.step('prepare.uniform-branch', branch, why, () => editor.mark(branch, UNIFORM));
  }
}

function markLoad(editor: Editor, load: IrInstruction, written: ReadonlySet<Origin> | undefined): void {
  const address = load.address!;
  const space = addressSpaceOf(address.type);
  const unmarked = address.kind === 'instruction' && !address.attached(UNIFORM) ? address : undefined;
  const isOverwritten = (origin: Origin): boolean =>
    [...written!].some((other) => mayOverlap(editor.definition.symbol, origin, other));
  const isFresh = space === AddressSpace.global && !!written && !originsOf(address).some(isOverwritten);
  if (OTHER_MEMORY.includes(space) || space === AddressSpace.flat || !(unmarked || isFresh)) return;
  const why = (): string =>
    'All active lanes load from one address' +
    (isFresh
      ? ', and nothing before can have written there. So the scalar cache is not stale, and a scalar load may serve.'
      : space === AddressSpace.global
        ? '. But it may have been written before, and the scalar cache does not see what vector stores write.'
        : ', so a scalar load may serve them all.');
  editor.step('prepare.uniform-load', load, why, () => {
    if (unmarked) editor.mark(unmarked, UNIFORM);
    if (isFresh) editor.mark(load, NOT_CLOBBERED);
  });
}
