// Image loads, stores, samples, gathers, queries and atomics, as the legalizer leaves them.
import type { Instruction } from '../../../../mir/instruction.ts';
import type { OpcodeName } from '../../../../mir/names.ts';
import type { Register } from '../../../../mir/registers.ts';
import { use } from '../../../../mir/operands.ts';
import { channelCount, imageIntrinsic } from '../../../../target/image-intrinsics.ts';
import type { ImageIntrinsic } from '../../../../target/image-intrinsics.ts';
import { subRegisterAt } from '../../../../target/sub-registers.ts';
import { guard } from '../../../../rewrite/guards.ts';
import { isAvailable, opcodeInfo } from '../../../../target/opcodes.ts';
import { NO_REGISTER } from '../../../../target/physical-registers.ts';
import type { Subtarget } from '../../../../target/subtarget.ts';
import { registerClass } from '../../../../target/register-classes.ts';
import type { NamedSources, SelectBuilder } from '../../builder.ts';
import { naturalClass, VREG_64 } from '../../classes.ts';
import { rule } from '../../context.ts';
import type { SelectContext, SelectRule } from '../../context.ts';
import { RETURNS_OLD_VALUE } from '../memory/vector-access.ts';
import { immediatesOf } from './arguments.ts';

/** In the order of their encodings. */
const DIMENSIONS = ['1d', '2d', '3d', 'cube', '1darray', '2darray', '2dmsaa', '2darraymsaa'];
const [REPORTS_FAILURE, WARNS_OF_DETAIL] = [1n, 2n];
const [HALF_ADDRESSES, HALF_GRADIENTS] = [1n, 2n];

interface ImageAccess {
  /** Undefined if LLVM has none for these register counts. */
  readonly opcode: OpcodeName | undefined;
  readonly operands: NamedSources;
  readonly addresses: readonly Register[];
  readonly channels: number;
  readonly dwords: number;
  readonly hasOtherControls: boolean;
  readonly image: ImageIntrinsic;
  /** Left out where an atomic's result is unused. */
  readonly result: Register | undefined;
}

const dwordCount = (registers: readonly Register[]): number =>
  registers.reduce((sum, { bits }) => sum + Math.ceil(bits / 32), 0);
const flag = (isSet: unknown): number => (isSet ? -1 : 0);

function encodingSuffix(target: Subtarget, addresses: readonly Register[], isAtomic: boolean): string {
  if (target.generation >= 12) return '_gfx12';
  if (target.generation >= 10) return `${addresses.length > 1 ? '_nsa' : ''}_gfx${target.generation}`;
  if (target.has('gfx90a-insts')) return '_gfx90a';
  return isAtomic ? (target.generation >= 8 ? '_vi' : '_si') : '';
}

function operationName({ words }: ImageIntrinsic, hasHalfGradients: boolean): string {
  return words.join('_').replace(/^get/, 'get_').toUpperCase() + (hasHalfGradients ? '_G16' : '');
}

function imageAccess(root: Instruction, { target }: SelectContext): ImageAccess | undefined {
  const image = imageIntrinsic(root.intrinsic ?? '');
  if (!image) return undefined;
  const { dimension, family } = image;
  const isAtomic = family === 'atomic';
  const registers = root.sources.filter((register) => register !== NO_REGISTER);
  const vdata = isAtomic || family === 'store' ? registers.shift() : undefined;
  const sampler = image.hasSampler ? registers.pop() : undefined;
  const resource = registers.pop();
  const controls = immediatesOf(root, isAtomic ? 3 : 4);
  const dmask = isAtomic ? 2n ** BigInt(dwordCount(vdata ? [vdata] : [])) - 1n : controls.shift()!;
  const [failure, policy, sizes] = controls.slice(-3);
  const result = root.defCount && (!isAtomic || root.virtual(0).useCount) ? root.register(0) : undefined;
  const cpol = isAtomic && result ? policy | BigInt(RETURNS_OLD_VALUE) : policy;
  const hasGradients = image.coordinateStart > image.gradientStart;
  const hasHalfGradients = (sizes & HALF_GRADIENTS) !== 0n && target.has('g16');
  const hasOtherControls =
    failure > 3n ||
    policy > (target.generation >= 12 ? 31n : 7n) ||
    (hasHalfGradients && !hasGradients) ||
    (sizes === HALF_ADDRESSES && !target.has('g16')) ||
    (failure !== 0n && (isAtomic || (!image.hasResult && !vdata) || target.has('gfx90a-insts')));

  // gfx12 has an operand for each of the first coordinates. Given a vector there, llc shifts the other operands.
  if (target.generation >= 12 && registers.slice(0, 3).some(({ bits }) => bits > 32)) return undefined;

  const isD16 = root.opcode.endsWith('_D16');
  const channels = channelCount(image, dmask);
  const loaded = isD16 && !target.has('unpacked-d16-vmem') ? Math.ceil(channels / 2) : channels;
  const dwords = (vdata ? dwordCount([vdata]) : loaded) + Number(failure > 0n);
  const operands: NamedSources = {
    ...Object.fromEntries(registers.map((address, index) => [`vaddr${index}`, address])),
    ...{ vdata, vaddr: registers[0], srsrc: resource, rsrc: resource, ssamp: sampler, samp: sampler, dmask, cpol },
    dim: DIMENSIONS.indexOf(dimension),
    unorm: sampler ? Number(controls[0] !== 0n) : 1,
    r128: flag(sizes & HALF_ADDRESSES && target.has('r128-a16')),
    a16: flag(sizes & HALF_ADDRESSES),
    tfe: failure & REPORTS_FAILURE,
    lwe: Number((failure & WARNS_OF_DETAIL) > 0n),
    da: flag(/cube|array/.test(dimension)),
    d16: flag(isD16),
  };
  const data = isAtomic && !result ? `NORTN_V${dwords}` : vdata || result ? `V${dwords}` : 'nortn';
  const name = `IMAGE_${operationName(image, hasHalfGradients)}_${data}_V${dwordCount(registers)}`;
  const opcode = opcodeInfo(name + encodingSuffix(target, registers, isAtomic))?.name;
  return { opcode, operands, addresses: registers, channels, dwords, hasOtherControls, image, result };
}

