import type { StageId } from '../../compiler/views/types.ts';

export const STAGE_PURPOSES: Readonly<Record<StageId, string>> = {
  input: 'The function as it was read.',
  translate: 'Turns LLVM IR into generic MIR, and passes arguments in registers.',
  legalize: 'Rewrites types and operations that the GPU lacks into ones that it has.',
  lanemasks: 'Merges booleans that cross divergent control flow, as masks of lanes.',
  banks: 'Puts each value in SGPRs, VGPRs or a lane mask, with copies between.',
  select: 'Replaces generic instructions with the GPU’s own, from the bottom up.',
  allocate: 'MIRscope’s own allocator, not LLVM’s: llc may choose other registers.',
  expand: 'Turns copies and other pseudo-instructions into real moves.',
};
