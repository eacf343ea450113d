// gfx908 copies to an AGPR by way of a VGPR, and keeps one free for that.
import type { MachineFunction } from '../mir/function.ts';
import type { PhysicalRegister } from '../mir/registers.ts';
import { tuple } from '../target/physical-registers.ts';

const FILE_SIZE = 256;
const GRANULE = 4;
const LANES_PER_ROUND_OF_WAVES = 256;
const GRAPHICS_SHADER = /^amdgpu_(vs|ls|hs|es|gs|ps)$/;

/** The VGPRs that a function may use if its largest workgroup is to fit on one compute unit. */
export function vgprBudget({ ir: { attributes, callingConvention } }: MachineFunction): number {
  const range = (name: string): number[] => attributes.get(name)?.split(',').map(Number) ?? [];
  const lanes = range('amdgpu-flat-work-group-size')[1] ?? (GRAPHICS_SHADER.test(callingConvention) ? 64 : 1024);
  const waves = Math.max(Math.ceil(lanes / LANES_PER_ROUND_OF_WAVES), range('amdgpu-waves-per-eu')[0] ?? 1);
  return Math.floor(FILE_SIZE / waves / GRANULE) * GRANULE;
}

export function agprCopyVgpr(fn: MachineFunction): PhysicalRegister {
  return fn.info.vgprForAGPRCopy ?? tuple('vgpr', vgprBudget(fn) - 1);
}
