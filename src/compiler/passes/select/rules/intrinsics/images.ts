// Image loads, stores and samples, as the legalizer leaves them.
import type { Instruction } from '../../../../mir/instruction.ts';
import type { OpcodeName } from '../../../../mir/names.ts';
import type { Register } from '../../../../mir/registers.ts';
import { guard } from '../../../../rewrite/guards.ts';
import { isAvailable, opcodeInfo } from '../../../../target/opcodes.ts';
import { NO_REGISTER } from '../../../../target/physical-registers.ts';
import type { Subtarget } from '../../../../target/subtarget.ts';
import type { NamedSources } from '../../builder.ts';
import { rule } from '../../context.ts';
import type { SelectContext, SelectRule } from '../../context.ts';
import { immediatesOf } from './arguments.ts';

/** In the order of their encodings. */
const DIMENSIONS = ['1d', '2d', '3d', 'cube', '1darray', '2darray', '2dmsaa', '2darraymsaa'];
const IMAGE_INTRINSIC = /^llvm\.amdgcn\.image\.((?:load|store)(?:\.mip)?|sample(?:\.lz|\.l)?)\.(\w+)$/;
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
}

const dwordCount = (registers: readonly Register[]): number =>
  registers.reduce((sum, { bits }) => sum + Math.ceil(bits / 32), 0);
const flag = (isSet: unknown): number => (isSet ? -1 : 0);

function encodingSuffix(target: Subtarget, addresses: readonly Register[]): string {
  if (target.generation >= 12) return '_gfx12';
  if (target.generation >= 10) return `${addresses.length > 1 ? '_nsa' : ''}_gfx${target.generation}`;
  return target.has('gfx90a-insts') ? '_gfx90a' : '';
}

function imageAccess(root: Instruction, { target }: SelectContext): ImageAccess | undefined {
  const [, name, dimension] = IMAGE_INTRINSIC.exec(root.intrinsic ?? '') ?? [];
  if (!DIMENSIONS.includes(dimension)) return undefined;
  const registers = root.sources.filter((register) => register !== NO_REGISTER);
  const vdata = name.startsWith('store') ? registers.shift() : undefined;
  const sampler = name.startsWith('sample') ? registers.pop() : undefined;
  const resource = registers.pop();
  const [dmask, ...controls] = immediatesOf(root, 4);
  const [failure, cpol, sizes] = controls.slice(-3);
  const hasOtherControls =
    failure > 3n || cpol > 7n || (sizes & HALF_GRADIENTS) !== 0n || (failure !== 0n && target.has('gfx90a-insts'));

  // gfx12 has an operand for each of the first coordinates. Given a vector there, llc shifts the other operands.
  if (target.generation >= 12 && registers.slice(0, 3).some(({ bits }) => bits > 32)) return undefined;

  const isD16 = root.opcode.endsWith('_D16');
  const channels = dmask.toString(2).replaceAll('0', '').length;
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
  const opcode = `IMAGE_${name.toUpperCase().replace('.', '_')}_V${dwords}_V${dwordCount(registers)}${encodingSuffix(target, registers)}`;
  return { opcode: opcodeInfo(opcode)?.name, operands, addresses: registers, channels, dwords, hasOtherControls };
}

const IMAGE_OPCODES = (['LOAD', 'LOAD_D16', 'STORE', 'STORE_D16'] as const).map(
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
  shape: 'a plain image load, store or sample',
  match: imageAccess,
  mismatch: (root) => `this is ${root.intrinsic}`,
  guards: [
    guard<ImageAccess>(
      ({ hasOtherControls }) => !hasOtherControls,
      () => 'Its failure control, cache policy or 16-bit gradients are not modelled.',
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
  emit: (build, { opcode, operands }, _context, root) => build.machine(opcode!, root.results, operands, { flags: 0 }),
  why({ channels, dwords, addresses, operands }) {
    const status = operands.tfe || operands.lwe ? ' and the status word' : '';
    return `The opcode names its register counts: ${dwords} for ${channels} of the four channels${status}, and ${dwordCount(addresses)} for the coordinates.`;
  },
});
