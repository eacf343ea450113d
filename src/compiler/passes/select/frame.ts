// Until selection ends, a kernel names its stack registers by placeholders. Only now is it known whether it has a stack.
import { budgetOf } from '../../analysis/budget.ts';
import { reservedSgprs } from '../../analysis/wave-capacity.ts';
import type { MachineInfo } from '../../mir/function-info.ts';
import type { MachineFunction } from '../../mir/function.ts';
import type { Instruction } from '../../mir/instruction.ts';
import { isRegisterOperand } from '../../mir/operands.ts';
import type { PhysicalRegister } from '../../mir/registers.ts';
import { roundDown } from '../../mir/rounding.ts';
import { NotModelled } from '../../rewrite/failures.ts';
import type { RuleSummary } from '../../rewrite/pass.ts';
import { infoOf } from '../../target/opcodes.ts';
import { NO_REGISTER, physicalRegister, tuple } from '../../target/physical-registers.ts';
import type { Subtarget } from '../../target/subtarget.ts';
import type { SelectContext } from './context.ts';

export const STACK_POINTER = tuple('sgpr', 32);
const FRAME_POINTER = tuple('sgpr', 33);

const PLACEHOLDERS = {
  scratchRSrcReg: physicalRegister('private_rsrc_reg'),
  stackPtrOffsetReg: physicalRegister('sp_reg'),
  frameOffsetReg: physicalRegister('fp_reg'),
};

const settleStep: RuleSummary = { id: 'select.stack.settle', opcodes: [] };
const placeholderStep: RuleSummary = { id: 'select.stack.placeholder', opcodes: [] };

export const frameSteps = [settleStep, placeholderStep];

function isCall(instruction: Instruction): boolean {
  const info = infoOf(instruction);
  return info.isCall && !info.isReturn;
}

function hasPlaceholder({ operands }: Instruction): boolean {
  return operands.some(
    (each) => isRegisterOperand(each) && !each.register.isVirtual && each.register.isFramePlaceholder,
  );
}

/** The last four aligned SGPRs that the kernel may use. */
function lastQuad({ ir, info }: MachineFunction, target: Subtarget): PhysicalRegister {
  const { registers } = budgetOf(ir, target, info.arguments.flatScratchInit !== undefined).sgpr;
  const inputs = Object.values(info.arguments).map(({ register }) =>
    register?.file === 'sgpr' ? register.first + register.count : 0,
  );
  // LLVM raises such a budget by a count of inputs that MIR does not record.
  if (ir.attributes.has('amdgpu-num-sgpr') && registers + reservedSgprs(target, true, true) < Math.max(0, ...inputs))
    throw new NotModelled('a budget of fewer SGPRs than the kernel is started with');
  return tuple('sgpr', roundDown(registers, 4) - 4, 4);
}

function scratchDescriptor(fn: MachineFunction, target: Subtarget, hasCalls: boolean): PhysicalRegister | undefined {
  if (target.usesFlatScratch) return fn.info.scratchRSrcReg;
  const isShader = /^amdgpu_(.s|cs_chain.*)$/.test(fn.ir.callingConvention);
  const isPreloaded = target.os === 'amdhsa' || (target.os === 'mesa3d' && !isShader);
  if (!isPreloaded || (fn.frame.objects.length === 0 && !hasCalls)) return lastQuad(fn, target);
  return fn.info.arguments.privateSegmentBuffer?.register ?? NO_REGISTER;
}

function needsFramePointer({ ir, frame }: MachineFunction, hasCalls: boolean): boolean {
  const policy = ir.attributes.get('frame-pointer') ?? '';
  return (
    policy === 'all' ||
    (hasCalls && policy.startsWith('non-leaf')) ||
    frame.objects.some(({ kind }) => kind === 'variable-sized')
  );
}

function kernelInfo(fn: MachineFunction, target: Subtarget, hasCalls: boolean): Partial<MachineInfo> {
  const taken = new Set(fn.liveIns.map(({ register }) => register));
  let stackPointer = taken.has(STACK_POINTER) ? tuple('sgpr', 0) : STACK_POINTER;
  while (taken.has(stackPointer)) stackPointer = tuple('sgpr', stackPointer.first + 1);
  return {
    scratchRSrcReg: scratchDescriptor(fn, target, hasCalls),
    stackPtrOffsetReg: stackPointer,
    frameOffsetReg: needsFramePointer(fn, hasCalls) ? FRAME_POINTER : fn.info.frameOffsetReg,
  };
}

export function settleFrame({ fn, target, build, tracer }: SelectContext): void {
  const instructions = fn.mayHave('framePlaceholder') ? fn.instructions.filter(hasPlaceholder) : [];
  const hasCalls = fn.frame.hasCalls || (fn.mayHave('call') && fn.instructions.some(isCall));
  const whyNow = (): string =>
    'Only selected code shows whether the function calls others, and whether it has a stack.';
  if (hasCalls || fn.info.isEntryFunction) {
    tracer.rewrite({ rule: settleStep.id, why: whyNow }, () => {
      if (hasCalls) build.outline.editFrame({ hasCalls });
      if (fn.info.isEntryFunction) build.outline.editInfo(kernelInfo(fn, target, hasCalls));
    });
  }

  for (const [field, placeholder] of Object.entries(PLACEHOLDERS)) {
    const register = fn.info[field as keyof typeof PLACEHOLDERS];
    if (!register) continue;
    const why = (): string => `The function's stack is now known, so ${register} takes the place of ${placeholder}.`;
    for (const root of instructions) {
      root.operands.forEach((operand, index) => {
        if (operand.kind !== 'register' || operand.register !== placeholder) return;
        tracer.rewrite({ rule: placeholderStep.id, root, why }, () => build.setOperand(root, index, register));
      });
    }
  }
}
