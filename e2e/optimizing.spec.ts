import { expect, Playground, test } from './playground.ts';

const TIMES_EIGHT = `%x:_(s32) = COPY $vgpr0
%eight:_(s32) = G_CONSTANT i32 8
%product:_(s32) = G_MUL %x, %eight
$vgpr0 = COPY %product`;

const KERNEL = `define amdgpu_kernel void @thirds(ptr addrspace(1) %out) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %third = udiv i32 %id, 3
  %at = getelementptr i32, ptr addrspace(1) %out, i32 %id
  store i32 %third, ptr addrspace(1) %at
  ret void
}`;

test('Optimize is off for hand-written MIR, and a link keeps it on', async ({ playground, browser }) => {
  await playground.open({ source: TIMES_EIGHT, cpu: 'gfx900' });
  await expect(playground.page.getByLabel('Optimize')).not.toBeChecked();
  await playground.page.getByLabel('Optimize').check();
  await playground.showStage('Select');
  await expect(playground.rows('after', 'V_LSHLREV_B32')).toBeVisible();
  await playground.button('Share').click();
  const address = await playground.copied('Copy the link');

  const context = await browser.newContext();
  const visitor = new Playground(await context.newPage());
  await visitor.page.goto(address);
  await expect(visitor.page.getByLabel('Optimize')).toBeChecked();
  await visitor.page.getByLabel('Optimize').uncheck();
  await expect(visitor.rows('after', 'V_MUL_LO_U32')).toBeVisible();
  await context.close();
});

test('Optimize is on for LLVM IR, and a combine gives its reason', async ({ playground, page }) => {
  await playground.open({ source: KERNEL, cpu: 'gfx900', stage: 'combine' });
  await expect(page.getByLabel('Optimize')).toBeChecked();
  await playground.pick('before', 'G_UDIV');
  await expect(page.getByText('The divisor is a constant').first()).toBeVisible();
});
