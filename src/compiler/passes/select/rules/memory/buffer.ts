// Vector accesses through a buffer descriptor that the program supplies.
import type { Instruction } from '../../../../mir/instruction.ts';
import { constantOf, directConstantOf } from '../../../../mir/look.ts';
import type { OpcodeName, Stem } from '../../../../mir/names.ts';
import type { Register } from '../../../../mir/registers.ts';
import { S16, S32 } from '../../../../mir/types.ts';
import type { LowLevelType } from '../../../../mir/types.ts';
import { guard } from '../../../../rewrite/guards.ts';
import { spelt } from '../../../../target/decode.ts';
import { isAvailable, opcodeInfo } from '../../../../target/opcodes.ts';
import { physicalRegister } from '../../../../target/physical-registers.ts';
import { registerClass } from '../../../../target/register-classes.ts';
import type { Subtarget } from '../../../../target/subtarget.ts';
import { dwordsOf, sideBySide } from '../../builder.ts';
import type { SelectBuilder } from '../../builder.ts';
import { naturalClass, VGPR_32, VREG_64 } from '../../classes.ts';
import { rule } from '../../context.ts';
import type { SelectContext, SelectGuard, SelectRule } from '../../context.ts';
import { assembledOpcode } from './access.ts';
import { vectorAtomicName } from './atomics.ts';
import { dwordsName, RETURNS_OLD_VALUE } from './vector-access.ts';

/** The middle of the opcode, or undefined if the GPU has none for this type. */
type Naming = (type: LowLevelType, hasResult: boolean, target: Subtarget, root: Instruction) => string | undefined;
type Row = readonly [OpcodeName, Naming];

const isWholeDwords = ({ bits, isScalar }: LowLevelType): boolean => bits % 32 === 0 && bits <= (isScalar ? 64 : 128);

const narrow = (name: `LOAD_${'U' | 'S'}${'BYTE' | 'SHORT'}` | `STORE_${'BYTE' | 'SHORT'}`): Row => [
  `G_AMDGPU_BUFFER_${name}`,
  (type) => (type === S32 ? name : undefined),
];

const channels = (count: number): string => 'XYZW'.slice(0, count);

/** Three halves take the registers of four, so only the memory operand tells them apart. */
function halfChannels(type: LowLevelType, target: Subtarget, { memory }: Instruction): string | undefined {
  if (target.generation < 8 || !isWholeDwords(type)) return undefined;
  if (target.has('unpacked-d16-vmem')) return type.element === S32 ? `${channels(type.length)}_gfx80` : undefined;
  if (type === S32) return 'X';
  if (type.element !== S16 || type.length > 4) return undefined;
  return channels(type.length === 4 && memory[0]?.type?.bits === 48 ? 3 : type.length);
}

const formatted = (family: 'BUFFER' | 'TBUFFER', name: 'LOAD' | 'STORE'): Row[] => [
  [
    `G_AMDGPU_${family}_${name}_FORMAT`,
    (type) => (isWholeDwords(type) && type.element === S32 ? `${name}_FORMAT_${channels(type.length)}` : undefined),
  ],
  [
    `G_AMDGPU_${family}_${name}_FORMAT_D16`,
    (type, _hasResult, target, root) => {
      const halves = halfChannels(type, target, root);
      return halves && `${name}_FORMAT_D16_${halves}`;
    },
  ],
];

const whole = (name: 'LOAD' | 'STORE'): Row[] => [
  [`G_AMDGPU_BUFFER_${name}`, (type) => (isWholeDwords(type) ? `${name}_${dwordsName(type.bits)}` : undefined)],
  ...formatted('BUFFER', name),
  ...formatted('TBUFFER', name),
];

/** The status word follows the data, in one more register. */
const withStatus = (
  kind: '' | '_FORMAT' | '_UBYTE' | '_USHORT',
  most: number,
  name: (dwords: number) => string,
): Row => [
  `G_AMDGPU_BUFFER_LOAD${kind}_TFE`,
  ({ element, length }, _hasResult, target) =>
    element === S32 && length > 1 && length <= most + 1 && !target.has('gfx90a-insts')
      ? `LOAD_${name(length - 1)}_TFE`
      : undefined,
];

const atomic = (name: Stem<'G_AMDGPU_BUFFER_ATOMIC_'>, opcode: OpcodeName): Row => [
  `G_AMDGPU_BUFFER_ATOMIC_${name}`,
  (type, hasResult, target) => vectorAtomicName({ opcode, type, hasResult }, false, target),
];

