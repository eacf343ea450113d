// The memory operands of AMDGPU's intrinsics. Not every intrinsic that touches memory gets one.
import { memoryEffectsIn } from '../../analysis/ir-calls.ts';
import { isZero, unsignedValue } from '../../ir/constants.ts';
import type { IrInstruction } from '../../ir/instruction.ts';
import { abiAlignment } from '../../ir/layout.ts';
import { addressSpaceOf, I32, I8, integerType, memberCount, scalarOf, vectorType } from '../../ir/types.ts';
import type { IrType } from '../../ir/types.ts';
import type { IrValue } from '../../ir/values.ts';
import { memoryOperand } from '../../mir/memory.ts';
import type { MemoryOperand } from '../../mir/memory.ts';
import { AddressSpace, scalar } from '../../mir/types.ts';
import type { LowLevelType } from '../../mir/types.ts';
import { channelCount, imageIntrinsic } from '../../target/image-intrinsics.ts';
import type { IntrinsicSignature } from '../../target/intrinsic-signatures.ts';
import { aliasFacts, targetFlagsOf, through } from './accesses.ts';
import type { Access } from './accesses.ts';
import type { Translation } from './context.ts';
import { lowLevelTypeOf } from './low-level-types.ts';

/** `data` is what is accessed, and `address` what the operand names. */
type Description = Access & { readonly data: IrType; readonly address?: IrValue };

const BOTH = { isLoad: true, isStore: true };
/** What the call's metadata says does not count. */
const UNHINTED = { isInvariant: false, isNonTemporal: false, targetFlags: [] };
const STREAM_OUT_SPACE = 128;
const VOLATILE_POLICY = 1n << 31n;
const BUFFER = /^(?:(?:raw|struct)\.(?:ptr\.)?(?:atomic\.)?t?buffer\.|s\.buffer\.prefetch)/;
const WAVE_SYNC = { kind: 'pseudo', text: 'custom "GWSResource"' } as const;

const numberIn = (value: IrValue): bigint => (value.kind === 'integer' ? unsignedValue(value) : 0n);
const firstOf = (type: IrType): IrType => (type.kind === 'struct' ? type.fields[0] : type);
const bytesIn = (size: IrValue): IrType => integerType(8 * Number(numberIn(size)) || 8);
const isSetVolatile = (policy: IrValue): boolean => (numberIn(policy) & VOLATILE_POLICY) !== 0n;

/** By the name after `llvm.amdgcn.`. */
const DESCRIPTIONS: readonly (readonly [RegExp, (values: readonly IrValue[], result: IrType) => Description])[] = [
  [/^ds\.ordered\./, (values, data) => ({ ...BOTH, data, address: values[0], isVolatile: !isZero(values[4]) })],
  [
    /^ds\.(?:append|consume)$/,
    (values, data) => ({ ...BOTH, data, address: values[0], isVolatile: !isZero(values[1]) }),
  ],
  [
    /^ds\.(?:add|sub)\.gs\.reg\.rtn$/,
    (values) => ({ ...BOTH, ...UNHINTED, data: values[0].type, addressSpace: STREAM_OUT_SPACE, baseAlignment: 1 }),
  ],
  [/^ds\.bvh\.stack\./, () => ({ ...BOTH, ...UNHINTED, data: I32, base: WAVE_SYNC })],
  [/^ds\.gws\.barrier$/, () => ({ isLoad: true, data: I32, base: WAVE_SYNC })],
  [/^ds\.gws\./, () => ({ isStore: true, data: I32, base: WAVE_SYNC })],
  [
    /^(?:global|flat)\.atomic\.(?:f(?:min|max)\.num|ordered\.add\.b64)$/,
    ([address], data) => ({ ...BOTH, data, address, isVolatile: true, isDereferenceable: true }),
  ],
  [
    /^image\.bvh/,
    (_, result) => ({
      isLoad: true,
      data: firstOf(result),
      isDereferenceable: true,
      addressSpace: AddressSpace.bufferResource,
    }),
  ],
  [
    /^(?:global\.load\.tr|ds\.(?:read|load)\.tr|(?:flat|global)\.load\.monitor)/,
    ([address], data) => ({ isLoad: true, data, address }),
  ],
  [
    /^(?:global\.load|load\.to)\.lds$/,
    (values) => ({
      ...BOTH,
      data: bytesIn(values[2]),
      address: values[1],
      baseAlignment: 1,
      isVolatile: isSetVolatile(values.at(-1)!),
    }),
  ],
  [/^(?:s\.prefetch\.data|(?:flat|global)\.prefetch)$/, ([address]) => ({ isLoad: true, data: I8, address })],
];

