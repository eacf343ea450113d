import type { Instruction } from '../../../../mir/instruction.ts';
import { def, immediate, use } from '../../../../mir/operands.ts';
import type { Operand } from '../../../../mir/operands.ts';
import { S16, vector } from '../../../../mir/types.ts';
import type { LowLevelType } from '../../../../mir/types.ts';
import type { CseBuilder } from '../../../../rewrite/cse-builder.ts';
import { NotModelled } from '../../../../rewrite/failures.ts';
import { guard, targetHas } from '../../../../rewrite/guards.ts';
import { channelCount, imageIntrinsic } from '../../../../target/image-intrinsics.ts';
import type { ImageIntrinsic } from '../../../../target/image-intrinsics.ts';
import { intrinsicNames } from '../../../../target/intrinsics.ts';
import { NO_REGISTER } from '../../../../target/physical-registers.ts';
import type { Subtarget } from '../../../../target/subtarget.ts';
import { rule } from '../../context.ts';
import type { LegalizeContext, LegalizeRule } from '../../context.ts';
import { halvesForStore, isUnpacked } from './half-data.ts';
import { addressOf, arrangeAddress } from './image-addresses.ts';
import type { ImageAddress } from './image-addresses.ts';
import { rebuildResult, writtenType } from './image-results.ts';

const IMAGE_OPERATIONS = intrinsicNames().filter(imageIntrinsic);

interface ImageCall {
  readonly root: Instruction;
  readonly image: ImageIntrinsic;
  readonly address: ImageAddress;
  /** Of the result, or of what is stored. */
  readonly data: LowLevelType | undefined;
  readonly isHalf: boolean;
  readonly hasStatus: boolean;
  /** How many the mask selects. An atomic has no mask, and uses all of its data. */
  readonly channels: number;
}

function imageCall(root: Instruction, { target }: LegalizeContext): ImageCall {
  const image = imageIntrinsic(root.operation)!;
  const first = root.defCount + 1;
  if (root.operands.length !== first + image.argumentCount || image.hasResult !== root.defCount > 0) {
    throw new NotModelled(`${root.operation} with other operands than it has in LLVM IR`, root);
  }
  const data = image.hasResult ? root.type(0) : image.family === 'store' ? root.type(first) : undefined;
  return {
    root,
    image,
    data,
    address: addressOf(root, image, target),
    isHalf: data?.element === S16 && !image.words.includes('pk'),
    hasStatus: root.defCount === 2,
    channels: image.dmask === undefined ? data!.length : channelCount(image, root.immediate(first + image.dmask)),
  };
}

function obstacleTo({ image, address, data, channels }: ImageCall, target: Subtarget): string | undefined {
  const { hasHalfCoordinates, hasHalfGradients } = address;
  if (image.family === 'atomic' && data!.isVector && !image.words.includes('pk'))
    return `No image atomic works on ${data}.`;
  if (image.coordinateStart > image.gradientStart && !target.has('g16') && hasHalfCoordinates !== hasHalfGradients) {
    return `${target.name} needs gradients and coordinates of the same width.`;
  }
  if (hasHalfCoordinates && !target.has('a16') && !target.has('r128-a16'))
    return `${target.name} has no 16-bit image coordinates.`;
  if (!image.hasResult || (channels <= data!.length && data!.length <= 4)) return undefined;
  return data!.length > 4
    ? `An image has at most four channels, too few for ${data}.`
    : `The mask selects ${channels} channels, more than ${data} holds.`;
}

/** The operands from the intrinsic's name on, with the address arranged and a last immediate for its widths. */
function targetOperands(build: CseBuilder, { root, image, address, hasStatus, channels }: ImageCall): Operand[] {
  const [name, ...operands] = root.operands.slice(root.defCount);
  if (hasStatus && channels === 0) operands[image.dmask!] = immediate(1);
  if (image.words.includes('cmpswap')) {
    const pair = root.sources.slice(0, 2);
    operands.splice(0, 2, use(build.merge(vector(2, pair[0].type!), pair)), use(NO_REGISTER));
  }
  const registers = arrangeAddress(build, image, address);
  address.values.forEach((_, at) => (operands[image.addressStart + at] = use(registers[at] ?? NO_REGISTER)));
  return [name, ...operands, immediate(Number(address.hasHalfCoordinates) + 2 * Number(address.hasHalfGradients))];
}

