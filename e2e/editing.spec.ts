import { expect, test } from './playground.ts';
import { FMA, mir, OVERLAPPING_COPY, SCALAR_LOAD } from './sources.ts';

test('the first screen has both diagrams filled, within the window', async ({ playground, page }) => {
  await playground.open();
  for (const side of ['before', 'after']) {
    await expect(playground.rows(side).nth(3)).toBeVisible();
    await expect(playground.registers(side).locator('.bar').first()).toBeInViewport();
  }
  await expect(playground.why.locator('.why-reason')).toHaveText(/\w+ \w+/);
  await expect(page.getByText('LLVM 22.1')).toBeVisible();
  await expect(page.locator('.banner')).toHaveCount(0);
  expect(await page.evaluate(() => document.documentElement.scrollHeight)).toBe(768);
});

test('an error shows in place, keeps the last picture, and is mended', async ({ playground, page }) => {
  await playground.open({ source: FMA });
  await playground.write(FMA.replace('G_FMA', 'G_FMAA'));
  const problems = page.getByRole('list', { name: 'Problems' });
  await expect(problems).toContainText(/12:\d+ .*G_FMAA.*did you mean/);
  await expect(page.locator('.squiggly-error')).toHaveCount(1);
  await expect(playground.stagePane).toContainText('Showing the last version that compiled');
  await expect(playground.rows('before', 'G_FMA')).toHaveCount(1);

  await playground.editor.getByText('G_FMAA').dblclick();
  await page.keyboard.type('G_FMAD');
  await expect(playground.rows('before', 'G_FMAD')).toHaveCount(1);
  await expect(problems).toHaveCount(0);
  await expect(page.locator('.squiggly-error')).toHaveCount(0);
});

test('the list of problems applies a suggested fix', async ({ playground }) => {
  await playground.open({ source: OVERLAPPING_COPY.replace('S_ENDPGM', 'S_ENDPGN') });
  await expect(playground.editor).toBeVisible();
  await playground.button(/^Fix: .*S_ENDPGM/).click();
  await expect(playground.rows('after', 'S_ENDPGM 0')).toHaveCount(1);
});

test('a failure in LLVM is told apart from a gap in MIRscope', async ({ playground }) => {
  await playground.open('example=load-rejected');
  await expect(playground.stagePane).toContainText('LLVM rejects this (Select)');
  await expect(playground.why).toContainText('Rejected');

  await playground.open({
    source: 'define void @jump(ptr %to) {\nentry:\n  indirectbr ptr %to, [label %next]\nnext:\n  ret void\n}\n',
  });
  await expect(playground.stagePane).toContainText('Not modelled here');
  await expect(playground.stagePane).not.toContainText('LLVM rejects');
});

test('the user chooses among RUN lines and functions', async ({ playground }) => {
  const second = '# RUN: llc -mtriple=amdgcn -mcpu=gfx900 -run-pass=instruction-select %s -o -\n';
  const other = SCALAR_LOAD.replace(/^#.*\n/, '')
    .replace('subject', 'other')
    .replace('1024', '2048');
  await playground.open({ source: SCALAR_LOAD.replace('---', `${second}---`) + other });
  await expect(playground.picker('GPU')).toHaveValue('gfx600');
  await playground.picker('RUN line').selectOption('1');
  await expect(playground.picker('GPU')).toHaveValue('gfx900');
  await playground.picker('Function').selectOption('other');
  await expect(playground.rows('after', 'S_LOAD_DWORDX2_IMM %base, 2048')).toHaveCount(1);
});

test('CHECK lines are folded', async ({ playground }) => {
  const checks = '; CHECK-LABEL: name: subject\n; CHECK-NEXT: hidden\n; CHECK-NEXT: hidden';
  await playground.open({ source: mir('-mcpu=gfx900 -run-pass=none', `${checks}\nS_ENDPGM 0`) });
  await expect(playground.editor).toContainText('CHECK-LABEL');
  await expect(playground.editor).not.toContainText('hidden');
});

test('files open from the picker and by dropping', async ({ playground, page }) => {
  await playground.open();
  const input = page.locator('.editor-pane input[type=file]');
  await input.setInputFiles({
    name: 'fma.mir',
    mimeType: 'text/plain',
    buffer: Buffer.from(`\uFEFF${FMA.replaceAll('\n', '\r\n')}`),
  });
  await expect(playground.rows('after', '%sum:vgpr(s32) = G_FMA')).toHaveCount(1);

  await input.setInputFiles({
    name: 'kernel.bc',
    mimeType: 'text/plain',
    buffer: Buffer.from([0x42, 0x43, 0xc0, 0xde, 0]),
  });
  await expect(playground.notices).toContainText('kernel.bc was not opened');

  const dataTransfer = await page.evaluateHandle((text) => {
    const transfer = new DataTransfer();
    transfer.items.add(new File([text], 'copy.mir'));
    return transfer;
  }, OVERLAPPING_COPY);
  await playground.editor.dispatchEvent('drop', { dataTransfer });
  await expect(playground.rows('after', 'V_MOV_B32_e32')).toHaveCount(3);
  await playground.galleryButton.click();
  await expect(playground.gallery.getByRole('group', { name: 'Your drafts' })).toContainText('fma.mir');
});

test('Settings offers the wave sizes of the GPU, and wave32 is left behind with it', async ({ playground, page }) => {
  const sizes = page.getByRole('group', { name: 'Wave size' }).getByRole('button');
  await playground.open({ source: FMA, cpu: 'gfx1030', features: '+wavefrontsize32' });
  await playground.button('Settings').click();
  await expect(sizes).toHaveText(['wave32', 'wave64']);
  await page.keyboard.press('Escape');

  await playground.picker('GPU').selectOption('gfx900');
  await expect(page).not.toHaveURL(/wavefrontsize32/);
  await playground.button('Settings').click();
  await expect(sizes).toHaveText(['wave64']);
  await expect(sizes).toHaveAttribute('aria-pressed', 'true');
});