function emitImage(build: SelectBuilder, { opcode, operands, image, result }: ImageAccess): void {
  const returnsPair = result && image.words.includes('cmpswap');
  const access = build.machine(
    opcode!,
    returnsPair ? [result.bits === 64 ? registerClass('vreg_128') : VREG_64] : result ? [result] : [],
    operands,
    { flags: 0 },
  );
  if (!returnsPair) return;
  // The old value comes back over the first half of the pair.
  build.copy(result, use(access.register(0), { subRegister: subRegisterAt(0, result.bits / 32), isKill: true }));
  build.constrain(result, naturalClass(result, build.target));
}

const IMAGE_OPCODES = (['LOAD', 'LOAD_D16', 'LOAD_NORET', 'STORE', 'STORE_D16'] as const).map(
  (kind): OpcodeName => `G_AMDGPU_INTRIN_IMAGE_${kind}`,
);

export const imageStatusRule: SelectRule = rule({
  id: 'select.intrinsic.image.no-status',
  opcodes: IMAGE_OPCODES,
  guards: [
    {
      holds: (root, { target }) =>
        target.has('gfx90a-insts') && Boolean((immediatesOf(root).at(-3) ?? 0n) & REPORTS_FAILURE),
      whyNot: () => 'The access asks for no status word, or the GPU can return one.',
    },
  ],
  reject: (_root, { target }) => `${target.name} has no TFE bit, so an image access cannot return a status word.`,
});

export const imageRule: SelectRule = rule({
  id: 'select.intrinsic.image',
  opcodes: IMAGE_OPCODES,
  shape: 'an image intrinsic',
  match: imageAccess,
  mismatch: (root) => `this is ${root.intrinsic}`,
  guards: [
    guard<ImageAccess>(
      ({ hasOtherControls }) => !hasOtherControls,
      () => 'Its failure control, cache policy or mix of 16-bit and 32-bit addresses is not modelled.',
    ),
    guard<ImageAccess>(
      ({ addresses }, { target }) => !target.needsAlignedVgprs || dwordCount(addresses) !== 1,
      (_access, { target }) => `${target.name} wants even a single address in an even register, which is not modelled.`,
    ),
    guard<ImageAccess>(
      ({ opcode }, { target }) => opcode !== undefined && isAvailable(opcode, target),
      ({ dwords, addresses }, { target }) =>
        `${target.name} cannot encode it with ${dwords} registers of data and ${dwordCount(addresses)} of coordinates.`,
    ),
  ],
  emit: emitImage,
  why({ channels, dwords, addresses, operands, image, result }) {
    if (image.family === 'atomic' || !(result || operands.vdata))
      return `The opcode names its ${dwordCount(addresses)} registers of coordinates${result ? '' : ', and returns nothing, as no result is read'}.`;
    const status = operands.tfe || operands.lwe ? ' and the status word' : '';
    return `The opcode names its register counts: ${dwords} for ${channels} of the four channels${status}, and ${dwordCount(addresses)} for the coordinates.`;
  },
});
