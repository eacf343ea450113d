import { expect, test } from './playground.ts';

test('lowering the budget spills values and wins waves, and the address keeps it', async ({ playground, page }) => {
  await playground.open('example=kernel-matrices&cpu=gfx900&stage=allocate');
  const control = page.getByRole('group', { name: 'Register budget' });
  const [slider, outcome] = [control.getByRole('slider'), control.getByRole('status')];
  await expect(outcome).toHaveText(/^\d+ used, 0 spills, [1-8] waves$/);

  await slider.fill('24');
  await expect(outcome).toHaveText(/^2[0-4] used, [1-9]\d* spills?, 10 waves$/);
  await expect(page.getByRole('note', { name: /Spills and assumptions: After/ })).toContainText('bytes of scratch');
  await expect(page).toHaveURL(/vgprs=24/);
  await page.reload();
  await expect(slider).toHaveValue('24');

  await slider.press('Home');
  await expect(playground.stagePane).toContainText('the chosen budget allows 1 VGPR');
  await control.getByRole('button', { name: 'Reset' }).click();
  await expect(outcome).toContainText(' 0 spills');
  await expect(page).not.toHaveURL(/vgprs/);
});
