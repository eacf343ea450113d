import { defineConfig } from 'vite';
import { notices } from './scripts/notices-plugin.ts';
import { recordings } from './scripts/recordings-plugin.ts';

const credit = notices();

// The library and the command, for Node. vite.config.ts builds the site.
export default defineConfig({
  publicDir: false,
  plugins: [recordings, credit.scan(), credit.write],
  build: {
    ssr: true,
    outDir: 'lib',
    target: 'node20',
    rollupOptions: {
      input: { index: 'src/compiler/index.ts', cli: 'src/cli/main.ts' },
      // V8 can inline a top-level const, but not a var.
      output: { chunkFileNames: '[name]-[hash].js', topLevelVar: false },
    },
  },
});
