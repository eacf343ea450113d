// Buffer intrinsics become target instructions with one shape: resource, index, offsets in a VGPR, an SGPR and the
// instruction, format if typed, cache policy, and whether the index counts.
import { splitConstantOffset } from '../../../../analysis/constant-offset.ts';
import type { Instruction } from '../../../../mir/instruction.ts';
import type { IntrinsicName, OpcodeName } from '../../../../mir/names.ts';
import type { Register } from '../../../../mir/registers.ts';
import { S8, S16, S32, vector } from '../../../../mir/types.ts';
import type { LowLevelType } from '../../../../mir/types.ts';
import type { Source } from '../../../../rewrite/builder.ts';
import type { CseBuilder, Typed } from '../../../../rewrite/cse-builder.ts';
import { NotModelled } from '../../../../rewrite/failures.ts';
import { intrinsicNames } from '../../../../target/intrinsics.ts';
import { bufferOffsetField } from '../../../../target/memory-offsets.ts';
import { opcodeInfo } from '../../../../target/opcodes.ts';
import { rule } from '../../context.ts';
import type { LegalizeRule } from '../../context.ts';
import { giveUp } from '../../table.ts';
import { dwordsOf, isBufferResource, travelsAsDwords } from '../memory/access.ts';
import { resourceAsDwords, resourceFromDwords } from '../memory/resources.ts';
import { halvesForStore, isUnpacked } from './half-data.ts';

const NAME = /^llvm\.amdgcn\.(raw|struct)(?:\.ptr)?(?:\.atomic)?\.(t?)buffer\.(load|store|atomic)(?:\.([a-z0-9.]+))?$/;
const SMALL_LOADS: Readonly<Record<number, string>> = { 8: '_UBYTE', 16: '_USHORT' };
const SMALL_STORES: Readonly<Record<number, string>> = { 8: '_BYTE', 16: '_SHORT' };

interface BufferCall {
  readonly root: Instruction;
  readonly hasIndex: boolean;
  readonly isTyped: boolean;
  readonly isFormatted: boolean;
  readonly detail: string | undefined;
  /** The position of the resource among the operands. */
  readonly resource: number;
}

function operations(kind: string): IntrinsicName[] {
  return intrinsicNames().filter((name) => NAME.exec(name)?.[3] === kind && !name.endsWith('.lds'));
}

function bufferCall(root: Instruction): BufferCall {
  const [, layout, typed, kind, detail] = NAME.exec(root.operation)!;
  const [hasIndex, isTyped] = [layout === 'struct', typed !== ''];
  const resource = root.defCount + 1 + Number(kind !== 'load') + Number(detail === 'cmpswap');
  if (root.operands.length !== resource + 4 + Number(hasIndex) + Number(isTyped) || !root.memory[0]?.type) {
    throw new NotModelled(`${root.operation} with other operands than the translator gives it`, root);
  }
  return { root, hasIndex, isTyped, isFormatted: isTyped || detail === 'format', detail, resource };
}

/** As much of the offset as fits goes in the instruction. What stays in the VGPR must not be negative on its own. */
function splitOffset(build: CseBuilder, offset: Register): [Register, bigint] {
  const { base: given, offset: added } = splitConstantOffset(offset);
  const constant = BigInt(added);
  const base = given?.type!.isPointer ? build.value('G_PTRTOINT', S32, given) : given;
  const field = constant < 0n ? 0n : constant & bufferOffsetField(build.target).max;
  const rest = constant - field;
  if (!base) return [build.constant(S32, rest), field];
  return [rest ? build.value('G_ADD', S32, base, build.constant(S32, rest)) : base, field];
}

/** The resource and the index, which LLVM makes before it looks at the type of a load's result. */
function resourceAndIndex(build: CseBuilder, { root, resource, hasIndex }: BufferCall): Register[] {
  return [
    resourceAsDwords(build, root.register(resource)),
    hasIndex ? root.register(resource + 1) : build.constant(S32, 0),
  ];
}

function offsetsAndControls(build: CseBuilder, { root, resource, hasIndex }: BufferCall): Source[] {
  const position = resource + 1 + Number(hasIndex);
  const [offset, field] = splitOffset(build, root.register(position));
  const controls = root.operands
    .slice(position + 2)
    .map((_, at) => BigInt.asUintN(32, root.immediate(position + 2 + at)));
  return [offset, root.register(position + 1), field, ...controls, hasIndex ? -1 : 0];
}

/** The names of buffer opcodes are put together from parts, and not every combination exists. */
function existing(name: string): OpcodeName {
  const info = opcodeInfo(name);
  if (!info) throw new NotModelled(`a buffer operation that would be ${name}`);
  return info.name;
}

