import { readFileSync } from 'node:fs';
import { inflateSync } from 'node:zlib';
import { decodePermalink, encodePermalink, packText } from '../src/link/index.ts';
import { expect, Playground, test } from './playground.ts';
import { FMA, mir, OVERLAPPING_COPY } from './sources.ts';

test('a permalink restores everything in a fresh browser', async ({ playground, browser }) => {
  await playground.open();
  await playground.write(FMA.replace('multiply_add', 'first') + FMA.replace(/^#.*\n/, ''));
  await playground.picker('Function').selectOption('multiply_add');
  await playground.picker('GPU').selectOption('gfx1030');
  await playground.showStage('Select');
  await playground.button('Next rewrite').click();
  await expect(playground.stagePane).toContainText('After 1 of');
  await playground.pick('before', '%b:sgpr');
  await playground.button('Share').click();
  const address = await playground.copied('Copy the link');

  const context = await browser.newContext();
  const visitor = new Playground(await context.newPage());
  await visitor.page.goto(address);
  await expect(visitor.picker('Function')).toHaveValue('multiply_add');
  await expect(visitor.picker('GPU')).toHaveValue('gfx1030');
  await expect(visitor.currentStage).toContainText('Select');
  await expect(visitor.stagePane).toContainText('After 1 of');
  await expect(visitor.rows('before', '%b:sgpr')).toHaveClass(/is-primary/);
  await expect(visitor.editor).toContainText('G_FMA');
  await context.close();
});

test('a damaged link and a newer link each get a message', async ({ playground }) => {
  await playground.open(encodePermalink({ source: FMA }).slice(0, 80));
  await expect(playground.notices).toContainText('This link is damaged');
  await expect(playground.rows('after').first()).toBeVisible();
  await playground.open('v=2&src=AAAA');
  await expect(playground.notices).toContainText('newer MIRscope');
  await playground.open({ source: FMA });
  await expect(playground.notices).toBeEmpty();
});

test('the embed snippet shows a compact view in an iframe', async ({ playground, page }) => {
  await playground.open({ source: OVERLAPPING_COPY });
  await playground.button('Share').click();
  const snippet = await playground.copied('Copy the snippet');
  await page.route('**/notes.html', (route) => route.fulfill({ contentType: 'text/html', body: snippet }));
  await page.goto('./notes.html');
  const frame = page.frameLocator('iframe');
  await expect(frame.getByRole('option', { name: 'V_MOV_B32_e32' })).toHaveCount(3);
  await expect(frame.getByRole('link', { name: 'Open in full' })).toBeVisible();
  await expect(frame.getByRole('region', { name: 'Source' })).toHaveCount(0);
});

test('each diagram exports as SVG and PNG', async ({ playground, page }) => {
  await playground.open({ source: OVERLAPPING_COPY });
  await playground.button('Export').click();
  for (const [figure, text] of [
    ['Instructions', 'V_MOV_B32_e32'],
    ['Registers', 'v[0:2]'],
    ['Moves', 'v3'],
  ]) {
    const svg = (await playground.downloaded(`${figure} as SVG`)).toString();
    expect(
      await page.evaluate(
        (xml) => new DOMParser().parseFromString(xml, 'image/svg+xml').documentElement.localName,
        svg,
      ),
    ).toBe('svg');
    expect(svg).toContain(text);
    expect(svg).not.toContain('var(--');
    const png = await playground.downloaded(`${figure} as PNG`);
    expect(png.subarray(1, 4).toString()).toBe('PNG');
    expect(png.readUInt32BE(16)).toBeGreaterThan(1000);
  }
});

test('markup in a name stays text, in the page and in an export', async ({ playground, page }) => {
  const name = '<img src=x onerror=alert(1)>';
  const source = mir('-mcpu=gfx900 -run-pass=none', 'S_ENDPGM 0', { name: `'${name}'` });
  await playground.open({ source: source + FMA.replace(/^#.*\n/, '') });
  await expect(playground.picker('Function')).toContainText(name);
  await playground.button('Export').click();
  const svg = (await playground.downloaded('Instructions as SVG')).toString();
  expect(svg).toContain('&lt;img');
  expect(svg).not.toContain('<img');
  await expect(page.locator('img[src=x]')).toHaveCount(0);
});

test('a stage copies as MIR, a lit test and an llc command, and links to Compiler Explorer', async ({
  playground,
  page,
}) => {
  await playground.open({ source: FMA });
  await playground.button('Export').click();
  expect(await playground.copied('Copy the MIR')).toMatch(/regBankSelected: +true[^]*%sum:vgpr\(s32\) = G_FMA/);
  expect(await playground.copied('Copy the lit test')).toMatch(/# RUN: llc .*FileCheck[^]*CHECK.*G_FMA/);
  expect(await playground.copied('Copy the llc command')).toMatch(
    /^llc .*-mcpu=gfx900 .*regbankselect.* -o - <<'EOF'\n---\nname: +multiply_add\n[^]*G_FMA[^]*\nEOF\n$/,
  );
  expect((await playground.downloaded('Save as multiply_add.mir')).toString()).toBe(FMA);

  const address = await page.getByRole('link', { name: 'Open in Compiler Explorer' }).getAttribute('href');
  const state = Buffer.from(decodeURIComponent(address.replace('https://godbolt.org/clientstate/', '')), 'base64');
  expect(JSON.parse(inflateSync(state).toString()).sessions[0].source).toMatch(/name: +multiply_add[^]*G_FMA/);
});

test('Export says when a function is too long for Compiler Explorer', async ({ playground, page }) => {
  const moves = Array.from({ length: 2000 }, (_, index) => `$sgpr0 = S_MOV_B32 ${index ** 3 % 1_000_000_007}`);
  await playground.open({ source: moves.join('\n') });
  await playground.button('Export').click();
  await expect(page.getByText('too long for a link to Compiler Explorer')).toBeVisible();
  await expect(page.getByRole('link', { name: 'Open in Compiler Explorer' })).toHaveCount(0);
});

test('the first release’s links and lessons of LLVM IR open on the same rewrite', async ({ playground, page }) => {
  const { link } = JSON.parse(readFileSync('src/worker/fixtures/first-release-links.json', 'utf8'))[0];
  await playground.open(`${link}&stage=translate&step=17`);
  await expect(playground.currentStage).toContainText('Combine');
  await expect(playground.rows('before', 'G_FADD')).toHaveClass(/is-primary/);
  await expect(page.getByRole('checkbox', { name: 'Optimize' })).toBeChecked({ indeterminate: true });
  await expect(page).toHaveURL(/opt=early&stage=combine/);

  const lesson = {
    mirscopeLesson: 1,
    id: 'tint',
    title: 'Tint',
    steps: [
      { id: 'one', title: 'One', text: '[The sum](#stage=translate&step=17)', source: decodePermalink(link)!.source },
    ],
  };
  await playground.open(`lessonsrc=${packText(JSON.stringify(lesson))}`);
  await expect(playground.currentStage).not.toContainText('Combine');
  await page.getByText('The sum', { exact: true }).click();
  await expect(playground.currentStage).toContainText('Combine');
  await expect(playground.rows('before', 'G_FADD')).toHaveClass(/is-primary/);
});
