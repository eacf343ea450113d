import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { chromium } from '@playwright/test';
import which from 'which';

const BROWSER_COMMANDS = ['chromium', 'chromium-browser', 'google-chrome', 'google-chrome-stable', 'chrome', 'msedge'];
const INSTALL_TIMEOUT_MS = 180_000;

/** A Chromium for Playwright: the one in MIRSCOPE_BROWSER, one on PATH, or else Playwright's own. */
export function findBrowser(): string | undefined {
  const chosen = process.env.MIRSCOPE_BROWSER;
  if (chosen) return which.sync(chosen);
  const onPath = BROWSER_COMMANDS.map((command) => which.sync(command, { nothrow: true })).find(Boolean);
  if (onPath) return onPath;
  if (!existsSync(chromium.executablePath())) {
    spawnSync('npx playwright install chromium', { shell: true, stdio: 'inherit', timeout: INSTALL_TIMEOUT_MS });
  }
  return existsSync(chromium.executablePath()) ? chromium.executablePath() : undefined;
}
