import { readFileSync } from 'node:fs';
import { truncate, writeFile } from 'node:fs/promises';
import { brotliDecompressSync } from 'node:zlib';
import { expect, type Playground, test } from './playground.ts';

const unpacked = (path: string): string => brotliDecompressSync(readFileSync(path)).toString();
const recorded = (name: string): string => unpacked(`src/examples/recorded/run-${name}.br`);

async function openRun({ page, currentStage }: Playground, name: string, more = ''): Promise<void> {
  await page.goto(`./#example=run-${name}${more}`);
  await expect(currentStage).toBeVisible();
}

async function choose(
  playground: Playground,
  act: () => Promise<unknown>,
  file: string | [string, string],
): Promise<void> {
  const [chooser] = await Promise.all([playground.page.waitForEvent('filechooser'), act()]);
  await chooser.setFiles(
    typeof file === 'string' ? file : { name: file[0], mimeType: 'text/plain', buffer: Buffer.from(file[1]) },
  );
}

const openFile = (playground: Playground, file: string | [string, string]): Promise<void> =>
  choose(playground, () => playground.button('Open a file').click(), file);

test('one click shows which pass cut the pressure, and which lines hold the peak', async ({ playground, page }) => {
  await openRun(playground, 'scheduler');
  await expect(playground.currentStage).toHaveText('Assembly');
  await expect(page.locator('[data-figure=passes]')).toContainText('10 waves');
  await playground.button(/^1\. Machine Instruction Scheduler VGPR 65 → 18$/).click();
  await expect(playground.currentStage).toHaveText('Machine Instruction Scheduler');
  await expect(playground.currentStage).toBeInViewport({ ratio: 0.9 });
  await expect(playground.why).toContainText('scheduler.cl:8');
  await expect(page.locator('.peak-share').first()).toBeVisible();

  await page.keyboard.press('Escape');
  await expect(playground.why).toContainText('The peak of live VGPRs fell from 65 to 18.');
  await page.locator('.pass-band[data-stage="si-fold-operands.2"]').click();
  await expect(page).toHaveURL(/stage=si-fold-operands\.2/);
  await page.reload();
  await expect(playground.currentStage).toHaveAttribute('title', /si-fold-operands/);
  const tops = await page.locator('.stage').evaluateAll((all) => all.map((each) => each.getBoundingClientRect().top));
  expect([tops.length > 20, new Set(tops).size]).toEqual([true, 1]);
});

test('the list folds idle passes, is searched, and sets any pass on the left', async ({ playground, page }) => {
  await openRun(playground, 'spills');
  await playground.button('Find a pass').click();
  const list = page.getByRole('list', { name: 'Passes', exact: true });
  await expect(list.getByText('stack-frame-layout')).toBeAttached();
  await expect(list.getByText('stack-frame-layout')).toBeHidden();
  await page.getByRole('searchbox').fill('frame layout');
  await expect(list.getByText('stack-frame-layout')).toBeVisible();
  await page.getByRole('searchbox').fill('prologep');
  await page.keyboard.press('Enter');
  await expect(playground.currentStage).toContainText('Prologue');

  await playground.button('Find a pass').click();
  await playground.button('Set register-coalescer on the left').click();
  await expect(page.locator('.lists-head h2').first()).toContainText('After Register Coalescer');
  await expect(playground.why).toContainText('Spills rose from 0 to 6.');
  await expect(page).toHaveURL(/base=register-coalescer/);
  await playground.picker('Compare with').selectOption('');
  await expect(page.locator('.lists-head h2').first()).toContainText('Before Prologue');
});

test('spills are marked, ribbons are inferred, and History says where an instruction came in', async ({
  playground,
  page,
}) => {
  await openRun(playground, 'spills', '&stage=greedy.3');
  await expect(page.getByRole('note', { name: /After Greedy/ })).toContainText(
    /2 spills \(.* in loops\), \d+ reloads? .* bytes of scratch/,
  );
  await expect(playground.registers('after').locator('.spill-marks')).toHaveCount(2);
  await expect(page.locator('.ribbon').first()).toHaveCSS('stroke-dasharray', '1.5px, 2.5px');
  await playground.pick('after', /spill to scratch memory/);
  await expect(playground.why).toContainText('This is a spill to scratch memory');
  await expect(playground.why).toContainText('First seen in Greedy Register Allocator');
  await expect(playground.why.getByRole('list', { name: 'History' })).toContainText('buffer_store_dword');
});

