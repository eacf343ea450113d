import { AxeBuilder } from '@axe-core/playwright';
import { expect, test } from './playground.ts';
import { mir } from './sources.ts';

const source = mir(
  '-mcpu=gfx900 -run-pass=allocate',
  `%a:vgpr_32 = V_MOV_B32_e32 1, implicit $exec
%b:vgpr_32 = V_NOT_B32_e32 %a, implicit $exec
%twin:vgpr_32 = COPY %b
%sum:vgpr_32 = V_XOR_B32_e32 %a, %twin, implicit $exec
S_ENDPGM 0, implicit %sum, implicit %b`,
);

test('the interference graph follows the chosen value, and its nodes get registers step by step', async ({
  playground,
  page,
}) => {
  await playground.open({ source });
  await playground.bar('before', '%a').click();
  await page.getByRole('group', { name: 'Diagram', exact: true }).getByText('Interference').click();
  const words = page.getByRole('group', { name: 'Neighbours' });
  const nodes = page.locator('[data-figure=interference] [data-node]');
  await expect(words).toContainText('%a interferes with 2 values');
  await expect(nodes).toContainText(['%bv1', '%twinv1', '%av0']);

  await words.getByRole('button', { name: '%b, 1 VGPR, in v1' }).press('Enter');
  await expect(words.getByRole('list', { name: 'interferes' }).getByRole('button')).toHaveText([/%a/, /%sum/]);
  await expect(words.getByRole('list', { name: 'a copy, may share' })).toContainText('%twin');

  for (const colorScheme of ['light', 'dark'] as const) {
    await page.emulateMedia({ colorScheme });
    expect((await new AxeBuilder({ page }).include('.interference').analyze()).violations).toEqual([]);
  }

  await playground.open({ source, stage: 'allocate', step: 1, panel: 'interference' });
  await expect(words).toContainText('It has v0');
  await expect(nodes).toContainText(['%b×1', '%twin×1', '%av0']);
});
