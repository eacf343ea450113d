// What llc assumes of a function when `machineFunctionInfo` does not say.
import { DEFAULT_MACHINE_INFO } from '../../mir/function-info.ts';
import type { ArgumentLocation, IrFunction, MachineInfo } from '../../mir/function-info.ts';
import type { PhysicalRegister } from '../../mir/registers.ts';
import { tuple } from '../../target/physical-registers.ts';
import type { Subtarget } from '../../target/subtarget.ts';

const KERNEL = /^(?:amdgpu|spir)_kernel$/;
const GRAPHICS_SHADER = /^amdgpu_(?:vs|ls|hs|es|gs|ps)$/;
const CHAIN = /^amdgpu_cs_chain/;
const GRAPHICS_CALLEE = /^amdgpu_gfx/;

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
    vgprForAGPRCopy: target.has('mai-insts') && !target.has('gfx90a-insts') ? lastVgpr(ir) : undefined,
  };
}

/** Without the IEEE and DX10 clamp bits, the calling convention alone decides both. */
export function hasModeBits(target: Subtarget): boolean {
  return target.generation < 12;
}

function defaultArguments(convention: string, isShader: boolean, target: Subtarget): Record<string, ArgumentLocation> {
  const sgprs = (first: number, count: number): ArgumentLocation => ({ register: tuple('sgpr', first, count) });
  const workItem = (shift: number): ArgumentLocation => ({ register: tuple('vgpr', 31, 1), mask: 0x3ff << shift });
  if (CHAIN.test(convention)) return { privateSegmentBuffer: sgprs(48, 4) };
  if (isShader || KERNEL.test(convention)) return {};
  if (GRAPHICS_CALLEE.test(convention)) {
    return target.has('architected-flat-scratch') || target.has('enable-flat-scratch')
      ? {}
      : { privateSegmentBuffer: sgprs(0, 4) };
  }
  return {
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
}

/** The highest VGPR that the function may use on gfx908, which has 256 to share among at most 10 waves of a SIMD. */
function lastVgpr(ir: IrFunction): PhysicalRegister {
  const numbers = (attribute: string): number[] => ir.attributes.get(attribute)?.split(',').map(Number) ?? [];
  const budget = (waves: number): number => Math.floor(256 / waves / 4) * 4;

  const [smallestGroup, largestGroup] = numbers('amdgpu-flat-work-group-size');
  const isGroupValid = smallestGroup >= 1 && smallestGroup <= largestGroup && largestGroup <= 1024;
  const groupSize = isGroupValid ? largestGroup : GRAPHICS_SHADER.test(ir.callingConvention) ? 64 : 1024;
  const neededWaves = Math.ceil(groupSize / 256);

  const [fewest, most = 10] = numbers('amdgpu-waves-per-eu');
  const areWavesValid = fewest >= neededWaves && fewest <= most && most <= 10;
  const limit = budget(areWavesValid ? fewest : neededWaves);

  const [requested] = numbers('amdgpu-num-vgpr');
  const floor = areWavesValid && most < 10 ? Math.min(budget(most) - 4, budget(most + 1)) + 1 : 1;
  return tuple(
    'vgpr',
    (Number.isInteger(requested) && requested >= floor && requested <= limit ? requested : limit) - 1,
    1,
  );
}
