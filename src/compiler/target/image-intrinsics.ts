// What the name of an image intrinsic says about its arguments.
import { memoized } from './decode.ts';
import { intrinsicInfo } from './intrinsics.ts';

/** The coordinates and the gradients of each dimension. */
const DIMENSIONS: Readonly<Record<string, readonly [number, number]>> = {
  '1d': [1, 2],
  '2d': [2, 4],
  '3d': [3, 6],
  cube: [3, 4],
  '1darray': [2, 2],
  '2darray': [3, 4],
  '2dmsaa': [3, 4],
  '2darraymsaa': [4, 4],
};

/** Positions count the intrinsic's arguments from 0. Each group of addresses ends where the next starts. */
export interface ImageIntrinsic {
  readonly family: 'load' | 'store' | 'atomic' | 'sample' | 'gather4' | 'getlod' | 'getresinfo' | 'msaa';
  /** The words between `image` and the dimension: `sample`, `c`, `lz`. */
  readonly words: readonly string[];
  readonly dimension: string;
  readonly hasResult: boolean;
  readonly hasSampler: boolean;
  /** Atomics have no channel mask. */
  readonly dmask: number | undefined;
  /** The offset, the bias and the depth to compare with come first. */
  readonly addressStart: number;
  readonly bias: number | undefined;
  readonly gradientStart: number;
  /** A level of detail or a clamp follows the coordinates, and counts as one. */
  readonly coordinateStart: number;
  /** The descriptor, which follows the last address. */
  readonly resource: number;
  /** The last two arguments are the texture-fail control and the cache policy. */
  readonly argumentCount: number;
}

export const imageIntrinsic = memoized((name: string): ImageIntrinsic | undefined => {
  const [, base, dimension, noReturn] = /^llvm\.amdgcn\.image\.(.+?)\.(\w+)(\.nortn)?$/.exec(name) ?? [];
  if (!intrinsicInfo(name) || !Object.hasOwn(DIMENSIONS, dimension)) return undefined;
  const words = base.split('.');
  const family = words[0] as ImageIntrinsic['family'];
  const count = (...among: string[]): number => words.filter((word) => among.includes(word)).length;
  const [coordinates, gradients] = DIMENSIONS[dimension];
  const hasSampler = count('sample', 'gather4', 'getlod') > 0;

  const data = count('store', 'atomic', 'cmpswap');
  const addressStart = family === 'atomic' ? data : data + 1;
  const gradientStart = addressStart + count('o', 'b', 'c');
  const coordinateStart = gradientStart + gradients * count('d', 'cd');
  const resource = coordinateStart + (family === 'getresinfo' ? 1 : coordinates + count('l', 'cl', 'mip'));
  return {
    family,
    words,
    dimension,
    hasResult: family !== 'store' && !noReturn,
    hasSampler,
    dmask: family === 'atomic' ? undefined : data,
    addressStart,
    bias: count('b') ? addressStart + count('o') : undefined,
    gradientStart,
    coordinateStart,
    resource,
    argumentCount: resource + (hasSampler ? 5 : 3),
  };
});

/** How many channels a mask selects. Gathers and multisample loads always give four values. */
export function channelCount({ family, words }: ImageIntrinsic, dmask: bigint): number {
  const isGather = family === 'gather4' || (family === 'msaa' && !words.includes('x'));
  return isGather ? 4 : BigInt.asUintN(32, dmask).toString(2).replaceAll('0', '').length;
}
