import { expect, test } from './playground.ts';
import { FMA, INSERT, SCALAR_LOAD } from './sources.ts';

test('one selection lights the editor, the lists and the diagrams, and survives a change of stage', async ({
  playground,
  page,
}) => {
  await playground.open({ source: INSERT });
  await playground.pick('before', '%element:sgpr');
  await expect(playground.rows('after', '%element:sreg_32')).toHaveAttribute('aria-selected', 'true');
  await expect(playground.bar('after', '%element')).toHaveClass(/is-lit/);

  await playground.editor.getByText('G_INSERT_VECTOR_ELT').click();
  await expect(playground.rows('after', 'MOVREL')).toHaveAttribute('aria-selected', 'true');
  await expect(playground.bar('after', '%element')).not.toHaveClass(/is-lit/);

  await playground.bar('after', '%index').click();
  await expect(page.locator('.lit-register')).toHaveCount(2);
  await expect(playground.why).toContainText('1 SGPR');

  await playground.pick('after', 'MOVREL');
  await playground.showStage('Input');
  await expect(playground.rows('after', 'G_INSERT_VECTOR_ELT')).toHaveAttribute('aria-selected', 'true');
  await expect(page.locator('.row[aria-selected=true]')).toHaveCount(1);
});

test('a rewrite gives its rule, the rules passed over, and its history', async ({ playground }) => {
  await playground.open({ source: SCALAR_LOAD });
  await playground.pick('after', 'S_LOAD');
  await expect(playground.why.locator('.rule')).toContainText('select.');
  await playground.why.getByText('Why not the other rules?').click();
  await expect(playground.why.locator('.candidates li').first()).toContainText('guard failed');

  const history = playground.why.getByRole('list', { name: 'History' });
  await expect(history).toContainText(/Input.*G_LOAD.*Select.*S_LOAD_DWORDX2_SGPR.*Allocate.*s\[\d+:\d+\]/);
  await history.getByRole('button', { name: 'G_LOAD' }).click();
  await expect(playground.currentStage).toHaveText('Input');
});

test('a divergent value is marked, and traced to its source', async ({ playground, page }) => {
  await playground.open({ source: FMA });
  await page.getByLabel('Uniform / divergent').check();
  await expect(playground.rows('after', /^%a:.*uniform$/)).toHaveCount(1);
  await expect(playground.rows('after', /^%sum:.*divergent$/)).toHaveCount(1);
  await playground.bar('after', '%sum').click();
  await expect(playground.why.getByRole('list', { name: 'source of divergence' })).toContainText(/G_FMA.*COPY v0/);
});

test('stepping does one rewrite at a time, by button and by key', async ({ playground, page }) => {
  await playground.open({ source: FMA });
  await playground.button('Before any rewrite').click();
  await expect(playground.rows('after', ':_(s32) = ')).toHaveCount(4);
  await playground.button('Next rewrite').click();
  await expect(playground.rows('after', ':_(s32) = ')).toHaveCount(3);
  await page.keyboard.press('.');
  await expect(playground.rows('after', ':_(s32) = ')).toHaveCount(2);
  await expect(playground.bar('after', '%b')).toHaveClass(/bank-sgpr is-lit/);
  await page.keyboard.press(',');
  await expect(playground.bar('after', '%b')).toHaveClass(/bank-none/);
  await playground.button('After all rewrites').click();
  await expect(playground.rows('after', ':_(s32) = ')).toHaveCount(0);
});

test('Allocate is labelled as ours', async ({ playground }) => {
  await playground.open({ source: FMA, stage: 'allocate' });
  await expect(playground.currentStage).toContainText('Allocate ours');
  await expect(playground.stagePane).toContainText('not LLVM’s');
});

test('tuples are short until the exact text is asked for', async ({ playground, page }) => {
  await playground.open({ source: INSERT });
  const row = playground.rows('before', '%vector:sgpr');
  await expect(row).toContainText('s[0:3]');
  await playground.pick('before', '%vector:sgpr');
  await page.keyboard.press('ControlOrMeta+c');
  await expect(playground.notices).toContainText('Copied');
  expect(await page.evaluate(() => navigator.clipboard.readText())).toContain('COPY $sgpr0_sgpr1_sgpr2_sgpr3');
  await page.getByLabel('Exact text').check();
  await expect(row).toContainText('$sgpr0_sgpr1_sgpr2_sgpr3');
});

test('Why tells what is still to come, and the chain that an instruction goes through', async ({ playground }) => {
  await playground.open('example=wide-add&stage=legalize&step=0');
  await playground.pick('after', /^%sum.*G_ADD/);
  await expect(playground.why).toContainText(/Still to come: rewrite \d+ of/);
  await playground.button('Go there').click();
  await expect(playground.rows('after', 'G_UADDE')).toHaveAttribute('aria-selected', 'true');

  await playground.open('example=image-packed');
  await playground.pick('before', 'G_UNMERGE_VALUES');
  const chain = playground.why.getByRole('list', { name: 'chain of rewrites' });
  await expect(chain).toContainText(/G_UNMERGE_VALUES.*G_BUILD_VECTOR.*G_MERGE_VALUES.*G_ZEXT/);
});

test('a lesson is never shown beside the picture of the opening example', async ({ playground, page }) => {
  let letThrough;
  const isLetThrough = new Promise((resolve) => (letThrough = resolve));
  await page.route(/\.worker-/, (route) => isLetThrough.then(() => route.continue()));
  await page.goto('./#lesson=waves');
  await playground.expectDocument(/^lesson:/);
  await expect(playground.stagePane).toHaveText('Compiling…');
  await expect(page.locator('.bar, .why, .stage-mark')).toHaveCount(0);
  letThrough();
  await expect(playground.registers('after').locator('.bar').first()).toBeVisible();
});

test('the code for LLVM IR is fetched only for LLVM IR, whose lines can be picked', async ({ playground, page }) => {
  const fetched: string[] = [];
  page.on('request', (request) => fetched.push(request.url()));
  await playground.open({ source: FMA });
  expect(fetched.join()).not.toContain('on-demand');

  const source = 'define amdgpu_ps float @same(float %x) {\n  ret float %x\n}\n';
  await playground.open({ source, stage: 'translate' });
  await playground.pick('before', 'ret float');
  await expect(playground.why.getByRole('list', { name: 'History' })).toContainText('SI_RETURN_TO_EPILOG');
  expect(fetched.join()).toContain('on-demand');
});

test('Why tells of changes to blocks and live-ins', async ({ playground }) => {
  const body = 'bb.0:\n    %0:vgpr_32 = V_MOV_B32_e32 1, implicit $exec\n  bb.1:\n    S_ENDPGM 0, implicit %0';
  await playground.open({ source: `name: f\ntracksRegLiveness: true\nbody: |\n  ${body}\n`, stage: 'allocate' });
  await expect(playground.why).toContainText('Allocate changes the live-ins of %bb.1.');
});
