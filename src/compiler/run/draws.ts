// Seeded numbers, in the styles that inputs take.
import { encodeFloat } from '../mir/floats.ts';
import type { GpuFloatFormat } from '../mir/floats.ts';
import type { Constants } from './constants.ts';
import { isFloatKind } from './opcode-kinds.ts';
import type { ValueKind } from './opcode-kinds.ts';

function scramble(word: number): number {
  word = Math.imul(word ^ (word >>> 16), 0x45d9f3b);
  word = Math.imul(word ^ (word >>> 16), 0x45d9f3b);
  return (word ^ (word >>> 16)) >>> 0;
}

export function noiseOf(...words: number[]): number {
  return words.reduce((state, word) => scramble(state + scramble(word) + 0x9e3779b9), 1);
}

/** One value that is to be drawn. */
export class Draw {
  readonly width: number;
  readonly format: GpuFloatFormat | undefined;

  constructor(
    private noise: number,
    kind: ValueKind,
    readonly constants: Constants,
    /** Counts up from input to input, so that each threshold has its turn. */
    readonly turn: number,
  ) {
    this.width = kind === 'half' ? 16 : kind === 'long' || kind === 'double' ? 64 : 32;
    this.format = isFloatKind(kind) ? (kind as GpuFloatFormat) : undefined;
  }

  below(limit: number): number {
    this.noise = scramble(this.noise + 0x9e3779b9);
    return this.noise % limit;
  }

  pick<Item>(items: readonly Item[]): Item {
    return items[this.below(items.length)];
  }

  /** As a float of the value's format, or else as an integer. */
  number(value: number): bigint {
    return this.format ? encodeFloat(this.format, value) : BigInt(Math.trunc(value));
  }
}

/** Gives bits, of which those past the value's width are dropped. */
export type Style = (draw: Draw) => bigint;

const between =
  (least: number, most: number, floatStep = 1): Style =>
  (draw) =>
    draw.number((least + draw.below(most - least + 1)) * (draw.format ? floatStep : 1));

const byKind =
  (integer: Style, float: Style): Style =>
  (draw) =>
    (draw.format ? float : integer)(draw);

const oneOf =
  (...styles: Style[]): Style =>
  (draw) =>
    draw.pick(styles)(draw);

const halves = between(-20, 20, 0.5);
const thousandths = between(-100_000, 100_000, 0.001);

export const tiny = byKind(between(0, 3), halves);
export const small = byKind(between(0, 7), halves);
export const modest = byKind(between(0, 99), halves);
export const signed = byKind(between(-99, 99), thousandths);
export const any: Style = (draw) => (BigInt(draw.below(2 ** 32)) << 32n) | BigInt(draw.below(2 ** 32));
/** Integer code may hand its bits on to float code, so this gives a float whatever the kind. */
const scaledFloat: Style = (draw) =>
  encodeFloat(draw.format ?? 'float', (draw.below(2001) - 1000) * 2 ** (draw.below(44) - 19));
/** Of any magnitude. */
export const ordinary = byKind((draw) => BigInt.asIntN(1 + draw.below(draw.width), any(draw)), scaledFloat);

const NEIGHBOURS = [0n, -1n, 1n];

const edgeInteger: Style = (draw) => {
  const bit = draw.pick([0, 0, draw.width - 1, draw.width - 1, 31, 5, 8, 16, draw.below(draw.width)]);
  return draw.pick([1n, 1n, -1n]) * (1n << BigInt(bit)) + draw.pick(NEIGHBOURS);
};

const SPECIAL_FLOATS = [0, 0, 1, 0.5, 2, Infinity, Infinity, NaN, 2 ** 31, 2 ** 32];

/** The neighbours of zero and infinity are the least denormal, the greatest number and a signalling NaN. */
const specialFloat: Style = (draw) => {
  const bits = encodeFloat(draw.format ?? 'float', draw.pick(SPECIAL_FLOATS)) + draw.pick([0n, 0n, ...NEIGHBOURS]);
  return bits ^ (BigInt(draw.below(2)) << BigInt(draw.width - 1));
};

export const edge = byKind(edgeInteger, specialFloat);

/** A constant, or two of them combined, or a neighbour of either. */
export const nearConstant: Style = (draw) => {
  const { all, thresholds } = draw.constants;
  if (all.length === 0) return edge(draw);
  const a = draw.pick(thresholds.length > 0 && draw.below(2) ? thresholds : all);
  const b = draw.pick(all);
  const combined = draw.format ? [a ^ (1n << BigInt(draw.width - 1))] : [a + b, a - b, -a, a << (b & 31n)];
  return (draw.below(3) ? a : draw.pick(combined)) + draw.pick(NEIGHBOURS);
};

const aroundZero = between(-8, 8);
const floatBits = oneOf(scaledFloat, specialFloat);

export const mixed = oneOf(
  tiny,
  between(-4, 35),
  aroundZero,
  signed,
  ordinary,
  ordinary,
  any,
  edge,
  edge,
  floatBits,
  nearConstant,
  nearConstant,
);

/** Zero lets other values through most arithmetic unchanged, and so on to the comparisons behind it. */
export const sparse = oneOf(
  () => 0n,
  () => 0n,
  aroundZero,
  nearConstant,
  mixed,
);

/** A uniform value is drawn only once for each input, so chance would seldom put it on a threshold. */
export const thresholdInTurn: Style = (draw) => {
  const { thresholds } = draw.constants;
  if (thresholds.length === 0 || draw.below(4) === 0) return mixed(draw);
  return thresholds[draw.turn % thresholds.length] + NEIGHBOURS[Math.floor(draw.turn / thresholds.length) % 3];
};
