import { defineConfig } from 'vitest/config';
import { recordings } from './scripts/recordings-plugin.ts';

export default defineConfig({
  plugins: [recordings],
  test: { include: ['{src,scripts}/**/*.test.{ts,tsx}'], isolate: false, testTimeout: 60_000 },
});
