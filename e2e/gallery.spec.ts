import { expect, test } from './playground.ts';
import { FMA } from './sources.ts';

test('the gallery is searched and walked by keyboard, and opens only what is chosen', async ({ playground, page }) => {
  const { gallery, galleryButton } = playground;
  await playground.open();
  await playground.write(FMA.replace('multiply_add', 'older'));
  await playground.choose('example:wide-add');
  await playground.write(FMA.replace('multiply_add', 'newer'));
  const draft = await playground.document();

  await galleryButton.press('Enter');
  await expect(gallery.getByRole('searchbox')).toBeFocused();
  for (const name of [/^newer MIR, \d+ lines/, /^older/, /^A table lookup/]) {
    await page.keyboard.press('ArrowDown');
    await expect(gallery.getByRole('button', { name })).toBeFocused();
  }
  await page.keyboard.press('Escape');
  await expect(galleryButton).toBeFocused();
  await playground.expectDocument(draft);

  await galleryButton.press('Enter');
  await gallery.getByRole('searchbox').fill('no such thing anywhere');
  await expect(gallery.getByRole('status')).toHaveText('Nothing found.');
  await gallery.getByRole('searchbox').fill('mandelbrot');
  await page.keyboard.press('Enter');
  await playground.expectDocument('example:escape');
  await expect(gallery).toBeHidden();
  await expect(playground.button('LLVM IR')).toHaveAttribute('aria-pressed', 'true');
});

test('at 960 px the first screen says what is open, what to paste and what a bar is', async ({ playground, page }) => {
  await page.setViewportSize({ width: 960, height: 720 });
  await playground.open();
  expect((await playground.galleryButton.locator('b').boundingBox()).width).toBeGreaterThan(100);
  await expect(page.getByText('MIR, LLVM IR, llc log, assembly or lit test')).toBeInViewport({ ratio: 1 });
  const legend = page.getByText(/bar is a value/);
  await expect(legend).toBeInViewport({ ratio: 1 });
  expect(await legend.evaluate((text) => text.scrollHeight - text.clientHeight), 'cut off').toBeLessThan(3);

  await expect(playground.editor).toBeVisible();
  await playground.button('Paste your own').click();
  await expect(playground.input).toBeFocused();
  await page.keyboard.insertText('v_mov_b32 v0, v1');
  await expect(page.getByRole('heading', { name: 'Assembly 1 instruction' })).toBeVisible();
});

test('the page links to the licences of LLVM and of what the page and its workers bundle', async ({
  playground,
  page,
}) => {
  await playground.open();
  await playground.button('Settings').click();
  const address = await page.getByRole('link', { name: 'Licences' }).evaluate(({ href }) => href);
  const text = await (await page.request.get(address)).text();
  expect(text).toContain('LLVM Exceptions to the Apache 2.0 License');
  for (const name of ['react', 'monaco-editor', 'yaml', 'workbox-window'])
    expect(text).toMatch(new RegExp(`^${name} \\d`, 'm'));
});
