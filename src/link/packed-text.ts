// Text as raw DEFLATE in base64url, short enough to travel in an address.
import { deflateSync, Inflate } from 'fflate';

const BYTES_PER_MEGABYTE = 1024 * 1024;
export const MAX_UNPACKED_BYTES = 16 * BYTES_PER_MEGABYTE;

/** DEFLATE expands at most about 1000 to 1, so a slice this long overshoots the limit by a few megabytes at most. */
const SLICE_BYTES = 4096;

/** Its message is a sentence for the person who opened the link. */
export class LinkError extends Error {}

/** The address is rewritten at every step and click, nearly always with the same text. */
let last: { readonly text: string; readonly packed: string } | undefined;

export function packText(text: string): string {
  if (last?.text !== text) last = { text, packed: deflated(text) };
  return last.packed;
}

function deflated(text: string): string {
  const bytes = deflateSync(new TextEncoder().encode(text));
  const binary = Array.from(bytes, (byte) => String.fromCharCode(byte)).join('');
  return btoa(binary).replaceAll('+', '-').replaceAll('/', '_').replaceAll('=', '');
}

/** Throws `LinkError` for data that is damaged or unpacks to more than `MAX_UNPACKED_BYTES`. */
export function unpackText(packed: string): string {
  try {
    const binary = atob(packed.replaceAll('-', '+').replaceAll('_', '/'));
    return inflateText(Uint8Array.from(binary, (character) => character.charCodeAt(0)));
  } catch (error) {
    if (error instanceof LinkError) throw error;
    throw new LinkError('This link is damaged: its text cannot be unpacked. It may have been cut short when copied.');
  }
}

function inflateText(bytes: Uint8Array): string {
  if (bytes.length === 0) throw new LinkError('This link is damaged: it holds no text.');
  const decoder = new TextDecoder('utf-8', { fatal: true, ignoreBOM: true });
  let text = '';
  let size = 0;
  const inflater = new Inflate((chunk, isLast) => {
    size += chunk.length;
    if (size > MAX_UNPACKED_BYTES) {
      throw new LinkError(`This link unpacks to more than the limit of ${MAX_UNPACKED_BYTES / BYTES_PER_MEGABYTE} MB.`);
    }
    text += decoder.decode(chunk, { stream: !isLast });
  });
  for (let start = 0; start < bytes.length; start += SLICE_BYTES) {
    inflater.push(bytes.subarray(start, start + SLICE_BYTES), start + SLICE_BYTES >= bytes.length);
  }
  return text;
}
