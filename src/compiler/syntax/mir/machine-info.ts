// What llc assumes of a function when `machineFunctionInfo` does not say.
import { lastVgpr } from '../../analysis/agpr-copy-vgpr.ts';
import { DEFAULT_MACHINE_INFO } from '../../mir/function-info.ts';
import type { ArgumentLocation, IrFunction, MachineInfo } from '../../mir/function-info.ts';
import { tuple } from '../../target/physical-registers.ts';
import type { Subtarget } from '../../target/subtarget.ts';

const KERNEL = /^(?:amdgpu|spir)_kernel$/;
const GRAPHICS_SHADER = /^amdgpu_(?:vs|ls|hs|es|gs|ps)$/;
const CHAIN = /^amdgpu_cs_chain/;
const GRAPHICS_CALLEE = /^amdgpu_gfx/;

const sgprs = (first: number, count: number): ArgumentLocation => ({ register: tuple('sgpr', first, count) });
const workItem = (shift: number): ArgumentLocation => ({ register: tuple('vgpr', 31, 1), mask: 0x3ff << shift });

/** Where a function with the usual calling convention finds its hidden inputs. */
export const FUNCTION_INPUTS: Readonly<Record<string, ArgumentLocation>> = {
  privateSegmentBuffer: sgprs(0, 4),
  dispatchPtr: sgprs(4, 2),
  queuePtr: sgprs(6, 2),
  implicitArgPtr: sgprs(8, 2),
  dispatchID: sgprs(10, 2),
  workGroupIDX: sgprs(12, 1),
  workGroupIDY: sgprs(13, 1),
  workGroupIDZ: sgprs(14, 1),
  LDSKernelId: sgprs(15, 1),
  workItemIDX: workItem(0),
  workItemIDY: workItem(10),
  workItemIDZ: workItem(20),
};

const defaults = new WeakMap<Subtarget, WeakMap<IrFunction, MachineInfo>>();

/** Always the same object, so that the printer sees at a glance that a function has nothing else. */
export function defaultMachineInfo(ir: IrFunction, target: Subtarget): MachineInfo {
  const known = defaults.get(target) ?? new WeakMap<IrFunction, MachineInfo>();
  if (!known.has(ir)) defaults.set(target, known.set(ir, assumedInfo(ir, target)));
  return known.get(ir)!;
}

function assumedInfo(ir: IrFunction, target: Subtarget): MachineInfo {
  const convention = ir.callingConvention;
  const isShader = GRAPHICS_SHADER.test(convention) || convention.startsWith('amdgpu_cs');
  return {
    ...DEFAULT_MACHINE_INFO,
    mode: { ...DEFAULT_MACHINE_INFO.mode, ieee: hasModeBits(target) || !isShader },
    arguments: defaultArguments(convention, isShader, target),
    vgprForAGPRCopy: target.has('mai-insts') && !target.has('gfx90a-insts') ? lastVgpr(ir, target) : undefined,
  };
}

/** Without the IEEE and DX10 clamp bits, the calling convention alone decides both. */
export function hasModeBits(target: Subtarget): boolean {
  return target.generation < 12;
}

function defaultArguments(convention: string, isShader: boolean, target: Subtarget): Record<string, ArgumentLocation> {
  if (CHAIN.test(convention)) return { privateSegmentBuffer: sgprs(48, 4) };
  if (isShader || KERNEL.test(convention)) return {};
  if (GRAPHICS_CALLEE.test(convention)) {
    return target.has('architected-flat-scratch') || target.has('enable-flat-scratch')
      ? {}
      : { privateSegmentBuffer: sgprs(0, 4) };
  }
  return FUNCTION_INPUTS;
}
