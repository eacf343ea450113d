import { cp, readdir, readFile, rename, writeFile } from 'node:fs/promises';
import { gzipSync } from 'node:zlib';
import { preview } from 'vite';
import { expect, Playground, test } from './playground.ts';
import { FMA } from './sources.ts';

test('the first diagrams need under 400 kB, and neither the editor nor the compiler', async ({ playground, page }) => {
  const sizes: Promise<number>[] = [];
  await page.route(/CodeEditor|\.worker-/, () => undefined);
  page.on('response', (response) => sizes.push(response.body().then((body) => gzipSync(body).length)));
  await page.goto('./');
  await expect(playground.registers('after').locator('.bar').first()).toBeVisible();
  await expect(page.getByRole('textbox', { name: 'MIR editor' })).toHaveValue(/body:/);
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

  /** A copy of the site, on a server of its own. */
  async function host() {
    const directory = test.info().outputPath('site');
    await cp('dist', directory, { recursive: true });
    const serve = (port) =>
      preview({
        configFile: false,
        logLevel: 'silent',
        appType: 'mpa',
        base: '/site/',
        build: { outDir: directory },
        preview: { host: '127.0.0.1', port },
      });
    let server = await serve(0);
    const { port } = server.httpServer.address();
    const edit = async (file, change) =>
      writeFile(`${directory}/${file}`, change(await readFile(`${directory}/${file}`, 'utf8')));
    return {
      async visit(page) {
        await page.goto(`http://127.0.0.1:${port}/site/`);
        await page.waitForFunction(() => navigator.serviceWorker.controller?.state === 'activated');
      },
      stop: () => server.close(),
      start: async () => (server = await serve(port)),
      /** The new release has another title, and lacks the file that held the lessons. */
      async release() {
        const lessons = (await readdir(`${directory}/assets`)).find((name) => /^LessonPane.*js$/.test(name));
        await rename(`${directory}/assets/${lessons}`, `${directory}/assets/new-${lessons}`);
        await edit('index.html', (text) => text.replace('<title>MIRscope', '<title>New MIRscope'));
        await edit('sw.js', (text) =>
          text.replace(/("index\.html",\s*"?revision"?:\s*")/, '$1new').replace(lessons, `new-${lessons}`),
        );
      },
    };
  }

  let site;
  test.beforeEach(async () => (site = await host()));
  test.afterEach(() => site.stop());

  test('the site works offline, and a new release reaches a returning visitor', async ({ playground, page }) => {
    await site.visit(page);
    await site.stop();
    await page.reload();
    await playground.write(FMA);
    await expect(playground.rows('after', '%sum:vgpr(s32) = G_FMA')).toHaveCount(1);

    await site.release();
    await site.start();
    await page.reload();
    await playground.button('Reload').click();
    await expect(page).toHaveTitle('New MIRscope');
    await expect(playground.editor).toContainText('multiply_add');
  });

  test('Reload works on a first visit, and leaves other tabs working', async ({ playground, page, context }) => {
    await site.visit(page);
    const other = new Playground(await context.newPage());
    await site.visit(other.page);
    await expect(other.editor).toBeVisible();
    await site.release();
    await page.evaluate(async () => void (await (await navigator.serviceWorker.ready).update()));
    await expect(other.button('Reload')).toBeVisible();
    await playground.button('Reload').click();
    await expect(page).toHaveTitle('New MIRscope');

    await other.button('Lessons').click();
    await expect(other.button(/^Reading MIR/)).toBeVisible();
    await expect(other.page).toHaveTitle('MIRscope');
    await other.button('Reload').click();
    await expect(other.page).toHaveTitle('New MIRscope');
  });
});
