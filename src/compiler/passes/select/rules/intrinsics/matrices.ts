// Matrix multiply-adds, whose operands are spread over the lanes of a wave.
import type { Instruction } from '../../../../mir/instruction.ts';
import { isAvailable, opcodeInfo } from '../../../../target/opcodes.ts';
import { bankOf } from '../../../../target/register-classes.ts';
import { onBank, targetHas } from '../../../../rewrite/guards.ts';
import type { Subtarget } from '../../../../target/subtarget.ts';
import { rule } from '../../context.ts';
import type { SelectRule } from '../../context.ts';
import { argumentsOf } from './arguments.ts';

const PREFIX = 'llvm.amdgcn.mfma.';

/** Large results accumulate in place, and a result in VGPRs has opcodes of its own. */
function matrixOpcode(root: Instruction): string | undefined {
  if (!root.operation.startsWith(PREFIX) || root.operation.includes('.scale.')) return undefined;
  const name = root.operation.slice(PREFIX.length).toUpperCase().replaceAll('.', '_');
  const home = bankOf(root.register(0)) === 'vgpr' ? '_vgprcd' : '';
  const stems = [name, name.replace(/_(I8|XF32)$/, '$1')];
  return stems
    .flatMap((stem) => [`V_MFMA_${stem}_mac${home}_e64`, `V_MFMA_${stem}${home}_e64`])
    .find((opcode) => opcodeInfo(opcode));
}

/** Some shapes came with one GPU and went with the next, within one encoding. */
function hasShape(opcode: string, target: Subtarget): boolean {
  if (opcode.includes('XF32')) return target.has('xf32-insts');
  if (/X\d+_(B?F16)|X(32X32|16X64)_I8/.test(opcode)) return target.has('gfx950-insts');
  if (/(32X32X8|16X16X16)I8|\dBF16(?!_1K)/.test(opcode) && target.has('gfx940-insts')) return false;
  return isAvailable(opcode.replace(/_mac|_vgprcd/g, ''), target);
}

export const matrixRule: SelectRule = rule({
  id: 'select.intrinsic.matrix',
  opcodes: ['G_INTRINSIC_CONVERGENT'],
  shape: 'one of the llvm.amdgcn.mfma intrinsics',
  match: matrixOpcode,
  guards: [
    onBank(0, 'agpr', 'vgpr'),
    targetHas('matrix instructions', (target) => target.has('mai-insts')),
    {
      holds: (_root, { target }, opcode) =>
        hasShape(opcode, target) && (target.has('gfx90a-insts') || !opcode.includes('_vgprcd')),
      whyNot: (_root, { target }, opcode) => `${target.name} lacks ${opcode}.`,
    },
  ],
  emit: (build, opcode, _context, root) => build.machine(opcode, root.results, argumentsOf(root)),
  why: (_opcode, _context, { sources: [left, right, sum] }) =>
    `The whole wave multiplies the matrices ${left} and ${right} together, and adds ${sum}.`,
});
