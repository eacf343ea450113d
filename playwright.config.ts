import { defineConfig } from '@playwright/test';

const port = process.env.MIRSCOPE_PORT ?? '4871';

// Served below the root, to show that the site works under any path.
const base = '/course/mirscope/';
const baseURL = `http://127.0.0.1:${port}${base}`;

// `npm test` leaves these to `npm run test:long`, to stay under ten minutes on two cores.
const LONG = /(access|budget|delivery|drafts|families|history|lessons|lesson-views|room|running)\.spec/;

export default defineConfig({
  testDir: 'e2e',
  projects: [
    { name: 'quick', testIgnore: LONG },
    { name: 'long', testMatch: LONG },
  ],
  workers: 1,
  timeout: 180_000,
  expect: { timeout: 45_000 },
  forbidOnly: Boolean(process.env.CI),
  reporter: 'list',
  use: {
    baseURL,
    viewport: { width: 1366, height: 768 },
    permissions: ['clipboard-read', 'clipboard-write'],
    serviceWorkers: 'block',
    launchOptions: { executablePath: process.env.MIRSCOPE_BROWSER },
  },
  webServer: {
    command: `npx vite preview --host 127.0.0.1 --port ${port} --strictPort --base ${base}`,
    url: baseURL,
    timeout: 120_000,
  },
});
