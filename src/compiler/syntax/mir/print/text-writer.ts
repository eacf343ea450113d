import { utf8 } from '../../utf8.ts';

const LAST_ASCII = 127;
const ZERO = 48;

/** Gathers text as bytes. Adding strings up would allocate several times the size of a long body. */
export class TextWriter {
  /** What comes before `bytes`, which holds only ASCII. */
  private head = '';
  private bytes: Uint8Array;
  private length = 0;

  /** It grows past `expectedLength` if it has to. */
  constructor(expectedLength: number) {
    this.bytes = new Uint8Array(expectedLength);
  }

  write(text: string): this {
    const bytes = this.withRoomFor(text.length);
    let { length } = this;
    let seen = 0;
    for (let index = 0; index < text.length; index++) seen |= bytes[length++] = text.charCodeAt(index);
    if (seen > LAST_ASCII) {
      this.head = this.take() + text;
      length = 0;
    }
    this.length = length;
    return this;
  }

  /** One ASCII character. */
  writeSign(sign: string): this {
    this.withRoomFor(1)[this.length++] = sign.charCodeAt(0);
    return this;
  }

  /** A whole number from 0 to 2^31 - 1. */
  writeCount(count: number): this {
    let digits = 1;
    for (let limit = 10; count >= limit; limit *= 10) digits++;
    const bytes = this.withRoomFor(digits);
    const start = this.length;
    this.length += digits;
    for (let place = this.length - 1; place >= start; place--, count = (count / 10) | 0)
      bytes[place] = ZERO + (count % 10);
    return this;
  }

  /** Gives the text, and leaves the writer empty. */
  take(): string {
    const text = this.head + utf8.decode(this.bytes.subarray(0, this.length));
    this.clear();
    return text;
  }

  clear(): this {
    this.head = '';
    this.length = 0;
    return this;
  }

  private withRoomFor(count: number): Uint8Array {
    if (this.length + count > this.bytes.length) this.grow(2 * (this.length + count));
    return this.bytes;
  }

  private grow(capacity: number): void {
    const larger = new Uint8Array(capacity);
    larger.set(this.bytes);
    this.bytes = larger;
  }
}
