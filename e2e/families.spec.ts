import { expect, test } from './playground.ts';
import { FMA, IMAGE_LOAD, INSERT, OVERLAPPING_COPY, SCALAR_LOAD } from './sources.ts';

test.beforeEach(({ playground }) => playground.open());

test('an indirect insert becomes a MOVREL through M0', async ({ playground, page }) => {
  await playground.write(INSERT);
  await expect(playground.rows('before', 'G_INSERT_VECTOR_ELT')).toHaveCount(1);
  await expect(playground.rows('after', '$m0 = COPY %index')).toHaveCount(1);
  await expect(playground.rows('after', 'S_INDIRECT_REG_WRITE_MOVREL_B32_V4')).toHaveCount(1);
  await expect(page.locator('.ribbon.change-rewritten')).toHaveCount(1);

  const widthOf = async (name) => (await playground.bar('after', name).locator('.bar-body').boundingBox()).width;
  await expect(playground.bar('after', '%result')).toHaveClass(/bank-sgpr/);
  expect((await widthOf('%result')) / (await widthOf('%element'))).toBeGreaterThan(3.9);
});

test('a scalar load encodes its offset as the GPU allows', async ({ playground }) => {
  await playground.write(SCALAR_LOAD);
  await expect(playground.rows('after', 'S_MOV_B32 1024')).toHaveCount(1);
  await playground.pick('after', 'S_LOAD_DWORDX2_SGPR');
  await expect(playground.why.locator('.why-reason')).toContainText('1024');
  await expect(playground.bar('after', '%pair')).toHaveAttribute('data-dwords', '2');

  await playground.picker('GPU').selectOption('gfx900');
  await expect(playground.rows('after', 'S_LOAD_DWORDX2_IMM %base, 1024')).toHaveCount(1);
  await expect(playground.rows('before', /G_PTR_ADD.*folded/)).toHaveCount(1);
});

test('bank selection copies the scalar operands of an FMA to VGPRs', async ({ playground }) => {
  await playground.write(FMA);
  await expect(playground.rows('after', /:vgpr\(s32\) = COPY %[ab]/)).toHaveCount(2);
  await expect(playground.bar('before', '%sum')).toHaveClass(/bank-none/);
  await expect(playground.bar('after', '%sum')).toHaveClass(/bank-vgpr/);
  await expect(playground.bar('after', '%a')).toHaveClass(/bank-sgpr/);
});

test('an overlapping copy becomes numbered moves, from the top down', async ({ playground, page }) => {
  await playground.write(OVERLAPPING_COPY);
  await expect(playground.rows('after', 'V_MOV_B32_e32')).toHaveCount(3);
  await expect(playground.bar('before', 'v[1:3]')).toBeVisible();
  await expect(playground.registers('after').locator('.move-number')).toHaveText(['1', '2', '3']);
  for (const [index, register] of ['v3', 'v2', 'v1'].entries()) {
    await expect(page.locator(`[data-figure=moves] [data-to=${register}]`)).toHaveText(String(index + 1));
  }
  await expect(page.locator('.moves')).toContainText('highest register first');
});

test('a 16-bit image load is unpacked on tonga and packed on gfx900', async ({ playground }) => {
  await playground.write(IMAGE_LOAD);
  await expect(playground.currentStage).toContainText('Legalize');
  await playground.editor.getByText('call').click();
  await expect(playground.rows('after', /\(<2 x s32>\) = G_AMDGPU_INTRIN_IMAGE_LOAD_D16/)).toHaveCount(1);
  await expect(playground.registers('after').locator('[data-dwords="8"]')).toHaveCount(1);

  await playground.picker('GPU').selectOption('gfx900');
  await expect(playground.rows('after', /\(<2 x s16>\) = G_AMDGPU_INTRIN_IMAGE_LOAD_D16/)).toHaveCount(1);
});
