import { defineConfig } from 'vite';
import { recordings } from './scripts/recordings-plugin.ts';

// The library and the command, for Node. vite.config.ts builds the site.
export default defineConfig({
  publicDir: false,
  plugins: [recordings],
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