const NAMINGS = new Map<OpcodeName, Naming>([
  ...(['LOAD_UBYTE', 'LOAD_SBYTE', 'LOAD_USHORT', 'LOAD_SSHORT', 'STORE_BYTE', 'STORE_SHORT'] as const).map(narrow),
  ...whole('LOAD'),
  ...whole('STORE'),
  withStatus('', 4, (dwords) => dwordsName(32 * dwords)),
  withStatus('_FORMAT', 4, (dwords) => `FORMAT_${channels(dwords)}`),
  withStatus('_UBYTE', 1, () => 'UBYTE'),
  withStatus('_USHORT', 1, () => 'USHORT'),
  atomic('CMPSWAP', 'G_AMDGPU_ATOMIC_CMPXCHG'),
  [
    'G_AMDGPU_BUFFER_ATOMIC_COND_SUB_U32',
    (type, _hasResult, target) => (type === S32 && target.generation >= 12 ? 'ATOMIC_COND_SUB_U32' : undefined),
  ],
  atomic('SWAP', 'G_ATOMICRMW_XCHG'),
  atomic('ADD', 'G_ATOMICRMW_ADD'),
  atomic('SUB', 'G_ATOMICRMW_SUB'),
  atomic('SMIN', 'G_ATOMICRMW_MIN'),
  atomic('UMIN', 'G_ATOMICRMW_UMIN'),
  atomic('SMAX', 'G_ATOMICRMW_MAX'),
  atomic('UMAX', 'G_ATOMICRMW_UMAX'),
  atomic('AND', 'G_ATOMICRMW_AND'),
  atomic('OR', 'G_ATOMICRMW_OR'),
  atomic('XOR', 'G_ATOMICRMW_XOR'),
  atomic('INC', 'G_ATOMICRMW_UINC_WRAP'),
  atomic('DEC', 'G_ATOMICRMW_UDEC_WRAP'),
  atomic('FADD', 'G_ATOMICRMW_FADD'),
  atomic('FMIN', 'G_ATOMICRMW_FMIN'),
  atomic('FMAX', 'G_ATOMICRMW_FMAX'),
]);

/** The intrinsic's `aux` argument holds the cache policy and, above it, whether the buffer is swizzled. */
export function cachePolicy(aux: bigint, { generation }: Subtarget): { cpol: bigint; swz: bigint } {
  return generation >= 12 ? { cpol: aux & 0x1fn, swz: (aux >> 6n) & 1n } : { cpol: aux & 0x17n, swz: (aux >> 3n) & 1n };
}

function partsOf(root: Instruction, { target }: SelectContext) {
  const isAtomic = root.opcode.includes('ATOMIC');
  const alwaysReturns = !isAtomic || root.opcode.includes('COND_SUB');
  const result = root.defCount && (alwaysReturns || root.virtual(0).useCount) ? root.register(0) : undefined;
  const name = NAMINGS.get(root.opcode)!(root.type(0), result !== undefined, target, root);
  if (!name) return undefined;
  const { sources, operands } = root;
  const [srsrc, index, laneOffset, waveOffset] = sources.slice(-4);
  const isTyped = root.opcode.includes('TBUFFER');
  const fromEnd = (count: number): bigint => root.immediate(operands.length - count);
  const [offset, aux, usesIndex] = [isTyped ? 4 : 3, 2, 1].map(fromEnd);
  return {
    name: `${isTyped ? 'T' : ''}BUFFER_${name}`,
    isAtomic,
    result,
    /** What is stored, and for a compare-swap also what is compared. */
    values: sources.slice(0, -4),
    format: isTyped ? fromEnd(3) : undefined,
    srsrc,
    index,
    laneOffset,
    waveOffset,
    offset,
    aux,
    usesIndex,
  };
}

type Parts = NonNullable<ReturnType<typeof partsOf>>;

const noIndex = guard<Parts>(
  ({ index, usesIndex }) => !usesIndex && constantOf(index) === 0n,
  ({ index, usesIndex }) =>
    usesIndex ? `The access is marked as using its index ${index}.` : `The index ${index} is not the constant 0.`,
);

const noLaneOffset = guard<Parts>(
  ({ laneOffset }) => constantOf(laneOffset) === 0n,
  ({ laneOffset }) => `The lanes' offset ${laneOffset} is not the constant 0.`,
);

