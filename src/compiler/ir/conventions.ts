import type { IrDefinition } from './definition.ts';

export function isKernel({ convention }: IrDefinition): boolean {
  return convention === 'amdgpu_kernel' || convention === 'spir_kernel';
}

/** Like a kernel, it is where a wave starts. */
export function isShader({ convention }: IrDefinition): boolean {
  return /^amdgpu_(vs|ls|hs|es|gs|ps|cs)$/.test(convention);
}
