// After LLVM 22, a triple may carry the GPU: `amdgpu9.00-amd-amdhsa` is gfx900 on `amdgcn-amd-amdhsa`.

const NEWER_TRIPLE = /^amdgpu(?:(\d+)(?:\.(\w+))?)?(?=-|$)/;

/** The triple as LLVM 22 spells it, and the GPU that it carries. */
export function splitTriple(written: string): { triple: string; cpu?: string } {
  const [architecture, major, minor = ''] = NEWER_TRIPLE.exec(written) ?? [];
  if (!architecture) return { triple: written };
  const triple = written.replace(architecture, 'amdgcn');
  if (!major) return { triple };
  // Fewer digits name a whole family.
  return { triple, cpu: minor.length > 1 ? `gfx${major}${minor}` : `gfx${major}${minor && `-${minor}`}-generic` };
}