test('what a log leaves out is said beside its figures', async ({ playground, page }) => {
  await playground.open({
    source: unpacked('src/compiler/syntax/log/samples/chosen-22.log.br'),
    stage: 'machine-scheduler',
  });
  await expect(page.getByRole('note').last()).toContainText('The log names no GPU');
});

test('Share packs the passes on show, and Export the whole timeline', async ({ playground, page }) => {
  await openRun(playground, 'scheduler', '&stage=machine-scheduler');
  const counts = page.getByRole('group', { name: /^Register counts/ });
  await expect(counts.last()).toContainText('18 live');
  const figures = await counts.allTextContents();
  await playground.button('Export').click();
  const saved = (await playground.downloaded('Save as weigh.log')).toString();
  expect(saved === recorded('scheduler')).toBe(true);
  await playground.button('Share').click();
  const link = await page.getByRole('textbox', { name: 'Permalink' }).inputValue();
  expect(link.length).toBeLessThan(10_000);
  await expect(page.getByRole('dialog', { name: 'Share' })).toContainText('some programs will cut it short');
  await page.goto('about:blank');
  await page.goto(link);
  await expect(counts).toHaveText(figures);
  await expect(page.locator('.stage')).toHaveCount(2);
});

test('two assembly files are compared', async ({ playground, page }) => {
  await openRun(playground, 'assembly');
  const changed = recorded('assembly').replace('\ts_endpgm', '\ts_nop 0\n\ts_endpgm');
  await choose(playground, () => playground.picker('Compare with').selectOption('open'), ['new.s', changed]);
  await expect(page.locator('.lists-head h2').last()).toContainText('new.s');
  await expect(playground.rows('after', /^s_nop 0; added/)).toBeVisible();
});

test('two long logs are compared', async ({ playground, page }) => {
  await openRun(playground, 'spills', '&stage=machine-scheduler');
  const other = recorded('spills').replaceAll('V_FMA_F32', 'V_MAD_F32');
  await choose(playground, () => playground.picker('Compare with').selectOption('open'), ['mad.log', other]);
  await expect(page.locator('.lists-head h2').last()).toContainText('mad.log, after Machine Instruction Scheduler');
  await playground.pick('after', /V_MAD_F32/);
  await expect(playground.why.getByRole('list', { name: 'History' })).toContainText('V_MAD_F32');
});

test('a long log that is pasted over a draft leaves the draft as it was', async ({ playground, page }) => {
  await playground.open();
  await playground.write('name: mine\nbody: |\n  bb.0:\n    S_ENDPGM 0\n');
  await page.evaluate((text) => navigator.clipboard.writeText(text), recorded('spills'));
  await page.keyboard.press('ControlOrMeta+A');
  await page.keyboard.press('ControlOrMeta+V');
  await expect(page.getByRole('group', { name: 'The dump of the pass on show' })).toContainText('s_endpgm');
  expect(await page.evaluate(() => JSON.stringify(localStorage).length)).toBeLessThan(2000);
  await page.reload();
  await expect(playground.editor).toContainText('mine');
});

test('a log of over 16 MB opens with progress, and one of over 256 MB is refused', async ({
  playground,
  page,
}, info) => {
  const path = info.outputPath('big.log');
  const log = recorded('spills');
  await writeFile(path, log.slice(0, log.indexOf('\t.amdgcn_target')).repeat(6));
  await playground.open();
  const progress = page.waitForFunction(() => document.querySelector('.stage-pane progress'), null, { polling: 'raf' });
  await openFile(playground, path);
  await progress;
  await expect(playground.picker('Function').getByRole('option')).toHaveCount(12);

  await truncate(path, 2 ** 28 + 1);
  await openFile(playground, path);
  await expect(playground.notices).toContainText('larger than the limit of 256 MB');
  await expect(playground.currentStage).toBeVisible();
  await truncate(path, 0);
});

test('a short log stays in the editor, with one timeline for each function', async ({ playground }) => {
  await playground.open();
  await playground.write(unpacked('src/compiler/syntax/log/samples/chosen-22.log.br'));
  await playground.picker('Function').selectOption('crowded');
  await playground.showStage('Machine Instruction Scheduler');
  await playground.editor.click();
  await expect(playground.picker('Function')).toHaveValue('crowded');
  await expect(playground.currentStage).toHaveText('Machine Instruction Scheduler');
});
