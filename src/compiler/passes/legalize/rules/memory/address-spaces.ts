// Casts between address spaces. A flat address has a window, or aperture, onto each of LDS and private memory.
import type { Instruction } from '../../../../mir/instruction.ts';
import { definitionOf } from '../../../../mir/look.ts';
import type { GenericOpcode } from '../../../../mir/names.ts';
import type { Register } from '../../../../mir/registers.ts';
import { typesThat } from '../../../../mir/type-tests.ts';
import { AddressSpace, S1, S32, S64 } from '../../../../mir/types.ts';
import type { LowLevelType } from '../../../../mir/types.ts';
import type { CseBuilder, Typed } from '../../../../rewrite/cse-builder.ts';
import type { Guard } from '../../../../rewrite/rule.ts';
import { findPhysicalRegister } from '../../../../target/physical-registers.ts';
import { registerClass } from '../../../../target/register-classes.ts';
import { extractBits } from '../../actions/parts.ts';
import { instructionIs, typeIs } from '../../conditions.ts';
import type { Condition } from '../../conditions.ts';
import { rule } from '../../context.ts';
import type { LegalizeRule } from '../../context.ts';
import { lower, scalarize, variant } from '../../rows.ts';
import { table } from '../../table.ts';
import type { Expansion, Row } from '../../table.ts';
import { implicitArgumentsOffset, loadField, readsFromQueue } from './preloaded.ts';

const { flat, global, local, constant, constant32Bit, bufferStridedPointer } = AddressSpace;

/** The register that holds each aperture, and failing that its offsets in the queue and the implicit arguments. */
const APERTURES: Readonly<Record<number, { register: string; inQueue: number; inArguments: number }>> = {
  [local]: { register: 'src_shared_base', inQueue: 64, inArguments: 196 },
  [AddressSpace.private]: { register: 'src_private_base', inQueue: 68, inArguments: 192 },
};

/** The high dword of the flat addresses that fall in this address space. */
export function apertureOf(build: CseBuilder, space: number): Register {
  const { register, inQueue, inArguments } = APERTURES[space];
  if (build.target.has('aperture-regs')) {
    const base = build.value(
      'COPY',
      { type: S64, registerClass: registerClass('sreg_64') },
      findPhysicalRegister(register)!,
    );
    return build.unmerge(S32, base)[1];
  }
  if (readsFromQueue(build)) return loadField(build, S32, 'queuePtr', inQueue);
  return loadField(build, S32, 'kernargSegmentPtr', implicitArgumentsOffset(build) + inArguments);
}

/** Address 0 is a real place in LDS and private memory, so their null pointer is -1. */
function nullOf({ addressSpace }: LowLevelType): bigint {
  return addressSpace === flat ? 0n : -1n;
}

const NEVER_NULL: readonly GenericOpcode[] = ['G_FRAME_INDEX', 'G_GLOBAL_VALUE', 'G_BLOCK_ADDR'];

function isKnownNonNull(address: Register): boolean {
  const definition = definitionOf(address);
  if (definition?.opcode === 'G_CONSTANT') return definition.immediate(1) !== nullOf(address.type!);
  return NEVER_NULL.some((opcode) => opcode === definition?.opcode);
}

function castUnchecked(build: CseBuilder, result: Typed, source: Register): Register {
  const space = source.type!.addressSpace!;
  if (space === flat) return extractBits(build, result, source, 0);
  return build.merge(result, [build.value('G_PTRTOINT', S32, source), apertureOf(build, space)]);
}

function castKeepingNull(build: CseBuilder, root: Instruction): void {
  const [result, source] = [root.register(0), root.register(1)];

  const [to, from] = [result.type!, source.type!];
  const [flatType, segmentType] = to.addressSpace === flat ? [to, from] : [from, to];
  const widened = to === flatType ? castUnchecked(build, to, source) : undefined;
  const nulls = new Map([segmentType, flatType].map((type) => [type, build.constant(type, nullOf(type))]));
  const cast = widened ?? castUnchecked(build, to, source);
  build.value('G_SELECT', result, build.compare('ne', S1, source, nulls.get(from)!), cast, nulls.get(to)!);
}