function nameOf(
  call: BufferCall,
  direction: string,
  data: LowLevelType,
  small: Readonly<Record<number, string>>,
): string {
  const suffix = call.isFormatted
    ? `_FORMAT${data.element === S16 ? '_D16' : ''}`
    : (small[call.root.memory[0].type!.bits] ?? '');
  return `G_AMDGPU_${call.isTyped ? 'T' : ''}BUFFER_${direction}${suffix}`;
}

function storedData(build: CseBuilder, { root, isFormatted }: BufferCall): Register {
  const [given, type] = [root.register(1), root.type(1)];
  if (isBufferResource(type)) return resourceAsDwords(build, given);
  const data = travelsAsDwords(type, root.memory[0].type!, build.target)
    ? build.value('G_BITCAST', dwordsOf(type), given)
    : given;
  if (data.type === S8 || data.type === S16) return build.value('G_ANYEXT', S32, data);
  return isFormatted && data.type!.element === S16 && type.length <= 4 ? halvesForStore(build, data, false) : data;
}

function emitStore(build: CseBuilder, call: BufferCall): void {
  const { root } = call;
  const sources = [storedData(build, call), ...resourceAndIndex(build, call), ...offsetsAndControls(build, call)];
  build.emit(existing(nameOf(call, 'STORE', root.type(1), SMALL_STORES)), [], sources, { memory: root.memory });
}

function emitLoad(build: CseBuilder, call: BufferCall): void {
  const { root } = call;
  const [wanted, status] = root.results;
  const start = resourceAndIndex(build, call);
  const result = standInFor(build, root, wanted);
  const type = result.type!;
  const sources = [...start, ...offsetsAndControls(build, call)];
  const opcode = opcodeInfo(nameOf(call, 'LOAD', type, SMALL_LOADS) + (status ? '_TFE' : ''))?.name;
  if (!opcode) giveUp(root, 'that reports a texture-fail status for typed or 16-bit data');
  const emit = (written: Typed): Register =>
    build.emit(opcode, [written], sources, { memory: root.memory }).register(0);

  const isHalf = opcode.endsWith('_D16');
  const isSmall = isHalf ? !type.isVector : root.memory[0].type!.bits < 32;
  if (status) takeStatus(build, emit(vector(Math.ceil(type.bits / 32) + 1, S32)), result, status, isSmall);
  else if (isSmall) build.value('G_TRUNC', result, emit(S32));
  else if (isHalf && isUnpacked(build.target)) {
    const dwords = build.unmerge(S32, emit(type.withElement(S32)));
    build.merge(
      result,
      dwords.map((dword) => build.value('G_TRUNC', S16, dword)),
    );
  } else emit(result);
}

/** A register of a type that the instruction can write, from which `wanted` is made after the root. */
function standInFor(build: CseBuilder, root: Instruction, wanted: Register): Register {
  const type = wanted.type!;
  if (!isBufferResource(type) && !travelsAsDwords(type, root.memory[0].type!, build.target)) return wanted;
  const dwords = build.register(dwordsOf(type));
  build.after(root);
  if (isBufferResource(type)) resourceFromDwords(build, wanted, dwords);
  else build.value('G_BITCAST', wanted, dwords);
  build.before(root);
  return dwords;
}

function takeStatus(build: CseBuilder, written: Register, result: Register, status: Register, isSmall: boolean): void {
  const count = written.type!.length - 1;
  if (result.type!.isVector && result.type!.element !== S32) throw new NotModelled(`a status beside ${result.type}`);
  const dwords = count === 1 && !isSmall ? [result] : Array.from({ length: count }, () => build.register(S32));
  build.emit('G_UNMERGE_VALUES', [...dwords, status], [written]);
  if (isSmall) build.value('G_TRUNC', result, dwords[0]);
  else if (count > 1) build.merge(result, dwords);
}

function emitAtomic(build: CseBuilder, call: BufferCall): void {
  const { root, detail, resource } = call;
  const sources = [
    ...root.operands.slice(2, resource),
    ...resourceAndIndex(build, call),
    ...offsetsAndControls(build, call),
  ];
  const opcode = existing(`G_AMDGPU_BUFFER_ATOMIC_${detail!.toUpperCase().replaceAll('.', '_')}`);
  build.emit(opcode, root.results, sources, { memory: root.memory });
}

export const bufferRules: LegalizeRule[] = Object.entries({ load: emitLoad, store: emitStore, atomic: emitAtomic }).map(
  ([kind, emit]) =>
    rule({
      id: `legalize.buffer.${kind}`,
      opcodes: operations(kind),
      match: bufferCall,
      emit,
      why: ({ hasIndex }, { target }) =>
        `The buffer ${kind} becomes a target instruction ${hasIndex ? 'with' : 'without'} an index, whose own field takes up to ${bufferOffsetField(target).max} of a constant offset.`,
    }),
);
