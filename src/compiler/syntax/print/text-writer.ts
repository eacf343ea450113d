const CHUNK = 4096;
const ZERO = 48;

/** Gathers text as character codes. Adding strings up would allocate several times the size of a long body. */
export class TextWriter {
  private readonly chunks: string[] = [];
  private readonly codes: number[] = [];
  private length = 0;

  write(text: string): this {
    const { codes } = this;
    let { length } = this;
    for (let index = 0; index < text.length; index++) {
      codes[length++] = text.charCodeAt(index);
      if (length < CHUNK) continue;
      this.chunks.push(String.fromCharCode.apply(null, codes));
      length = 0;
    }
    this.length = length;
    return this;
  }

  /** A whole number that is not negative. */
  writeCount(count: number): this {
    let digits = 1;
    for (let limit = 10; count >= limit; limit *= 10) digits++;
    if (this.length + digits >= Math.min(CHUNK, this.codes.length)) return this.write(String(count));
    this.length += digits;
    for (let place = 1; place <= digits; place++, count = Math.floor(count / 10))
      this.codes[this.length - place] = ZERO + (count % 10);
    return this;
  }

  get text(): string {
    return [...this.chunks, String.fromCharCode.apply(null, this.codes.slice(0, this.length))].join('');
  }
}
