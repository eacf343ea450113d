// The address of a global. What it takes depends on its address space and on who may define it.
import type { IrGlobal } from '../../../../ir/global.ts';
import { abiAlignment, allocationSize, isSized } from '../../../../ir/layout.ts';
import { attached } from '../../../../ir/metadata.ts';
import type { Instruction } from '../../../../mir/instruction.ts';
import { memoryOperand } from '../../../../mir/memory.ts';
import { intrinsic } from '../../../../mir/operands.ts';
import type { Operand } from '../../../../mir/operands.ts';
import type { Register } from '../../../../mir/registers.ts';
import { roundUp } from '../../../../mir/rounding.ts';
import { AddressSpace, S32, scalar } from '../../../../mir/types.ts';
import type { CseBuilder } from '../../../../rewrite/cse-builder.ts';
import { NotModelled } from '../../../../rewrite/failures.ts';
import { guard } from '../../../../rewrite/guards.ts';
import type { Guard } from '../../../../rewrite/rule.ts';
import { registerClass } from '../../../../target/register-classes.ts';
import { extractBits } from '../../actions/parts.ts';
import { rule } from '../../context.ts';
import type { LegalizeContext, LegalizeRule } from '../../context.ts';
import { load } from './pieces.ts';
import { CONSTANT_POINTER } from './preloaded.ts';

interface Global {
  readonly root: Instruction;
  readonly name: string;
  readonly symbol: IrGlobal;
  readonly isInLds: boolean;
}

const LOCAL_MARKS = ['dso_local', 'hidden', 'protected'];

/** The LDS that each run of the pass has handed out. */
const layouts = new WeakMap<CseBuilder, { offsets: Map<string, number>; end: number; endAlignment: number }>();

function globalOf(root: Instruction, { fn }: LegalizeContext): Global | undefined {
  const { name } = root.operand(1, 'global');
  const symbol = fn.ir.values.get(`@${name}`)?.global;
  const space = root.type(0).addressSpace;
  if (!symbol || space === AddressSpace.private || space === AddressSpace.region) return undefined;
  return { root, name, symbol, isInLds: space === AddressSpace.local };
}

function layoutOf({ name, symbol: { valueType, alignment } }: Global): { size: number; alignment: number } {
  if (!isSized(valueType) || valueType.text.includes('target(')) throw new NotModelled(`the layout in LDS of @${name}`);
  return { size: allocationSize(valueType), alignment: alignment ?? abiAlignment(valueType) };
}

function offsetInLds(build: CseBuilder, global: Global): number {
  const address = attached(global.symbol.metadata, 'absolute_symbol')?.integer(0);
  return address === undefined ? allocate(build, global) : Number(address);
}

function placeAfterStaticLds(build: CseBuilder, global: Global): void {
  offsetInLds(build, global);
  const end = build.value('G_INTRINSIC', S32, intrinsic('llvm.amdgcn.groupstaticsize'));
  build.value('G_INTTOPTR', global.root.register(0), end);
}

/** Places a global after those before it. One of unknown size comes last, so only its alignment counts. */
function allocate(build: CseBuilder, global: Global): number {
  const { fn } = build;
  const reserved = parseInt(fn.ir.attributes.get('amdgpu-lds-size') ?? '0');
  const lds = layouts.get(build) ?? { offsets: new Map<string, number>(), end: reserved, endAlignment: 1 };
  layouts.set(build, lds);
  if (!lds.offsets.has(global.name)) {
    const { size, alignment } = layoutOf(global);
    const offset = roundUp(lds.end, alignment);
    lds.offsets.set(global.name, offset);
    if (isDynamic(global)) lds.endAlignment = Math.max(lds.endAlignment, alignment);
    else lds.end = offset + size;
    build.outline.editInfo({ ldsSize: roundUp(lds.end, lds.endAlignment) });
  }
  return lds.offsets.get(global.name)!;
}

function isDynamic({ symbol: { linkage, valueType } }: Global): boolean {
  return linkage === 'external' && isSized(valueType) && allocationSize(valueType) === 0;
}

/** The two halves of a relocation. */
function relocations({ name }: Global, kind: string): Operand[] {
  return ['lo', 'hi'].map((half) => ({ kind: 'global', name, offset: 0n, targetFlags: `amdgpu-${kind}32-${half}` }));
}

function inScalarRegisters(build: CseBuilder, register: Register): Register {
  if (register.isVirtual && !register.registerClass) build.setClass(register, registerClass(`sreg_${register.bits}`));
  return register;
}

function absoluteAddress(build: CseBuilder, global: Global): void {
  const result = global.root.register(0);
  // A result that has a class already, as the callee of a tail call does, keeps it.
  const address = inScalarRegisters(build, result.registerClass ? build.register(scalar(result.bits)) : result);
  const halves = relocations(global, 'abs');
  if (result.bits === 32) build.value('S_MOV_B32', address, halves[0]);
  else
    build.merge(
      address,
      halves.map((half) => build.value('S_MOV_B32', inScalarRegisters(build, build.register(S32)), half)),
    );
  if (address !== result) build.cast(result, address);
}

/** A 32-bit pointer is the low half of the 64-bit address that `find` puts in the register it is given. */
function longAddress(build: CseBuilder, { root }: Global, find: (address: Register) => void): void {
  const result = root.register(0);
  const address = result.bits === 32 ? build.register(CONSTANT_POINTER) : result;
  find(address);
  if (address !== result) extractBits(build, result, address, 0);
}

