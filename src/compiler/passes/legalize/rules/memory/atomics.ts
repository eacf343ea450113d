import type { Instruction } from '../../../../mir/instruction.ts';
import { AddressSpace, S1, S32, S64, V2S16, vector } from '../../../../mir/types.ts';
import type { LowLevelType } from '../../../../mir/types.ts';
import type { CseBuilder } from '../../../../rewrite/cse-builder.ts';
import type { Feature } from '../../../../target/subtarget.ts';
import { gpuHas, oneOf, typeIs } from '../../conditions.ts';
import type { Condition } from '../../conditions.ts';
import type { LegalizeRule } from '../../context.ts';
import { legal, lower, unsupported } from '../../rows.ts';
import { table } from '../../table.ts';
import type { Row, Rows } from '../../table.ts';

const { flat, global, local, region } = AddressSpace;

function pointsInto(index: number, ...spaces: number[]): Condition {
  const description = spaces.map((space) => `p${space}`).join(' or ');
  return typeIs(index, description, (type) => type.isPointer && spaces.includes(type.addressSpace!));
}

function hasInstruction(...features: Feature[]): Condition {
  return gpuHas('an instruction for it', (target) => features.some((feature) => target.has(feature)));
}

/** Legal for this type in these address spaces, on a GPU with any of the features. */
function instruction(type: LowLevelType, spaces: number[], ...features: Feature[]): Row {
  return legal(oneOf(0, type), pointsInto(1, ...spaces), hasInstruction(...features));
}

function atomics(family: string, operations: string, rows: Rows): LegalizeRule[] {
  const opcodes = operations.split(' ').map((operation) => `G_ATOMICRMW_${operation}`);
  return table({ family: `atomic.${family}`, opcodes, rows: [rows, unsupported()] });
}

function packOperands(build: CseBuilder, root: Instruction): void {
  const [address, expected, replacement] = root.sources;
  const pair = build.merge(vector(2, expected.type!), [replacement, expected]);
  build.emit('G_AMDGPU_ATOMIC_CMPXCHG', root.results, [address, pair], { memory: root.memory });
}

function compareAfterwards(build: CseBuilder, root: Instruction): void {
  const [result, succeeded] = root.results;
  const old = build.emit('G_ATOMIC_CMPXCHG', [result.type!], root.sources, { memory: root.memory }).register(0);
  build.compare('eq', succeeded, old, root.sources[1]);
  build.value('COPY', result, old);
}

const isWord = oneOf(0, S32, S64);
const hasFlat = gpuHas('flat instructions', (target) => target.has('flat-address-space'));

export const atomicRules: LegalizeRule[] = [
  ...atomics('integer', 'XCHG ADD SUB AND OR XOR MAX MIN UMAX UMIN UINC_WRAP UDEC_WRAP', [
    legal(isWord, pointsInto(1, global, local, region)),
    legal(isWord, pointsInto(1, flat), hasFlat),
  ]),
  ...atomics('clamped-subtract', 'USUB_COND USUB_SAT', [
    legal(oneOf(0, S32), pointsInto(1, global, local, region)),
    legal(oneOf(0, S32), pointsInto(1, flat), hasFlat),
  ]),
  ...atomics('float-add', 'FADD', [
    instruction(S32, [local, region], 'gfx8-insts'),
    instruction(S64, [local], 'gfx90a-insts'),
    instruction(V2S16, [local], 'atomic-ds-pk-add-16-insts'),
    instruction(S32, [global], 'atomic-fadd-rtn-insts', 'atomic-fadd-no-rtn-insts'),
    instruction(S32, [flat], 'flat-atomic-fadd-f32-inst'),
    instruction(S64, [global, flat], 'gfx90a-insts'),
    instruction(
      V2S16,
      [global, AddressSpace.bufferFatPointer],
      'atomic-buffer-global-pk-add-f16-insts',
      'atomic-buffer-global-pk-add-f16-no-rtn-insts',
    ),
    instruction(V2S16, [global], 'atomic-global-pk-add-bf16-inst'),
    instruction(V2S16, [flat], 'atomic-flat-pk-add-16-insts'),
  ]),
  ...atomics('float-extreme', 'FMIN FMAX', [
    legal(isWord, pointsInto(1, local)),
    instruction(S32, [global, AddressSpace.bufferFatPointer], 'atomic-fmin-fmax-global-f32'),
    instruction(S64, [global, AddressSpace.bufferFatPointer], 'atomic-fmin-fmax-global-f64'),
    // Where there is a flat instruction, LLVM lets every address space through.
    legal(oneOf(0, S32), hasInstruction('atomic-fmin-fmax-flat-f32')),
    legal(oneOf(0, S64), hasInstruction('atomic-fmin-fmax-flat-f64')),
  ]),
  ...atomics('other', 'NAND FSUB FMAXIMUM FMINIMUM', []),
  ...table({
    family: 'atomic.compare-exchange',
    opcodes: ['G_ATOMIC_CMPXCHG'],
    rows: [
      lower(
        'pack',
        'takes the new and the expected value as one register tuple',
        packOperands,
        isWord,
        pointsInto(1, global, flat),
      ),
      legal(isWord, pointsInto(1, local, region)),
      unsupported(),
    ],
  }),
  ...table({
    family: 'atomic.compare-exchange',
    opcodes: ['G_ATOMIC_CMPXCHG_WITH_SUCCESS'],
    rows: lower(
      'success',
      'learns whether it succeeded by comparing the old value itself',
      compareAfterwards,
      oneOf(1, S1),
    ),
  }),
];
