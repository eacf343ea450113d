import { expect, test } from './playground.ts';
import { BRANCH, chainOfAdds, FMA, mir, PRESSURE, SCALAR_LOAD } from './sources.ts';

test('a click on the peak lists what is live there', async ({ playground }) => {
  await playground.open({ source: PRESSURE });
  await playground.registers('after').locator('.peak.bank-vgpr').click();
  await expect(playground.why).toContainText('40 live VGPRs');
  const values = playground.why.getByRole('list', { name: 'Values live at the peak' }).getByRole('listitem');
  await expect(values).toHaveText([/%wide ×32.*IMPLICIT_DEF/, /%narrow ×8.*IMPLICIT_DEF/]);
  await expect(playground.bar('after', '%wide')).toHaveClass(/is-lit/);
  await expect(playground.bar('after', '%late')).not.toHaveClass(/is-lit/);
});

test('waves per SIMD show with their limit and step curve', async ({ playground, page }) => {
  await playground.open({ source: PRESSURE });
  await playground.button('≈ 6 waves').click();
  const waves = page.getByRole('group', { name: 'Waves: Input' });
  await expect(waves).toContainText('about 6 of 10 waves per SIMD');
  await expect(waves).toContainText('4 VGPRs fewer would gain a wave');
  await expect(waves.locator('.bank-vgpr .steps-label')).toContainText('40');
});

test('the register file shows its holes, and live against allocated', async ({ playground, page }) => {
  const body =
    'liveins: $sgpr0, $sgpr4_sgpr5_sgpr6_sgpr7\nS_ENDPGM 0, implicit $sgpr0, implicit $sgpr4_sgpr5_sgpr6_sgpr7';
  await playground.open({ source: mir('-mcpu=gfx900 -run-pass=none', body) });
  await expect(page.getByRole('group', { name: 'Register counts' })).toContainText('SGPR 5 live, 8 allocated');
  const holes = await playground.registers('after').locator('.holes').boundingBox();
  const tuple = await playground.bar('after', 's[4:7]').boundingBox();
  expect(holes.width / tuple.width).toBeCloseTo(3 / 4, 1);
  expect(holes.x + holes.width).toBeLessThanOrEqual(tuple.x + 1);
});

test('a click on a physical register explains the value held there', async ({ playground }) => {
  const body = `$vgpr0 = V_MOV_B32_e32 1, implicit $exec
    $vgpr0 = V_NOT_B32_e32 $vgpr0, implicit $exec
    $vgpr0 = V_BFREV_B32_e32 $vgpr0, implicit $exec
    S_ENDPGM 0, implicit $vgpr0`;
  await playground.open({ source: mir('-mcpu=gfx900 -run-pass=none', body) });
  const subject = playground.why.locator('.why-subject');
  await playground.bar('after', 'v0').nth(2).click();
  await expect(subject).toContainText('V_BFREV');
  await playground.rows('after', 'V_BFREV').locator('[data-register="$vgpr0"]').last().click();
  await expect(subject).toContainText('V_NOT');
  await playground.editor.getByText('$vgpr0', { exact: true }).last().click();
  await expect(subject).toContainText('V_BFREV');
});

test('figures say whose they are, and what has no bank is counted', async ({ playground, page }) => {
  const counts = (side: string) => page.getByRole('group', { name: `Register counts: ${side}` });
  await playground.open('example=kernel-matrices&stage=banks');
  await expect(counts('Before')).toContainText(/No bank yet \d+ live/);
  await expect(counts('After')).not.toContainText('No bank yet');
  await playground.showStage('Allocate');
  await expect(counts('Before')).toContainText('MIRscope’s estimate');
  await expect(counts('After')).toContainText('MIRscope’s allocation, not llc’s');
});

test('the control-flow graph marks a divergent branch and shares the selection', async ({ playground, page }) => {
  await playground.open({ source: BRANCH });
  await playground.button('Control flow').click();
  await expect(page.locator('.edge')).toHaveCount(3);
  await expect(page.locator('.edge.is-divergent')).toHaveCount(2);
  await playground.button('bb.1, 1 instruction').click();
  await expect(playground.rows('after', 'S_NOP 1')).toHaveAttribute('aria-selected', 'true');
  await playground.pick('after', 'G_ICMP');
  await expect(playground.button('bb.0, divergent branch')).toHaveAttribute('aria-pressed', 'true');
});

test('two GPUs compare side by side, and stay in the address', async ({ playground, page }) => {
  await playground.open({ source: SCALAR_LOAD });
  await playground.picker('Compare with').selectOption('gfx1100');
  await expect(playground.rows('before', 'S_LOAD_DWORDX2_SGPR')).toHaveCount(1);
  await expect(playground.rows('after', 'S_LOAD_DWORDX2_IMM')).toHaveCount(1);
  await expect(page.getByRole('group', { name: 'Register counts: tahiti' })).toContainText('10 waves');
  await expect(page.getByRole('group', { name: 'Register counts: gfx1100' })).toContainText('16 waves');
  await playground.pick('after', 'S_LOAD');
  await expect(playground.why.getByRole('list', { name: 'History' })).toContainText('S_LOAD_DWORDX2_IMM');

  await expect(page).toHaveURL(/compare=gfx1100/);
  await page.reload();
  await expect(playground.rows('after', 'S_LOAD_DWORDX2_IMM')).toHaveCount(1);
});

test('the bank selectors can be chosen and compared', async ({ playground }) => {
  await playground.open({ source: FMA.replace('G_FMA %a, %b, %c', 'G_ADD %a, %c') });
  await playground.button('Uniformity').click();
  await expect(playground.currentStage).toHaveAttribute('title', /amdgpu-regbankselect, amdgpu-regbanklegalize/);
  await playground.picker('Compare with').selectOption('classic');
  await expect(playground.stagePane.getByRole('heading')).toHaveText([/uniformity selector/, /classic selector/]);
});

test('a long function draws only what is in view, and zooms until it is legible', async ({ playground, page }) => {
  await playground.open({ source: chainOfAdds(3000) });
  await expect(playground.stagePane).toContainText('3,002 instructions');
  await page.getByRole('listbox', { name: 'Instructions' }).press('End');
  await expect(playground.rows('before', 'S_ENDPGM')).toBeInViewport();
  expect(await page.locator('svg[data-figure] *').count()).toBeLessThan(3000);

  await expect(playground.bar('after', '%3000')).toHaveCount(0);
  for (let count = 0; count < 8; count++) await playground.button('Zoom in').click();
  await expect(playground.bar('after', '%3000')).toBeInViewport();
  await expect(playground.registers('after').locator('.row-label').last()).toHaveText('S_ENDPGM');
  await playground.button('Fit the whole function').click();
  await expect(playground.registers('after').locator('.crowd').first()).toBeVisible();
});
