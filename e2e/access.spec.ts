import { AxeBuilder } from '@axe-core/playwright';
import { expect, test } from './playground.ts';
import { FMA, OVERLAPPING_COPY } from './sources.ts';

for (const colorScheme of ['light', 'dark']) {
  test(`axe finds nothing serious in the ${colorScheme} theme`, async ({ playground, page }) => {
    test.slow();
    const check = async (what) => {
      const { violations } = await new AxeBuilder({ page }).analyze();
      const serious = violations.filter(({ impact }) => impact === 'serious' || impact === 'critical');
      expect
        .soft(
          serious.flatMap(({ id, nodes }) =>
            nodes.map(({ html, failureSummary }) => `${id}: ${html} ${failureSummary}`),
          ),
          what,
        )
        .toEqual([]);
    };
    await page.emulateMedia({ colorScheme });
    await playground.open();
    await expect(playground.editor).toBeVisible();
    await playground.button('Settings').click();
    await check('the first screen and the settings');

    await page.keyboard.press('Escape');
    await playground.open('example=divergent-branch&stage=banks');
    await playground.button('Control flow').click();
    await playground.button('Export').click();
    await expect(playground.button('Copy the MIR')).toBeEnabled();
    await check('the graph and the exports');

    await playground.open({ source: OVERLAPPING_COPY });
    await playground.button('Waves per SIMD').click();
    await playground.write(OVERLAPPING_COPY.replace('COPY', 'COPPY'));
    await playground.button('Share').click();
    await check('waves, an error and sharing');
  });
}

test('the keyboard leaves the editor, changes stage and walks the lists', async ({ playground, page }) => {
  await playground.open({ source: FMA });
  await playground.editor.click();
  await page.keyboard.press('Escape');
  await expect(playground.currentStage).toBeFocused();
  await page.keyboard.press(']');
  await expect(playground.currentStage).toContainText('Select');

  const list = page.getByRole('listbox', { name: 'Instructions' });
  for (
    let presses = 0;
    presses < 20 && !(await list.evaluate((element) => element === document.activeElement));
    presses++
  ) {
    await page.keyboard.press('Tab');
  }
  for (const key of ['ArrowLeft', 'End', 'ArrowUp', 'ArrowRight']) await page.keyboard.press(key);
  await expect(playground.rows('after', 'V_FMA_F32')).toHaveClass(/is-primary/);
  await playground.why.locator('.why-subject').getByRole('button', { name: '%sum' }).press('Enter');
  await expect(playground.why.locator('.why-value')).toContainText('1 VGPR');
});

test('the theme and the text size are remembered', async ({ playground, page }) => {
  await playground.open({ source: OVERLAPPING_COPY });
  const rowHeight = async () => (await playground.rows('before', 'bb.0').locator('rect').boundingBox()).height;
  const normal = await rowHeight();
  await playground.button('Settings').click();
  await playground.button('Dark').click();
  await playground.button('150%').click();
  await page.reload();
  await expect(page.locator('body')).toHaveCSS('background-color', 'rgb(12, 14, 20)');
  await expect.poll(rowHeight).toBeGreaterThan(normal * 1.45);
});

test('on a phone the panes stack, and the page does not scroll sideways', async ({ playground, page }) => {
  await page.setViewportSize({ width: 390, height: 844 });
  await playground.open();
  await expect(playground.registers('after')).toBeVisible();
  const [before, after] = [
    await playground.registers('before').boundingBox(),
    await playground.registers('after').boundingBox(),
  ];
  expect(after.y).toBeGreaterThan(before.y + before.height);
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(390);
});
