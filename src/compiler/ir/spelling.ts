// Names and strings, which in LLVM IR are bytes. Here they are text, and a byte that is not UTF-8 is a lone surrogate.
import { strFromU8, strToU8 } from 'fflate';

const STRAY_BYTE_BASE = 0xdc00;
const STRAY_BYTE = /([\udc80-\udcff])/u;
const PLAIN_NAME = /^[-a-z._][-\w.]*$/i;
const PLAIN_STRING = /^[ !#-[\]-~]*$/;
const hexadecimal = (byte: number): string => byte.toString(16).toUpperCase().padStart(2, '0');
const ESCAPED = Array.from({ length: 256 }, (_, byte) => {
  const character = String.fromCharCode(byte);
  return PLAIN_STRING.test(character) ? character : `\\${character === '\\' ? character : hexadecimal(byte)}`;
});

/** A value or block that is known by a number, `%7`, has that number as its name. */
export interface Named {
  readonly name: string;
  readonly isNumbered: boolean;
}

/** As LLVM prints it after the sigil. */
export function spellName({ name, isNumbered }: Named): string {
  return isNumbered || PLAIN_NAME.test(name) ? name : spellString(name);
}

/** In quotes. */
export function spellString(text: string): string {
  return PLAIN_STRING.test(text) ? `"${text}"` : spellBytes(bytesOfText(text));
}

export function spellBytes(bytes: ArrayLike<number>): string {
  return `"${Array.from(bytes, (byte) => ESCAPED[byte]).join('')}"`;
}

/** The bytes for which the text between a pair of quotes stands. */
export function unescapeBytes(written: string): Uint8Array {
  const unescaped = strFromU8(strToU8(written), true).replace(/\\(\\|[\da-f]{2})/gi, (_, code: string) =>
    code === '\\' ? code : String.fromCharCode(parseInt(code, 16)),
  );
  return strToU8(unescaped, true);
}

export function unescapeText(written: string): string {
  if (!written.includes('\\')) return written;
  const bytes = unescapeBytes(written);
  const text = strFromU8(bytes);
  if (!text.includes('\ufffd') && strToU8(text).length === bytes.length) return text;
  return Array.from(bytes, (byte) => String.fromCharCode(byte < 0x80 ? byte : STRAY_BYTE_BASE + byte)).join('');
}

function bytesOfText(text: string): number[] {
  return text
    .split(STRAY_BYTE)
    .flatMap((piece, index) => (index % 2 ? [piece.charCodeAt(0) - STRAY_BYTE_BASE] : [...strToU8(piece)]));
}
