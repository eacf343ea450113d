// Builds the site and the command, and runs the `quick` or the `long` browser tests against them.
import { spawnSync } from 'node:child_process';
import { findBrowser } from './find-browser.ts';

const project = process.argv[2] === 'long' ? 'long' : 'quick';
const browser = findBrowser();
if (browser) {
  const env = { ...process.env, MIRSCOPE_BROWSER: browser };
  const steps = `npx vite build && npx vite build --config vite.library.config.ts && npx playwright test --project=${project}`;
  process.exitCode = spawnSync(steps, { shell: true, stdio: 'inherit', env }).status ?? 1;
} else {
  console.error(
    'The e2e tests were skipped: no browser was found. Install Chromium (`apt-get install chromium`, or ' +
      '`npx playwright install chromium`), or set MIRSCOPE_BROWSER to the path of one.',
  );
  process.exitCode = process.env.CI ? 1 : 0;
}
