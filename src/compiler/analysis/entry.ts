import type { MachineFunction } from '../mir/function.ts';

const ENTRY_CONVENTION = /^(?:amdgpu_(?:kernel|[cvpghel]s)|spir_kernel)$/;

/** A kernel or a shader, which no function calls. */
export function isEntry({ info, ir }: MachineFunction): boolean {
  return info.isEntryFunction || ENTRY_CONVENTION.test(ir.callingConvention);
}
