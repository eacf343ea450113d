import { readFileSync } from 'node:fs';
import { FOLDING_TEST, LEGALIZER_TEST } from '../src/compiler/testing/lit-tests.ts';
import { expect, test } from './playground.ts';

const SAMPLES = 'src/compiler/syntax/assembly/samples';
const ASSEMBLY = readFileSync(`${SAMPLES}/smooth.s`, 'utf8');

test('assembly has registers, a graph and waves, in the text as given', async ({ playground, page }) => {
  await playground.open();
  await page.getByRole('region', { name: 'Source' }).locator('input[type=file]').setInputFiles(`${SAMPLES}/smooth.s`);
  await expect(playground.currentStage).toHaveText('Assembly');
  await expect(playground.picker('GPU')).toHaveValue('gfx942');
  await expect(playground.button(/VGPR 9 live, 10 allocated/)).toBeVisible();

  await playground.rows('after', 'global_load_dwordx4 v[2:5], v1, s[4:5]').getByText('v[2:5]').click();
  await expect(playground.why).toContainText('v[2:5] 128 bits · 4 VGPRs');
  await expect(playground.why).toContainText('reads from s[4:7], v1 and writes v[2:5]');
  await expect(page.locator('.code-editor .lit-register').first()).toBeVisible();

  await playground.button('Control flow').click();
  await expect(page.getByLabel(/^bb\.3, /)).toBeVisible();
  await playground.button('Waves per SIMD').click();
  await expect(page.getByRole('heading', { name: 'Assembly: 8 of 8 waves per SIMD' })).toBeVisible();
  await expect(playground.button('Run')).toHaveCount(0);
});

test('a pasted fragment says what it had to assume', async ({ playground, page }) => {
  await playground.open();
  await playground.write('v_dual_mov_b32 v0, v1 :: v_dual_fmac_f32 v3, v2, v2');
  await expect(playground.picker('GPU')).toHaveValue('gfx1100');
  await expect(page.locator('.problems')).toContainText('The text names no GPU');
  await expect(playground.button(/VGPR 3 live/)).toBeVisible();
});

test('the peak is grouped by source line, and the source file shares the selection', async ({ playground, page }) => {
  await playground.open({ source: ASSEMBLY });
  await expect(playground.rows('after', /v\[6:9\].*line smooth\.cl:9/)).toBeVisible();
  await playground.button(/VGPR 9 live/).click();
  const groups = playground.why.getByRole('list', { name: 'The peak by source line' }).locator('> li');
  await expect(groups).toContainText([/×4\s*near\s*smooth\.cl:8/, /×4\s*far\s*smooth\.cl:9/, /×1\s*item/]);

  await page.getByRole('group', { name: 'File on show' }).getByRole('button', { name: 'smooth.cl' }).click();
  const [chooser] = await Promise.all([page.waitForEvent('filechooser'), playground.button('Open smooth.cl').click()]);
  await chooser.setFiles(`${SAMPLES}/smooth.cl`);
  const source = page.locator('.source-viewer .view-lines');
  await expect(source).toContainText(/in\[item\];\s*4\slive\sVGPRs/);
  await expect(groups.first()).toContainText('float4 near = in[item];');

  await source.locator('.view-line', { hasText: 'float4 far' }).click({ position: { x: 30, y: 5 } });
  await expect(playground.rows('after').and(page.locator('[aria-selected=true]'))).toHaveText([/v\[6:9\]/]);
  await playground.pick('after', 'v_lshlrev_b32_e32 v1');
  await expect(playground.why).toContainText('From smooth.cl:8');
  const topOf = async (locator) => (await locator.first().boundingBox())?.y;
  const near = await topOf(source.locator('.view-line', { hasText: 'float4 near' }));
  await expect.poll(() => topOf(page.locator('.source-viewer .lit-line'))).toBe(near);

  await page.getByRole('group', { name: 'File on show' }).getByRole('button', { name: 'Assembly' }).click();
  await expect(playground.editor).toContainText('v_lshlrev_b32_e32');
});

test('a source file that is opened like any other goes beside its code', async ({ playground, page }) => {
  await playground.open({ source: ASSEMBLY });
  await page.getByRole('region', { name: 'Source' }).locator('input[type=file]').setInputFiles(`${SAMPLES}/smooth.cl`);
  await expect(page.locator('.source-viewer .view-lines')).toContainText('blend');
  await expect(playground.currentStage).toHaveText('Assembly');
});

test('a lit test of another pass shows the code of its CHECK lines', async ({ playground }) => {
  await playground.open({ source: FOLDING_TEST });
  await expect(playground.currentStage).toContainText('si-fold-operands');
  await playground.pick('before', 'V_ADD_U32_e32');
  await expect(playground.rows('after', '%SUM:vgpr_32 = V_ADD_U32_e32 7')).toHaveAttribute('aria-selected', 'true');
  await expect(playground.bar('after', '%SUM')).toBeVisible();
  await playground.picker('RUN line').selectOption('1');
  await expect(playground.rows('after', 'V_ADD')).toHaveCount(0);
});

test('a lit test of our own pass has its first failing line marked', async ({ playground, page }) => {
  await playground.open({ source: LEGALIZER_TEST.replace('G_ADD [[', 'G_SUB [[') });
  await expect(page.locator('.problems')).toContainText(/11.*first that fails/);
});
