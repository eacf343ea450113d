// What the editor leaves to the page until one has entered it.
import { expect, test } from './playground.ts';
import { FMA } from './sources.ts';

test('Tab passes through the editor, and indents once it has been entered', async ({ playground, page }) => {
  await playground.open({ source: FMA });
  await expect(playground.editor).toBeVisible();
  await playground.input.focus();
  for (const [away, back] of [
    ['Tab', 'Shift+Tab'],
    ['Shift+Tab', 'Tab'],
  ]) {
    await page.keyboard.press(away);
    await expect(playground.input).not.toBeFocused();
    await page.keyboard.press(back);
    await expect(playground.input).toBeFocused();
  }
  await page.keyboard.press('Enter');
  await playground.expectDocument('link:');
  await page.keyboard.press('Tab');
  await playground.expectDocument(/^draft:/);

  await page.keyboard.press('Escape');
  await expect(playground.input).not.toBeFocused();
  await playground.input.press('Tab');
  await expect(playground.input).not.toBeFocused();

  await playground.editor.getByText('G_FMA').click();
  await page.keyboard.press('End');
  await page.keyboard.type(' :: (load (s32))');
  await expect(page.locator('.matched-bracket')).toHaveCount(2);
});

test.describe('on a phone', () => {
  test.use({ viewport: { width: 390, height: 844 }, hasTouch: true, isMobile: true });

  test('a swipe on the editor scrolls the page, and after a tap the text', async ({ playground, page, context }) => {
    const session = await context.newCDPSession(page);
    const swipe = async () => {
      const { y, height } = await page.locator('.code-editor').boundingBox();
      const touch = (type, touchPoints) => session.send('Input.dispatchTouchEvent', { type, touchPoints });
      const start = y + height - 20;
      await touch('touchStart', [{ x: 200, y: start }]);
      for (const distance of [20, 40, 60, 80]) await touch('touchMove', [{ x: 200, y: start - distance }]);
      await touch('touchCancel', []);
    };
    const textTop = () => page.locator('.code-editor .lines-content').evaluate(({ style }) => parseFloat(style.top));
    await playground.open({ source: FMA + '# more\n\n'.repeat(40) });
    await expect(playground.editor).toContainText('G_FMA');
    await page.locator('.code-editor').scrollIntoViewIfNeeded();
    const [pageBefore, textBefore] = [await page.evaluate(() => scrollY), await textTop()];
    await swipe();
    await expect.poll(() => page.evaluate(() => scrollY)).toBeGreaterThan(pageBefore);
    expect(await textTop()).toBe(textBefore);

    await playground.editor.getByText('G_FMA').tap();
    await expect(playground.input).toBeFocused();
    await swipe();
    await expect.poll(textTop).toBeLessThan(textBefore);
  });
});
