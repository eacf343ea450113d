import { cp, readFile, writeFile } from 'node:fs/promises';
import { gzipSync } from 'node:zlib';
import { preview } from 'vite';
import { expect, test } from './playground.ts';
import { FMA } from './sources.ts';

test('the first diagrams need under 400 kB, and neither the editor nor the compiler', async ({ playground, page }) => {
  const sizes: Promise<number>[] = [];
  await page.route(/CodeEditor|\.worker-/, () => undefined);
  page.on('response', (response) => sizes.push(response.body().then((body) => gzipSync(body).length)));
  await page.goto('./');
  await expect(playground.registers('after').locator('.bar').first()).toBeVisible();
  await expect(page.getByRole('textbox', { name: 'MIR source' })).toHaveValue(/body:/);
  page.removeAllListeners('response');
  expect((await Promise.all(sizes)).reduce((a, b) => a + b)).toBeLessThan(400_000);
});

test('the site ships a strict content security policy', async ({ playground, page }) => {
  await playground.open();
  const policy = await page.locator('meta[http-equiv=Content-Security-Policy]').getAttribute('content');
  expect(policy).toMatch(/^default-src 'self';/);
  expect(policy).not.toMatch(/script-src|unsafe-eval/);
});

test.describe('with its service worker', () => {
  test.use({ serviceWorkers: 'allow' });

  test('the site works offline, and a new release reaches a returning visitor', async ({ playground, page }) => {
    const site = test.info().outputPath('site');
    await cp('dist', site, { recursive: true });
    const serve = (port) =>
      preview({ configFile: false, logLevel: 'silent', build: { outDir: site }, preview: { host: '127.0.0.1', port } });
    let server = await serve(0);
    const { port } = server.httpServer.address();
    try {
      await page.goto(`http://127.0.0.1:${port}/`);
      await page.waitForFunction(() => navigator.serviceWorker.controller?.state === 'activated');
      await server.close();
      await page.reload();
      await playground.write(FMA);
      await expect(playground.rows('after', '%sum:vgpr(s32) = G_FMA')).toHaveCount(1);

      const edit = async (file, from, to) =>
        writeFile(`${site}/${file}`, (await readFile(`${site}/${file}`, 'utf8')).replace(from, to));
      await edit('index.html', '<title>MIRscope', '<title>New MIRscope');
      await edit('sw.js', /("index\.html",\s*"?revision"?:\s*")/, '$1new');
      server = await serve(port);
      await page.reload();
      await playground.button('Reload').click();
      await expect(page).toHaveTitle('New MIRscope');
      await expect(playground.editor).toContainText('multiply_add');
    } finally {
      await server.close();
    }
  });
});