interface LaneMode {
  readonly mode: 'OFFSET' | 'OFFEN' | 'IDXEN' | 'BOTHEN';
  readonly guards: readonly SelectGuard<Parts>[];
  vaddr(parts: Parts, build: SelectBuilder): Register | undefined;
  why(parts: Parts): string;
}

const LANE_MODES: readonly LaneMode[] = [
  {
    mode: 'OFFSET',
    guards: [noIndex, noLaneOffset],
    vaddr: () => undefined,
    why: () => 'There is no index and the lanes have no offset of their own, so the address needs no VGPR.',
  },
  {
    mode: 'OFFEN',
    guards: [noIndex],
    vaddr: ({ laneOffset }) => laneOffset,
    why: ({ laneOffset }) => `Each lane finds its place in the buffer by the offset ${laneOffset}, as OFFEN announces.`,
  },
  {
    mode: 'IDXEN',
    guards: [noLaneOffset],
    vaddr: ({ index }) => index,
    why: ({ index }) => `Each lane finds its place in the buffer by the index ${index}, as IDXEN announces.`,
  },
  {
    mode: 'BOTHEN',
    guards: [],
    vaddr({ index, laneOffset }, build) {
      for (const part of [index, laneOffset]) build.constrain(part, VGPR_32);
      return build.regSequence(VREG_64, sideBySide([index, laneOffset])).register(0);
    },
    why: ({ index, laneOffset }) =>
      `Each lane finds its place in the buffer by the index ${index} and the offset ${laneOffset}, as BOTHEN announces.`,
  },
];

/** Without the ending that stores get, which has no encoding of its own. */
function encodedOpcode(
  { name, isAtomic, result }: Parts,
  mode: LaneMode['mode'],
  target: Subtarget,
): OpcodeName | undefined {
  const encoding = target.has('restricted-soffset') ? '_VBUFFER' : '';
  const opcode = opcodeInfo(spelt`${name}${encoding}_${mode}${isAtomic && result ? '_RTN' : ''}`)?.name;
  return opcode && isAvailable(opcode, target) ? opcode : undefined;
}

function pairOf(build: SelectBuilder, values: readonly Register[]): Register {
  const width = values[0].bits / 32;
  for (const value of values) build.constrain(value, width === 1 ? VGPR_32 : VREG_64);
  return build.regSequence(width === 1 ? VREG_64 : registerClass('vreg_128'), sideBySide(values, width)).register(0);
}

export const bufferRules: readonly SelectRule[] = LANE_MODES.map(({ mode, guards, vaddr, why }) =>
  rule({
    id: `select.memory.buffer.given.${mode.toLowerCase()}`,
    opcodes: [...NAMINGS.keys()],
    shape: 'a type for which this GPU has such a buffer instruction',
    match: partsOf,
    mismatch: (root) => `${root.register(0)} is ${root.type(0)}`,
    guards: [
      ...guards,
      guard<Parts>(
        (parts, { target }) => encodedOpcode(parts, mode, target) !== undefined,
        ({ name }, { target }) => `${target.name} lacks ${name}.`,
      ),
    ],
    emit(build, parts, { target }) {
      const { isAtomic, result, values, format, srsrc, waveOffset, offset, aux } = parts;
      const address = vaddr(parts, build);
      const vdata = values.length === 2 ? pairOf(build, values) : values.at(0);
      const opcode = assembledOpcode(
        spelt`${encodedOpcode(parts, mode, target)!}${vdata && !isAtomic ? '_exact' : ''}`,
      );
      const { cpol, swz } = cachePolicy(aux, target);
      const isNull = target.has('restricted-soffset') && directConstantOf(waveOffset) === 0n;
      const returnsPair = result && values.length === 2;
      const access = build.machine(
        opcode,
        returnsPair ? [{ registerClass: vdata!.registerClass }] : result ? [result] : [],
        {
          vdata,
          vdata_in: vdata,
          vaddr: address,
          format,
          srsrc,
          soffset: isNull ? physicalRegister('sgpr_null') : waveOffset,
          offset,
          swz,
          cpol: isAtomic && result ? cpol | BigInt(RETURNS_OLD_VALUE) : cpol,
        },
      );
      if (!returnsPair) return;
      // The old value comes back over the first half of the pair.
      build.copy(result, dwordsOf(access.register(0), 0, result.bits / 32));
      build.constrain(result, naturalClass(result, target));
    },
    why,
  }),
);
