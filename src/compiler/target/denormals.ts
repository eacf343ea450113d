// What depends on whether a function keeps denormals.
import { flushesDenormalsOf } from '../mir/function-info.ts';
import type { IrFunction, MachineInfo } from '../mir/function-info.ts';
import type { Subtarget } from './subtarget.ts';

/** As the IR function's attributes, or the flags that stand in for them, give it: `ieee`, or `OUTPUT,INPUT`. */
export function denormalModeOf({ attributes }: IrFunction, { switches }: Subtarget, bits: number): string {
  const forFloats = bits === 32 ? (attributes.get('denormal-fp-math-f32') ?? switches.denormalModeF32) : undefined;
  return forFloats ?? attributes.get('denormal-fp-math') ?? switches.denormalMode ?? 'ieee';
}

/** Than a multiply and an add. Where denormals are flushed, the unfused multiply-add is its rival. */
export function isFmaFaster(info: MachineInfo, target: Subtarget, bits: number): boolean {
  const flushes = flushesDenormalsOf(info, bits);
  if (bits !== 32) return bits === 64 || (bits === 16 && target.has('16-bit-insts') && !flushes);
  const [isFast, hasFmac] = [target.has('fast-fmaf'), target.has('dl-insts')];
  if (!target.has('mad-mac-f32-insts')) return isFast;
  return flushes ? isFast && hasFmac : isFast || hasFmac;
}
