// Register values as people read and type them.
import { decodeFloat } from '../../compiler/mir/floats.ts';
import type { InputValue, ValueKind } from '../../compiler/views/run-types.ts';

export type Notation = 'auto' | 'hex' | 'integer' | 'float';

const scratch = new DataView(new ArrayBuffer(4));

/** Below this, a dword of no known kind is taken for an integer. */
const SMALL = 1 << 20;

const DWORD_LENGTH = '0x00000000'.length;

function floatOf(word: number): number {
  scratch.setUint32(0, word);
  return scratch.getFloat32(0);
}

function bitsOf(value: number): number {
  scratch.setFloat32(0, value);
  return scratch.getUint32(0);
}

/** Always with a point or an exponent, which tells it from an integer. */
function floatText(value: number, digits: number): string {
  const text = Object.is(value, -0) ? '-0' : String(Number(value.toPrecision(digits)));
  return /^-?\d+$/.test(text) ? `${text}.0` : text;
}

export function isDefined(hex: string): boolean {
  return /^0x[\da-f]+$/.test(hex);
}

/** `hex` is as the interpreter spells it. Only a whole dword is read as signed or as a float. */
export function formatValue(hex: string, notation: Notation, kind?: ValueKind): string {
  if (hex === 'undefined') return 'undef';
  if (!isDefined(hex) || notation === 'hex') return hex;
  const word = Number(hex);
  if (kind === 'half' && notation !== 'integer' && word <= 0xffff)
    return floatText(decodeFloat('half', BigInt(word)), 5);
  if (hex.length < DWORD_LENGTH) return String(word);
  if (hex.length > DWORD_LENGTH) return hex;
  const [integer, float] = [word | 0, floatOf(word)];
  if (notation === 'float') return floatText(float, 9);
  if (notation === 'auto' && kind === 'float') return floatText(float, 5);
  if (notation === 'auto' && kind) return kind === 'integer' || kind === 'long' ? String(integer) : hex;
  if (notation === 'integer' || Math.abs(integer) < SMALL) return String(integer);
  return Math.abs(float) >= 1e-3 && Math.abs(float) < 1e6 ? floatText(float, 5) : hex;
}

/** The bits and what they mean, for a tooltip or a counterexample. Without a kind, every likely reading. */
export function describeValue(hex: string, kind?: ValueKind): string {
  if (!isDefined(hex)) return hex.startsWith('0x') ? `${hex} (partly undefined)` : hex;
  if (kind) {
    const reading = formatValue(hex, kind === 'float' ? 'float' : 'auto', kind);
    return reading === hex ? hex : `${hex} (${reading})`;
  }
  const readings = [
    formatValue(hex, 'integer'),
    ...(formatValue(hex, 'auto').includes('.') ? [formatValue(hex, 'float')] : []),
  ];
  return `${hex} (${readings.join(' or ')})`;
}

function parseWord(text: string): number {
  if (/^[+-]?(\d+\.\d*|\.\d+|\d+(?=e))(e[+-]?\d+)?$/.test(text)) {
    if (!Number.isFinite(Math.fround(Number(text)))) throw new Error(`${text} does not fit in a 32-bit float.`);
    return bitsOf(Number(text));
  }
  const [, sign, digits] = /^([+-]?)(0x[\da-f]+|0b[01]+|\d+)$/.exec(text) ?? [];
  if (!digits) throw new Error(`“${text}” is not a number. Try 7, -1, 0xff, 1.5, lane, or a list.`);
  const value = sign === '-' ? -Number(digits) : Number(digits);
  if (value < -(2 ** 31) || value >= 2 ** 32) throw new Error(`${text} does not fit in 32 bits.`);
  return value >>> 0;
}

/** Undefined for a blank field. Throws an error that is fit to show. */
export function parseInput(typed: string, isScalar: boolean): InputValue | undefined {
  const words = typed
    .toLowerCase()
    .replaceAll('−', '-')
    .split(/[\s,;[\]]+/)
    .filter(Boolean);
  if (words.length === 0) return undefined;
  if (isScalar && (words.length > 1 || words[0] === 'lane'))
    throw new Error('A scalar register holds one number for the whole wave.');
  if (words.length > 1) return words.map(parseWord);
  return words[0] === 'lane' ? 'lane' : parseWord(words[0]);
}
