import { INTEGER_ATOMICS } from '../../../../lowering/opcode-groups.ts';
import type { Instruction } from '../../../../mir/instruction.ts';
import type { GenericOpcode } from '../../../../mir/names.ts';
import { AddressSpace, pointer, S1, S32, S64, V2S16, vector } from '../../../../mir/types.ts';
import type { LowLevelType } from '../../../../mir/types.ts';
import type { CseBuilder } from '../../../../rewrite/cse-builder.ts';
import type { Feature } from '../../../../target/subtarget.ts';
import { gpuHas, typeIs } from '../../conditions.ts';
import type { Condition } from '../../conditions.ts';
import type { LegalizeRule } from '../../context.ts';
import { legal, lower, unsupported, variant } from '../../rows.ts';
import { table } from '../../table.ts';
import type { Row, Rows } from '../../table.ts';

const { flat, global, local, region } = AddressSpace;

function pointsInto(index: number, ...spaces: number[]): Condition {
  return typeIs(index, ...spaces.map(pointer));
}

function hasInstruction(...features: Feature[]): Condition {
  return gpuHas('an instruction for it', (target) => features.some((feature) => target.has(feature)));
}

/** Legal for this type in these address spaces, on a GPU with any of the features. */
function instruction(name: string, type: LowLevelType, spaces: number[], ...features: Feature[]): Row {
  return variant(name, legal(typeIs(0, type), pointsInto(1, ...spaces), hasInstruction(...features)));
}

function atomics(family: string, opcodes: readonly GenericOpcode[], rows: Rows): LegalizeRule[] {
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

const isWord = typeIs(0, S32, S64);
const hasFlat = gpuHas('flat instructions', (target) => target.has('flat-address-space'));

export const atomicRules: LegalizeRule[] = [
  ...atomics('integer', INTEGER_ATOMICS, [
    legal(isWord, pointsInto(1, global, local, region)),
    variant('flat', legal(isWord, pointsInto(1, flat), hasFlat)),
  ]),
  ...atomics(
    'clamped-subtract',
    ['G_ATOMICRMW_USUB_COND', 'G_ATOMICRMW_USUB_SAT'],
    [
      legal(typeIs(0, S32), pointsInto(1, global, local, region)),
      variant('flat', legal(typeIs(0, S32), pointsInto(1, flat), hasFlat)),
    ],
  ),
  ...atomics(
    'float-add',
    ['G_ATOMICRMW_FADD'],
    [
      instruction('lds-f32', S32, [local, region], 'gfx8-insts'),
      instruction('lds-f64', S64, [local], 'gfx90a-insts'),
      instruction('lds-packed', V2S16, [local], 'atomic-ds-pk-add-16-insts'),
      instruction('global-f32', S32, [global], 'atomic-fadd-rtn-insts', 'atomic-fadd-no-rtn-insts'),
      instruction('flat-f32', S32, [flat], 'flat-atomic-fadd-f32-inst'),
      instruction('global-f64', S64, [global, flat], 'gfx90a-insts'),
      instruction(
        'global-packed',
        V2S16,
        [global, AddressSpace.bufferFatPointer],
        'atomic-buffer-global-pk-add-f16-insts',
        'atomic-buffer-global-pk-add-f16-no-rtn-insts',
      ),

      instruction('flat-packed', V2S16, [flat], 'atomic-flat-pk-add-16-insts'),
    ],
  ),
  ...atomics(
    'float-extreme',
    ['G_ATOMICRMW_FMIN', 'G_ATOMICRMW_FMAX'],
    [
      variant('lds', legal(isWord, pointsInto(1, local))),
      instruction('global-f32', S32, [global, AddressSpace.bufferFatPointer], 'atomic-fmin-fmax-global-f32'),
      instruction('global-f64', S64, [global, AddressSpace.bufferFatPointer], 'atomic-fmin-fmax-global-f64'),
      // Where there is a flat instruction, LLVM lets every address space through.
      variant('flat-f32', legal(typeIs(0, S32), hasInstruction('atomic-fmin-fmax-flat-f32'))),
      variant('flat-f64', legal(typeIs(0, S64), hasInstruction('atomic-fmin-fmax-flat-f64'))),
    ],
  ),
  ...atomics('other', ['G_ATOMICRMW_NAND', 'G_ATOMICRMW_FSUB', 'G_ATOMICRMW_FMAXIMUM', 'G_ATOMICRMW_FMINIMUM'], []),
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
      typeIs(1, S1),
    ),
  }),
];