function relativeAddress(build: CseBuilder, address: Register, halves: Operand[]): Register {
  return build.value('SI_PC_ADD_REL_OFFSET', inScalarRegisters(build, address), ...halves);
}

function loadFromTable(build: CseBuilder, global: Global, address: Register): void {
  const entry = relativeAddress(build, build.register(CONSTANT_POINTER), relocations(global, 'gotprel'));
  const access = {
    type: address.type,
    base: { kind: 'pseudo', text: 'got' },
    baseAlignment: 8,
    addressSpace: AddressSpace.constant,
  } as const;
  load(build, address, entry, memoryOperand({ isLoad: true, isDereferenceable: true, isInvariant: true, ...access }));
}

const isInLds: Guard<Global> = {
  holds: (_root, _context, global) => global.isInLds,
  whyNot: (_root, _context, { name }) => `@${name} is not in LDS.`,
};
const isOutsideKernel: Guard<Global> = {
  holds: (_root, { fn }, { name }) =>
    !fn.info.isEntryFunction &&
    !/^amdgpu_(?:gfx|cs_chain)/.test(fn.ir.callingConvention) &&
    name !== 'llvm.amdgcn.module.lds',
  whyNot: (_root, _context, { name }) => `This function has a place for @${name}.`,
};
const isPlacedByLinker = guard<Global>(
  ({ symbol }, { target }) => !symbol.isLocal && target.os !== 'amdhsa' && target.os !== 'amdpal',
  ({ name }) => `The compiler places @${name} itself, as it does all internal LDS, and all LDS on amdhsa and amdpal.`,
);
const hasNoSize = guard<Global>(isDynamic, ({ name }) => `@${name} is not an external array of length 0.`);
const hasRelocation: Guard = {
  holds: (root) => Boolean(root.operand(1, 'global').targetFlags),
  whyNot: (root) => `@${root.operand(1, 'global').name} has no relocation yet.`,
};
const isLoadedInPlace: Guard = {
  holds: (_root, { target }) => target.os === 'amdpal' || target.os === 'mesa3d',
  whyNot: () => 'Only amdpal and mesa3d patch absolute addresses into the code.',
};
const isLocal: Guard<Global> = {
  holds: (_root, _context, { symbol: { isLocal, linkage, marks } }) =>
    isLocal ||
    (linkage === 'extern_weak' ? marks.includes('dso_local') : marks.some((mark) => LOCAL_MARKS.includes(mark))),
  whyNot: (_root, _context, { name }) => `Another code object may define @${name}.`,
};

const head = {
  opcodes: ['G_GLOBAL_VALUE'] as const,
  match: globalOf,
  shape: 'a global of the IR module, outside private and region memory',
  mismatch(root: Instruction, { fn }: LegalizeContext): string {
    const { name } = root.operand(1, 'global');
    return fn.ir.values.has(`@${name}`) ? `the address of @${name} is ${root.type(0)}` : `the module has no @${name}`;
  },
};

export const globalRules: LegalizeRule[] = [
  rule({
    id: 'legalize.global.linked',
    opcodes: head.opcodes,
    guards: [hasRelocation],
    why: () => 'The linker will fill this address in.',
  }),
  rule({
    ...head,
    id: 'legalize.global.lds-outside-kernel',
    guards: [isInLds, isOutsideKernel],
    emit(build, { root }) {
      build.emit('G_TRAP', [], []);
      build.undefined(root.register(0));
    },
    why: ({ name }) => `Only a kernel can allocate LDS, so a function that names @${name} traps if it is ever reached.`,
  }),
  rule({
    ...head,
    id: 'legalize.global.lds-linked',
    guards: [isInLds, isPlacedByLinker],
    emit: (build, { root }) =>
      build.setOperand(root, 1, { ...root.operand(1, 'global'), targetFlags: 'amdgpu-abs32-lo' }),
    why: ({ name }) => `Other code may share @${name}, so the linker chooses its offset in LDS.`,
  }),
  rule({
    ...head,
    id: 'legalize.global.lds-dynamic',
    guards: [isInLds, hasNoSize],
    emit: placeAfterStaticLds,
    why: ({ name }) => `@${name} gets its size at launch, so it starts where the LDS of known size ends.`,
  }),
  rule({
    ...head,
    id: 'legalize.global.lds',
    guards: [isInLds],
    emit: (build, global) => build.constant(global.root.register(0), offsetInLds(build, global)),
    why: ({ name }) => `@${name} is in LDS, so its address is an offset into the work-group's allocation.`,
  }),
  rule({
    ...head,
    id: 'legalize.global.absolute',
    guards: [isLoadedInPlace],
    emit: absoluteAddress,
    why: ({ name }, { target }) => `On ${target.os} the loader writes the address of @${name} into the moves.`,
  }),
  rule({
    ...head,
    id: 'legalize.global.relative',
    guards: [isLocal],
    emit: (build, global) =>
      longAddress(build, global, (address) => relativeAddress(build, address, relocations(global, 'rel'))),
    why: ({ name }) => `@${name} is in this code object, so it lies at a fixed distance from the program counter.`,
  }),
  rule({
    ...head,
    id: 'legalize.global.table',
    emit: (build, global) => longAddress(build, global, (address) => loadFromTable(build, global, address)),
    why: ({ name }) => `Another code object may define @${name}, so its address is read from the global offset table.`,
  }),
];
