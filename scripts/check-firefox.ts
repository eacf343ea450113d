// A smoke test of the built site in Firefox. Give it a file name to keep a screenshot.
import assert from 'node:assert/strict';
import puppeteer, { type Page } from 'puppeteer-core';
import which from 'which';
import { withSite } from './serve-site.ts';

const PATIENCE_MILLISECONDS = 120_000;
const FIREFOX = process.env.MIRSCOPE_FIREFOX ?? which.sync('firefox-esr', { nothrow: true }) ?? 'firefox';
const [screenshot] = process.argv.slice(2);

/** Bare instructions on one line each, so that no indentation comes into typing them. */
const EDIT = '%a:_(s32) = COPY $vgpr9 \n%b:_(s32) = G_MUL %a, %a \n$vgpr0 = COPY %b ';

async function checkPage(page: Page, address: string): Promise<void> {
  const faults: string[] = [];
  // Monaco rejects its own pending work with "Canceled" when the text changes.
  page.on('pageerror', (error) => String(error).includes('Canceled') || faults.push(String(error)));
  page.setDefaultTimeout(PATIENCE_MILLISECONDS);
  await page.goto(address);
  for (const side of ['before', 'after']) {
    await page.waitForSelector(`[data-list=${side}] [role=option]`, { visible: true });
    await page.waitForSelector(`[data-figure=registers][data-side=${side}] [data-value]`, { visible: true });
  }
  await page.waitForSelector('.code-editor .view-line', { visible: true });
  if (screenshot) await page.screenshot({ path: screenshot });

  await page.click('.code-editor');
  const modifier = process.platform === 'darwin' ? 'Meta' : 'Control';
  await page.keyboard.down(modifier);
  await page.keyboard.press('a');
  await page.keyboard.up(modifier);
  await page.keyboard.type(EDIT);
  await page.waitForSelector('[data-list=before] [role=option][aria-label*="$vgpr0 = COPY %b"]');
  await page.locator('.stage::-p-text(Select)').click();
  await page.waitForSelector('[data-list=after] [role=option][aria-label*="V_MUL_LO_U32_e64 %a, %a"]');
  assert.deepEqual(faults, []);
}

await withSite(async ({ address }) => {
  const browser = await puppeteer.launch({
    browser: 'firefox',
    executablePath: which.sync(FIREFOX),
    defaultViewport: { width: 1366, height: 768 },
    timeout: PATIENCE_MILLISECONDS,
  });
  try {
    await checkPage(await browser.newPage(), address);
    console.log(`${await browser.version()} shows the diagrams and the editor, and compiles an edit.`);
  } finally {
    await browser.close();
  }
});
