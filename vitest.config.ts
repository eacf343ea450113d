import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: { include: ['{src,scripts}/**/*.test.{ts,tsx}'], isolate: false, testTimeout: 60_000 },
});
