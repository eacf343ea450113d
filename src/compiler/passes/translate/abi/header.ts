// What the header says of a function before any of its code is looked at.
import { launchOf, numbersIn } from '../../../analysis/launch.ts';
import { wavesForGroups } from '../../../analysis/wave-capacity.ts';
import type { FloatMode } from '../../../mir/function-info.ts';
import { denormalModeOf } from '../../../target/denormals.ts';
import { defaultMachineInfo, hasModeBits } from '../../../syntax/mir/machine-info.ts';
import { tuple } from '../../../target/physical-registers.ts';
import type { Translation } from '../context.ts';
import { familyOf } from './conventions.ts';

const USUAL_CLUSTER_DWORDS = 8;

function modeOf({ definition, target }: Translation, isShader: boolean): FloatMode {
  const stated = (name: string): string | undefined => definition.attributes.string(name) || undefined;
  const bit = (name: string, usual: boolean): boolean =>
    hasModeBits(target) && stated(name) ? stated(name) === 'true' : usual;
  const wide = stated('denormal-fp-math') ?? target.switches.denormalMode ?? 'ieee';
  const single = stated('denormal-fp-math-f32') ?? target.switches.denormalModeF32 ?? wide;
  const [[wideOutput, wideInput = wideOutput], [singleOutput, singleInput = singleOutput]] = [wide, single].map(
    (mode) => mode.split(',').map((part) => part !== 'preserve-sign'),
  );
  return {
    ieee: bit('amdgpu-ieee', !isShader),
    dx10Clamp: bit('amdgpu-dx10-clamp', true),
    fp32InputDenormals: singleInput,
    fp32OutputDenormals: singleOutput,
    fp64Fp16InputDenormals: wideInput,
    fp64Fp16OutputDenormals: wideOutput,
  };
}

export function recordHeader(translation: Translation): void {
  const { definition, target, fn, build } = translation;
  const family = familyOf(definition.convention);
  const isEntryFunction = family === 'kernel' || family === 'shader';
  const isOn = (name: string): boolean => definition.attributes.string(name) === 'true';
  const numberOf = (name: string, usual = 0): number => numbersIn(fn.ir, name)[0] ?? usual;
  const { groupSizes, ldsBytes } = launchOf(fn.ir, target);
  const isCallable = family === 'function' || family === 'graphics';
  const scratchDescriptor =
    family === 'chain' ? tuple('sgpr', 48, 4) : isCallable && !target.usesFlatScratch ? tuple('sgpr', 0, 4) : undefined;
  build.outline.editInfo(
    {
      ...defaultMachineInfo(fn.ir, target),
      isEntryFunction,
      mode: modeOf(translation, family === 'shader' || family === 'chain'),
      hasDynamicDenormals: denormalModeOf(fn.ir, target, 32).includes('dynamic'),
      scratchRSrcReg: scratchDescriptor,
      frameOffsetReg: isCallable ? tuple('sgpr', 33) : undefined,
      stackPtrOffsetReg: isEntryFunction ? undefined : tuple('sgpr', 32),
      ldsSize: ldsBytes,
      highBitsOf32BitAddress: numberOf('amdgpu-32bit-address-high-bits'),
    },
    {
      maxKernArgAlign: isEntryFunction ? (target.os === 'amdhsa' ? 8 : 4) : 1,
      gdsSize: numberOf('amdgpu-gds-size'),
      isChainFunction: family === 'chain',
      noSignedZerosFPMath: isOn('no-signed-zeros-fp-math'),
      memoryBound: isOn('amdgpu-memory-bound'),
      waveLimiter: isOn('amdgpu-wave-limiter'),
      maxMemoryClusterDWords: numberOf('amdgpu-max-memory-cluster-dwords', USUAL_CLUSTER_DWORDS),
      occupancy: wavesForGroups(groupSizes, ldsBytes, target),
      dynamicVGPRBlockSize: numberOf('amdgpu-dynamic-vgpr-block-size'),
      isWholeWaveFunction: definition.convention === 'amdgpu_gfx_whole_wave',
    },
  );
}
