import { expect, test } from './playground.ts';

const IR = `define amdgpu_ps float @shade(float %x) {
  %twice = fadd float %x, %x
  %root = call float @llvm.sqrt.f32(float %twice)
  ret float %root
}
`;

const WITH_DEBUG_VALUE = `%0:_(s32) = COPY $vgpr0
DBG_VALUE %0(s32), $noreg, !3, !DIExpression(), debug-location !4
%1:_(s32) = G_ADD %0, %0
S_ENDPGM 0, implicit %1
`;

const word = (playground, line, text) =>
  playground.editor.locator('.view-line', { hasText: line }).getByText(text, { exact: true }).last();

test('IR gets its own language, which MIR does not fetch', async ({ page, playground }) => {
  const fetched: string[] = [];
  page.on('request', (request) => fetched.push(request.url()));
  await playground.open('example=kernel-blend');
  // What llc wrote opens at its body.
  await expect(playground.editor).toContainText('G_');
  await playground.input.focus();
  await page.keyboard.press('ControlOrMeta+Home');
  await expect(playground.editor).toContainText('body:');
  await expect(playground.editor).not.toContainText(/alignment:|target.triple/);
  expect(fetched.filter((url) => /ir-language|escape/.test(url))).toEqual([]);

  await playground.write(IR);
  const hover = page.locator('.monaco-hover:visible');
  await word(playground, 'fadd', 'fadd').hover();
  await expect(hover).toContainText('Adds floats');
  await page.mouse.move(0, 0);
  await word(playground, 'sqrt', '@llvm.sqrt.f32').hover();
  await expect(hover).toContainText('The square root');
  await page.mouse.move(0, 0);
  const use = word(playground, 'ret', /%root/);
  await use.hover();
  await expect(hover).toContainText('%root, from line 3');
  await use.click();
  await page.keyboard.press('F12');
  await expect(page.locator('.code-editor .active-line-number')).toHaveText('3');
});

test('the page offers to go on without the debug values that LLVM fails on', async ({ page, playground }) => {
  await playground.open({ source: WITH_DEBUG_VALUE });
  await expect(page.locator('.banner')).toContainText('LLVM 22 itself fails');
  await expect(playground.editor).toContainText('DBG_VALUE');
  await playground.button('Go on without them').click();
  await expect(page.locator('.banner')).toHaveCount(0);
  await playground.showStage('Select');
  await expect(playground.rows('after', /V_ADD/)).toHaveCount(1);

  await playground.input.focus();
  await page.keyboard.press('ControlOrMeta+Z');
  await expect(playground.editor).toContainText('DBG_VALUE');
});

test('a kernel from LLVM IR opens with its source beside it', async ({ page, playground }) => {
  await playground.open('example=escape&stage=prepare');
  await expect(playground.currentStage).toContainText('Prepare');
  await playground.choose('example:transpose');
  // The editor scrolls to the instruction that Why explains.
  await expect(page.locator('.code-editor .lit-line').first()).toBeVisible();
  await expect(playground.editor).toContainText('syncscope');
  await playground.button('transpose.cl').click();
  await expect(page.getByRole('region', { name: 'Source', exact: true })).toContainText('__local');
});
