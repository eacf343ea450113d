// Times the built site: `npx vite build && npx tsx e2e/bench-page.ts`. It is a measurement, not a test.
import { gzipSync } from 'node:zlib';
import { type Browser, chromium, type Page } from '@playwright/test';
import { max, median, range, sum } from 'd3-array';
import { preview } from 'vite';
import { findBrowser } from '../scripts/find-browser.ts';
import { encodePermalink } from '../src/link/index.ts';
import { chainOfAdds } from './sources.ts';

const PAUSE_MILLISECONDS = 120;

interface TraceEvent {
  readonly name: string;
  readonly pid: number;
  readonly tid: number;
  /** Microseconds of the thread's own time, which other work on the machine does not add to. */
  readonly tdur?: number;
  readonly args: { readonly name?: string };
}

async function newPage(browser: Browser): Promise<Page> {
  const page = await browser.newPage({ viewport: { width: 1366, height: 768 }, serviceWorkers: 'block' });
  page.setDefaultTimeout(120_000);
  return page;
}

/** Opens a function with the cursor after the last operand of `%8 = G_ADD %7, %2`. */
async function openForTyping(browser: Browser, site: string, instructions: number): Promise<Page> {
  const page = await newPage(browser);
  await page.goto(`${site}#${encodePermalink({ source: chainOfAdds(instructions) })}`);
  await page.locator('.view-line').first().click();
  await page.keyboard.press('Control+Home');
  await page.locator('.view-line', { hasText: /%8:_/ }).click();
  await page.keyboard.press('End');
  return page;
}

/** Overtypes an operand, which changes both diagrams. Returns the milliseconds from the key to the painted frame. */
async function timeKeystroke(page: Page, digit: number): Promise<number> {
  await page.keyboard.press('Shift+ArrowLeft');
  await page.waitForTimeout(PAUSE_MILLISECONDS);
  const timing = await page.evaluateHandle(() => ({
    elapsed: new Promise<number>((resolve) => {
      let start = 0;
      addEventListener('keydown', ({ timeStamp }) => (start = timeStamp), { capture: true, once: true });
      new MutationObserver((_, observer) => {
        observer.disconnect();
        requestAnimationFrame(() => setTimeout(() => resolve(performance.now() - start)));
      }).observe(document.querySelector('[data-figure=registers][data-side=after]')!, {
        subtree: true,
        attributes: true,
        childList: true,
      });
    }),
  }));
  await page.keyboard.type(String(digit));
  return timing.evaluate(({ elapsed }) => elapsed);
}

async function keystrokeToRepaint(browser: Browser, site: string): Promise<number> {
  const page = await openForTyping(browser, site, 28);
  const times: number[] = [];
  for (const count of range(50)) times.push(await timeKeystroke(page, count % 2));
  await page.close();
  return median(times.slice(15)) ?? NaN;
}

async function longestTask(browser: Browser, site: string): Promise<number> {
  const page = await openForTyping(browser, site, 9000);
  await timeKeystroke(page, 1);
  await browser.startTracing(page, { categories: ['disabled-by-default-devtools.timeline'] });
  for (const count of range(4)) await timeKeystroke(page, count % 2);
  for (const pane of ['.lists-scroller', '.code-editor']) {
    await page.locator(pane).hover();
    for (const distance of range(400, 1400, 100)) await page.mouse.wheel(0, distance);
  }
  await page.waitForTimeout(PAUSE_MILLISECONDS);
  const events: TraceEvent[] = JSON.parse((await browser.stopTracing()).toString()).traceEvents;
  await page.close();
  const mainThreads = new Set(
    events.filter(({ args }) => args?.name === 'CrRendererMain').map(({ pid, tid }) => `${pid} ${tid}`),
  );
  const tasks = events.filter(({ name, pid, tid }) => name === 'RunTask' && mainThreads.has(`${pid} ${tid}`));
  return (max(tasks, ({ tdur }) => tdur) ?? NaN) / 1000;
}

async function kilobytesBeforeDiagrams(browser: Browser, site: string): Promise<number> {
  const page = await newPage(browser);
  const bodies: Promise<Buffer>[] = [];
  await page.route(/CodeEditor|\.worker-/, () => undefined);
  page.on('response', (response) => bodies.push(response.body()));
  await page.goto(site);
  await page.locator('.bar').first().waitFor();
  page.removeAllListeners('response');
  const bytes = sum(await Promise.all(bodies), (body) => gzipSync(body).length);
  await page.close();
  return bytes / 1000;
}

const MEASUREMENTS = {
  'Keystroke to repainted diagrams, 30 instructions, median ms': keystrokeToRepaint,
  'Longest main-thread task, 9,000 instructions, CPU ms': longestTask,
  'Gzipped kB before the first diagrams': kilobytesBeforeDiagrams,
};

const server = await preview({ configFile: false, preview: { host: '127.0.0.1', port: 0 } });
const browser = await chromium.launch({ executablePath: findBrowser() });
try {
  for (const [label, measure] of Object.entries(MEASUREMENTS)) {
    console.log(`${label}: ${(await measure(browser, server.resolvedUrls!.local[0])).toFixed(1)}`);
  }
} finally {
  await browser.close();
  await server.close();
}
