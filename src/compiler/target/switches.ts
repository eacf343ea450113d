// The flags of llc that change what a pass does, apart from those that name the GPU.

export const DENORMAL_MODES = ['ieee', 'preserve-sign', 'positive-zero', 'dynamic'] as const;
export type DenormalMode = (typeof DENORMAL_MODES)[number];

export interface Switches {
  readonly selectsBanksGreedily?: boolean;
  /** Loads and stores of wide types are legal even where selection has no pattern for them. */
  readonly usesNewLegality?: boolean;
  /** For a module that states none. */
  readonly codeObjectVersion?: number;
  /** For a function that lacks the attribute of the same name. */
  readonly denormalMode?: DenormalMode;
  readonly denormalModeF32?: DenormalMode;
  /** Our own, which llc lacks: Allocate uses no more VGPRs than this. */
  readonly vgprBudget?: number;
}

/** As llc takes them. */
export function switchArguments(switches: Switches): string[] {
  const { selectsBanksGreedily, usesNewLegality, codeObjectVersion, denormalMode, denormalModeF32 } = switches;
  return [
    selectsBanksGreedily && '-regbankselect-greedy',
    usesNewLegality && '-amdgpu-global-isel-new-legality',
    codeObjectVersion !== undefined && `-amdhsa-code-object-version=${codeObjectVersion}`,
    denormalMode && `-denormal-fp-math=${denormalMode}`,
    denormalModeF32 && `-denormal-fp-math-f32=${denormalModeF32}`,
  ].filter((flag) => typeof flag === 'string');
}
