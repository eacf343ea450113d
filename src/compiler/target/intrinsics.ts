import type { IntrinsicName } from '../mir/names.ts';
import { lazy, memoized, numbers, words } from './decode.ts';
import { intrinsics, traits } from './generated/intrinsics.ts';

export interface IntrinsicInfo {
  /** With its prefix, and without type suffixes: `llvm.amdgcn.rcp`. */
  readonly name: IntrinsicName;
  /** It touches memory or other state, so it is a G_INTRINSIC_W_SIDE_EFFECTS. */
  readonly hasSideEffects: boolean;
  readonly onlyReadsMemory: boolean;
  readonly isConvergent: boolean;
  readonly isSourceOfDivergence: boolean;
  readonly isAlwaysUniform: boolean;
  /** The arguments, counted from 0, that must be constants and that MIR gives as plain immediates. */
  readonly immediateArguments: readonly number[];
}

const traitRowByName = lazy(
  () => new Map(intrinsics.map((row) => row.split(',')).map(([name, row]) => [`llvm.${name}`, Number(row)])),
);

/** The target-independent intrinsics and those of `llvm.amdgcn`. */
export function intrinsicNames(): IntrinsicName[] {
  return [...traitRowByName().keys()] as IntrinsicName[];
}

export const intrinsicInfo = memoized((name: string): IntrinsicInfo | undefined => {
  const row = traitRowByName().get(name);
  if (row === undefined) return undefined;
  const [flags, immediates] = traits[row].split(',');
  const held = words(flags);
  return {
    name: name as IntrinsicName,
    hasSideEffects: held.includes('hasSideEffects'),
    onlyReadsMemory: held.includes('onlyReadsMemory'),
    isConvergent: held.includes('isConvergent'),
    isSourceOfDivergence: held.includes('isSourceOfDivergence'),
    isAlwaysUniform: held.includes('isAlwaysUniform'),
    immediateArguments: numbers(immediates),
  };
});
