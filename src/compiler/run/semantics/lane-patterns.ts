// Which lane each lane reads under DPP and the swizzles. Undefined where there is no such lane.
import { notModelled } from '../stops.ts';

export type LanePattern = (lane: number) => number | undefined;

const ROW = 16;

const withinQuad =
  (selects: number): LanePattern =>
  (lane) =>
    (lane & ~3) | ((selects >> (2 * (lane & 3))) & 3);

const withinRow =
  (placeOf: (place: number) => number): LanePattern =>
  (lane) => {
    const place = placeOf(lane % ROW);
    return place >= 0 && place < ROW ? lane - (lane % ROW) + place : undefined;
  };

const SINGLE_CONTROLS: Readonly<Record<number, LanePattern | undefined>> = {
  0x130: (lane) => (lane < 63 ? lane + 1 : undefined),
  0x134: (lane) => (lane + 1) % 64,
  0x138: (lane) => (lane > 0 ? lane - 1 : undefined),
  0x13c: (lane) => (lane + 63) % 64,
  0x140: (lane) => lane ^ 15,
  0x141: (lane) => lane ^ 7,
  0x142: (lane) => (lane >= ROW ? lane - (lane % ROW) - 1 : undefined),
  0x143: (lane) => (lane >= 32 ? 31 : undefined),
};

export function dppPattern(control: number): LanePattern {
  if (control >= 0 && control <= 0xff) return withinQuad(control);
  const amount = control % ROW;
  const byFamily: Record<number, ((place: number) => number) | undefined> = {
    0x100: (place) => place + amount,
    0x110: (place) => place - amount,
    0x120: (place) => (place + ROW - amount) % ROW,
    0x150: () => amount,
    0x160: (place) => place ^ amount,
  };
  const placeOf = byFamily[control - amount];
  return placeOf ? withinRow(placeOf) : (SINGLE_CONTROLS[control] ?? notModelled(`the DPP control ${control}`));
}

export function swizzlePattern(offset: number): LanePattern {
  if (offset >= 0xc000) notModelled('a swizzle that rotates or serves an FFT');
  if (offset & 0x8000) return withinQuad(offset);
  const [and, or, xor] = [0, 5, 10].map((shift) => (offset >> shift) & 31);
  return (lane) => (lane & 32) | (((lane & and) | or) ^ xor);
}

export interface Dpp {
  readonly control: number;
  readonly rowMask: number;
  readonly bankMask: number;
  /** A lane without a source reads 0. Otherwise it is not written. */
  readonly readsZero: boolean;
  readonly readsInactive?: boolean;
}

/** For each lane: the lane that it reads, or whether it reads 0 or keeps the old value. */
export function dppSources(dpp: Dpp, exec: bigint): (lane: number) => number | 'zero' | 'old' {
  const pattern = dppPattern(dpp.control);
  return (lane) => {
    if (!((dpp.rowMask >> (lane >> 4)) & (dpp.bankMask >> ((lane >> 2) & 3)) & 1)) return 'old';
    const source = pattern(lane);
    if (source !== undefined && (dpp.readsInactive || (exec >> BigInt(source)) & 1n)) return source;
    return dpp.readsZero ? 'zero' : 'old';
  };
}
