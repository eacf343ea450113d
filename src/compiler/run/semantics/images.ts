// Loads from a 2D image, whose texels are made up from their coordinates.
import type { Instruction } from '../../mir/instruction.ts';
import type { Operand } from '../../mir/operands.ts';
import { infoOf } from '../../target/opcodes.ts';
import { joined, known, resized, split, undefinedBits, ZERO } from '../bits.ts';
import type { Bits } from '../bits.ts';
import { noiseOf } from '../draws.ts';
import { notModelled } from '../stops.ts';
import type { Wave } from '../wave.ts';
import { argumentsOf, namedNumber, resultOf } from './meaning.ts';
import type { Meaning } from './meaning.ts';

const IMAGE_LOAD = 'llvm.amdgcn.image.load.2d';

interface Request {
  readonly dmask: number;
  /** Registers that hold x and y, together or apart. */
  readonly coordinates: readonly Operand[];
  readonly channelWidth: number;
}

/** For each lane, the channels that the dmask asks for. */
function channelReader(wave: Wave, { dmask, coordinates, channelWidth }: Request): (lane: number) => Bits[] {
  const sources = coordinates
    .filter((operand) => operand.kind === 'register')
    .filter(({ register }) => register.bits > 0);
  if (sources.some((source) => wave.widthOf(source) < 32)) notModelled('an image load with 16-bit coordinates');
  return (lane) => {
    const [x, y = x] = sources.flatMap((source) => split(wave.reader(source)(lane), wave.widthOf(source) / 32, 32));
    const texel = (channel: number): Bits =>
      x.unknown || y.unknown
        ? undefinedBits(channelWidth)
        : known(noiseOf(Number(x.value), Number(y.value), channel), channelWidth);
    return [0, 1, 2, 3].filter((channel) => dmask & (1 << channel)).map(texel);
  };
}

/** As the hardware returns it: the channels, packed or one to a register, and then a status word of 0. */
function loadIntoRegisters(wave: Wave, instruction: Instruction, request: Request, hasStatus: boolean): void {
  const result = resultOf(instruction);
  const read = channelReader(wave, request);
  const stride = wave.target.has('unpacked-d16-vmem') ? 32 : request.channelWidth;
  wave.write(result, (lane) => {
    const channels = read(lane).map((channel) => resized(channel, request.channelWidth, stride));
    const dwords = Math.ceil((channels.length * stride) / 32);
    const data = split(resized(joined(channels, stride), channels.length * stride, 32 * dwords), dwords, 32);
    if (hasStatus) data.push(ZERO);
    return resized(joined(data, 32), 32 * data.length, wave.widthOf(result));
  });
}

const numberAt = (operands: readonly Operand[], index: number): number => {
  const operand = operands[index];
  return operand?.kind === 'immediate' ? Number(operand.value) : notModelled('this form of image load');
};

const intrinsicLoad: Meaning = (wave, instruction) => {
  const args = argumentsOf(instruction);
  const { element, bits } = instruction.type(0);
  const read = channelReader(wave, {
    dmask: numberAt(args, 0),
    coordinates: args.slice(1, 3),
    channelWidth: element.bits,
  });
  wave.write(resultOf(instruction), (lane) =>
    resized(joined(read(lane), element.bits), read(lane).length * element.bits, bits),
  );
  if (instruction.defCount > 1) wave.write(resultOf(instruction, 1), () => ZERO);
};

const legalizedLoad: Meaning = (wave, instruction) => {
  if (instruction.intrinsic !== IMAGE_LOAD) notModelled(instruction.intrinsic ?? instruction.opcode);
  const args = argumentsOf(instruction);
  const request = {
    dmask: numberAt(args, 0),
    coordinates: args.slice(1, 3),
    channelWidth: instruction.opcode.endsWith('D16') ? 16 : 32,
  };
  loadIntoRegisters(wave, instruction, request, numberAt(args, 4) !== 0);
};

const selectedLoad: Meaning = (wave, instruction) => {
  const { operands } = infoOf(instruction);
  const request = {
    dmask: namedNumber(instruction, 'dmask'),
    coordinates: instruction.operands.filter((_, index) => operands[index]?.name?.startsWith('vaddr')),
    channelWidth: namedNumber(instruction, 'd16') ? 16 : 32,
  };
  loadIntoRegisters(
    wave,
    instruction,
    request,
    namedNumber(instruction, 'tfe') + namedNumber(instruction, 'lwe') !== 0,
  );
};

export function imageMeaning(operation: string): Meaning | undefined {
  if (operation === IMAGE_LOAD) return intrinsicLoad;
  if (/^G_AMDGPU_INTRIN_IMAGE_LOAD(_D16)?$/.test(operation)) return legalizedLoad;
  return /^IMAGE_LOAD_V\d_V2/.test(operation) ? selectedLoad : undefined;
}
