// Driving the page, and noting from inside it when a diagram has been painted.
import type { Browser, Page } from '@playwright/test';
import { encodePermalink } from '../../src/link/index.ts';
import type { ViewOptions } from '../../src/link/permalink.ts';
import { programOf, SPARE_REGISTER } from './program.ts';

const PATIENCE_MILLISECONDS = 180_000;

export const ANY_BAR = '[data-figure=registers] [data-value]';

/** The service worker is left out: it would download the whole site in the background. */
export async function newPage(browser: Browser): Promise<Page> {
  const page = await browser.newPage({ viewport: { width: 1366, height: 768 }, serviceWorkers: 'block' });
  page.setDefaultTimeout(PATIENCE_MILLISECONDS);
  return page;
}

export async function settle(page: Page): Promise<void> {
  await page.locator('.stage-pane[aria-busy=false]').waitFor();
}

/** Opens a program, with Monaco's cursor at the end of the spare register's name. */
export async function openProgram(
  browser: Browser,
  address: string,
  instructions: number,
  view?: ViewOptions,
): Promise<Page> {
  const source = programOf(instructions);
  const page = await newPage(browser);
  await page.goto(`${address}#${encodePermalink({ source, ...view })}`);
  await page.locator('.code-editor .monaco-editor').click();
  await settle(page);
  await page.keyboard.press('ControlOrMeta+Home');
  for (let left = source.indexOf(SPARE_REGISTER) + SPARE_REGISTER.length; left > 0; left--) {
    await page.keyboard.press('ArrowRight');
  }
  await settle(page);
  return page;
}

/** Runs in the page. Gives the time, since the epoch, at which the first frame with such an element was painted. */
export function timeOfPaint(selector: string): Promise<number> {
  return new Promise((resolve, reject) => {
    setTimeout(() => reject(new Error(`The page never showed ${selector}.`)), 60_000);
    const observer = new MutationObserver(() => {
      if (!document.querySelector(selector)) return;
      observer.disconnect();
      // A message that is posted in a frame's callback arrives once that frame has been painted.
      const { port1, port2 } = new MessageChannel();
      port1.addEventListener('message', () => resolve(performance.timeOrigin + performance.now()));
      port1.start();
      requestAnimationFrame(() => port2.postMessage(undefined));
    });
    observer.observe(document, { subtree: true, childList: true, attributes: true });
  });
}