function emitLoad(build: CseBuilder, call: ImageCall): void {
  const { root, data, channels, hasStatus, isHalf } = call;
  if (data!.element.bits > 32 && (hasStatus || data!.isVector)) throw new NotModelled(`an image load of ${data}`);
  const { results } = root;
  const operands = targetOperands(build, call);
  const type = writtenType(data!, Math.max(channels, 1), hasStatus, build.target);
  const written = type === data && !hasStatus ? results[0] : build.register(type);
  build.edit(root, {
    opcode: `G_AMDGPU_INTRIN_IMAGE_LOAD${isHalf ? '_D16' : ''}`,
    operands: [def(written), ...operands],
  });
  if (written !== results[0]) rebuildResult(build.after(root), written, results);
}

function emitWithoutResult(build: CseBuilder, call: ImageCall): void {
  const { root, data, isHalf } = call;
  const operands = targetOperands(build, call);
  if (isHalf && data!.isVector) operands[1] = use(halvesForStore(build, root.register(1), true));
  const operation = data ? (isHalf ? 'STORE_D16' : 'STORE') : 'LOAD_NORET';
  build.edit(root, { opcode: `G_AMDGPU_INTRIN_IMAGE_${operation}`, operands });
}

const plural = (count: number, noun: string): string => `${count} ${noun}${count === 1 ? '' : 's'}`;

function describeRegisters({ data, channels, hasStatus }: ImageCall, target: Subtarget): string {
  const used = Math.max(channels, 1);
  const dwords = Math.ceil(writtenType(data!, used, hasStatus, target).bits / 32);
  const takes = `${plural(used, 'channel')}${hasStatus ? ' and the texture-fail status' : ''} ${used > 1 || hasStatus ? 'take' : 'takes'}`;
  return `${takes} ${plural(dwords, 'VGPR')}`;
}

const hasResult = guard<ImageCall>(
  ({ image }) => image.hasResult,
  () => 'It returns nothing.',
);
const isHalf = guard<ImageCall>(
  (call) => call.isHalf,
  ({ data }) => `${data} is not 16-bit data.`,
);
const head = { opcodes: IMAGE_OPERATIONS, match: imageCall };

export const imageRules: LegalizeRule[] = [
  rule({
    ...head,
    id: 'legalize.image.no-channels',
    guards: [
      hasResult,
      guard<ImageCall>(
        ({ channels, hasStatus }) => channels === 0 && !hasStatus,
        ({ channels }) =>
          channels
            ? `The mask selects ${plural(channels, 'channel')}.`
            : 'The texture-fail status is wanted, so one channel is read all the same.',
      ),
    ],
    emit: (build, { root }) => build.undefined(root.register(0)),
    why: ({ root }) => `The mask selects no channel, so nothing is read and ${root.register(0)} is undefined.`,
  }),
  rule({
    id: 'legalize.image.unsupported',
    opcodes: IMAGE_OPERATIONS,
    match: (root, context) => obstacleTo(imageCall(root, context), context.target),
    reject: (reason) => reason,
  }),
  rule({
    ...head,
    id: 'legalize.image.load.unpacked',
    guards: [hasResult, isHalf, targetHas('the layout with one 16-bit value in each VGPR', isUnpacked)],
    emit: emitLoad,
    why: (call, { target }) =>
      `${target.name} returns each 16-bit value in a VGPR of its own, so ${describeRegisters(call, target)}, from which ${call.data} is made.`,
  }),
  rule({
    ...head,
    id: 'legalize.image.load.packed',
    guards: [hasResult, isHalf],
    emit: emitLoad,
    why: (call, { target }) =>
      `${target.name} packs two 16-bit values in each VGPR, so ${describeRegisters(call, target)}, from which ${call.data} is made.`,
  }),
  rule({
    ...head,
    id: 'legalize.image.load',
    guards: [hasResult],
    emit: emitLoad,
    why: (call, { target }) =>
      `The address goes into the registers that ${target.name} reads it from, and ${describeRegisters(call, target)}.`,
  }),
  rule({
    ...head,
    id: 'legalize.image.store',
    emit: emitWithoutResult,
    why: ({ data }, { target }) =>
      `The address${data ? ` and the ${data} of data go` : ' goes'} into the registers that ${target.name} reads.`,
  }),
];