function addHighBits(build: CseBuilder, root: Instruction): void {
  const low = build.value('G_PTRTOINT', S32, root.register(1));
  build.merge(root.register(0), [low, build.constant(S32, build.fn.info.highBitsOf32BitAddress)]);
}

function addZeros(build: CseBuilder, root: Instruction): void {
  const low = build.value('G_PTRTOINT', S32, root.register(1));
  build.value('G_INTTOPTR', root.register(0), build.value('G_ZEXT', S64, low));
}

const hasHighBits = instructionIs(
  (root) => root.block!.parent.info.highBitsOf32BitAddress !== 0,
  'the function sets a high dword for such pointers',
  'the function sets no high dword for such pointers',
);

const isNeverNull = instructionIs(
  (root) => isKnownNonNull(root.register(1)),
  'the pointer cannot be null',
  'the pointer may be null',
);

function segmentCasts(name: string, how: string, ...conditions: Condition[]): Row[] {
  const unchecked: Expansion = (build, root) => castUnchecked(build, root.register(0), root.register(1));
  return [
    variant('non-null', lower(name, how, unchecked, ...conditions, isNeverNull)),
    lower(name, `${how}, and maps null to null`, castKeepingNull, ...conditions),
  ];
}

const inSpace =
  (description: string, test: (space: number, bits: number) => boolean) =>
  (index: number): Condition =>
    typeIs(
      index,
      typesThat(description, ({ addressSpace, bits }) => test(addressSpace!, bits)),
    );

const isGlobalAddress = inSpace(
  'a plain 64-bit address',
  (space) => [flat, global, constant].some((each) => each === space) || space > bufferStridedPointer,
);
const isFlat = inSpace('a flat pointer', (space) => space === flat);
const isSegment = inSpace('an LDS or private pointer', (space) => space in APERTURES);
const isShort = inSpace('a 32-bit constant pointer', (space) => space === constant32Bit);
const isLong = inSpace('64 bits wide', (_, bits) => bits === 64);

const joinsFlatAndSegment: Guard = {
  holds(root) {
    const [low, high] = [root.type(0), root.type(2)]
      .map(({ addressSpace, isVector }) => (isVector ? -1 : addressSpace!))
      .sort();
    return low === flat && high in APERTURES;
  },
  whyNot: (root) =>
    `This casts ${root.type(2)} to ${root.type(0)}, not between a flat pointer and an LDS or private one.`,
};

export const addressSpaceRules: LegalizeRule[] = [
  ...table({
    family: 'address-space-cast',
    opcodes: ['G_ADDRSPACE_CAST'],
    rows: [
      scalarize(0),
      lower(
        'same-bits',
        'changes only the type',
        (build, root) => build.edit(root, { opcode: 'G_BITCAST' }),
        isGlobalAddress(0),
        isGlobalAddress(1),
      ),
      segmentCasts('from-flat', 'keeps the low dword', isFlat(1), isSegment(0)),
      segmentCasts('to-flat', "takes the segment's aperture as the high dword", isFlat(0), isSegment(1)),
      lower(
        'shorten',
        'keeps the low dword',
        (build, root) => extractBits(build, root.register(0), root.register(1), 0),
        isShort(0),
        isLong(1),
      ),
      lower('lengthen', 'adds that dword', addHighBits, isShort(1), isLong(0), hasHighBits),
      lower('zero-extend', 'adds a high dword of zeros', addZeros, isShort(1), isLong(0)),
      lower('invalid', 'has no meaning and gives an undefined value', (build, root) =>
        build.undefined(root.register(0)),
      ),
    ],
  }),
  rule({
    id: 'legalize.address-space-cast.non-null',
    opcodes: ['llvm.amdgcn.addrspacecast.nonnull'],
    guards: [joinsFlatAndSegment],

    emit: (build, root) => castUnchecked(build, root.register(0), root.register(2)),
    why: (root) => `${root.register(2)} is promised not to be null, so the cast only adds or drops the high dword.`,
  }),
];
