// What a function's attributes say of how it is launched. Like llc, sets aside requests that cannot be met.
import { attached } from '../ir/metadata.ts';
import type { IrFunction } from '../mir/function-info.ts';
import type { Subtarget } from '../target/subtarget.ts';
import { maxWavesOf, scalarFileOf, vectorFileOf, wavesForGroups, wavesForOneGroup } from './wave-capacity.ts';
import type { SharedFile } from './wave-capacity.ts';

export interface Launch {
  /** The least and the most work-items in a work-group. */
  readonly groupSizes: readonly [number, number];
  readonly statesGroupSizes: boolean;
  /** From `amdgpu-lds-size`. */
  readonly ldsBytes: number;
  /** The fewest waves per SIMD that must fit for one work-group to run. */
  readonly wavesInGroup: number;
  /** The least and the most of `amdgpu-waves-per-eu`, if llc obeys it. */
  readonly requestedWaves: readonly [number, number] | undefined;
  /** The most waves that all of these allow. */
  readonly mostWaves: number;
  readonly files: Readonly<Record<'sgpr' | 'vgpr', SharedFile>>;
}

const MAX_GROUP_SIZE = 1024;
const GRAPHICS_SHADER = /^amdgpu_(vs|ls|hs|es|gs|ps)$/;

/** Empty unless the attribute is a list of whole numbers. */
export function numbersIn({ attributes }: IrFunction, name: string): (number | undefined)[] {
  const numbers = attributes.get(name)?.replace(/,\s*$/, '').split(',').map(Number) ?? [];
  return numbers.every((number) => Number.isInteger(number) && number >= 0) ? numbers : [];
}

export function launchOf(ir: IrFunction, target: Subtarget): Launch {
  const [smallest = 0, largest = 0] = numbersIn(ir, 'amdgpu-flat-work-group-size');
  const statesGroupSizes = smallest >= 1 && smallest <= largest && largest <= MAX_GROUP_SIZE;
  const defaultSize = GRAPHICS_SHADER.test(ir.callingConvention) ? target.waveSize : MAX_GROUP_SIZE;
  const groupSizes = statesGroupSizes ? ([smallest, largest] as const) : ([1, defaultSize] as const);
  const [ldsBytes = 0] = numbersIn(ir, 'amdgpu-lds-size');
  const possible = wavesForGroups(groupSizes, ldsBytes, target);
  const wavesInGroup = Math.min(wavesForOneGroup(groupSizes[1], target), possible);

  const [least = 0, most = maxWavesOf(target)] = numbersIn(ir, 'amdgpu-waves-per-eu');
  const isObeyed = least >= wavesInGroup && least <= Math.min(possible, most) && most <= maxWavesOf(target);
  const [blockSize = 0] = numbersIn(ir, 'amdgpu-dynamic-vgpr-block-size');
  return {
    groupSizes,
    statesGroupSizes,
    ldsBytes,
    wavesInGroup,
    requestedWaves: isObeyed ? [least, most] : undefined,
    mostWaves: isObeyed ? Math.min(most, possible) : possible,
    files: {
      sgpr: scalarFileOf(target),
      vgpr: vectorFileOf(target, blockSize === 16 || blockSize === 32 ? blockSize : 0),
    },
  };
}

/** In one of the three dimensions of a work-group. */
export function largestWorkItemId(ir: IrFunction, target: Subtarget, dimension: number): number {
  const required = ir.symbol && attached(ir.symbol.metadata, 'reqd_work_group_size');
  return (
    Number((required?.items.length === 3 && required.integer(dimension)) || launchOf(ir, target).groupSizes[1]) - 1
  );
}