/** Only the channels that the mask selects are accessed. */
function narrowed(type: IrType, channels: number): IrType {
  if (type.kind !== 'vector' || channels >= memberCount(type)) return type;
  return channels > 1 ? vectorType(channels, type.element) : type.element;
}

function describeResourceAccess(call: IrInstruction, intrinsic: IntrinsicSignature): Description | undefined {
  const { reads, writes } = memoryEffectsIn(intrinsic.attributes);
  if (!reads && !writes) return undefined;
  const [{ name }, values] = [intrinsic, call.arguments];
  const image = imageIntrinsic(name);
  const isPrefetch = name.includes('prefetch');
  const resource = image
    ? values[image.resource]
    : values.findLast(({ type }) => addressSpaceOf(type) === AddressSpace.bufferResource);
  const common = {
    isDereferenceable: true,
    isVolatile: !isPrefetch && isSetVolatile(values.at(-1)!),
    addressSpace: AddressSpace.bufferResource,
    address: resource?.type.kind === 'pointer' ? resource : undefined,
  };
  const mask = image?.dmask === undefined ? undefined : numberIn(values[image.dmask]);
  const channels = image && mask !== undefined ? Math.max(1, channelCount(image, mask)) : Infinity;
  if (!writes || name.includes('atomic.buffer.load'))
    return { ...common, isLoad: true, data: narrowed(firstOf(call.type), channels) };
  if (!reads) return { ...common, isStore: true, data: narrowed(values[0].type, channels) };
  if (name.endsWith('.lds')) return { ...common, ...BOTH, data: bytesIn(values[2]), address: values[1] };
  if (isPrefetch) return { ...common, isLoad: true, data: I32 };
  if (image?.hasResult === false) return { ...common, ...BOTH, data: I32 };
  return { ...common, ...BOTH, isVolatile: true, data: values[0].type };
}

/** llc goes by way of its own list of types, which has no pointers. */
function accessedType(data: IrType): LowLevelType {
  const type = lowLevelTypeOf(data);
  return scalarOf(data).kind === 'pointer' ? type.withElement(scalar(type.element.bits)) : type;
}

export function intrinsicAccesses(
  translation: Translation,
  call: IrInstruction,
  intrinsic: IntrinsicSignature,
): MemoryOperand[] {
  const name = intrinsic.name.slice('llvm.amdgcn.'.length);
  const description =
    BUFFER.test(name) || imageIntrinsic(intrinsic.name)
      ? describeResourceAccess(call, intrinsic)
      : DESCRIPTIONS.find(([pattern]) => pattern.test(name))?.[1](call.arguments, call.type);
  if (!description) return [];
  const { data, address, ...access } = description;
  const operand = memoryOperand({
    isInvariant: call.attached('invariant.load') !== undefined,
    isNonTemporal: call.attached('nontemporal') !== undefined,
    targetFlags: targetFlagsOf(call),
    type: accessedType(data),
    baseAlignment: BUFFER.test(name) ? 1 : abiAlignment(data),
    ...access,
    ...aliasFacts(translation, call),
    ...(address && through(translation, address)),
  });
  return [operand];
}
