// Long lists of operations, written as words without their common prefix.

function prefixed(prefix: string, names: string): string[] {
  return names
    .trim()
    .split(/\s+/)
    .map((name) => prefix + name);
}

export function generic(names: string): string[] {
  return prefixed('G_', names);
}

export function amdgcn(names: string): string[] {
  return prefixed('llvm.amdgcn.', names);
}
