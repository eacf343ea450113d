// The features that may differ from what the GPU has. Any other difference is declined.
// `npm run check:features` compares each of these with llc.
import type { Feature } from './features.ts';
import type { Subtarget } from './subtarget.ts';

/** Only passes that MIRscope does not run read these. */
export const HARMLESS_FEATURES: readonly Feature[] = [
  'auto-waitcnt-before-barrier',
  'back-off-barrier',
  'block-vgpr-csr',
  'dumpcode',
  'load-store-opt',
  'max-private-element-size-4',
  'max-private-element-size-8',
  'max-private-element-size-16',
  'precise-memory',
  'promote-alloca',
  'si-scheduler',
  'sramecc',
  'tgsplit',
];

const anyGpu = (): boolean => true;

/** Each with the GPUs on which it may be turned on or off, judged by what they have unasked. */
const FOLLOWED_FEATURES: Partial<Record<Feature, (gpu: Subtarget) => boolean>> = {
  'architected-sgprs': ({ generation }) => generation === 9,
  cumode: anyGpu,
  'enable-ds128': anyGpu,
  'enable-flat-scratch': anyGpu,
  'flat-for-global': (gpu) => gpu.has('flat-address-space'),
  'mad-mac-f32-insts': (gpu) => !gpu.has('mad-mac-f32-insts'),
  'real-true16': ({ generation }) => generation >= 11,
  'relaxed-buffer-oob-mode': anyGpu,
  'safe-smem-prefetch': ({ generation }) => generation >= 12,
  'trap-handler': anyGpu,
  'unaligned-access-mode': anyGpu,
  'unaligned-scratch-access': ({ generation }) => generation >= 9,
  'unsafe-ds-offset-folding': anyGpu,
  wavefrontsize32: ({ generation }) => generation >= 10,
  wavefrontsize64: ({ generation }) => generation >= 10,
  xnack: anyGpu,
};

export function mayDiffer(feature: Feature, gpu: Subtarget): boolean {
  return HARMLESS_FEATURES.includes(feature) || (FOLLOWED_FEATURES[feature]?.(gpu) ?? false);
}
