import { expect, test } from './playground.ts';
import { BRANCH } from './sources.ts';

test('the graph and the lists show the block numbers of the editor', async ({ playground, page }) => {
  await playground.open({ source: BRANCH.replaceAll('bb.1', 'bb.9') });
  await playground.button('Control flow').click();
  await expect(page.locator('.edge')).toHaveCount(3);
  await playground.button('bb.9, 1 instruction').click();
  await expect(playground.rows('after', 'S_NOP 1')).toHaveAttribute('aria-selected', 'true');
  await expect(playground.rows('after', 'G_BR %bb.9')).toHaveCount(1);
});
