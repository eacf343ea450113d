// Matrix multiply-adds, whose operands are spread over the lanes of a wave.
import type { Instruction } from '../../../../mir/instruction.ts';
import { constantOf } from '../../../../mir/look.ts';
import type { OpcodeName } from '../../../../mir/names.ts';
import { intrinsicNames } from '../../../../target/intrinsics.ts';
import { isAvailable, opcodeInfo } from '../../../../target/opcodes.ts';
import { bankOf } from '../../../../target/register-classes.ts';
import { onBank, targetLacks, withFeature } from '../../../../rewrite/guards.ts';
import type { Subtarget } from '../../../../target/subtarget.ts';
import { rule } from '../../context.ts';
import type { SelectRule } from '../../context.ts';
import { Modifier } from '../../source-modifiers.ts';
import { argumentsOf, immediatesOf } from './arguments.ts';

const PREFIX = 'llvm.amdgcn.mfma.';

/** Large results accumulate in place, and a result in VGPRs has opcodes of its own. */
function matrixOpcode(root: Instruction): OpcodeName | undefined {
  const name = root.operation.slice(PREFIX.length).toUpperCase().replaceAll('.', '_');
  const home = bankOf(root.register(0)) === 'vgpr' ? '_vgprcd' : '';
  const stems = [name, name.replace(/_(I8|XF32)$/, '$1')];
  return stems
    .flatMap((stem) => [`V_MFMA_${stem}_mac${home}_e64`, `V_MFMA_${stem}${home}_e64`])
    .flatMap((opcode) => opcodeInfo(opcode)?.name ?? [])[0];
}

function explain({ sources: [left, right, sum] }: Instruction): string {
  return `The whole wave multiplies the matrices ${left} and ${right} together, and adds ${sum}.`;
}

/** Some shapes came with one GPU and went with the next, within one encoding. */
function hasShape(opcode: OpcodeName, target: Subtarget): boolean {
  if (opcode.includes('XF32')) return target.has('xf32-insts');
  if (/X\d+_(B?F16)|X(32X32|16X64)_I8/.test(opcode)) return target.has('gfx950-insts');
  if (/(32X32X8|16X16X16)I8|\dBF16(?!_1K)/.test(opcode) && target.has('gfx940-insts')) return false;
  const encoded = opcodeInfo(opcode.replace(/_mac|_vgprcd/g, ''));
  return encoded !== undefined && isAvailable(encoded.name, target);
}

const SPARSE_PREFIX = 'llvm.amdgcn.smfmac.';

const sparseMatrixRule = rule({
  id: 'select.intrinsic.matrix.sparse',
  opcodes: intrinsicNames().filter((name) => name.startsWith(SPARSE_PREFIX)),
  shape: 'an opcode of the same name',
  match: ({ operation }) =>
    opcodeInfo(`V_SMFMAC_${operation.slice(SPARSE_PREFIX.length).toUpperCase().replaceAll('.', '_')}_e64`)?.name,
  guards: [
    {
      // The shapes that gfx950 added read twice as much of the dense matrix.
      holds: (root, { target }) => target.has(root.sources[1].bits > 128 ? 'gfx950-insts' : 'gfx940-insts'),
      whyNot: (_root, { target }, opcode) => `${target.name} lacks ${opcode}.`,
    },
  ],
  emit(build, opcode, _context, root) {
    const [sparse, dense, sum, index] = root.sources;
    build.machine(opcode, root.results, [sparse, dense, index, ...immediatesOf(root, 2), sum], { flags: 0 });
  },
  why: (_opcode, _context, root) => `${explain(root)} ${root.sources[3]} says where the zeros of the first are.`,
});

/** The opcode names how wide the elements of each factor are, which follows from its registers. */
function scaledOpcode(root: Instruction, family: 'MFMA' | 'MFMA_SCALE'): OpcodeName | undefined {
  const name = root.operation.slice(`${PREFIX}scale.`.length).toUpperCase().replaceAll('.', '_');
  const [left, right] = root.sources.map(({ bits }) => `f${bits / 32}`);
  const home = bankOf(root.register(0)) === 'vgpr' ? '_vgprcd' : '';
  return ['_mac', ''].flatMap(
    (inPlace) => opcodeInfo(`V_${family}_${name}_${left}_${right}${inPlace}${home}_e64`)?.name ?? [],
  )[0];
}

const scaled = {
  opcodes: intrinsicNames().filter((name) => name.startsWith(`${PREFIX}scale.`)),
  shape: 'factors of 4, 6 or 8 registers',
};
const HAS_SCALES = withFeature('gfx950-insts', 'scaled matrix instructions');

const scaledMatrixRules = [
  rule({
    ...scaled,
    id: 'select.intrinsic.matrix.unscaled',
    match: (root) => scaledOpcode(root, 'MFMA'),
    guards: [
      HAS_SCALES,
      {
        holds: (root) => root.sources.slice(3).every((scale) => constantOf(scale) === 0n),
        whyNot: () => 'The scales are not both the constant 0.',
      },
    ],
    emit: (build, opcode, _context, root) => build.machine(opcode, root.results, argumentsOf(root).slice(0, 5)),
    why: (_opcode, _context, root) => `${explain(root)} Both scales are 0, so the shorter instruction will do.`,
  }),
  rule({
    ...scaled,
    id: 'select.intrinsic.matrix.scaled',
    match: (root) => scaledOpcode(root, 'MFMA_SCALE'),
    guards: [HAS_SCALES],
    emit(build, opcode, _context, root) {
      const bytes = immediatesOf(root, 4)
        .slice(2)
        .map((byte) => (byte & 3n) * BigInt(Modifier.opSel));
      build.machine(opcode, root.results, [...argumentsOf(root).slice(0, 5), ...root.sources.slice(3), ...bytes]);
    },
    why: (_opcode, _context, root) =>
      `${explain(root)} A byte each of ${root.sources.slice(3).join(' and ')} scales the two.`,
  }),
];

const fusedMatrixRule = rule({
  id: 'select.intrinsic.matrix',
  killed: 'handed on',
  opcodes: intrinsicNames().filter((name) => name.startsWith(PREFIX) && !name.includes('.scale.')),
  shape: 'an opcode of the same name',
  match: matrixOpcode,
  mismatch: (root) => `none is modelled for ${root.operation} on ${bankOf(root.register(0))}`,
  guards: [
    onBank(0, 'agpr', 'vgpr'),
    withFeature('mai-insts', 'matrix instructions'),
    {
      holds: (_root, { target }, opcode) =>
        hasShape(opcode, target) && (target.has('gfx90a-insts') || !opcode.includes('_vgprcd')),
      whyNot: (_root, { target }, opcode) => `${target.name} lacks ${opcode}.`,
    },
  ],
  emit: (build, opcode, _context, root) => build.machine(opcode, root.results, argumentsOf(root)),
  why: (_opcode, _context, root) => explain(root),
});

const noMatrixCores = rule({
  id: 'select.intrinsic.matrix.unsupported',
  opcodes: fusedMatrixRule.opcodes,
  guards: [targetLacks('matrix cores', (target) => target.has('mai-insts'))],
  reject: (root, { target }) =>
    `${root.operation} needs the matrix cores of gfx908 or a successor, and ${target.name} has none.`,
});

export const matrixRules: readonly SelectRule[] = [
  sparseMatrixRule,
  ...scaledMatrixRules,
  fusedMatrixRule,
  noMatrixCores,
];
