import { readFileSync } from 'node:fs';
import { brotliDecompressSync } from 'node:zlib';
import type { Plugin } from 'vite';

/** A log repeats itself, so the recorded ones are kept compressed. Node can unpack them itself, and a browser cannot. */
export const recordings: Plugin = {
  name: 'recordings',
  load(id, options) {
    if (!id.endsWith('.br')) return undefined;
    const packed = readFileSync(id);
    if (!options?.ssr) return `export default ${JSON.stringify(brotliDecompressSync(packed).toString())};`;
    return `import { brotliDecompressSync } from 'node:zlib';
      export default brotliDecompressSync(Buffer.from('${packed.toString('base64')}', 'base64')).toString();`;
  },
};
