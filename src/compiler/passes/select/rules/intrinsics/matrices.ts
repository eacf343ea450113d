// Matrix multiply-adds, whose operands are spread over the lanes of a wave.
import type { Instruction } from '../../../../mir/instruction.ts';
import { throughCopies } from '../../../../mir/look.ts';
import type { OpcodeName } from '../../../../mir/names.ts';
import { S16, S32, vector } from '../../../../mir/types.ts';
import { intrinsicNames } from '../../../../target/intrinsics.ts';
import { isAvailable, opcodeInfo } from '../../../../target/opcodes.ts';
import { bankOf } from '../../../../target/register-classes.ts';
import { onBank, targetHas, targetLacks, withFeature } from '../../../../rewrite/guards.ts';
import type { Subtarget } from '../../../../target/subtarget.ts';
import { rule } from '../../context.ts';
import type { SelectGuard, SelectRule } from '../../context.ts';
import { withPackedModifiers } from '../../packed-modifiers.ts';
import { readInPlace, sourceOperands } from '../../source-modifiers.ts';
import { formRules } from '../forms.ts';
import { argumentsOf } from './arguments.ts';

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

/** From generation 12 these have source modifiers, and inline constants, which are not modelled. */
const FOLDABLE = /^G_(FNEG|FABS|BUILD_VECTOR|CONCAT_VECTORS|BITCAST)$/;

const SUMS = vector(8, S32);
const REPEATED_ROWS = [SUMS, vector(16, S16), vector(16, S16), SUMS];
const SINGLE_ROWS = [SUMS, vector(8, S16), vector(8, S16), SUMS];

function waveMatricesOf(generation: number): SelectGuard {
  return targetHas(
    `the matrix instructions that generation ${generation} has for waves of 32 lanes`,
    (target) => target.generation === generation && target.waveSize === 32,
  );
}

const waveMatrixRules = formRules({
  id: 'select.intrinsic.wave-matrix',
  bank: 'vgpr',
  forms: [
    ['llvm.amdgcn.wmma.f32.16x16x16.f16', REPEATED_ROWS, 'V_WMMA_F32_16X16X16_F16_twoaddr_w32', waveMatricesOf(11)],
    ['llvm.amdgcn.wmma.f32.16x16x16.bf16', REPEATED_ROWS, 'V_WMMA_F32_16X16X16_BF16_twoaddr_w32', waveMatricesOf(11)],
    ['llvm.amdgcn.wmma.f32.16x16x16.f16', SINGLE_ROWS, 'V_WMMA_F32_16X16X16_F16_w32_twoaddr', waveMatricesOf(12)],
    ['llvm.amdgcn.wmma.f32.16x16x16.bf16', SINGLE_ROWS, 'V_WMMA_F32_16X16X16_BF16_w32_twoaddr', waveMatricesOf(12)],
  ],
  guards: [
    {
      holds: (root, { target }) =>
        target.generation < 12 ||
        !root.sources.some((source) => FOLDABLE.test(throughCopies(source).definition?.opcode ?? '')),
      whyNot: () => 'A source may fold into a modifier or an inline constant.',
    },
  ],
  emit: (build, opcode, root) =>
    build.machine(
      opcode,
      root.results,
      sourceOperands(
        build,
        root.sources.map((source) => withPackedModifiers(source)),
        readInPlace,
      ),
    ),
  why: (_opcode, root) => explain(root),
});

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

export const matrixRules: readonly SelectRule[] = [...waveMatrixRules, fusedMatrixRule, noMatrixCores];
