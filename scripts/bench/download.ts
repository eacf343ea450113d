// What a first visit downloads, and when.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import type { Browser } from '@playwright/test';
import { sum } from 'd3-array';
import { type Site, SITE_FOLDER } from '../serve-site.ts';
import { ANY_BAR, newPage, settle, timeOfPaint } from './playground.ts';
import { amount, type Row } from './rows.ts';

const BUDGET_KILOBYTES = 200;

function gzippedKilobytes(paths: readonly string[]): number {
  const files = new Set(paths.map((path) => join(SITE_FOLDER, path === '/' ? 'index.html' : path)));
  return sum(files, (file) => gzipSync(readFileSync(file)).length) / 1000;
}

export async function downloadRows(browser: Browser, { address, server }: Site): Promise<Row[]> {
  const requests: { path: string; time: number }[] = [];
  server.on('request', ({ url }) => requests.push({ path: url!, time: Date.now() }));
  const page = await newPage(browser);
  await page.addInitScript(`globalThis.firstDiagrams = (${timeOfPaint})(${JSON.stringify(ANY_BAR)})`);
  await page.goto(address);
  const shownAt = await page.evaluate<number>('firstDiagrams');
  await page.locator('.code-editor .view-lines').waitFor();
  await settle(page);
  await page.close();

  const all = requests.map(({ path }) => path);
  const early = requests.filter(({ time }) => time <= shownAt).map(({ path }) => path);
  const first = gzippedKilobytes(early);
  const withCompiler = gzippedKilobytes([...early, ...all.filter((path) => path.includes('compiler.worker'))]);
  return [
    {
      work: 'Gzipped bytes before the first diagrams show',
      measured: amount(first, 'kB'),
      reference: amount(BUDGET_KILOBYTES, 'kB'),
      ratio: first / BUDGET_KILOBYTES,
      limit: 1,
    },
    { work: 'With the compiler, which the first answer to an edit needs', measured: amount(withCompiler, 'kB') },
    { work: 'With Monaco too', measured: amount(gzippedKilobytes(all), 'kB') },
  ];
}
